#include "pipeline/feed.h"

#include <inttypes.h>

#include "args/rational.h"
#include "console/report.h"
#include "image/fields.h"

Access route_access(const Route *route)
{
    return route->compare ? ACCESS_BY_HOST : ACCESS_BY_LIBRARY;
}

static void check_interlace(Route *route, const FrameStamp *stamp)
{
    if (!route->interlace_advice || !is_interlaced(stamp->interlace))
        return;
    warning("%s turns interlaced at frame %" PRId64 ", and such frames are taken as whole pictures; %s",
            video_reader_name(route->reader), stamp->number, route->interlace_advice);
    route->interlace_advice = NULL;
}

/* The last of the sound may lie further on in the file. What is wrong out there is of no concern. */
static void read_on_for_sound(const Route *route, ReadAhead *ahead, FrameStamp stamp, double end)
{
    const VideoInfo *source = video_reader_info(route->reader);
    const double until =
        (double)source->first_timestamp + (end + STREAMS_APART_SECONDS) / rational_value(video_tick(source));
    HeldMessages *const before = report_hold(&(HeldMessages){0});
    const MotioninterpPicture *picture;
    while ((double)stamp.timestamp < until && read_ahead_next(ahead, &picture, &stamp) == READ_FRAME)
        continue;
    report_hold(before);
}

static bool feed_from(Route *route, const Consumer *consumer, ReadAhead *ahead)
{
    void *const opaque = consumer->sink.opaque;
    const bool *const is_satisfied = consumer->sink.is_satisfied;
    ReadResult read = READ_FRAME;
    FrameStamp stamp = {0};
    Place place = {0};
    bool met_damage = false;
    while (!*is_satisfied) {
        /* Near the end a frame is taken only if it is needed, so that no count or message depends on how far
         * the reader has got. */
        if ((place.may_be_last || !read_ahead_is_ready(ahead)) &&
            !(chain_drain(&route->chain, false) && consumer->catch_up(opaque)))
            return false;
        const MotioninterpPicture *picture;
        if (*is_satisfied || (read = read_ahead_next(ahead, &picture, &stamp)) != READ_FRAME)
            break;
        if (!consumer->meet(opaque, picture, &stamp, &place))
            return false;
        if (place.is_needless)
            continue;
        route->read++;
        met_damage |= stamp.follows_damage && place.is_reached;
        check_interlace(route, &stamp);
        if (!chain_push(&route->chain, picture, &stamp))
            return false;
    }
    if (met_damage && read != READ_FAILED)
        fail("%s is damaged within the range; all that could be decoded was used",
             video_reader_name(route->reader));
    route->input_failed = met_damage || read == READ_FAILED;
    route->input_ended = read == READ_END;
    if (read == READ_FRAME && video_writer_carries_streams(route->writer))
        read_on_for_sound(route, ahead, stamp, consumer->end);
    return *is_satisfied || chain_drain(&route->chain, true);
}

bool feed(Route *route, const Consumer *consumer)
{
    ReadAhead *ahead = chain_connect(&route->chain, consumer->sink)
                           ? read_ahead_start(route->context, route->reader, 1, route_access(route))
                           : NULL;
    const bool fed = ahead && feed_from(route, consumer, ahead);
    read_ahead_stop(ahead);
    return fed;
}
