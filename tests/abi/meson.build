abi_env = {
  'CC': ' '.join(cc.cmd_array()),
  'CXX': ' '.join(meson.get_compiler('cpp').cmd_array()),
  'PYTHONDONTWRITEBYTECODE': '1',
}
if get_option('default_library') != 'static'
  abi_env += {'LIBRARY': libmotioninterp.full_path()}
endif
test('abi', find_program('test_abi.py'), env: abi_env, depends: libmotioninterp, suite: 'abi', timeout: 120)
test('record', find_program('test_record.py'), env: abi_env, suite: 'abi', timeout: 120)
test('version', executable('version', 'version.c', dependencies: motioninterp_dep),
  args: meson.project_version(),
  suite: 'abi',
)
