# Each folder sets `left_out`: why its binding is not built, or '' if it is.
absent = []
foreach binding, host : {'python': 'Python', 'vapoursynth': 'VapourSynth', 'gstreamer': 'GStreamer', 'ffmpeg': 'FFmpeg'}
  if binding == 'ffmpeg'
    left_out = 'its filters are built with FFmpeg itself'
  else
    subdir(binding)
  endif
  summary(host, left_out == '' ? 'yes' : 'left out: ' + left_out, section: 'Bindings')
  if left_out != ''
    absent += 'Left out, for @0@: @1@ (docs/@2@.md)\n'.format(host, left_out, binding)
  endif
endforeach

# tools/dev prints this after every build, since Meson's summary shows only when it configures.
configure_file(output: 'left-out.txt', command: ['printf', '%s', ''.join(absent)], capture: true)
