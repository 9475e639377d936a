/* What a job needs to be timed by `motioninterp bench`. For each of its cases:
 *
 *     if (!bench_wants(bench, "job/1080p")) continue;
 *     get frames and outputs, create the job, bench_measure(), destroy the job
 */
#ifndef CLI_BENCH_H
#define CLI_BENCH_H

#include "console/report.h"

typedef struct Bench Bench;

#define BENCH_JOB(name) bool bench_##name(Bench *bench);
#include "bench/table.h"
#undef BENCH_JOB

MotioninterpContext *bench_context(const Bench *bench);
/* Where the backend computes: device memory on CUDA, host memory on the CPU. */
MotioninterpMemory bench_memory(const Bench *bench);
/* False if --filter leaves this case out, or if --list only wants its name. Ask once per case. */
bool bench_wants(Bench *bench, const char *name);

enum { BENCH_MAX_FRAMES = 17 };

typedef struct BenchFrames {
    MotioninterpPicture pictures[BENCH_MAX_FRAMES];
    int count; /* at least 2, unless they are interlaced */
} BenchFrames;

/* The clip or the generated scene in the format, depth, size and memory of `shape`. The frames belong to the
 * bench, and last until it is asked for others; asking for the same again is free. NULL after a failure. */
const BenchFrames *bench_frames(Bench *bench, const MotioninterpPicture *shape);
/* Likewise, with white noise of about 10 levels. For planar formats of 8 bits. */
const BenchFrames *bench_noisy_frames(Bench *bench, const MotioninterpPicture *shape);
/* Likewise a ring in which each frame of the clip, played back and forth, is a field; the top one first. */
const BenchFrames *bench_interlaced_frames(Bench *bench, const MotioninterpPicture *shape);
/* Likewise a ring of pictures to write to, so that no cache flatters the job. */
const BenchFrames *bench_outputs(Bench *bench, const MotioninterpPicture *shape);
/* Frame `n` of the clip played back and forth, so that n and n + 1 are always neighbours. */
const MotioninterpPicture *bench_frame(const BenchFrames *frames, int64_t n);
/* Picture `n` of a ring. */
const MotioninterpPicture *bench_output(const BenchFrames *outputs, int64_t n);

typedef struct BenchWork {
    /* Does, or queues, unit `n` of the work; n counts up from 0 across all runs. */
    MotioninterpStatus (*step)(void *state, int64_t n);
    /* Optional: collects what is still queued at the end of a run. The bench then waits for the context. */
    MotioninterpStatus (*drain)(void *state);
    void *state;
    const char *unit; /* what a step makes, for the table: "pairs" */
    double pixels;    /* optional: pixels a step, to show Gpixel/s as well */
    double bytes;     /* optional: bytes that a step must read and write, to show GB/s as well */
    int units_a_step; /* optional: if a step makes several, the rate, `pixels` and `bytes` count single ones
                       */
} BenchWork;

/* Warms up, then records the median steps a second of several runs under `name`. */
bool bench_measure(Bench *bench, const char *name, const BenchWork *work);

/* A job that is pushed to and pulled from. */
typedef struct BenchStream {
    void *job;
    MotioninterpStatus (*push)(void *job, const MotioninterpPicture *picture, int64_t timestamp);
    MotioninterpStatus (*pull)(void *job, const MotioninterpPicture *picture);
    const MotioninterpPicture *(*frame)(const BenchFrames *frames, int64_t n);
    const BenchFrames *frames, *outputs;
    int64_t pushed;
} BenchStream;

/* A step on a BenchStream: it fills the job's queue, and pulls one frame. */
MotioninterpStatus bench_stream_step(void *stream, int64_t n);

/* The device memory in use, to be taken before a job is created and after. */
uint64_t bench_device_bytes(const Bench *bench);
/* Records the device memory that case `name` needs, on CUDA. */
void bench_record_bytes(Bench *bench, const char *name, uint64_t bytes);

#endif
