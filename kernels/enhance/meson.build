kernel_modules += {'enhance': 'enhance/apply.cu', 'enhance_passes': 'enhance/passes.cu'}
