suites += [
  {'name': 'arguments', 'sources': files('test_arguments.c')},
  {'name': 'capture', 'sources': files('test_capture.c', 'caller.c', 'jobs.c'), 'backends': ['emulated', 'gpu']},
  {'name': 'contexts', 'sources': files('test_contexts.c', 'caller.c', 'jobs.c')},
  {'name': 'dispatch', 'sources': files('test_dispatch.c', 'jobs.c'), 'backends': ['cpu'],
   'wraps': ['mip_adm_dsp', 'mip_demosaic_dsp', 'mip_denoise_dsp', 'mip_enhance_dsp', 'mip_filler_dsp',
             'mip_flow_dsp', 'mip_frame_dsp', 'mip_interpolate_dsp', 'mip_matcher_dsp', 'mip_motion_dsp',
             'mip_search_dsp', 'mip_warp_dsp']},
  {'name': 'faults', 'sources': files('test_faults.c', 'caller.c', 'jobs.c'),
   'wraps': ['posix_memalign', 'free', 'pthread_create', 'pthread_join', 'dlopen']},
  {'name': 'overlap', 'sources': files('test_overlap.c'), 'backends': ['emulated', 'gpu']},
  {'name': 'pictures', 'sources': files('test_pictures.c')},
  {'name': 'soak', 'sources': files('test_soak.c', 'jobs.c'), 'owns_gpu': true},
  {'name': 'streams', 'sources': files('test_streams.c')},
]
if have_cuda
  suites += {'name': 'driver_api', 'sources': files('test_driver_api.c'), 'c_args': toolkit_include,
             'backends': ['cpu']}
endif
