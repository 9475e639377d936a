subdir('filler')
library_sources += files('cadence.c', 'deinterlace.c', 'dsp.c', 'findings.c', 'links.c', 'matcher.c', 'output.c',
                         'plan.c', 'reel.c', 'schedule.c')
avx2_sources += files('x86/dsp_avx2.c')
