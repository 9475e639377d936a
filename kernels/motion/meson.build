kernel_modules += {'motion': 'motion/passes.cu'}
