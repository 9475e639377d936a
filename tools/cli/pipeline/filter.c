#include "pipeline/filter.h"

#include <inttypes.h>
#include <math.h>

#include "args/rational.h"
#include "console/progress.h"
#include "console/report.h"
#include "image/comparison.h"
#include "image/history.h"
#include "pipeline/overlap.h"

/* Times are seconds from the source's first frame. */
typedef struct Run {
    Route *route;
    const Selection *selection;
    Part part;
    double zero; /* the time that the output starts with */
    uint32_t preroll;
    WriteBehind *behind;
    MotioninterpPicture target;
    History history;
    double greatest_lead; /* of a frame's time over its place at a constant rate, or its lag */
    bool ended;
} Run;

static bool meet(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp, Place *place)
{
    Run *run = opaque;
    const double time = part_time(&run->part, run->part.source, stamp);
    const int64_t index = part_index(&run->part, stamp);
    *place = (Place){run->part.first > run->preroll && index < run->part.first - run->preroll,
                     index >= run->part.first,
                     index >= run->part.end - 1 || time + 2 * run->part.period >= run->part.until};
    return place->is_needless || !run->route->compare || history_add(&run->history, picture, stamp);
}

static const MotioninterpPicture *target(void *opaque)
{
    Run *run = opaque;
    const MotioninterpPicture *picture = write_behind_picture(run->behind);
    if (!picture || !run->route->compare)
        return picture;
    run->target = comparison_side(picture, run->part.source, 1);
    return &run->target;
}

static bool write_frame(Run *run, const MotioninterpPicture *picture, const FrameStamp *stamp, double time)
{
    Route *route = run->route;
    const MotioninterpPicture *place = target(run);
    if (!place || (!route->chain.count &&
                   !library_ok(route->context, motioninterp_picture_copy(route->context, place, picture))))
        return false;
    if (route->compare)
        comparison_show_source(write_behind_picture(run->behind), history_at(&run->history, INT64_MIN));
    if (!route->written && run->selection->stands_alone)
        run->zero = time;
    const double length = (double)stamp->duration * rational_value(video_tick(&route->chain.info));
    const Showing showing = {time - run->zero,
                             run->selection->counts_periods ? 0 : part_restored(&run->part, length),
                             stamp->interlace};
    run->greatest_lead =
        fmax(run->greatest_lead, fabs(showing.time - (double)route->written * run->part.period));
    progress_update(++route->written);
    return write_behind_submit(run->behind, &showing);
}

static bool take(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    Run *run = opaque;
    const Chain *chain = &run->route->chain;
    const double time = part_time(&run->part, &chain->info, stamp);
    const int64_t index = stamp->number - run->part.base;
    if (run->route->compare)
        history_advance(&run->history, chain_source_timestamp(chain, stamp->timestamp));
    run->ended = time >= run->part.until;
    if (run->ended || time < run->part.from || (run->part.first && index < run->part.first))
        return true;
    run->ended = index >= run->part.end - 1;
    return write_frame(run, picture, stamp, time);
}

static bool catch_up(void *opaque)
{
    return write_behind_flush(((Run *)opaque)->behind);
}

/* Film moves by up to a frame at an edit, and that is not worth a word. */
static void warn_of_lost_times(const Run *run)
{
    if (run->greatest_lead > 1.5 * run->part.period && !video_writer_keeps_times(run->route->writer))
        warning(
            "the frames of %s are not evenly spaced, and this kind of output holds no times, so some are "
            "shown up to %.2f s early or late; Matroska and MP4 keep the times, and interpolate evens them",
            video_reader_name(run->route->reader), run->greatest_lead);
}

bool filter(Route *route, const Selection *selection)
{
    const VideoInfo *clock = route->output.rate.num ? &route->output : &route->chain.info;
    Run run = {route, selection, part_of(selection, video_reader_info(route->reader), clock),
               part_grid_time(&route->output, selection->start), chain_preroll(&route->chain, 0)};
    if (run.part.from >= run.part.until)
        return true;
    const Consumer consumer = {{&run, take, target, &run.ended}, meet, catch_up, run.part.until};
    progress_start(part_expected_frames(&run.part, route->chain.info.frames));
    const bool fed = part_seek(&run.part, &route->chain, route->reader) &&
                     (run.behind = write_behind_start(route->context, route->writer, &route->output,
                                                      route_access(route))) &&
                     feed(route, &consumer);
    const bool written = write_behind_stop(run.behind);
    history_clear(&run.history);
    if (fed && written)
        warn_of_lost_times(&run);
    return fed && written;
}
