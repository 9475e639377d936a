suites += {'name': 'enhance', 'sources': files('test_pixels.c', 'cases.c', 'definition.c')}
suites += {'name': 'enhance_options', 'sources': files('test_options.c', 'cases.c'), 'backends': ['cpu']}
suites += {'name': 'enhance_stream', 'sources': files('test_stream.c', 'cases.c')}
