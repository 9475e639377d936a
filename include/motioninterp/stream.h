/** What the jobs share that take a stream of frames: they are pushed, pulled, flushed, reset and sought
 * alike. */
#ifndef MOTIONINTERP_STREAM_H
#define MOTIONINTERP_STREAM_H

#include <motioninterp/picture.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Speed against picture quality. Only the interpolator has BALANCED; for the other jobs, 0 means BEST. */
typedef enum MotioninterpPreset {
    MOTIONINTERP_PRESET_BALANCED = 0,
    MOTIONINTERP_PRESET_FAST = 1,
    MOTIONINTERP_PRESET_BEST = 2,
} MotioninterpPreset;

typedef enum MotioninterpCut {
    MOTIONINTERP_CUT_DETECT = 0,
    MOTIONINTERP_CUT_FORCE = 1,  /**< A new shot starts with this frame. */
    MOTIONINTERP_CUT_FORBID = 2, /**< This frame continues the shot. */
} MotioninterpCut;

/** Since 1.1. */
typedef enum MotioninterpFieldOrder {
    MOTIONINTERP_FIELDS_UNKNOWN = 0,
    MOTIONINTERP_FIELDS_TOP_FIRST = 1, /**< The even rows, counted from 0, are the earlier field. */
    MOTIONINTERP_FIELDS_BOTTOM_FIRST = 2,
    MOTIONINTERP_FIELDS_PROGRESSIVE = 3, /**< All rows show the same instant. */
} MotioninterpFieldOrder;

/** What the caller knows about a source frame, beyond its time. */
typedef struct MotioninterpFrameHints {
    uint32_t struct_size;
    uint32_t cut; /**< MotioninterpCut. */
    uint64_t tag; /**< Any value; it comes back with the frames made from this one. */
    /** How long the frame lasts, in ticks of `time_base`; 0 if that is unknown. It counts only for the last
     *  frame of the source: any other lasts until the next. Since 1.1. */
    int64_t duration;
    /** For how many fields the stream says to show the frame: 2 plus FFmpeg's `repeat_pict`; 0 if that is
     *  unknown. Film whose frames alternate as 3 to 2 (soft telecine) gets its even times back. Since 1.1. */
    int64_t fields;
    uint64_t field_order; /**< MotioninterpFieldOrder, for the deinterlacer. Since 1.1. */
} MotioninterpFrameHints;
#define MOTIONINTERP_FRAME_HINTS(...)                              \
    {                                                              \
        .struct_size = sizeof(MotioninterpFrameHints), __VA_ARGS__ \
    }

typedef enum MotioninterpFrameKind {
    MOTIONINTERP_FRAME_SOURCE = 0,          /**< A source frame at its own time, byte for byte. */
    MOTIONINTERP_FRAME_INTERPOLATED = 1,    /**< Made from the frames around it, as `mi_mode` says. */
    MOTIONINTERP_FRAME_HELD_AT_CUT = 2,     /**< A copy of the nearer source frame, between two shots. */
    MOTIONINTERP_FRAME_HELD = 3,            /**< A copy of the frame before a gap, or of the last frame. */
    MOTIONINTERP_FRAME_BLURRED = 4,         /**< Exposed while the `shutter` was open. Since 1.1. */
    MOTIONINTERP_FRAME_DENOISED = 5,        /**< Since 1.1. */
    MOTIONINTERP_FRAME_DEINTERLACED = 6,    /**< One field, with the other rows filled in. Since 1.1. */
    MOTIONINTERP_FRAME_FILM = 7,            /**< Two fields of one instant, byte for byte. Since 1.1. */
    MOTIONINTERP_FRAME_FILM_WITH_VIDEO = 8, /**< Deinterlaced where video lies over it. Since 1.1. */
    MOTIONINTERP_FRAME_ENHANCED = 9,        /**< Since 1.1. */
} MotioninterpFrameKind;

/** What a pull delivered. The times are the interpolator's; the other jobs' headers give their own. */
typedef struct MotioninterpFrameInfo {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    uint32_t kind;        /**< MotioninterpFrameKind. */
    /** n: the frame's time is t0 + n / output_rate, or for a moment less than a period later. */
    int64_t index;
    int64_t timestamp; /**< Its time in ticks of `time_base`, to the nearest; at most INT64_MAX. */
    uint64_t tag;      /**< Of the frame that was copied, else of the source frame before. */
    double position;   /**< Between the source frames around it: 0 at the earlier, 1 at the later. */
} MotioninterpFrameInfo;
#define MOTIONINTERP_FRAME_INFO(...)                              \
    {                                                             \
        .struct_size = sizeof(MotioninterpFrameInfo), __VA_ARGS__ \
    }

/** Where a range of the output lies, and which source frames it needs. */
typedef struct MotioninterpRange {
    uint32_t struct_size;
    /** Out: push from at least this many frames before the last frame whose timestamp is at most
     *  `start_timestamp`, or from the first frame of the source. Earlier frames are not analysed. */
    uint32_t preroll;
    int64_t origin;          /**< In: t0, the timestamp of the first frame of the whole source. */
    int64_t first;           /**< In: index of the first output frame, 0 or more. */
    int64_t count;           /**< In: how many frames; 0 means to the end. */
    int64_t start_timestamp; /**< Out: when frame `first` is due, or its shutter opens; rounded down. */
} MotioninterpRange;
#define MOTIONINTERP_RANGE(...)                               \
    {                                                         \
        .struct_size = sizeof(MotioninterpRange), __VA_ARGS__ \
    }

#ifdef __cplusplus
}
#endif

#endif
