# Each example checks its own result, so it is a test too.
examples = {
  'basic': 'basic.c',
  'frame_server': 'frame_server.c',
  'search': 'search.c',
  'seek': 'seek.c',
}
if have_cpp
  examples += {'raii': 'raii.cpp'}
endif
foreach name, source : examples
  test(name, executable(name, source, dependencies: motioninterp_dep), suite: 'examples', timeout: 120)
endforeach

# tests/demosaic runs this one on CUDA as well.
raw_to_smooth = executable('raw_to_smooth', 'raw_to_smooth.c', dependencies: [motioninterp_dep, math_dep])
test('raw_to_smooth', raw_to_smooth, suite: 'examples', timeout: 120)

# nvcc links this one, and knows nothing of sanitizers and cross files.
if have_cuda and get_option('b_sanitize') == 'none' and not meson.is_cross_build()
  cuda_stream = custom_target('cuda_stream',
    input: 'cuda_stream.cu',
    output: 'cuda_stream',
    command: [nvcc, '-O2', '-arch=sm_' + cuda_archs[0], '-I' + meson.project_source_root() / 'include',
              '@INPUT@', '-o', '@OUTPUT@', '-Xlinker', libmotioninterp, '-Xlinker', '-rpath=$ORIGIN/../../src',
              '-ldl', '-lpthread'],
    build_by_default: true,
  )
  run = find_program('env')
  test('cuda_stream', run, args: cuda_stream, suite: 'gpu')
  test('cuda_stream_own_context', run, args: [cuda_stream, '--own-context'], suite: 'gpu')
endif
