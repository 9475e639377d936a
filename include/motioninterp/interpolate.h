/**
 * Frame interpolation: push source frames, pull frames at another rate.
 *
 *     for each source frame:
 *         while (motioninterp_interpolator_push(...) == MOTIONINTERP_AGAIN)
 *             if (motioninterp_interpolator_pull(...) == MOTIONINTERP_OK) use the frame
 *     motioninterp_interpolator_flush(...)
 *     while (motioninterp_interpolator_pull(...) == MOTIONINTERP_OK) use the frame
 *
 * Output frame n stands at t0 + n / output_rate, exactly, where t0 is the first timestamp. The frames do not
 * depend on how pushes and pulls interleave. One more frame may always be pushed before the frames of the
 * one before it are pulled. CUDA takes several, and analyses them while it draws, so the loop above is the
 * fastest. For the least delay, pull until AGAIN after each push.
 *
 * The preset FAST has no look-ahead: a frame is ready once the later source frame is in. BEST adds a small
 * built-in network for solid outlines, and keeps grain.
 *
 * A player names the time of each frame itself, with motioninterp_interpolator_pull_at(). A frame server also
 * gives `source_frames`, and may then pull and push in any order.
 *
 * All memory is allocated at creation. Threads: as for the context. Messages: motioninterp_context_error().
 */
#ifndef MOTIONINTERP_INTERPOLATE_H
#define MOTIONINTERP_INTERPOLATE_H

#include <motioninterp/stream.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpInterpolator MotioninterpInterpolator;

/* In the enums below, 0 leaves the choice to the preset. */

typedef enum MotioninterpToggle {
    MOTIONINTERP_TOGGLE_OFF = 1,
    MOTIONINTERP_TOGGLE_ON = 2,
} MotioninterpToggle;

/** How new frames are made. With a = round(1024 t): */
typedef enum MotioninterpMiMode {
    MOTIONINTERP_MI_DUP = 1,   /**< The later frame if a > 512, else the earlier one. */
    MOTIONINTERP_MI_BLEND = 2, /**< ((1024 - a) A + a B + 512) >> 10. */
    MOTIONINTERP_MI_MCI = 3,   /**< Motion compensation; all presets. */
} MotioninterpMiMode;

/** The whole-pixel search. The presets use small exhaustive windows down a pyramid. */
typedef enum MotioninterpMe {
    MOTIONINTERP_ME_ESA = 1,   /**< Exhaustive. */
    MOTIONINTERP_ME_TSS = 2,   /**< Three-step. */
    MOTIONINTERP_ME_TDLS = 3,  /**< Two-dimensional logarithmic. */
    MOTIONINTERP_ME_NTSS = 4,  /**< New three-step. */
    MOTIONINTERP_ME_FSS = 5,   /**< Four-step. */
    MOTIONINTERP_ME_DS = 6,    /**< Diamond. */
    MOTIONINTERP_ME_HEXBS = 7, /**< Hexagon. */
    MOTIONINTERP_ME_EPZS = 8,  /**< Enhanced predictive zonal. */
    MOTIONINTERP_ME_UMH = 9,   /**< Uneven multi-hexagon. */
} MotioninterpMe;

typedef enum MotioninterpMeMode {
    MOTIONINTERP_ME_MODE_BIDIR = 1, /**< From each frame into the other; all presets. */
    MOTIONINTERP_ME_MODE_BILAT = 2, /**< From the middle into both frames. */
} MotioninterpMeMode;

typedef enum MotioninterpMcMode {
    MOTIONINTERP_MC_OBMC = 1,  /**< Overlapped blocks with fixed weights. */
    MOTIONINTERP_MC_AOBMC = 2, /**< Weighted per pixel by how well each block matches; all presets. */
} MotioninterpMcMode;

/** Scene cut detection. Between two shots the nearer source frame is held. */
typedef enum MotioninterpScd {
    MOTIONINTERP_SCD_NONE = 1,
    /** By the plain difference of the frames, against `scd_threshold`. The default with MI_DUP, MI_BLEND or
     *  a threshold. */
    MOTIONINTERP_SCD_FDIFF = 2,
    MOTIONINTERP_SCD_MOTION = 3, /**< By what motion cannot explain; all presets, with MI_MCI only. */
} MotioninterpScd;

