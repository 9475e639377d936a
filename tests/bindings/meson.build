foreach binding : ['python', 'vapoursynth', 'gstreamer']
  if import('fs').exists(binding / 'meson.build')
    subdir(binding)
  endif
endforeach
