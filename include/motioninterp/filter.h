/**
 * Any stream job behind one set of calls, set up by text. It is for bindings and plugins, which offer several
 * jobs and get their options from a user. Since 1.1.
 *
 * A filter is that job: pictures, times, threads and errors are as its own header says.
 */
#ifndef MOTIONINTERP_FILTER_H
#define MOTIONINTERP_FILTER_H

#include <motioninterp/stream.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpFilter MotioninterpFilter;

/** In the order in which they are usually chained. */
typedef enum MotioninterpFilterKind {
    MOTIONINTERP_FILTER_DEINTERLACER = 1,
    MOTIONINTERP_FILTER_DENOISER = 2,
    MOTIONINTERP_FILTER_ENHANCER = 3,
    MOTIONINTERP_FILTER_INTERPOLATOR = 4,
} MotioninterpFilterKind;

/** How an option's value is written. Numbers have a point in every locale, and no exponent. */
typedef enum MotioninterpOptionType {
    MOTIONINTERP_OPTION_CHOICE = 1,  /**< One of `choices`. */
    MOTIONINTERP_OPTION_SWITCH = 2,  /**< 0 or 1. */
    MOTIONINTERP_OPTION_INTEGER = 3, /**< From `least` to `most`. */
    MOTIONINTERP_OPTION_NUMBER = 4,  /**< Likewise, with up to six decimals; "inf" if `most` is infinite. */
    MOTIONINTERP_OPTION_RATE = 5,    /**< As for motioninterp_rate_parse(). */
} MotioninterpOptionType;

/** One key of a job's option string. The strings are static. */
typedef struct MotioninterpOptionInfo {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    uint32_t type;        /**< MotioninterpOptionType. */
    const char *name;
    const char *help;    /**< One line of English. It names the default, unless the preset chooses that. */
    const char *choices; /**< Words with ", " between them; NULL for the other types. */
    double least;
    double most;
} MotioninterpOptionInfo;
#define MOTIONINTERP_OPTION_INFO(...)                              \
    {                                                              \
        .struct_size = sizeof(MotioninterpOptionInfo), __VA_ARGS__ \
    }

typedef struct MotioninterpFilterOptions {
    uint32_t struct_size;
    uint32_t kind;   /**< MotioninterpFilterKind. */
    uint32_t format; /**< MotioninterpFormat of all pictures, in and out. */
    uint32_t depth;  /**< 8..16; 0 means 8. */
    uint32_t width;  /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t height; /**< 1..MOTIONINTERP_MAX_SIDE. */

    /** Seconds per tick of the pushed timestamps. Not given: 1 / input_rate, so timestamps count frames. */
    MotioninterpRational time_base;
    /** Nominal source frames a second. The deinterlacer needs it, and the interpolator this or `time_base`.
     */
    MotioninterpRational input_rate;
    MotioninterpRational output_rate; /**< For the interpolator, unless `settings` has fps. */

    /** "key=value:key=value", as for the job's own parser; may be NULL. It is only borrowed. */
    const char *settings;
    uint64_t full_range; /**< 1 if black is 0 in grey or YUV pictures, else it is 16 of 255. */
} MotioninterpFilterOptions;
#define MOTIONINTERP_FILTER_OPTIONS(...)                              \
    {                                                                 \
        .struct_size = sizeof(MotioninterpFilterOptions), __VA_ARGS__ \
    }

/** The clock of the pulled frames. What the options leave open is {0, 0}. */
typedef struct MotioninterpFilterTiming {
    uint32_t struct_size;           /**< Set by the caller; the library fills in the rest. */
    uint32_t latency;               /**< In source frames, as the job's own call gives it. */
    MotioninterpRational time_base; /**< Seconds per tick of a pulled frame's `timestamp`. */
    MotioninterpRational rate;      /**< Frames a second. */
} MotioninterpFilterTiming;
#define MOTIONINTERP_FILTER_TIMING(...)                              \
    {                                                                \
        .struct_size = sizeof(MotioninterpFilterTiming), __VA_ARGS__ \
    }

/**
 * Describe option `index`, counted from 0 in the order of values that are given without a key. A later
 * release only appends options and choices. Any thread; `error` may be NULL.
 *
 * @return MOTIONINTERP_OK; END past the last option; ERR_ARGUMENT.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_option(MotioninterpFilterKind kind, uint32_t index,
                                                               MotioninterpOptionInfo *info,
                                                               MotioninterpMessage *error);

/**
 * Check the keys and values of `settings` before the pictures are known. Options that contradict each other
 * or the format are only refused at creation. Any thread; `error` may be NULL.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with the valid choices in `error`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_check(MotioninterpFilterKind kind,
                                                              const char *settings,
                                                              MotioninterpMessage *error);

/**
 * Create a filter. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE with `*filter` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_create(MotioninterpContext *context,
                                                               const MotioninterpFilterOptions *options,
                                                               MotioninterpFilter **filter);

/** Wait for the filter's work and free it. */
MOTIONINTERP_API void motioninterp_filter_destroy(MotioninterpFilter *filter);

/**
 * The job, for the calls that only it has: a MotioninterpDenoiser for the kind DENOISER, and so on. It
 * belongs to the filter. NULL if the filter is NULL or of another kind.
 */
MOTIONINTERP_API void *motioninterp_filter_job(MotioninterpFilter *filter, MotioninterpFilterKind kind);

/** @return MOTIONINTERP_OK, ERR_ARGUMENT, ERR_STATE for an interpolator without rates, or ERR_DEVICE. */
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_timing(MotioninterpFilter *filter,
                                                               MotioninterpFilterTiming *timing);

/* These are the job's calls of the same name. */

MOTIONINTERP_API MotioninterpStatus motioninterp_filter_push(MotioninterpFilter *filter,
                                                             const MotioninterpPicture *picture,
                                                             int64_t timestamp,
                                                             const MotioninterpFrameHints *hints);
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_pull(MotioninterpFilter *filter,
                                                             const MotioninterpPicture *picture,
                                                             MotioninterpFrameInfo *info);
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_flush(MotioninterpFilter *filter);
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_reset(MotioninterpFilter *filter);
MOTIONINTERP_API MotioninterpStatus motioninterp_filter_seek(MotioninterpFilter *filter,
                                                             MotioninterpRange *range);

#ifdef __cplusplus
}
#endif

#endif
