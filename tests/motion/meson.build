suites += {'name': 'analyser', 'sources': files('test_analyser.c')}
suites += {'name': 'motion_dsp', 'sources': files('test_dsp.c'), 'backends': ['cpu']}

foreach name : ['alpha', 'bars', 'cuts', 'light', 'pans']
  suites += {'name': name, 'sources': files('test_' + name + '.c')}
endforeach
