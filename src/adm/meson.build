library_sources += files(
  'adm.c',
  'cpu.c',
  'cuda.c',
  'options.c',
  'plan.c',
  'pooling.c',
  'rows.c',
  'weights.c',
)
avx2_sources += files('rows_avx2.c')
