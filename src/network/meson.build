library_sources += files('dsp.c', 'network.c')
avx2_sources += files('x86/dsp_avx2.c')
avx512_sources += files('x86/dsp_avx512.c')
