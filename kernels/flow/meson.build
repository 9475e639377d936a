kernel_modules += {'flow': 'flow/passes.cu'}
