filling_sources = files('filling.c')
suites += [
  {'name': 'filler_equality', 'sources': files('test_equality.c') + filling_sources},
  # The emulated driver is slow, and the first suite holds it to the same bytes.
  {'name': 'filler_footage', 'sources': files('test_footage.c') + filling_sources, 'backends': ['cpu', 'gpu']},
]
