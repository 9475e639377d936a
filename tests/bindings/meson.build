# What needs a host to be installed is in `run`.
subdir('gstreamer')
subdir('python')
