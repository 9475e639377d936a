/* One line per job: BENCH_JOB(name). Its file in this folder, listed in tools/cli/meson.build, defines
 * bool bench_NAME(Bench *bench). No include guard: see bench.h. */
BENCH_JOB(interpolate)
BENCH_JOB(denoise)
BENCH_JOB(deinterlace)
BENCH_JOB(enhance)
BENCH_JOB(adm)
BENCH_JOB(search)
BENCH_JOB(flow)
BENCH_JOB(demosaic)
