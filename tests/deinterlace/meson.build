subdir('filler')

woven_sources = files('woven.c', '../interpolate/scene.c')
suites += [
  {'name': 'deinterlace', 'sources': files('test_deinterlace.c') + woven_sources},
  {'name': 'telecine', 'sources': files('test_telecine.c', '../motion/codec.c') + woven_sources},
]
