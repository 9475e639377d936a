kernel_modules += {'demosaic_hq': 'demosaic/hq.cu', 'demosaic_linear': 'demosaic/linear.cu'}
