public_headers = files(
  'adm.h',
  'base.h',
  'context.h',
  'demosaic.h',
  'interpolate.h',
  'motioninterp.h',
  'picture.h',
  'search.h',
  'stream.h',
  'version.h',
)
install_headers(public_headers, subdir: 'motioninterp')
