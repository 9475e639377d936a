/**
 * Deinterlacing and inverse telecine: push frames of two woven fields, pull whole pictures. Since 1.1.
 *
 *     for each source frame:
 *         while (motioninterp_deinterlacer_push(...) == MOTIONINTERP_AGAIN)
 *             if (motioninterp_deinterlacer_pull(...) == MOTIONINTERP_OK) use the frame
 *     motioninterp_deinterlacer_flush(...)
 *     while (motioninterp_deinterlacer_pull(...) == MOTIONINTERP_OK) use the frame
 *
 * A field is every second row of each plane. Its rows come back byte for byte. Pulled frames, with their
 * timestamps, can be pushed into a denoiser, or into an interpolator that was created with what
 * motioninterp_deinterlacer_timing() gives.
 *
 * The frames do not depend on how pushes and pulls interleave. One more frame may always be pushed before the
 * frames that are ready are pulled; on CUDA its analysis then overlaps their making.
 *
 * All memory is allocated at creation. Threads: as for the context. Messages: motioninterp_context_error().
 */
#ifndef MOTIONINTERP_DEINTERLACE_H
#define MOTIONINTERP_DEINTERLACE_H

#include <motioninterp/stream.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpDeinterlacer MotioninterpDeinterlacer;

/** What the source holds. In each mode, a frame that is flagged progressive passes through unexamined. */
typedef enum MotioninterpDeinterlaceMode {
    /** Each field shows an instant of its own. Nothing is measured, so no call waits for the GPU. */
    MOTIONINTERP_DEINTERLACE_VIDEO = 0,
    /**
     * Film, spread over the fields as 3:2 or 2:2. Each film frame comes once, exactly. Those of 3:2 stand at
     * whole periods of 4/5 `input_rate` after the first timestamp. At an edit, a period may stay empty, or
     * hold one more frame. A field without a partner, and any stretch of video, is deinterlaced where it
     * fills a period.
     */
    MOTIONINTERP_DEINTERLACE_FILM = 1,
    /** Either or both: film comes as with FILM, and video as with VIDEO. */
    MOTIONINTERP_DEINTERLACE_AUTO = 2,
} MotioninterpDeinterlaceMode;

/** How many frames are made of video. */
typedef enum MotioninterpDeinterlaceRate {
    /** One for each field. In the mode VIDEO, a progressive frame likewise comes once for each of its fields,
     *  which keeps the rate constant. */
    MOTIONINTERP_RATE_FIELD = 0,
    MOTIONINTERP_RATE_FRAME = 1, /**< One for each source frame, from its earlier field. */
} MotioninterpDeinterlaceRate;

/** How instants are spread over the fields. */
typedef enum MotioninterpPulldown {
    MOTIONINTERP_PULLDOWN_3_2 = 1,  /**< Film at 4/5 of the frame rate. */
    MOTIONINTERP_PULLDOWN_2_2 = 2,  /**< Film, or other whole pictures, at the frame rate. */
    MOTIONINTERP_PULLDOWN_NONE = 3, /**< Video. */
} MotioninterpPulldown;

