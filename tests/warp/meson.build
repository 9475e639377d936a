suites += {'name': 'warp_dsp', 'sources': files('test_dsp.c'), 'backends': ['cpu']}
