# Each folder stands only on those before it: console, args, image, io, pipeline, bench, commands, main.c.
# One line a file, so that the lists merge well.
cli_command_sources = files(
  'commands/adm.c',
  'commands/adm_plot.c',
  'commands/adm_report.c',
  'commands/adm_request.c',
  'commands/adm_tally.c',
  'commands/arguments.c',
  'commands/bench.c',
  'commands/conversion.c',
  'commands/deinterlace.c',
  'commands/demo.c',
  'commands/demosaic.c',
  'commands/demosaic_request.c',
  'commands/denoise.c',
  'commands/enhance.c',
  'commands/evaluate.c',
  'commands/filtering.c',
  'commands/flow.c',
  'commands/flow_outputs.c',
  'commands/flow_pairs.c',
  'commands/folder.c',
  'commands/info.c',
  'commands/interpolate.c',
  'commands/interpolate_request.c',
  'commands/interpolate_stages.c',
  'commands/vectors.c',
  'commands/vectors_field.c',
  'commands/vectors_pyramid.c',
  'commands/vectors_reach.c',
)
cli_bench_sources = files(
  'bench/adm.c',
  'bench/deinterlace.c',
  'bench/demosaic.c',
  'bench/denoise.c',
  'bench/enhance.c',
  'bench/flow.c',
  'bench/frames.c',
  'bench/interpolate.c',
  'bench/measure.c',
  'bench/search.c',
)

# All that the commands stand on. The fuzzers link it too.
cli_base_sources = files(
  'args/help.c',
  'args/options.c',
  'args/rational.c',
  'args/scan.c',
  'args/speeds.c',
  'args/times.c',
  'console/json.c',
  'console/progress.c',
  'console/report.c',
  'console/text.c',
  'image/comparison.c',
  'image/convert.c',
  'image/fields.c',
  'image/history.c',
  'image/info.c',
  'image/mosaic.c',
  'image/palette.c',
  'image/psnr.c',
  'image/samples.c',
  'image/scene.c',
  'image/wheel.c',
  'io/backend.c',
  'io/conform.c',
  'io/cut_list.c',
  'io/dng/colour.c',
  'io/dng/dng.c',
  'io/dng/levels.c',
  'io/dng/lossless_jpeg.c',
  'io/dng/samples.c',
  'io/dng/tiff.c',
  'io/files.c',
  'io/flow_files.c',
  'io/kinds.c',
  'io/lookahead.c',
  'io/pair_reader.c',
  'io/pattern.c',
  'io/pixel_format.c',
  'io/planes.c',
  'io/pnm.c',
  'io/raw.c',
  'io/raw_mosaic.c',
  'io/reader.c',
  'io/sequence_reader.c',
  'io/sequence_writer.c',
  'io/ser.c',
  'io/writer.c',
  'io/y4m.c',
  'pipeline/chain.c',
  'pipeline/content.c',
  'pipeline/deinterlacing.c',
  'pipeline/denoising.c',
  'pipeline/enhancing.c',
  'pipeline/evaluation.c',
  'pipeline/feed.c',
  'pipeline/field_stage.c',
  'pipeline/field_survey.c',
  'pipeline/filter.c',
  'pipeline/loop.c',
  'pipeline/overlap.c',
  'pipeline/pairing.c',
  'pipeline/pairing_rule.c',
  'pipeline/part.c',
  'pipeline/retime.c',
  'pipeline/schedule.c',
  'pipeline/settings.c',
  'pipeline/stage.c',
)
cli_include = include_directories('.')
cli_deps = [motioninterp_dep, math_dep, threads_dep]
cli_base = static_library('cli_base', cli_base_sources, include_directories: cli_include, dependencies: cli_deps)
cli_no_ffmpeg_sources = files('io/no_ffmpeg.c')

ffmpeg_deps = []
foreach name, version : {'avformat': '59.27', 'avcodec': '59.37', 'avutil': '57.28', 'swscale': '6.7',
                         'swresample': '4.7'}
  ffmpeg_deps += dependency('lib' + name, version: '>= ' + version, required: get_option('ffmpeg'),
                            include_type: 'system')
endforeach
have_ffmpeg = true
foreach dep : ffmpeg_deps
  have_ffmpeg = have_ffmpeg and dep.found()
endforeach
summary('Containers', have_ffmpeg ? 'through libavformat ' + ffmpeg_deps[0].version() : 'no')
cli_ffmpeg_sources = files(
  'io/ffmpeg/appended.c',
  'io/ffmpeg/backlog.c',
  'io/ffmpeg/clock.c',
  'io/ffmpeg/colour.c',
  'io/ffmpeg/converter.c',
  'io/ffmpeg/decoder.c',
  'io/ffmpeg/demuxer.c',
  'io/ffmpeg/describe.c',
  'io/ffmpeg/encoder.c',
  'io/ffmpeg/encoder_choice.c',
  'io/ffmpeg/extent.c',
  'io/ffmpeg/frame_times.c',
  'io/ffmpeg/gpu.c',
  'io/ffmpeg/hdr.c',
  'io/ffmpeg/hdr10plus.c',
  'io/ffmpeg/indexed.c',
  'io/ffmpeg/inspect.c',
  'io/ffmpeg/libav.c',
  'io/ffmpeg/metadata.c',
  'io/ffmpeg/muxer.c',
  'io/ffmpeg/nvdec.c',
  'io/ffmpeg/nvenc.c',
  'io/ffmpeg/pixels.c',
  'io/ffmpeg/placing.c',
  'io/ffmpeg/read.c',
  'io/ffmpeg/recode.c',
  'io/ffmpeg/respeed.c',
  'io/ffmpeg/seek.c',
  'io/ffmpeg/sound_encoder.c',
  'io/ffmpeg/survey.c',
  'io/ffmpeg/tape.c',
  'io/ffmpeg/timing.c',
  'io/ffmpeg/tracks.c',
  'io/ffmpeg/write.c',
)
# Only --audio stretch needs it, which must not cost a build all containers.
avfilter_dep = dependency('libavfilter', version: '>= 8.44', required: false, include_type: 'system')
have_stretch = have_ffmpeg and avfilter_dep.found()
summary('--audio stretch', have_stretch ? 'through libavfilter ' + avfilter_dep.version() : 'no')
ffmpeg_deps += avfilter_dep
cli_ffmpeg_sources += files(have_stretch ? 'io/ffmpeg/stretch.c' : 'io/ffmpeg/no_stretch.c')

cli_sources = [files('main.c'), cli_command_sources, cli_bench_sources]
