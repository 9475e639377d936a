kernel_modules += {'filler': 'deinterlace/filler/passes.cu'}
