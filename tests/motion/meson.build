suites += {'name': 'analyser', 'sources': files('test_analyser.c', '../interpolate/film.c')}
suites += {'name': 'motion_dsp', 'sources': files('test_dsp.c'), 'backends': ['cpu']}

footage_sources = files('codec.c', '../interpolate/measures.c', '../interpolate/scene.c')
foreach name : ['alpha', 'bars', 'cuts', 'light', 'pans']
  suites += {'name': name, 'sources': files('test_' + name + '.c') + footage_sources}
endforeach