/** The greatest `search_param`, in pixels. */
#define MOTIONINTERP_MAX_SEARCH_PARAM 256

/** Stands for an `scd_threshold` of 0 percent, which makes every pair a cut. */
#define MOTIONINTERP_SCD_THRESHOLD_ZERO (-1.0)

/** Stands for a `repeat_threshold` of 0 percent, at which a frame with any noise is no repeat. Since 1.1. */
#define MOTIONINTERP_REPEAT_THRESHOLD_ZERO (-1.0)

/** The greatest `max_repeats`. Since 1.1. */
#define MOTIONINTERP_MAX_REPEATS 30

/** The greatest `shuffle`. Since 1.1. */
#define MOTIONINTERP_MAX_SHUFFLE 64

/** The greatest `speed` of a MotioninterpMoment. Since 1.1. */
#define MOTIONINTERP_MAX_SPEED 10000

/** What the interpolator found out about one source frame. The library may add fields at the end. */
typedef struct MotioninterpDecision {
    uint32_t struct_size;
    uint16_t cut;      /**< 1 if a new shot starts with this frame, found or forced. */
    uint16_t repeat;   /**< 1 if `dedupe` left this frame out. */
    int64_t timestamp; /**< As pushed. */
    uint64_t tag;      /**< As pushed. */
} MotioninterpDecision;

/**
 * Called once for each source frame, in order, inside a later push or pull; for the last frames, inside
 * the pull that returns MOTIONINTERP_END. It must not call the library on this context. After
 * motioninterp_interpolator_seek(), only frames within the time of the range are reported, so that joined
 * ranges report each frame once. A reset or seek discards the decisions that are still to come.
 */
typedef void (*MotioninterpDecisionCallback)(void *opaque, const MotioninterpDecision *decision);

/** The fields from `mi_mode` to `scd_threshold` apply on top of the preset; 0 keeps the preset's value. */
typedef struct MotioninterpInterpolatorOptions {
    uint32_t struct_size;
    uint32_t format; /**< MotioninterpFormat of all pictures, in and out. */
    uint32_t depth;  /**< 8..16; 0 means 8. */
    uint32_t width;  /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t height; /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t preset; /**< MotioninterpPreset. */

    /** Seconds per tick of the timestamps. Not given: 1 / input_rate, so timestamps count frames. */
    MotioninterpRational time_base;
    /** Nominal source frames a second; optional if `time_base` is given. It is the length of a lone frame,
     *  and restores timestamps that a container has rounded. */
    MotioninterpRational input_rate;
    /** Output frames a second. For slow motion by K, give K times the rate you will play them at. With
     *  none of the three given, the interpolator serves motioninterp_interpolator_between() only. */
    MotioninterpRational output_rate;

    uint32_t mi_mode; /**< MotioninterpMiMode. */
    uint32_t me;      /**< MotioninterpMe. */
    /** Reach of the whole-pixel search at full size, in pixels each way, 4..MOTIONINTERP_MAX_SEARCH_PARAM.
     *  Vectors may be twice as long. With `me` the default is 32. Giving it without `me` selects EPZS. */
    uint32_t search_param;
    uint32_t mb_size;   /**< Block size in pixels: 4, 8 or 16. Presets: 8; 16 from 720 lines; 32 from 1440. */
    uint32_t levels;    /**< Most pyramid levels, 1..10; 1 turns the pyramid off. Presets: all that fit. */
    uint32_t subpel;    /**< Vector steps per pixel: 1, 2, 4, 8 or 16 (the presets). */
    uint32_t lookahead; /**< MotioninterpToggle: wait for later frames and follow curved motion. */
    uint32_t me_mode;   /**< MotioninterpMeMode. */
    uint32_t mc_mode;   /**< MotioninterpMcMode. */
    uint32_t vsbmc;     /**< MotioninterpToggle: split blocks at motion boundaries. */
    uint32_t scd;       /**< MotioninterpScd. */
    uint32_t dedupe;    /**< 1: replace up to `max_repeats` repeats of a frame by in-between frames. */
    /** For MOTIONINTERP_SCD_FDIFF, in percent of full scale, up to 100; 0 means 10. */
    double scd_threshold;
    /** Frames further apart than this many seconds are not mixed: the earlier one is held until the later
     *  one is due. 0 means 2 seconds, or four frames at `input_rate` if that is longer; INFINITY means
     *  no limit. */
    double max_gap;

    MotioninterpDecisionCallback on_decision; /**< May be NULL. */
    void *decision_opaque;                    /**< Passed to `on_decision`. */

    /* Since 1.1. */

    /** Motion blur, as a shutter angle of up to 360 degrees; 0 means none. A pulled frame is the mean, in
     * about linear light, of shutter / 360 of an output period around its time, as far as its shot goes. */
    double shutter;
    /** For the shutter: 1 if black is 0 in grey or YUV pictures, else it is 16 of 255. */
    uint32_t full_range;

    uint32_t max_repeats; /**< For `dedupe`: a longer run of repeats is a still, and is kept. 0 means 3. */
    /** For `dedupe`: by how much a repeat may differ on average, in percent of full scale, up to 100; 0 means
     *  0.6. What it may differ in any one place grows and shrinks along with that. */
    double repeat_threshold;
    /** MotioninterpToggle, for `dedupe`; on unless turned off. Film that was padded by repeats gets its even
     *  times back, and a frame that only repeats a drawn figure counts as a repeat. It adds to the latency.
     */
    uint32_t cadence;

    /** With `source_frames`: requests whose order is shuffled within this many output frames need no source
     *  frame twice, and no pair is analysed twice. It takes memory; 0 means 8. */
    uint32_t shuffle;
    /** The length of the source, for random access; 0 for a stream. Timestamps are then the frames' numbers
     *  from 0, so give `input_rate`, and neither `time_base` nor `on_decision`. */
    int64_t source_frames;
} MotioninterpInterpolatorOptions;
#define MOTIONINTERP_INTERPOLATOR_OPTIONS(...)                              \
    {                                                                       \
        .struct_size = sizeof(MotioninterpInterpolatorOptions), __VA_ARGS__ \
    }

