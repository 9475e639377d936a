suites += {'name': 'window', 'sources': files('test_window.c'), 'backends': ['cpu']}
suites += {'name': 'repeats', 'sources': files('test_repeats.c')}
