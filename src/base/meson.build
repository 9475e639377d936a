library_sources += files(
  'abi.c',
  'format.c',
  'memory.c',
  'message.c',
  'pool.c',
  'rate.c',
  'region.c',
  'text.c',
)
