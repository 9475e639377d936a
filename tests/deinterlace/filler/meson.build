foreach name : ['equality', 'footage']
  suites += {
    'name': 'filler_' + name,
    'sources': files('test_' + name + '.c', 'filling.c', '../../interpolate/scene.c'),
  }
endforeach
