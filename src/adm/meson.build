library_sources += files('adm.c', 'cpu.c', 'cuda.c', 'dsp.c', 'options.c', 'plan.c', 'pooling.c', 'weights.c')
avx2_sources += files('x86/decouple_avx2.c', 'x86/dsp_avx2.c', 'x86/transform_avx2.c')
