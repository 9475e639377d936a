library_sources += files('copy.c', 'dispatch.c', 'driver.c', 'gpu.c', 'graph.c')
