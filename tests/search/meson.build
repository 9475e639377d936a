suites += {
  'name': 'search',
  'sources': files('cases.c', 'plain_inter.c', 'plain_intra.c', 'plain_samples.c', 'test_search.c'),
}
suites += {'name': 'search_requests', 'sources': files('test_requests.c')}
suites += {'name': 'search_dsp', 'sources': files('test_dsp.c'), 'backends': ['cpu'], 'wraps': ['mip_search_dsp']}