/** One block's motion from the earlier frame to the later one. Its size is fixed. */
typedef struct MotioninterpBlockMotion {
    int16_t x;      /**< Rightwards, in 1/16 pixel. */
    int16_t y;      /**< Downwards, in 1/16 pixel. */
    uint32_t error; /**< Mean absolute luma difference around the block, in 1/16 of an 8-bit level. */
} MotioninterpBlockMotion;

/** The motion of a pair of source frames, on a grid of blocks. */
typedef struct MotioninterpMotionField {
    uint32_t struct_size;
    /** In: 0 for the blocks of the earlier frame, 1 for those of the later frame. With ME_MODE_BILAT both
     *  give the blocks of the picture halfway between. */
    uint32_t backward;
    MotioninterpBlockMotion *blocks; /**< In: host memory for the rows of blocks; NULL to ask the size. */
    uint32_t capacity;               /**< In: how many entries `blocks` has room for. */
    uint32_t block_size;             /**< Out: a block's side in pixels. */
    uint32_t columns;                /**< Out. */
    uint32_t rows;                   /**< Out. */
} MotioninterpMotionField;
#define MOTIONINTERP_MOTION_FIELD(...)                              \
    {                                                               \
        .struct_size = sizeof(MotioninterpMotionField), __VA_ARGS__ \
    }

/**
 * Apply "key=value:key=value" to `options`. It takes every option of FFmpeg's minterpolate (fps, mi_mode,
 * mc_mode, me_mode, me, mb_size, search_param, vsbmc, scd, scd_threshold), and preset, levels, subpel,
 * lookahead, dedupe, max_gap, shutter, max_repeats, repeat_threshold and cadence. As in FFmpeg, leading
 * values need no key, enums may be numbers, and mb_size is rounded up to a power of two. Numbers do not
 * depend on the locale. Any thread; `error` may be NULL.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with `options` untouched and the valid choices in `error`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_options_parse(
    MotioninterpInterpolatorOptions *options, const char *text, MotioninterpMessage *error);

/**
 * Read a frame rate: "60", "12.5", "60000/1001", or a name such as "ntsc". 23.976, 29.97, 59.94, 119.88
 * and their like mean the exact rate over 1001. Six decimals count. "fps", "p" or "Hz" may follow, and a
 * comma may be the decimal point where it cannot mark thousands. Any thread; `error` may be NULL.
 *
 * @return MOTIONINTERP_OK with `rate` in lowest terms, or ERR_ARGUMENT.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_rate_parse(const char *text, MotioninterpRational *rate,
                                                            MotioninterpMessage *error);

/**
 * Create an interpolator. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE with `*interpolator` NULL.
 */
