/* What differs between the releases of FFmpeg. */
#ifndef AVFILTER_MOTIONINTERP_COMPAT_H
#define AVFILTER_MOTIONINTERP_COMPAT_H

#include <stdbool.h>

#include <libavfilter/filters.h>
#include <libavfilter/version.h>
#include <libavutil/internal.h>

#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"

#if LIBAVFILTER_VERSION_INT >= AV_VERSION_INT(10, 4, 100) /* 7.1 */
#define LINK_DETAILS(link) ff_filter_link(link)
#else
#include <libavfilter/internal.h>
#define LINK_DETAILS(link) (link)
#endif

#if LIBAVFILTER_VERSION_MAJOR >= 11 /* 8.0 */
typedef FFFilter FilterDefinition;
#define PUBLIC(field) p.field
#else
typedef AVFilter FilterDefinition;
#define PUBLIC(field) field
#endif

#if LIBAVFILTER_VERSION_MAJOR >= 9 /* 6.0 */
#define FRAME_DURATION(frame) ((frame)->duration)
#else
#define FRAME_DURATION(frame) ((frame)->pkt_duration)
#endif

/* Before 7.0, setpts leaves a frame's old duration in place. And with `ffmpeg -r RATE -i`, whose timestamps
 * count frames, the way from the last frame to the end may be given in the ticks of the file. */
enum { DURATIONS_ARE_RELIABLE = LIBAVFILTER_VERSION_MAJOR >= 10 };

#ifdef AV_FRAME_FLAG_INTERLACED /* 6.1 */
#define FRAME_IS_INTERLACED(frame) (((frame)->flags & AV_FRAME_FLAG_INTERLACED) != 0)
#define FRAME_IS_TOP_FIRST(frame) (((frame)->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0)
#else
#define FRAME_IS_INTERLACED(frame) ((frame)->interlaced_frame != 0)
#define FRAME_IS_TOP_FIRST(frame) ((frame)->top_field_first != 0)
#endif

/* From 6.1 to 7.1, a frame has these flags twice. */
FF_DISABLE_DEPRECATION_WARNINGS
static inline void frame_clear_field_flags(AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
#endif
#if LIBAVFILTER_VERSION_MAJOR < 11
    frame->interlaced_frame = frame->top_field_first = 0;
#endif
}

static inline void frame_clear_key_flag(AVFrame *frame)
{
#ifdef AV_FRAME_FLAG_KEY
    frame->flags &= ~AV_FRAME_FLAG_KEY;
#endif
#if LIBAVFILTER_VERSION_MAJOR < 11
    frame->key_frame = 0;
#endif
}
FF_ENABLE_DEPRECATION_WARNINGS

#endif
