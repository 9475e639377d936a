kernel_modules += {'convolve': 'network/convolve.cu'}