MOTIONINTERP_API MotioninterpStatus
motioninterp_interpolator_create(MotioninterpContext *context, const MotioninterpInterpolatorOptions *options,
                                 MotioninterpInterpolator **interpolator);

/** Wait for the interpolator's work and free it. */
MOTIONINTERP_API void motioninterp_interpolator_destroy(MotioninterpInterpolator *interpolator);

/**
 * Add the next source frame. Its samples are copied; MotioninterpMemory says when that is finished.
 *
 * @param timestamp  In ticks of `time_base`; later than the one before. After a seek, the first one lies
 *                   from `origin` to `start_timestamp`. With `source_frames`, any frame's number: it may
 *                   displace a frame that is far from it, and one that is held already stays as it is.
 * @param hints      May be NULL.
 * @return MOTIONINTERP_OK; AGAIN if frames must be pulled first (the frame was not taken); ERR_TIMESTAMP;
 *         ERR_FORMAT; ERR_STATE after a flush or without rates; ERR_ARGUMENT; ERR_DEVICE. Except after
 *         ERR_DEVICE, the stream goes on as if the failed call had not been made.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_push(MotioninterpInterpolator *interpolator,
                                                                   const MotioninterpPicture *picture,
                                                                   int64_t timestamp,
                                                                   const MotioninterpFrameHints *hints);

/**
 * Write the next output frame into `picture`; MotioninterpMemory says when it is complete.
 *
 * @param info  Receives what the frame is; may be NULL. On CUDA with cut detection, filling it in waits
 *              for the verdict on the source pair, though not for the frame.
 * @return MOTIONINTERP_OK; AGAIN if more source frames are needed, for which there then is room; END after a
 *         flush or at the end of a range, once all frames are out; ERR_FORMAT; ERR_ARGUMENT;
 *         ERR_STATE without rates or with `source_frames`; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_pull(MotioninterpInterpolator *interpolator,
                                                                   const MotioninterpPicture *picture,
                                                                   MotioninterpFrameInfo *info);

/** A time in the source: `timestamp` ticks plus `frames` / output_rate seconds. Since 1.1. */
typedef struct MotioninterpMoment {
    uint32_t struct_size;
    /** How many output periods of the source this frame stands for, up to MOTIONINTERP_MAX_SPEED; 0 means 1.
     *  Only the shutter uses it, which stays open that many times as long. */
    float speed;
    int64_t timestamp; /**< On the clock of the pushed frames. */
    double frames; /**< With t0 as the timestamp, a whole number n is exactly the time of output frame n. */
} MotioninterpMoment;
#define MOTIONINTERP_MOMENT(...)                               \
    {                                                          \
        .struct_size = sizeof(MotioninterpMoment), __VA_ARGS__ \
    }

/**
 * Like motioninterp_interpolator_pull(), for the frame at any time. At the time of output frame n it has that
 * frame's bytes. Since 1.1.
 *
 * In a stream, a moment is no earlier than that of the call before, even if that returned AGAIN, nor than the
 * next frame after a plain pull or a seek. A plain pull goes on with the first frame after it. Where
 * exposures overlap by more than a source frame, the later one may be cut short.
 *
 * With `source_frames`, moments come in any order, and the frames have the bytes that a stream gives.
 * After AGAIN, motioninterp_interpolator_needs() says what to push.
 *
 * @return As for a pull, with END for a moment beyond the source or the range; ERR_TIMESTAMP for one that is
 *         too early, or too far away to be timed.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_pull_at(MotioninterpInterpolator *interpolator,
                                                                      const MotioninterpMoment *moment,
                                                                      const MotioninterpPicture *picture,
                                                                      MotioninterpFrameInfo *info);

/** The source frames that the frame at a moment is made from. Since 1.1. */
typedef struct MotioninterpNeeds {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    uint32_t count;       /**< How many, in succession. Pushing one of them never displaces another. */
    int64_t first;        /**< The number of the first. */
    int64_t missing;      /**< The first of them that is not held and must be pushed; -1 if there is none. */
} MotioninterpNeeds;
#define MOTIONINTERP_NEEDS(...)                               \
    {                                                         \
        .struct_size = sizeof(MotioninterpNeeds), __VA_ARGS__ \
    }

