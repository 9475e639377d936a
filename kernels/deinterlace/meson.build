subdir('filler')
kernel_modules += {'matcher': 'deinterlace/passes.cu'}
