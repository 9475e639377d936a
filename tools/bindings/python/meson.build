# The package belongs in a wheel, not under the prefix. pip enables this option (pyproject.toml).
if not get_option('python').enabled()
  left_out = '`pip install .` builds it'
  subdir_done()
endif

python = import('python').find_installation(pure: false)
python.install_sources(
  'motioninterp/__init__.py',
  'motioninterp/_abi.py',
  'motioninterp/_adm.py',
  'motioninterp/_between.py',
  'motioninterp/_demosaic.py',
  'motioninterp/_devices.py',
  'motioninterp/_dlpack.py',
  'motioninterp/_errors.py',
  'motioninterp/_filters.py',
  'motioninterp/_flow.py',
  'motioninterp/_frame.py',
  'motioninterp/_job.py',
  'motioninterp/_layout.py',
  'motioninterp/_options.py',
  'motioninterp/_places.py',
  'motioninterp/_pump.py',
  'motioninterp/_search.py',
  'motioninterp/py.typed',
  subdir: 'motioninterp',
)

# A wheel holds no links, so the file itself bears the soname, by which the VapourSynth plugin finds it.
custom_target('python_library',
  input: libmotioninterp,
  output: 'libmotioninterp.so.1',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: python.get_install_dir() / 'motioninterp',
  install_tag: 'python-runtime',
)
left_out = ''
