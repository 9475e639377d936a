kernel_modules += {'denoise': 'denoise/passes.cu'}
