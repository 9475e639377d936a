#include "filter/kinds.h"

#include "base/format.h"
#include "deinterlace/plan.h"
#include "denoise/plan.h"
#include "enhance/options.h"
#include "interpolate/options.h"

/* C calls a function only through a pointer of its own type, so each call needs one that converts the handle.
 */
#define FORWARD(function, parameters, arguments)  \
    static MotioninterpStatus function parameters \
    {                                             \
        return motioninterp_##function arguments; \
    }
#define DEFINE_CALLS(name, Name)                                                                       \
    static MotioninterpStatus name##_check(const char *settings, MotioninterpMessage *error)           \
    {                                                                                                  \
        Motioninterp##Name##Options options = {sizeof options};                                        \
        return motioninterp_##name##_options_parse(&options, settings, error);                         \
    }                                                                                                  \
    static MotioninterpStatus name##_open(MotioninterpContext *context,                                \
                                          const MotioninterpFilterOptions *given,                      \
                                          Motioninterp##Name##Options *options, void **job)            \
    {                                                                                                  \
        options->struct_size = sizeof *options;                                                        \
        options->format = given->format;                                                               \
        options->depth = given->depth;                                                                 \
        options->width = given->width;                                                                 \
        options->height = given->height;                                                               \
        (void)motioninterp_##name##_options_parse(options, given->settings, NULL);                     \
        Motioninterp##Name *made;                                                                      \
        const MotioninterpStatus status = motioninterp_##name##_create(context, options, &made);       \
        *job = made;                                                                                   \
        return status;                                                                                 \
    }                                                                                                  \
    static void name##_destroy(void *job)                                                              \
    {                                                                                                  \
        motioninterp_##name##_destroy(job);                                                            \
    }                                                                                                  \
    FORWARD(name##_push,                                                                               \
            (void *job, const MotioninterpPicture *picture, int64_t timestamp,                         \
             const MotioninterpFrameHints *hints),                                                     \
            (job, picture, timestamp, hints))                                                          \
    FORWARD(name##_pull, (void *job, const MotioninterpPicture *picture, MotioninterpFrameInfo *info), \
            (job, picture, info))                                                                      \
    FORWARD(name##_latency, (void *job, uint32_t *frames), (job, frames))                              \
    FORWARD(name##_flush, (void *job), (job))                                                          \
    FORWARD(name##_reset, (void *job), (job))                                                          \
    FORWARD(name##_seek, (void *job, MotioninterpRange *range), (job, range))

DEFINE_CALLS(deinterlacer, Deinterlacer)
DEFINE_CALLS(denoiser, Denoiser)
DEFINE_CALLS(enhancer, Enhancer)
DEFINE_CALLS(interpolator, Interpolator)

static MotioninterpStatus deinterlacer_create(MotioninterpContext *context,
                                              const MotioninterpFilterOptions *given, void **job,
                                              MotioninterpFilterTiming *timing)
{
    (void)timing;
    MotioninterpDeinterlacerOptions options = {.time_base = given->time_base,
                                               .input_rate = given->input_rate};
    return deinterlacer_open(context, given, &options, job);
}

static MotioninterpStatus deinterlacer_update_timing(void *job, MotioninterpFilterTiming *timing)
{
    MotioninterpDeinterlacerTiming found = MOTIONINTERP_DEINTERLACER_TIMING();
    const MotioninterpStatus status = motioninterp_deinterlacer_timing(job, &found);
    timing->time_base = found.time_base;
    timing->rate = found.rate;
    return status;
}

static MotioninterpStatus denoiser_create(MotioninterpContext *context,
                                          const MotioninterpFilterOptions *given, void **job,
                                          MotioninterpFilterTiming *timing)
{
    (void)timing;
    return denoiser_open(context, given, &(MotioninterpDenoiserOptions){0}, job);
}

static MotioninterpStatus enhancer_create(MotioninterpContext *context,
                                          const MotioninterpFilterOptions *given, void **job,
                                          MotioninterpFilterTiming *timing)
{
    (void)timing;
    const MipFormat *format = mip_format(given->format);
    const bool full = given->full_range || (format && format->rgb);
    MotioninterpEnhancerOptions options = {.input_range = full ? MOTIONINTERP_COLOUR_RANGE_FULL
                                                               : MOTIONINTERP_COLOUR_RANGE_LIMITED};
    return enhancer_open(context, given, &options, job);
}

static MotioninterpStatus interpolator_create(MotioninterpContext *context,
                                              const MotioninterpFilterOptions *given, void **job,
                                              MotioninterpFilterTiming *timing)
{
    MotioninterpInterpolatorOptions options = {.time_base = given->time_base,
                                               .input_rate = given->input_rate,
                                               .output_rate = given->output_rate,
                                               .full_range = (uint32_t)given->full_range};
    const MotioninterpStatus status = interpolator_open(context, given, &options, job);
    timing->rate = options.output_rate;
    return status;
}

#define CALLS(name)                                                                            \
    &mip_##name##_keys, name##_check, name##_create, name##_destroy, name##_push, name##_pull, \
        name##_latency, name##_flush, name##_reset, name##_seek

static const MipFilterKind kinds[] = {
    [MOTIONINTERP_FILTER_DEINTERLACER] = {CALLS(deinterlacer), deinterlacer_update_timing},
    [MOTIONINTERP_FILTER_DENOISER] = {CALLS(denoiser)},
    [MOTIONINTERP_FILTER_ENHANCER] = {CALLS(enhancer)},
    [MOTIONINTERP_FILTER_INTERPOLATOR] = {CALLS(interpolator)},
};

const MipFilterKind *mip_filter_kind(uint32_t kind, MotioninterpMessage *error)
{
    if (kind > 0 && kind < MIP_COUNT(kinds))
        return &kinds[kind];
    (void)mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "kind %u is no MotioninterpFilterKind", kind);
    return NULL;
}
