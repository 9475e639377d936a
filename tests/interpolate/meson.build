fake_engine = []
foreach function : ['reach', 'create', 'load', 'copy', 'is_repeat', 'analyse', 'is_cut', 'draw']
  fake_engine += '-Wl,--wrap=mip_engine_' + function
endforeach
suites += [
  {'name': 'footage', 'sources': files('test_footage.c', 'measures.c', 'scene.c')},
  {'name': 'heuristics', 'sources': files('test_heuristics.c', 'measures.c', 'scene.c')},
  {'name': 'routines', 'sources': files('test_routines.c'), 'backends': ['cpu']},
  {'name': 'searches', 'sources': files('test_searches.c', 'scene.c')},
  {'name': 'equality', 'sources': files('test_equality.c', 'scene.c')},
  {'name': 'options', 'sources': files('test_options.c'), 'backends': ['cpu']},
  {'name': 'pinned', 'sources': files('test_pinned.c')},
  {'name': 'ranges', 'sources': files('test_ranges.c', 'film.c')},
  {'name': 'time', 'sources': files('test_time.c', 'film.c')},
  {'name': 'timeline', 'sources': files('test_timeline.c', 'film.c'), 'backends': ['cpu'], 'link_args': fake_engine},
]
