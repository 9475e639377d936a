demosaic_support = files('cases.c', 'definition.c')
suites += {'name': 'demosaic', 'sources': files('test_demosaic.c') + demosaic_support}
suites += {'name': 'demosaic_calls', 'sources': files('test_calls.c') + demosaic_support}
suites += {'name': 'demosaic_simd', 'sources': files('test_simd.c') + demosaic_support, 'backends': ['cpu']}