typedef struct MotioninterpDeinterlacerOptions {
    uint32_t struct_size;
    uint32_t format; /**< MotioninterpFormat of all pictures, in and out. */
    uint32_t depth;  /**< 8..16; 0 means 8. */
    uint32_t width;  /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t height; /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t preset; /**< MotioninterpPreset: FAST or BEST; 0 means BEST. */

    /** Seconds per tick of the pushed timestamps. Not given: 1 / input_rate, so timestamps count frames. */
    MotioninterpRational time_base;
    /** Source frames a second, at two fields each: 30000/1001 for all of NTSC, soft telecine too. Required.
     * It restores timestamps that a container has rounded. */
    MotioninterpRational input_rate;

    uint32_t mode; /**< MotioninterpDeinterlaceMode. */
    uint32_t rate; /**< MotioninterpDeinterlaceRate. The mode FILM does not use it. */
    /**
     * MOTIONINTERP_FIELDS_TOP_FIRST or BOTTOM_FIRST holds for all frames, also those flagged progressive.
     * With 0, each frame's `field_order` hint counts, and one that is unknown means top first. FILM and AUTO
     * then overrule a hint of top, bottom or unknown where the motion clearly belies it.
     */
    uint32_t order;
    /** MotioninterpPulldown: what FILM and AUTO assume where too little moves to tell. 0 means 3:2, or 2:2
     * below 27 frames a second. FILM takes video to the rate of 3:2 unless this comes to 2:2. */
    uint32_t pulldown;
} MotioninterpDeinterlacerOptions;
#define MOTIONINTERP_DEINTERLACER_OPTIONS(...)                              \
    {                                                                       \
        .struct_size = sizeof(MotioninterpDeinterlacerOptions), __VA_ARGS__ \
    }

/** The clock of the pulled frames. */
typedef struct MotioninterpDeinterlacerTiming {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    /** Output ticks to an input tick, so a pushed timestamp T is the time `subdivision` * T. It is 2 for
     * VIDEO at RATE_FIELD, 1 at RATE_FRAME, and 4 for FILM and AUTO; but 1 for ticks of a microsecond or
     * less. */
    uint32_t subdivision;
    MotioninterpRational time_base; /**< Seconds per output tick. */
    /** Output frames a second. For FILM and AUTO it is that of the `pulldown` in the findings so far. */
    MotioninterpRational rate;
} MotioninterpDeinterlacerTiming;
#define MOTIONINTERP_DEINTERLACER_TIMING(...)                              \
    {                                                                      \
        .struct_size = sizeof(MotioninterpDeinterlacerTiming), __VA_ARGS__ \
    }

/**
 * What the source frames were taken for since the creation, a reset or a seek. A frame is counted, once, by
 * the first pull or skip that reaches it. The mode VIDEO knows only `progressive` and `video`.
 */
typedef struct MotioninterpDeinterlacerFindings {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    /** MotioninterpFieldOrder: top or bottom first, whichever more of the frames of video, telecined and
     * shifted film were taken in; unknown without any. */
    uint16_t order;
    uint16_t pulldown;      /**< MotioninterpPulldown: the one found most, and until then the one assumed. */
    int64_t video;          /**< Interlaced: an instant in each field. */
    int64_t telecined;      /**< 3:2 film, with its repeated fields in the pictures. */
    int64_t soft_telecined; /**< 3:2 film, with its repeated fields in the hints. */
    int64_t progressive;    /**< Whole pictures: flagged so, or 2:2 film with both fields in one frame. */
    int64_t shifted;        /**< 2:2 film whose pictures each lie across two frames. */
    int64_t still;          /**< Too little moves to tell. */
    int64_t overruled;      /**< Of all these, how many were taken in the opposite order to their hint. */
} MotioninterpDeinterlacerFindings;
#define MOTIONINTERP_DEINTERLACER_FINDINGS(...)                              \
    {                                                                        \
        .struct_size = sizeof(MotioninterpDeinterlacerFindings), __VA_ARGS__ \
    }

/**
 * Apply "key=value:key=value" to `options`. The keys are mode (video, film, auto), rate (field, frame), order
 * (auto, top, bottom), preset and pulldown (auto, 32, 22, none), and leading values need none. Any thread;
 * `error` may be NULL.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with `options` untouched and the valid choices in `error`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_options_parse(
    MotioninterpDeinterlacerOptions *options, const char *text, MotioninterpMessage *error);

/**
 * Create a deinterlacer. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE with `*deinterlacer` NULL.
 */
MOTIONINTERP_API MotioninterpStatus
motioninterp_deinterlacer_create(MotioninterpContext *context, const MotioninterpDeinterlacerOptions *options,
                                 MotioninterpDeinterlacer **deinterlacer);

