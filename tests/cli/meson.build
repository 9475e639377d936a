# The program as a build without FFmpeg gives it. Like the suites it holds its own copy of the library, so that
# it runs on the emulated driver even without nvcc.
cli_without_ffmpeg = executable('motioninterp_without_ffmpeg', cli_no_ffmpeg_sources, test_images,
  objects: cli.extract_objects(cli_sources),
  include_directories: [cli_include, internal_include],
  link_whole: library_parts,
  link_with: cli_base,
  dependencies: [cli_deps, library_deps],
)

cli_variables = {
  'MOTIONINTERP': cli.full_path(),
  'MOTIONINTERP_WITHOUT_FFMPEG': cli_without_ffmpeg.full_path(),
  'MOTIONINTERP_HAS_FFMPEG': have_ffmpeg.to_string(),
  'MOTIONINTERP_HAS_STRETCH': have_stretch.to_string(),
}
cli_env = environment(cli_variables)
cli_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir() / '../emulator')
foreach name : ['adm', 'adm_conforming', 'adm_pairing', 'colour', 'commands', 'containers', 'cuts', 'damage',
                'deinterlace', 'demosaic', 'demosaic_cameras', 'demosaic_dng', 'denoise', 'flow',
                'edited_streams', 'editing', 'enhance', 'fields', 'folder', 'geometry', 'guards', 'images', 'length',
                'plain_files', 'safety', 'sound', 'sync', 'transparency', 'values', 'vectors', 'y4m']
  test(name, find_program('python3'),
    args: ['-B', '-m', 'unittest', '--verbose', 'test_' + name],
    workdir: meson.current_source_dir(),
    suite: 'cli',
    env: cli_env,
    depends: [cli, cli_without_ffmpeg, emulator],
    timeout: 600,
  )
endforeach

if have_ffmpeg
  engine_wraps = []
  foreach function : ['av_hwdevice_ctx_init', 'av_hwframe_ctx_init', 'av_hwframe_get_buffer',
                      'avcodec_find_encoder_by_name', 'avcodec_get_hw_config', 'avcodec_open2',
                      'avcodec_receive_frame', 'avcodec_send_frame']
    engine_wraps += '-Wl,--wrap=' + function
  endforeach
  cli_with_fake_engines = executable('motioninterp_with_fake_engines', 'fake_video_engines.c', test_images,
    objects: cli.extract_objects(cli_sources, cli_ffmpeg_sources),
    include_directories: [cli_include, internal_include],
    link_whole: library_parts,
    link_with: cli_base,
    link_args: engine_wraps,
    dependencies: [cli_deps, library_deps, ffmpeg_deps],
  )
  engines_env = environment(cli_variables + {'MOTIONINTERP_WITH_FAKE_ENGINES': cli_with_fake_engines.full_path()})
  engines_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir() / '../emulator')
  test('decoders', find_program('python3'),
    args: ['-B', '-m', 'unittest', '--verbose', 'test_decoders'],
    workdir: meson.current_source_dir(),
    suite: 'cli',
    env: engines_env,
    depends: [cli, cli_with_fake_engines, emulator],
    timeout: 600,
  )
  test('decoders', find_program('python3'),
    args: ['-B', files('decoders_on_gpu.py')],
    suite: 'gpu',
    env: cli_variables,
    depends: cli,
    timeout: 600,
  )
endif
