# Each folder sets `left_out`: what is missing, or '' if its binding is built. FFmpeg's filters are built by FFmpeg.
foreach binding, host : {'python': 'Python', 'vapoursynth': 'VapourSynth', 'gstreamer': 'GStreamer'}
  if import('fs').exists(binding / 'meson.build')
    subdir(binding)
    summary(host, left_out == '' ? 'yes' : 'left out: ' + left_out, section: 'Bindings')
  endif
endforeach
