demosaic_support = files('cases.c', 'definition.c')
suites += {'name': 'demosaic', 'sources': files('test_demosaic.c') + demosaic_support}
suites += {'name': 'demosaic_calls', 'sources': files('test_calls.c') + demosaic_support}
suites += {'name': 'demosaic_dsp', 'sources': files('test_dsp.c') + demosaic_support, 'backends': ['cpu']}

# Without nvcc the shared library has no kernels, not even for the emulated driver.
if get_option('tools') and have_cuda
  test('raw_to_smooth', raw_to_smooth, args: 'cuda', suite: 'emulated', env: emulator_env, depends: emulator,
    timeout: 600)
  test('raw_to_smooth', raw_to_smooth, args: 'cuda', suite: 'gpu')
endif