/**
 * For an interpolator with `source_frames`. It only reads, and `first` and `count` depend on nothing but the
 * options and the moment. Since 1.1.
 *
 * @return MOTIONINTERP_OK; END for a moment beyond the source; ERR_TIMESTAMP; ERR_ARGUMENT, also for a speed
 *         that exposes more frames than can be held; ERR_STATE without `source_frames`; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_needs(MotioninterpInterpolator *interpolator,
                                                                    const MotioninterpMoment *moment,
                                                                    MotioninterpNeeds *needs);

/**
 * For an interpolator with `source_frames`: the `info` of motioninterp_interpolator_pull_at(), without the
 * cost of drawing. It needs the same source frames, and tells where the cuts are. With a shutter, it
 * describes the sharp frame at that moment. Since 1.1.
 *
 * @return As for motioninterp_interpolator_pull_at(), or ERR_STATE without `source_frames`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_describe_at(
    MotioninterpInterpolator *interpolator, const MotioninterpMoment *moment, MotioninterpFrameInfo *info);

/**
 * The latency: a frame can be pulled at the latest when this many source frames have been pushed that lie
 * after its time, or with a shutter after the end of its exposure. It depends on the options alone.
 * Since 1.1.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT, ERR_STATE without rates, or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_latency(MotioninterpInterpolator *interpolator,
                                                                      uint32_t *frames);

/**
 * Mark the end of the source, so that the remaining frames can be pulled. The last source frame is held
 * for the `duration` of its hints; without one, as long as the frame before it, or 1 / input_rate if it is
 * alone. A second flush does nothing, nor does one with `source_frames`.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_flush(MotioninterpInterpolator *interpolator);

/**
 * Forget all frames, the range and a flush. The next timestamp pushed is the new t0.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_reset(MotioninterpInterpolator *interpolator);

/**
 * Reset, then deliver only a range of the output. Pushed as `preroll` says, and until a pull returns
 * MOTIONINTERP_END, the frames have exactly the bytes that a run over the whole source gives them.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT, ERR_STATE without rates or with `source_frames`, or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_seek(MotioninterpInterpolator *interpolator,
                                                                   MotioninterpRange *range);

/**
 * Make the frame at `t` between two pictures, from them alone. It neither uses nor disturbs the pushed
 * frames. Cut detection applies, and the shutter does not. `result` may be one of the sources. With both
 * sources NULL, the pair of the previous call serves again, and its motion is not estimated a second time.
 *
 * @param t  0 (gives `earlier`) to 1 (gives `later`), used in steps of 1/1024.
 * @return MOTIONINTERP_OK, ERR_ARGUMENT, ERR_FORMAT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_between(MotioninterpInterpolator *interpolator,
                                                                      const MotioninterpPicture *earlier,
                                                                      const MotioninterpPicture *later,
                                                                      double t,
                                                                      const MotioninterpPicture *result);

/**
 * Read the motion behind the frame that the latest pull or motioninterp_interpolator_between() made. Call
 * it before the next push or motioninterp_interpolator_describe_at(). It waits for the GPU. With `blocks`
 * NULL it gives the grid's size at any time.
 *
 * @return MOTIONINTERP_OK; ERR_STATE if that frame was not interpolated by motion; ERR_ARGUMENT, also
 *         for too small a capacity; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_interpolator_motion(MotioninterpInterpolator *interpolator,
                                                                     MotioninterpMotionField *field);

#ifdef __cplusplus
}
#endif

#endif
