#include "io/ffmpeg/frame_times.h"

#include <math.h>

#include "io/ffmpeg/muxer.h"

enum { MOST_TICKS_A_SECOND = 1000000, USUAL_TICKS_A_SECOND = 90000 };

AVRational frame_times_tick(const AVOutputFormat *kind, const VideoInfo *info, AVRational period)
{
    /* AVI fills the places that no frame takes with empty ones. */
    if (muxer_kind_is(kind, "avi"))
        return period;
    if (!muxer_kind_is(kind, MP4_KINDS ",matroska,webm,mpegts,mpeg,vob,dvd,flv,nut,asf,gif,apng"))
        return (AVRational){0, 0};
    const int64_t stated = FFMAX(1, info->time_base.den),
                  common = stated / av_gcd(stated, period.den) * period.den;
    return (AVRational){1, common <= MOST_TICKS_A_SECOND ? (int)common : USUAL_TICKS_A_SECOND};
}

static int64_t ticks_of(double seconds, AVRational tick)
{
    return llround(av_clipd(seconds / av_q2d(tick), 0, 0x1p61));
}

int64_t frame_times_add(FrameTimes *times, const Showing *showing, AVRational tick, AVRational period)
{
    int64_t start = ticks_of(showing->time, tick);
    if (times->count) {
        const int64_t last = (times->count - 1) % FRAME_TIMES_WINDOW;
        start = FFMAX(start, times->starts[last] + 1);
        times->durations[last] = start - times->starts[last];
    }
    const int64_t slot = times->count++ % FRAME_TIMES_WINDOW;
    const double end = showing->time + (showing->duration > 0 ? showing->duration : av_q2d(period));
    times->starts[slot] = start;
    times->durations[slot] = FFMAX(1, ticks_of(end, tick) - start);
    return start;
}

/* Reordered frames are decoded from before the first is shown. */
static int64_t time_of(const FrameTimes *times, int64_t frame, AVRational tick, AVRational period)
{
    if (frame == AV_NOPTS_VALUE)
        return frame;
    return frame < 0 ? times->starts[0] + FFMIN(frame, av_rescale_q(frame, period, tick))
                     : times->starts[frame % FRAME_TIMES_WINDOW];
}

void frame_times_apply(const FrameTimes *times, AVPacket *packet, AVRational tick, AVRational period)
{
    packet->duration = times->durations[FFMAX(0, packet->pts) % FRAME_TIMES_WINDOW];
    packet->pts = time_of(times, packet->pts, tick, period);
    packet->dts = time_of(times, packet->dts, tick, period);
}
