library_sources += files('dsp.c', 'network.c')
avx2_sources += files('x86/dsp_avx2.c')
