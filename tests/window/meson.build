suites += {'name': 'window', 'sources': files('test_window.c'), 'backends': ['cpu']}
