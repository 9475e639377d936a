wanted = get_option('gstreamer').disable_auto_if(meson.is_subproject())
gstreamer_dep = dependency('gstreamer-video-1.0', version: '>= 1.20', include_type: 'system', required: wanted)
left_out = (wanted.disabled() ? 'turned off'
            : 'it needs the headers of GStreamer 1.20 or later and of its base plugins')
if gstreamer_dep.found()
  gstreamer_sources = files('element.c', 'formats.c', 'metas.c', 'settings.c', 'stream.c', 'timeline.c')
  gstreamer_args = '-DPLUGIN_VERSION="@0@"'.format(meson.project_version())
  gstreamer_plugin = shared_library('gstmotioninterp', gstreamer_sources,
    c_args: gstreamer_args,
    dependencies: [motioninterp_dep, gstreamer_dep],
    gnu_symbol_visibility: 'hidden',
    # Hides the API of a static libmotioninterp.
    link_args: '-Wl,--exclude-libs,ALL',
    install: true,
    install_dir: get_option('libdir') / 'gstreamer-1.0',
    # The second serves a plugin that was copied or linked into another folder.
    install_rpath: '$ORIGIN/..:' + get_option('prefix') / get_option('libdir'),
  )
  left_out = ''
endif
