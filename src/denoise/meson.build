library_sources += files('denoise.c', 'dsp.c', 'plan.c', 'stages.c')
avx2_sources += files('x86/dsp_avx2.c')
