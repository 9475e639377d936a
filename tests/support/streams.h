/* The jobs that are pushed to and pulled from, behind one set of calls. It needs only the public API. */
#ifndef MIP_TESTS_SUPPORT_STREAMS_H
#define MIP_TESTS_SUPPORT_STREAMS_H

#include <motioninterp/motioninterp.h>

typedef struct TestStreamSetup {
    uint32_t format, depth, width, height;
    const char *settings;
    MotioninterpRational input_rate, time_base; /* for the jobs that have a clock */
} TestStreamSetup;

typedef struct TestStreamKind {
    /* `error` gets the message if the settings are refused, and the context if anything else is. */
    MotioninterpStatus (*create)(MotioninterpContext *context, const TestStreamSetup *setup, void **job,
                                 MotioninterpMessage *error);
    void (*destroy)(void *job);
    MotioninterpStatus (*push)(void *job, const MotioninterpPicture *picture, int64_t timestamp,
                               const MotioninterpFrameHints *hints);
    MotioninterpStatus (*pull)(void *job, const MotioninterpPicture *picture, MotioninterpFrameInfo *info);
    MotioninterpStatus (*latency)(void *job, uint32_t *frames);
    MotioninterpStatus (*flush)(void *job);
    MotioninterpStatus (*reset)(void *job);
    MotioninterpStatus (*seek)(void *job, MotioninterpRange *range);
} TestStreamKind;

/* In the order in which they are chained. */
enum { TEST_DEINTERLACER, TEST_DENOISER, TEST_ENHANCER, TEST_INTERPOLATOR, TEST_STREAM_KINDS };
extern const TestStreamKind test_stream_kinds[TEST_STREAM_KINDS];

#endif
