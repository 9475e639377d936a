/* One line per command, in the order of the help: COMMAND(name, summary). Its file in this folder, listed in
 * tools/cli/meson.build, defines bool command_NAME(int argc, char **argv). No include guard: see commands.h.
 */
COMMAND(interpolate, "Change a video's frame rate, or slow it down")
COMMAND(denoise, "Remove noise along the motion")
COMMAND(deinterlace, "Make whole pictures of interlaced video or telecined film")
COMMAND(enhance, "Adjust tones, colours and sharpness; convert range and matrix")
COMMAND(evaluate, "Compare the presets on your own footage")
COMMAND(demo, "Make a before-and-after clip from a generated scene")
COMMAND(bench, "Measure the speed of every job")
COMMAND(adm, "Measure lost detail in encodes of a clip, as VMAF does")
COMMAND(demosaic, "Make colour pictures from a Bayer sensor's raw frames")
COMMAND(vectors, "Find the motion of each block, and list or draw it")
COMMAND(flow, "Find the motion of each pixel, as .flo, as .npy or in colour")
COMMAND(info, "List the backends and devices, and say why CUDA is or is not usable")
