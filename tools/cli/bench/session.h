/* The bench as its command sees it. */
#ifndef CLI_BENCH_SESSION_H
#define CLI_BENCH_SESSION_H

#include "bench/bench.h"
#include "io/video.h"

enum { BENCH_MAX_RESULTS = 128, BENCH_MAX_RUNS = 99 };

typedef struct BenchResult {
    char name[64];
    double per_second; /* 0 in a record of memory */
    uint64_t bytes;
} BenchResult;

struct Bench {
    MotioninterpContext *context;
    VideoReader *clip;  /* NULL: the generated scene */
    const char *filter; /* may be NULL */
    bool only_list;
    bool json;
    uint32_t runs;
    double run_seconds;

    int wanted;
    BenchResult results[BENCH_MAX_RESULTS];
    int result_count;

    VideoInfo source_info;
    BenchFrames source; /* as read or drawn */
    BenchFrames scaled; /* in host memory */
    BenchFrames frames, spoilt, outputs;
};

void bench_free_frames(Bench *bench);

#endif
