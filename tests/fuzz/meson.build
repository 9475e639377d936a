fuzzers = {'calls': declare_dependency(sources: files('flow.c', 'interpolator.c', 'restorers.c')),
           'options': [], 'rate': []}
if get_option('tools')
  program_parts = declare_dependency(sources: cli_no_ffmpeg_sources, link_with: cli_base,
                                     include_directories: cli_include, dependencies: cli_deps)
  fuzzers += {'reader': program_parts, 'typed': program_parts}
endif

# Without the option they are still compiled, so that they cannot rot.
foreach name, extra : fuzzers
  parts = static_library('fuzz_' + name, name + '.c', 'fuzz.c',
    include_directories: internal_include,
    dependencies: extra,
  )
  if get_option('fuzzers')
    executable('fuzz_' + name, link_whole: parts, link_args: '-fsanitize=fuzzer',
      dependencies: motioninterp_dep)
  endif
endforeach
