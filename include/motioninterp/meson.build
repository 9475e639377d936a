public_headers = files(
  'adm.h',
  'base.h',
  'context.h',
  'deinterlace.h',
  'demosaic.h',
  'denoise.h',
  'enhance.h',
  'filter.h',
  'flow.h',
  'interpolate.h',
  'motioninterp.h',
  'picture.h',
  'search.h',
  'stream.h',
  'version.h',
)
install_headers(public_headers, subdir: 'motioninterp')
