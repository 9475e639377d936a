library_sources += files('clock.c', 'dsp.c', 'frames.c', 'window.c')
avx2_sources += files('x86/dsp_avx2.c')
