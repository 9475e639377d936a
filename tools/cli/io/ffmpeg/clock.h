/* One clock for all streams of a container. Where recordings were joined, or timestamps wrap or leap, every
 * stream is moved by the same amount, so that the pieces follow one another in sync. A stream that pauses
 * while another runs on has only a hole. */
#ifndef CLI_IO_FFMPEG_CLOCK_H
#define CLI_IO_FFMPEG_CLOCK_H

#include "io/ffmpeg/demuxer.h"

/* In any format, a longer time without a packet is a leap of the clock and no pause. */
#define LONGEST_PAUSE (3600 * (int64_t)AV_TIME_BASE)

/* Times are in microseconds. A raw time is the container's; adding the offset places it on the one clock. */
typedef struct Lane {
    bool started;
    int64_t offset;
    int64_t last, duration; /* the raw decoding time of the latest packet, and its length */
    int64_t end;            /* placed: where all its packets so far end */
    bool is_trimming;       /* sound that overlaps what came before is being dropped */
    int64_t surplus;        /* how much longer the sound is than its timestamps say, from all trimming */
} Lane;

typedef struct Clock {
    Demuxer *demuxer;
    int64_t frame_time, leap;
    bool started, told_of_join;
    int64_t latest; /* placed */
    int64_t offset; /* of the newest piece */
    Lane lanes[MAX_STREAMS];
} Clock;

/* `rate` is the nominal rate of the video, if known. */
void clock_start(Clock *clock, Demuxer *demuxer, MotioninterpRational rate);
/* Like demuxer_take(), with the times placed. */
AVPacket *clock_take(Clock *clock);

#endif
