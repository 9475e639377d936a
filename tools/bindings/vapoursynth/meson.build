wanted = get_option('vapoursynth').disable_auto_if(meson.is_subproject())
headers = dependency('', required: false)
if get_option('python').enabled()
  # In a wheel, VapourSynth loads the plugin from its own package, and the library lies in ours.
  python = import('python').find_installation(pure: false)
  root = python.get_install_dir()
  plugin_install = {'install_dir': root / 'vapoursynth/plugins', 'install_rpath': '$ORIGIN/../../motioninterp'}
  tag = 'python-runtime'
  asked = run_command(python, '-c', 'import vapoursynth; print(vapoursynth.get_include(), end="")', check: false)
  if asked.returncode() == 0 and not wanted.disabled()
    headers = declare_dependency(compile_args: ['-isystem', asked.stdout()])
  endif
else
  root = get_option('libdir')
  plugin_install = {'install_dir': root / 'vapoursynth', 'install_rpath': '$ORIGIN/..'}
  tag = 'runtime'
endif
if not headers.found()
  # R55 brought API 4.
  headers = dependency('vapoursynth', version: '>= 55', required: wanted, include_type: 'system')
endif
if not headers.found()
  left_out = wanted.disabled() ? 'turned off' : 'it needs its headers, from pkg-config or from `pip install .` with Python 3.12'
  subdir_done()
endif

shared_module('motioninterp',
  'adm.c', 'arguments.c', 'frames.c', 'interpolate.c', 'interpolate_stream.c', 'node.c', 'plugin.c', 'rates.c',
  'restore.c', 'sequence.c', 'source_cache.c',
  name_prefix: '',
  dependencies: [motioninterp_dep, math_dep, headers.partial_dependency(compile_args: true, includes: true)],
  gnu_symbol_visibility: 'hidden',
  # mpv frees its core at each seek. The plugin stays loaded, and with it the CUDA driver.
  link_args: ['-Wl,-z,nodelete', '-Wl,--version-script=' + meson.current_source_dir() / 'plugin.map'],
  link_depends: 'plugin.map',
  install: true,
  install_tag: tag,
  kwargs: plugin_install,
)
install_data('mpv.py', install_dir: root / 'motioninterp', install_tag: tag)
left_out = ''
