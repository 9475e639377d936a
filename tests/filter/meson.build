suites += [
  {'name': 'filter', 'sources': files('test_filter.c')},
  {'name': 'option_table', 'sources': files('test_option_table.c'), 'backends': ['cpu']},
]
