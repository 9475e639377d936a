#include "tests/support/streams.h"

/* The handles differ in type, so each call needs a function that converts. Further options follow `Name`. */
#define DEFINE_CALLS(name, Name, ...)                                                                      \
    static MotioninterpStatus name##_create(MotioninterpContext *context, const TestStreamSetup *setup,    \
                                            void **job, MotioninterpMessage *error)                        \
    {                                                                                                      \
        Motioninterp##Name##Options options = {sizeof options,          .format = setup->format,           \
                                               .depth = setup->depth,   .width = setup->width,             \
                                               .height = setup->height, __VA_ARGS__};                      \
        Motioninterp##Name *made = NULL;                                                                   \
        MotioninterpStatus status = motioninterp_##name##_options_parse(&options, setup->settings, error); \
        if (status == MOTIONINTERP_OK)                                                                     \
            status = motioninterp_##name##_create(context, &options, &made);                               \
        *job = made;                                                                                       \
        return status;                                                                                     \
    }                                                                                                      \
    static void name##_destroy(void *job)                                                                  \
    {                                                                                                      \
        motioninterp_##name##_destroy(job);                                                                \
    }                                                                                                      \
    FORWARD(name##_push,                                                                                   \
            (void *job, const MotioninterpPicture *picture, int64_t timestamp,                             \
             const MotioninterpFrameHints *hints),                                                         \
            (job, picture, timestamp, hints))                                                              \
    FORWARD(name##_pull, (void *job, const MotioninterpPicture *picture, MotioninterpFrameInfo *info),     \
            (job, picture, info))                                                                          \
    FORWARD(name##_latency, (void *job, uint32_t *frames), (job, frames))                                  \
    FORWARD(name##_flush, (void *job), (job))                                                              \
    FORWARD(name##_reset, (void *job), (job))                                                              \
    FORWARD(name##_seek, (void *job, MotioninterpRange *range), (job, range))
#define FORWARD(function, parameters, arguments)  \
    static MotioninterpStatus function parameters \
    {                                             \
        return motioninterp_##function arguments; \
    }

DEFINE_CALLS(deinterlacer, Deinterlacer, .input_rate = setup->input_rate, .time_base = setup->time_base)
DEFINE_CALLS(denoiser, Denoiser, )
DEFINE_CALLS(enhancer, Enhancer, )
DEFINE_CALLS(interpolator, Interpolator, .output_rate = {60, 1}, .input_rate = setup->input_rate,
             .time_base = setup->time_base)

#define CALLS(name)                                                                                          \
    {                                                                                                        \
        name##_create, name##_destroy, name##_push, name##_pull, name##_latency, name##_flush, name##_reset, \
            name##_seek                                                                                      \
    }

const TestStreamKind test_stream_kinds[] = {CALLS(deinterlacer), CALLS(denoiser), CALLS(enhancer),
                                            CALLS(interpolator)};
