suites += {'name': 'network', 'sources': files('test_layers.c'), 'backends': each_level + ['emulated', 'gpu']}
