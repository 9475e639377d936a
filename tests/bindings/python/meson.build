# The package on the emulated driver; `run` tries the wheel. Python cannot load a library that needs a sanitizer's runtime.
if get_option('python').disabled() or get_option('b_sanitize') != 'none' or get_option('fuzzers')
  subdir_done()
endif

# Like the suites, it has images for the emulated driver even without nvcc.
library_for_python = shared_module('motioninterp_for_python', test_images,
  link_whole: library_parts,
  include_directories: internal_include,
  dependencies: library_deps,
)
test('python', import('python').find_installation(),
  args: ['-B', files('staged.py'), library_for_python, 'test_abi', 'emulated_gpu'],
  suite: 'bindings',
  env: emulator_env,
  depends: emulator,
  timeout: 600,
)
