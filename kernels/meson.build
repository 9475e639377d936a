# Each entry, a path from this folder, becomes one fatbin, embedded as mip_image_NAME.
kernel_modules = {}
subdir('frame')
subdir('motion')
subdir('network')
subdir('adm')
subdir('deinterlace')
subdir('demosaic')
subdir('denoise')
subdir('enhance')
subdir('flow')
subdir('interpolate')
subdir('search')

embed = find_program('../build-aux/embed.py')
embed_table = find_program('../build-aux/embed_table.py')
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', native: true, required: get_option('cuda'))

have_cuda = nvcc.found()
if have_cuda
  nvcc_release = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  have_cuda = nvcc_release.version_compare('>= 12.0')
  if not have_cuda and get_option('cuda').enabled()
    error('nvcc is from CUDA @0@; the kernels need 12.0 or later'.format(nvcc_release))
  endif
endif

embed_flags = []
toolkit_include = []
if have_cuda
  known_archs = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
  cuda_archs = []
  nvcc_flags = ['--fatbin', '-std=c++17', '-O3', '--fmad=false', '-Xfatbin=-compress-all', '--threads=0',
                '-I' + meson.project_source_root()]
  foreach arch : get_option('gpu_archs')
    if 'sm_' + arch in known_archs
      cuda_archs += arch
      nvcc_flags += '-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)
    endif
  endforeach
  if cuda_archs.length() == 0
    error('nvcc has none of gpu_archs; it has ' + ' '.join(known_archs))
  endif
  nvcc_flags += '-gencode=arch=compute_@0@,code=compute_@0@'.format(cuda_archs[0])
  if get_option('werror')
    nvcc_flags += ['-Werror', 'all-warnings']
  endif
  if get_option('debug')
    nvcc_flags += '-lineinfo'
  endif
  # The toolkit's headers serve a test and an example only. nvcc knows where they are.
  foreach line : run_command(nvcc, '--dryrun', '-E', 'any.cu', check: true).stderr().split('\n')
    if line.startswith('#$ INCLUDES="-I')
      toolkit_include = ['-isystem', line.split('"')[1].substring(2)]
    endif
  endforeach
  release_parts = nvcc_release.split('.')
  toolkit_version = release_parts[0].to_int() * 1000 + release_parts[1].to_int() * 10
  embed_flags = ['--toolkit', toolkit_version.to_string(),
                 '--architectures', 'sm_' + ', sm_'.join(cuda_archs)]
endif
summary('CUDA', have_cuda ? '@0@ for sm_@1@'.format(nvcc_release, ', sm_'.join(cuda_archs)) : 'no')

kernel_images = []
foreach name, source : kernel_modules
  fatbin_flags = []
  if have_cuda
    fatbin_flags = ['--fatbin', custom_target(name + '.fatbin',
      input: source,
      output: name + '.fatbin',
      depfile: name + '.d',
      command: [nvcc, nvcc_flags, '-MD', '-MF', '@DEPFILE@', '-o', '@OUTPUT@', '@INPUT@'],
    )]
  endif
  kernel_images += custom_target(name + '_image.c',
    output: name + '_image.c',
    command: [embed, name, '@OUTPUT@', embed_flags, fatbin_flags],
  )
endforeach
