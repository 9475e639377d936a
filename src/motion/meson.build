library_sources += files('analyser.c', 'dsp.c', 'plan.c', 'schedule.c')
avx2_sources += files('x86/dsp_avx2.c')
