library_sources += files(
  'between.c',
  'cpu.c',
  'cpu_tile.c',
  'cuda.c',
  'drawing.c',
  'dsp.c',
  'exposure.c',
  'foreground.c',
  'interpolate.c',
  'options.c',
  'plan.c',
  'pull.c',
  'shutter.c',
  'timeline.c',
)
avx2_sources += files('x86/dsp_avx2.c', 'x86/span_avx2.c')
avx512_sources += files('x86/span_avx512.c')
subdir('refiner')
