suites += {'name': 'adm_scores', 'sources': files('pairs.c', 'test_scores.c')}
suites += {'name': 'adm_api', 'sources': files('pairs.c', 'test_api.c')}
suites += {'name': 'adm_dsp', 'sources': files('pairs.c', 'test_dsp.c'), 'backends': ['cpu'],
           'wraps': ['mip_adm_dsp']}
