library_sources += files(
  'cpu.c',
  'cpu_intra.c',
  'cpu_motion.c',
  'cpu_reference.c',
  'cpu_skip.c',
  'cuda.c',
  'dsp.c',
  'plan.c',
  'schedule.c',
  'search.c',
)
avx2_sources += files('x86/dsp_avx2.c')
