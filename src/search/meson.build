library_sources += files(
  'cpu.c',
  'cpu_grid.c',
  'cpu_intra.c',
  'cpu_motion.c',
  'cpu_skip.c',
  'cuda.c',
  'request.c',
  'routines.c',
  'search.c',
)
avx2_sources += files('routines_avx2.c')
