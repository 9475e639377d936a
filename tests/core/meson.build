wrapped = []
foreach function : ['posix_memalign', 'free', 'pthread_create', 'pthread_join', 'dlopen']
  wrapped += '-Wl,--wrap=' + function
endforeach
suites += [
  {'name': 'arguments', 'sources': files('test_arguments.c')},
  {'name': 'contexts', 'sources': files('test_contexts.c', 'caller.c', 'jobs.c')},
  {'name': 'faults', 'sources': files('test_faults.c', 'caller.c', 'jobs.c'), 'link_args': wrapped},
  {'name': 'pictures', 'sources': files('test_pictures.c')},
  {'name': 'soak', 'sources': files('test_soak.c', 'jobs.c')},
]
if have_cuda
  suites += {'name': 'driver_api', 'sources': files('test_driver_api.c'), 'c_args': toolkit_include,
             'backends': ['cpu']}
endif
