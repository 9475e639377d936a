library_sources += files(
  'context.c',
  'job.c',
  'memory.c',
  'options.c',
  'order.c',
  'pass.c',
  'picture.c',
  'repack.c',
  'staging.c',
)
