subdir('cli')
cli = executable('motioninterp', cli_sources, have_ffmpeg ? cli_ffmpeg_sources : cli_no_ffmpeg_sources,
  include_directories: cli_include,
  link_with: cli_base,
  dependencies: [cli_deps, have_ffmpeg ? ffmpeg_deps : []],
  install: true,
  # Finds the library under any prefix, without ldconfig.
  install_rpath: get_option('prefix') / get_option('libdir'),
)
install_man('motioninterp.1')
