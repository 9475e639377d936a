flow_support = files('fields.c')
suites += [
  {'name': 'flow_accuracy', 'sources': files('test_accuracy.c') + flow_support, 'backends': ['cpu']},
  {'name': 'flow_calls', 'sources': files('test_calls.c') + flow_support},
  {'name': 'flow_equality', 'sources': files('test_equality.c', 'fields.c')},
]
