library_sources += files('dsp.c', 'fields.c', 'filler.c')
foreach preset : ['fast', 'best']
  library_sources += custom_target('fill_' + preset + '_table.c',
    input: preset + '.bin',
    output: 'fill_' + preset + '_table.c',
    command: [embed_table, 'fill_' + preset, '@INPUT@', '@OUTPUT@'],
    env: {'PYTHONDONTWRITEBYTECODE': '1'},
  )
endforeach
avx2_sources += files('x86/dsp_avx2.c')
