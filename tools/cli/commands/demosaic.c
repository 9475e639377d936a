#include <inttypes.h>

#include "commands/commands.h"
#include "commands/demosaic_request.h"
#include "console/progress.h"
#include "image/mosaic.h"
#include "io/formats.h"
#include "pipeline/overlap.h"

typedef struct Run {
    const DemosaicRequest *request;
    MotioninterpDemosaicOptions options;
    MotioninterpContext *context;
    MotioninterpDemosaic *demosaic;
    VideoReader *reader;
    VideoWriter *writer;
    VideoInfo output;
    uint32_t white_level; /* where neither the file nor an option states one */
    int64_t frames;
    bool told_of_excess, input_failed;
} Run;

static bool check_source(const Run *run)
{
    const VideoInfo *source = video_reader_info(run->reader);
    const InputOptions *input = &run->request->common.input;
    const char *name = video_reader_name(run->reader);
    if (source->format != MOTIONINTERP_FORMAT_GRAY)
        return fail(
            "%s is in colour (%s), but a Bayer mosaic has one sample a pixel: give a PGM, a mono Y4M, a "
            "grey image, raw frames, SER or DNG, into which other cameras' files can be converted",
            name, motioninterp_format_name(source->format));
    if (run->reader->kind != KIND_RAW && (input->stride || input->packing == MOTIONINTERP_PACKING_MIPI))
        return fail_usage("--stride and --packing mipi are for raw frames, but %s has a header", name);
    if (input->swaps_bytes && source->depth == 8)
        return fail_usage("--swap-bytes is for samples of two bytes, which %s does not have", name);
    return run->request->sensor.pattern || source->sensor.pattern ||
           fail_usage("give --pattern rggb, grbg, gbrg or bggr: the colours of the sensor's top left 2x2 "
                      "samples, which %s does not state",
                      name);
}

/* Many files state the 16 bits that their samples take, and not those that they use. */
static uint32_t sample_depth(const Run *run)
{
    const VideoInfo *source = video_reader_info(run->reader);
    const InputOptions *input = &run->request->common.input;
    if (input->packing == MOTIONINTERP_PACKING_MIPI)
        return input->depth;
    if (!input->depth || input->depth == source->depth)
        return source->depth;
    const bool fits = input->depth > 8 && source->depth > 8;
    if (fits && (run->request->gives_packing || source->sensor.pattern))
        return input->depth;
    warning("the depth of %u is not used, because %s states %u bits%s", input->depth,
            video_reader_name(run->reader), source->depth,
            fits ? "; add --packing low or high to insist" : "");
    return source->depth;
}

/* Completes the job's options from the input, and describes the output. */
static void plan(Run *run)
{
    const DemosaicRequest *request = run->request;
    const VideoInfo *source = video_reader_info(run->reader);
    const Sensor sensor = demosaic_request_sensor(request, source->sensor);
    MotioninterpDemosaicOptions *options = &run->options;
    *options = request->options;
    options->packing = request->common.input.packing;
    options->width =
        options->packing == MOTIONINTERP_PACKING_MIPI ? request->common.input.width : source->width;
    options->height = source->height;
    options->depth = sample_depth(run);
    options->pattern = sensor.pattern;
    if (!request->gives_curve && source->sensor.has_matrix)
        options->curve = MOTIONINTERP_CURVE_SRGB;
    /* A PGM's odd maximum stays, unless something is asked for that is defined against full scale. */
    const uint32_t maxval = options->depth == source->depth ? source->maxval : 0;
    const bool rescales = options->output_depth || options->curve || request->gives_black_level ||
                          sensor.white_level || sensor.gains[0] > 0 || sensor.has_matrix;
    run->white_level = rescales ? maxval : 0;

    run->output = *source;
    run->output.sensor = (Sensor){0};
    run->output.format = options->output_format;
    run->output.width = options->width;
    run->output.depth = options->output_depth ? options->output_depth : options->depth;
    run->output.maxval = rescales ? 0 : maxval;
    run->output.range = RANGE_FULL;
    run->output.matrix = MATRIX_UNKNOWN;
    if (options->curve == MOTIONINTERP_CURVE_SRGB) {
        run->output.primaries = PRIMARIES_BT709;
        run->output.transfer = TRANSFER_SRGB;
    }
}

static double gain_or_1(float gain)
{
    return gain > 0 ? gain : 1;
}

/* What the user may not know of the input. */
static void tell_of_source(const Run *run)
{
    const Sensor *stated = &video_reader_info(run->reader)->sensor;
    const Sensor used = demosaic_request_sensor(run->request, *stated);
    const char *name = video_reader_name(run->reader);
    if (stated->found_stride)
        note("by its length, the rows of %s are padded to %u bytes; --stride sets another number.", name,
             stated->found_stride);
    if (stated->white_level)
        note("%s: pattern %s, levels %u to %u, gains %.3g,%.3g,%.3g, %s, %s curve.", name,
             pattern_name(used.pattern), used.black_level, used.white_level, gain_or_1(used.gains[0]),
             gain_or_1(used.gains[1]), gain_or_1(used.gains[2]),
             used.has_matrix ? "a colour matrix" : "no matrix", run->options.curve ? "sRGB" : "no");
    if (stated->wants_corrections)
        warning("%s asks for corrections, as of its lens's shading or of dead pixels, which are not made",
                name);
}

