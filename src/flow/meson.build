library_sources += files('dense.c', 'dsp.c', 'flow.c', 'targets.c')
avx2_sources += files('x86/dsp_avx2.c', 'x86/pool_avx2.c')
