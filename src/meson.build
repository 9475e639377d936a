library_sources = []
# Built only for x86-64, and called only from MOTIONINTERP_CPU_AVX2 on and at MOTIONINTERP_CPU_AVX512.
avx2_sources = []
avx512_sources = []
subdir('base')
subdir('cuda')
subdir('core')
subdir('window')
subdir('motion')
subdir('warp')
subdir('network')
subdir('adm')
subdir('deinterlace')
subdir('demosaic')
subdir('denoise')
subdir('enhance')
subdir('flow')
subdir('interpolate')
subdir('search')
subdir('filter')

internal_args = []
library_deps = [math_dep, threads_dep, dl_dep]
library_parts = []
if host_machine.cpu_family() == 'x86_64'
  internal_args += '-DMIP_HAVE_AVX2'
  # best_cpu_level() in core/context.c asks the processor for the same extensions.
  avx2_args = ['-mavx2', '-mbmi', '-mbmi2']
  avx512_args = [avx2_args, '-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl',
                 '-mavx512vbmi', '-mavx512vnni']
  foreach name, level : {'avx2': [avx2_sources, avx2_args], 'avx512': [avx512_sources, avx512_args]}
    library_parts += static_library('motioninterp_' + name, level[0],
      c_args: [internal_args, level[1]],
      include_directories: internal_include,
      gnu_symbol_visibility: 'hidden',
      pic: true,
    )
  endforeach
endif
library_parts += static_library('motioninterp_portable', library_sources,
  c_args: internal_args,
  include_directories: internal_include,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

libmotioninterp = library('motioninterp', kernel_images,
  link_whole: library_parts,
  include_directories: internal_include,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'motioninterp.map',
  link_depends: 'motioninterp.map',
  version: meson.project_version(),
  install: true,
)
motioninterp_dep = declare_dependency(link_with: libmotioninterp, include_directories: public_include)
meson.override_dependency('motioninterp', motioninterp_dep)

import('pkgconfig').generate(libmotioninterp,
  description: 'Frame interpolation, restoration, motion search, demosaic and ADM on CUDA and the CPU',
)

is_static = get_option('default_library') == 'static'
foreach name : ['motioninterp-config.cmake', 'motioninterp-config-version.cmake']
  configure_file(input: '../build-aux' / name + '.in', output: name,
    configuration: {
      'VERSION': meson.project_version(),
      'MAJOR': meson.project_version().split('.')[0],
      'LIBDIR': get_option('prefix') / get_option('libdir'),
      'INCLUDEDIR': get_option('prefix') / get_option('includedir'),
      'KIND': is_static ? 'STATIC' : 'SHARED',
      'FILE': is_static ? 'libmotioninterp.a' : 'libmotioninterp.so.' + meson.project_version(),
      'LIBRARIES': is_static ? 'm;pthread;dl' : '',
    },
    install_dir: get_option('libdir') / 'cmake/motioninterp',
    install_tag: 'devel',
  )
endforeach
