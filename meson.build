project('motioninterp', 'c',
  version: '.'.join(run_command('sed', '-En', 's/^#define MOTIONINTERP_VERSION_(MAJOR|MINOR|PATCH) //p',
                                files('include/motioninterp/version.h'), check: true).stdout().split()),
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=3', 'buildtype=release'],
)

cc = meson.get_compiler('c')
if cc.sizeof('void *') != 8
  error('motioninterp needs a 64-bit target')
endif

# The pixel loops join conditions with &, so that they have no branches and vectorise.
branchless_args = cc.get_supported_arguments('-Wno-bitwise-instead-of-logical')
# Contraction would change the bits of ADM's floating-point steps.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', branchless_args,
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wundef',
                             '-Wformat=2', '-Wpointer-arith', '-Wno-missing-field-initializers'),
  language: 'c')
if get_option('fuzzers')
  add_project_arguments('-fsanitize=fuzzer-no-link',
    '-fsanitize-coverage-ignorelist=' + meson.current_source_dir() / 'tests/fuzz/unguided.txt', language: 'c')
endif

public_include = include_directories('include')
internal_include = include_directories('include', 'src', '.')
math_dep = cc.find_library('m', required: false)
threads_dep = dependency('threads')
dl_dep = cc.find_library('dl', required: false)

have_cpp = add_languages('cpp', native: false, required: get_option('tests').enabled())

subdir('include/motioninterp')
subdir('kernels')
subdir('src')
if get_option('tools')
  subdir('tools')
  subdir('tools/examples')
  subdir('tools/training')
endif
subdir('tools/bindings')

cmocka_dep = dependency('cmocka', required: get_option('tests'))
if cmocka_dep.found() and have_cpp
  subdir('tests')
endif
