suites += {'name': 'adm_scores', 'sources': files('pairs.c', 'test_scores.c')}
suites += {'name': 'adm_api', 'sources': files('pairs.c', 'test_api.c')}
if '-DMIP_HAVE_AVX2' in internal_args
  suites += {'name': 'adm_avx2', 'sources': files('pairs.c', 'test_avx2.c'), 'backends': ['cpu'],
             'link_args': ['-Wl,--wrap=mip_adm_rows_avx2']}
endif
