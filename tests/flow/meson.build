flow_support = files('fields.c', '../interpolate/scene.c')
suites += [
  {'name': 'flow_calls', 'sources': files('test_calls.c') + flow_support},
]
