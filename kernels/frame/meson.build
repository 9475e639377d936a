kernel_modules += {'copy': 'frame/copy.cu', 'frame': 'frame/passes.cu'}
