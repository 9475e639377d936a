suites += {'name': 'analyser', 'sources': files('test_analyser.c', '../interpolate/film.c')}
suites += {'name': 'motion_dsp', 'sources': files('test_dsp.c'), 'backends': ['cpu']}
