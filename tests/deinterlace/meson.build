subdir('filler')

woven_sources = files('woven.c')
suites += [
  {'name': 'deinterlace', 'sources': files('test_deinterlace.c') + woven_sources},
  {'name': 'telecine', 'sources': files('test_telecine.c') + woven_sources},
]
