# Tests of the scripts that build and check the project.
one_case = executable('one_case', 'one_case.c', dependencies: test_dep)
foreach name : ['dev', 'gpu_switch', 'layers']
  test(name, find_program('python3'),
    args: ['-B', '-m', 'unittest', '--verbose', 'test_' + name],
    workdir: meson.current_source_dir(),
    suite: 'scripts',
    env: {'ONE_CASE': one_case.full_path()},
    depends: one_case,
    timeout: 120,
  )
endforeach
