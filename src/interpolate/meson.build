library_sources += files('clock.c', 'interpolator.c', 'options.c', 'rate.c', 'text.c', 'timeline.c')

library_sources += files(
  'backend_cpu.c',
  'backend_cuda.c',
  'cpu_scalar.c',
  'cpu_tile.c',
  'engine.c',
  'plan.c',
  'schedule_analysis.c',
  'schedule_drawing.c',
  'store.c',
)
avx2_sources += files('cpu_avx2.c')
