library_sources += files('clock.c', 'interpolator.c', 'options.c', 'rate.c', 'text.c', 'timeline.c')

library_sources += files('engine.c')
