library_sources += files('filter.c', 'kinds.c')
