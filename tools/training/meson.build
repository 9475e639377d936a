lab_fatbin_flags = []
if have_cuda
  lab_fatbin_flags = ['--fatbin', custom_target('lab.fatbin',
    input: 'lab/passes.cu',
    output: 'lab.fatbin',
    depfile: 'lab.d',
    command: [nvcc, nvcc_flags, '--use_fast_math', '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
  )]
endif
lab_image = custom_target('lab_image.c',
  output: 'lab_image.c',
  command: [embed, 'lab', '@OUTPUT@', embed_flags, lab_fatbin_flags],
)
shared_module('lab', 'lab/fields.c', 'lab/lab.c', lab_image, kernel_images,
  link_whole: library_parts,
  include_directories: internal_include,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  build_by_default: false,
)
