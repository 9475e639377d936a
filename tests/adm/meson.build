suites += {'name': 'adm_scores', 'sources': files('pairs.c', 'test_scores.c')}