/** Wait for the deinterlacer's work and free it. */
MOTIONINTERP_API void motioninterp_deinterlacer_destroy(MotioninterpDeinterlacer *deinterlacer);

/**
 * Add the next source frame. Its samples are copied; MotioninterpMemory says when that is finished. Its
 * fields share the time until the next frame, unless frames are missing in between.
 *
 * @param timestamp  Of its earlier field, in ticks of `time_base`; later than the one before. After a seek,
 *                   the first one lies from `origin` to `start_timestamp`.
 * @param hints      May be NULL. A frame with 3 `fields` is progressive, whatever else is said of it.
 * @return MOTIONINTERP_OK; AGAIN if frames must be pulled first (the frame was not taken); ERR_TIMESTAMP,
 *         also if the output's timestamp would not fit; ERR_FORMAT; ERR_STATE after a flush; ERR_ARGUMENT;
 *         ERR_DEVICE. Except after ERR_DEVICE, the stream goes on as if the failed call had not been made.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_push(MotioninterpDeinterlacer *deinterlacer,
                                                                   const MotioninterpPicture *picture,
                                                                   int64_t timestamp,
                                                                   const MotioninterpFrameHints *hints);

/**
 * Write the next frame into `picture`; MotioninterpMemory says when it is complete.
 *
 * @param info  May be NULL. `timestamp` is in output ticks (MotioninterpDeinterlacerTiming) and grows from
 *              frame to frame. `index` is how many of them it lies after the first pushed timestamp, where
 *              the first frame stands. `tag` is that of the source frame with its earliest field, and
 *              `position` that field's place in the frame: 0, or 0.5 for the later of two. `kind` is
 *              DEINTERLACED, FILM, FILM_WITH_VIDEO, SOURCE for a frame that is flagged progressive, or HELD
 *              for one that comes again.
 * @return MOTIONINTERP_OK; AGAIN if more source frames are needed, for which there then is room; END after a
 *         flush or at the end of a range, once all frames are out; ERR_FORMAT; ERR_ARGUMENT; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_pull(MotioninterpDeinterlacer *deinterlacer,
                                                                   const MotioninterpPicture *picture,
                                                                   MotioninterpFrameInfo *info);

/**
 * Like a pull, but the frame is not made, which takes next to no time. To learn what a source holds before
 * choosing an output rate, push some of it and skip; then ask for the findings and the timing, and start
 * again, best with a deinterlacer that is told the `pulldown`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_skip(MotioninterpDeinterlacer *deinterlacer,
                                                                   MotioninterpFrameInfo *info);

/** @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE. */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_timing(MotioninterpDeinterlacer *deinterlacer,
                                                                     MotioninterpDeinterlacerTiming *timing);

/** @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE. */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_findings(
    MotioninterpDeinterlacer *deinterlacer, MotioninterpDeinterlacerFindings *findings);

/**
 * The latency: the frames of a source frame can be pulled once this many later ones have been pushed. It
 * depends on the options alone.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_latency(MotioninterpDeinterlacer *deinterlacer,
                                                                      uint32_t *frames);

/**
 * Mark the end of the source, so that the remaining frames can be pulled. The last source frame lasts for the
 * `duration` of its hints, or else as long as the one before. A second flush does nothing.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_flush(MotioninterpDeinterlacer *deinterlacer);

/**
 * Forget all frames, the findings, the range and a flush.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_reset(MotioninterpDeinterlacer *deinterlacer);

/**
 * Reset, then deliver only the frames with an `index` from `first` to before `first` + `count`. Both are in
 * output ticks, and so in the mode VIDEO they count output frames if the timestamps count source frames.
 * `origin` and `start_timestamp` are in input ticks. Pushed as `preroll` says, and until a pull returns
 * MOTIONINTERP_END, the frames have exactly the bytes and times that a run over the whole source gives them.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_deinterlacer_seek(MotioninterpDeinterlacer *deinterlacer,
                                                                   MotioninterpRange *range);

#ifdef __cplusplus
}
#endif

#endif
