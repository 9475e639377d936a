suites += {'name': 'pictures', 'sources': files('test_pictures.c')}
