library_sources += files('dsp.c', 'filler.c')
avx2_sources += files('x86/dsp_avx2.c')
