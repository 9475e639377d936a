suites += {'name': 'network', 'sources': files('test_layers.c')}
