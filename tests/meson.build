subdir('emulator')

# The suites link the library's objects, so that they can reach internal functions. Without nvcc they get
# placeholder images, which is all that the emulated driver needs to run the kernels.
test_images = kernel_images
if not have_cuda
  test_images = []
  foreach name, source : kernel_modules
    test_images += custom_target(name + '_placeholder.c',
      output: name + '_placeholder.c',
      command: [embed, name, '@OUTPUT@', '--placeholder'],
    )
  endforeach
endif
test_support = static_library('test_support', test_images, 'support/backend.c', 'support/dsp.c',
  'support/pictures.c',
  # What many suites share is compiled here, once; clang-tidy too checks a file for each time that it is compiled.
  'interpolate/film.c', 'interpolate/graphics.c', 'interpolate/measures.c', 'interpolate/scene.c', 'motion/codec.c',
  c_args: internal_args,
  include_directories: internal_include,
  dependencies: cmocka_dep,
)
test_dep = declare_dependency(
  link_with: test_support,
  link_whole: library_parts,
  compile_args: internal_args,
  include_directories: internal_include,
  dependencies: [cmocka_dep, library_deps],
)

# Each entry: {'name', 'sources'} and optionally 'backends' (default: all three), 'c_args', 'owns_gpu' if it
# measures the whole card, and 'wraps': the functions that the suite replaces (support/wrap.h).
# 'cpu' takes the best level that the processor has. A suite for code that differs between the levels has
# `each_level` in its place.
each_level = ['avx2', 'avx512']
suites = []
subdir('adm')
subdir('core')
subdir('deinterlace')
subdir('demosaic')
subdir('denoise')
subdir('enhance')
subdir('filter')
subdir('flow')
subdir('interpolate')
subdir('motion')
subdir('network')
subdir('search')
subdir('warp')
subdir('window')

# These judge the results of code that `equality` runs too, and take minutes when sanitized.
too_slow_to_sanitize = {'emulated': ['cuts', 'footage', 'heuristics', 'overlays'], 'cpu': ['pinned']}

foreach suite : suites
  wraps = []
  foreach function : suite.get('wraps', [])
    wraps += '-Wl,--wrap=' + function
  endforeach
  program = executable('test_' + suite['name'], suite['sources'],
    c_args: suite.get('c_args', []),
    link_args: wraps,
    dependencies: test_dep,
  )
  foreach backend : suite.get('backends', ['cpu', 'emulated', 'gpu'])
    kind = backend in each_level ? 'cpu' : backend
    if get_option('b_sanitize') != 'none' and suite['name'] in too_slow_to_sanitize.get(kind, [])
      continue
    endif
    env = backend == 'emulated' ? emulator_env : environment()
    # Meson has malloc fill every block. This suite makes thousands of contexts, each with 12 MB for its copies.
    if backend == 'emulated' and suite['name'] == 'faults'
      env.set('MALLOC_PERTURB_', '0')
    endif
    test(suite['name'] + (backend in each_level ? '_' + backend : ''), program,
      args: backend,
      suite: kind,
      env: env,
      is_parallel: not (backend == 'gpu' and suite.get('owns_gpu', false)),
      depends: backend == 'emulated' ? emulator : [],
      timeout: 600,
    )
  endforeach
endforeach

subdir('abi')
subdir('fuzz')
subdir('scripts')
if get_option('tools')
  subdir('cli')
endif
subdir('bindings')
