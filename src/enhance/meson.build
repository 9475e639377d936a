library_sources += files('auto_contrast.c', 'cpu.c', 'cuda.c', 'dsp.c', 'enhance.c', 'options.c', 'plan.c',
  'queue.c')
avx2_sources += files('x86/dsp_avx2.c')
