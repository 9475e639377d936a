library_sources += files(
  'cpu.c',
  'cpu_tile.c',
  'cuda.c',
  'drawing.c',
  'dsp.c',
  'foreground.c',
  'interpolate.c',
  'options.c',
  'plan.c',
  'timeline.c',
)
avx2_sources += files('x86/dsp_avx2.c')
subdir('refiner')
