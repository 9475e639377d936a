library_sources += files('cache.c', 'cadence.c', 'calls.c', 'clock.c', 'dsp.c', 'frames.c', 'repeats.c', 'window.c')
avx2_sources += files('x86/dsp_avx2.c')