static bool set_sensor(const Run *run, const Sensor *stated)
{
    const Sensor sensor = demosaic_request_sensor(run->request, *stated);
    const MotioninterpSensorLevels levels =
        MOTIONINTERP_SENSOR_LEVELS(.black_level = sensor.black_level,
                                   .white_level = sensor.white_level ? sensor.white_level : run->white_level,
                                   .red_gain = sensor.gains[0], .green_gain = sensor.gains[1],
                                   .blue_gain = sensor.gains[2]);
    if (motioninterp_demosaic_set_levels(run->demosaic, &levels) != MOTIONINTERP_OK)
        return fail_usage("%s", motioninterp_context_error(run->context));
    return motioninterp_demosaic_set_matrix(run->demosaic, sensor.has_matrix ? sensor.matrix : NULL) ==
               MOTIONINTERP_OK ||
           fail_usage("%s; give another --matrix, or none", motioninterp_context_error(run->context));
}

static bool create_job(Run *run)
{
    run->context = context_open(&run->request->common.context);
    return run->context &&
           library_ok(run->context,
                      motioninterp_demosaic_create(run->context, &run->options, &run->demosaic)) &&
           set_sensor(run, &video_reader_info(run->reader)->sensor);
}

/* Samples above the depth come out white. The bits that they use tell why they are there. */
static void look_for_excess(Run *run, const MotioninterpPicture *mosaic)
{
    const uint32_t depth = run->options.depth;
    if (run->told_of_excess || run->options.packing != MOTIONINTERP_PACKING_LOW_BITS || depth % 8 == 0)
        return;
    const uint16_t bits = mosaic_bits_used(mosaic);
    if (bits >> depth == 0)
        return;
    run->told_of_excess = true;
    const int needed = 32 - __builtin_clz(bits);
    const bool takes_depth = run->reader->kind == KIND_RAW || run->request->gives_packing ||
                             video_reader_info(run->reader)->sensor.pattern;
    char cause[96];
    if (__builtin_bswap16(bits) >> depth == 0)
        (void)snprintf(cause, sizeof cause, "their bytes seem to be swapped: %s --swap-bytes",
                       run->request->common.input.swaps_bytes ? "leave out" : "try");
    else if (__builtin_ctz(bits) >= 16 - (int)depth)
        (void)snprintf(cause, sizeof cause,
                       "they seem to be aligned to the top of 16 bits: try --packing high");
    else
        (void)snprintf(cause, sizeof cause, "they seem to be deeper, with %d bits or more: try --depth %d%s",
                       needed, needed, takes_depth ? "" : " --packing low");
    warning("frame %" PRId64 " of %s has samples above the %u bits stated, which come out white; %s",
            run->frames, video_reader_name(run->reader), depth, cause);
}

static bool demosaic_frame(Run *run, MotioninterpPicture mosaic, const FrameStamp *stamp, WriteBehind *behind)
{
    look_for_excess(run, &mosaic);
    if (mosaic.depth > 8)
        mosaic.depth = run->options.depth;
    const MotioninterpPicture *result = write_behind_picture(behind);
    return result && (!stamp->sensor.pattern || set_sensor(run, &stamp->sensor)) &&
           library_ok(run->context, motioninterp_demosaic_run(run->demosaic, &mosaic, result)) &&
           write_behind_submit(behind, NULL);
}

static bool demosaic_frames(Run *run, ReadAhead *ahead, WriteBehind *behind)
{
    progress_start(run->output.frames);
    for (;;) {
        if (!read_ahead_is_ready(ahead) && !write_behind_flush(behind))
            return false;
        const MotioninterpPicture *mosaic;
        FrameStamp stamp;
        const ReadResult read = read_ahead_next(ahead, &mosaic, &stamp);
        if (read != READ_FRAME) {
            run->input_failed = read == READ_FAILED;
            return run->frames > 0 ||
                   (!run->input_failed && fail("%s has no frames", video_reader_name(run->reader)));
        }
        if (!demosaic_frame(run, *mosaic, &stamp, behind))
            return false;
        progress_update(++run->frames);
    }
}

static bool convert(Run *run)
{
    WriteBehind *behind = write_behind_start(run->context, run->writer, &run->output, ACCESS_BY_HOST);
    /* Holding two lets a frame travel to the GPU while the one before is in work. */
    ReadAhead *ahead = behind ? read_ahead_start(run->context, run->reader, 2, ACCESS_BY_HOST) : NULL;
    const bool converted = ahead && demosaic_frames(run, ahead, behind);
    read_ahead_stop(ahead);
    return write_behind_stop(behind) && converted;
}

static bool write_output(Run *run)
{
    plan(run);
    tell_of_source(run);
    run->writer =
        video_writer_open(run->request->out, &run->output, &run->request->common.output, run->reader);
    const bool ready = run->writer && create_job(run);
    const double started = seconds_now();
    if (!video_writer_close(run->writer, ready && convert(run)))
        return false;
    const double seconds = seconds_now() - started;
    note("%" PRId64 " %s of %ux%u at %u bits; %s backend, %s; %.2f s, %.1f frames a second", run->frames,
         run->frames == 1 ? "frame" : "frames", run->output.width, run->output.height, run->output.depth,
         context_backend_name(run->context), context_describe(run->context).name, seconds,
         (double)run->frames / seconds);
    if (run->input_failed)
        warning("the output has only the frames before the fault in the input");
    return !run->input_failed;
}

bool command_demosaic(int argc, char **argv)
{
    DemosaicRequest request = demosaic_request_read(argc, argv);
    request.common.output.copy_streams = true;
    if (!arguments_place_start_number(&request.common, request.in, request.out))
        return false;
    Run run = {&request, .reader = video_reader_open(request.in, &request.common.input)};
    const bool written = run.reader && check_source(&run) && write_output(&run);
    motioninterp_demosaic_destroy(run.demosaic);
    motioninterp_context_destroy(run.context);
    video_reader_close(run.reader);
    return written;
}
