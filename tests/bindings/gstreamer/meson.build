if not gstreamer_dep.found()
  subdir_done()
endif

# The suites hold the plugin themselves, beside their own copy of the library, and load no other.
harness_dep = dependency('gstreamer-check-1.0', include_type: 'system', required: get_option('tests'))
if not harness_dep.found()
  subdir_done()
endif
gstreamer_rig = static_library('gstreamer_rig', 'clips.c', 'rig.c',
  objects: gstreamer_plugin.extract_all_objects(recursive: false),
  include_directories: internal_include,
  dependencies: [gstreamer_dep, harness_dep, cmocka_dep],
)
foreach name, backends : {'pictures': ['cpu', 'emulated', 'gpu'], 'negotiation': ['cpu'], 'properties': ['cpu'],
                          'time': ['cpu']}
  program = executable('test_gstreamer_' + name, 'test_' + name + '.c',
    link_with: gstreamer_rig,
    dependencies: [test_dep, gstreamer_dep, harness_dep],
  )
  foreach backend : backends
    # GLib's own allocator would hide leaks.
    rig_env = environment({'G_SLICE': 'always-malloc', 'G_DEBUG': 'fatal-warnings', 'GST_REGISTRY_DISABLE': 'yes'})
    if backend == 'emulated'
      rig_env.prepend('LD_LIBRARY_PATH', meson.current_build_dir() / '../../emulator')
    endif
    test('gstreamer_' + name, program,
      args: backend,
      suite: ['bindings', backend],
      env: rig_env,
      depends: backend == 'emulated' ? emulator : [],
      timeout: 600,
    )
  endforeach
endforeach
