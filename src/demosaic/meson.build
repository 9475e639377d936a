library_sources += files('colour.c', 'cpu.c', 'cuda.c', 'demosaic.c', 'dsp.c', 'plan.c')
avx2_sources += files('x86/dsp_avx2.c', 'x86/narrow_avx2.c', 'x86/rows_avx2.c')
