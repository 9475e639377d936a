kernel_modules += {'search': 'search/search.cu'}
