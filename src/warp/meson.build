library_sources += files('dsp.c')
avx2_sources += files('x86/dsp_avx2.c')
