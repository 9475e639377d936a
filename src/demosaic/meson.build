library_sources += files('cpu.c', 'demosaic.c', 'gpu.c', 'scalar.c')
avx2_sources += files('avx2.c', 'avx2_narrow.c', 'avx2_rows.c')
