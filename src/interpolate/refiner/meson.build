library_sources += files('chooser.c', 'dsp.c', 'refiner.c')
library_sources += custom_target('refiner_table.c',
  input: 'weights.bin',
  output: 'refiner_table.c',
  command: [embed_table, 'refiner', '@INPUT@', '@OUTPUT@'],
  env: {'PYTHONDONTWRITEBYTECODE': '1'},
)
avx2_sources += files('x86/dsp_avx2.c')
