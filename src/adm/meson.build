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
avx2_sources += files('decouple_avx2.c', 'rows_avx2.c', 'transform_avx2.c')
