public_headers = files(
  'adm.h',
  'base.h',
  'context.h',
  'interpolate.h',
  'motioninterp.h',
  'picture.h',
)
install_headers(public_headers, subdir: 'motioninterp')
