kernel_modules += {'interpolate': 'interpolate/passes.cu', 'compensate': 'interpolate/compensate.cu'}
