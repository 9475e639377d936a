suites += {
  'name': 'search',
  'sources': files('cases.c', 'plain_inter.c', 'plain_intra.c', 'plain_samples.c', 'test_search.c'),
}
suites += {'name': 'search_requests', 'sources': files('test_requests.c')}
suites += {'name': 'search_simd', 'sources': files('test_simd.c'), 'backends': ['cpu']}
