emulated_kernels = []
foreach name, source : kernel_modules
  emulated_kernels += configure_file(input: 'kernels.cpp.in', output: name + '.cpp',
    configuration: {'SOURCE': source})
endforeach

# These two checks need the sanitizers' C++ runtime, which the suites, being C programs, do not have.
clang_args = meson.get_compiler('cpp').get_supported_arguments('-fno-sanitize=function,vptr',
                                                               '-Wno-nested-anon-types')
# The scheduler touches no memory of a kernel, and checking it would take a quarter of the sanitized tests' time.
fibers = static_library('fibers', 'fibers.c',
  c_args: '-fno-sanitize=all',
  include_directories: internal_include,
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=2'],
  pic: true,
)
emulator = shared_library('cuda', emulated_kernels, 'captures.c', 'driver.c', 'graphs.c', 'streams.c',
  link_with: fibers,
  cpp_args: ['-fno-strict-aliasing', '-ffp-contract=off', '-fno-exceptions', '-Wno-unknown-pragmas',
             '-Wno-missing-field-initializers', branchless_args,
             clang_args],
  include_directories: internal_include,
  dependencies: [threads_dep, dl_dep],
  gnu_symbol_visibility: 'hidden',
  override_options: ['optimization=2'],
  soversion: '1',
)
emulator_env = environment()
emulator_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir())
