kernel_modules += {
  'interpolate': 'interpolate/passes.cu',
  'compensate': 'interpolate/compensate.cu',
  'refiner': 'interpolate/refiner/passes.cu',
  'see': 'interpolate/refiner/see.cu',
  'judge': 'interpolate/refiner/judge.cu',
}
