kernel_modules += {'adm': 'adm/step.cu'}
