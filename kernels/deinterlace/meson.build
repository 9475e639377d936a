subdir('filler')
