denoise_support = files('clips.c')
suites += [
  {'name': 'denoise_calls', 'sources': files('test_calls.c') + denoise_support},
  {'name': 'denoise_equality', 'sources': files('test_equality.c') + denoise_support},
  {'name': 'denoise_picture', 'sources': files('test_picture.c') + denoise_support, 'backends': ['cpu', 'gpu']},
  {'name': 'denoise_block', 'sources': files('test_block.c'), 'backends': ['cpu']},
]
