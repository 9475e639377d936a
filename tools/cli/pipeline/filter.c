#include "pipeline/filter.h"

#include <inttypes.h>
#include <math.h>

#include "args/rational.h"
#include "console/progress.h"
#include "console/report.h"
#include "image/comparison.h"
#include "image/history.h"
#include "pipeline/overlap.h"
#include "pipeline/schedule.h"

/* Times are seconds from the source's first frame. */
typedef struct Run {
    Route *route;
    const Selection *selection;
    const VideoInfo *source;
    double period;      /* of the output, nominally */
    double from, until; /* the times of the frames to write */
    double zero;        /* the time that the output starts with */
    /* Their numbers count from `base`, that of the first frame at `from`, which is -1 until that is met. */
    int64_t base, first, end;
    uint32_t preroll;
    WriteBehind *behind;
    MotioninterpPicture target;
    History history;
    double greatest_lead; /* of a frame's time over its place at a constant rate, or its lag */
    bool ended;
} Run;

static double period_of(const VideoInfo *output)
{
    return output->rate.num ? 1 / rational_value(output->rate) : rational_value(video_tick(output));
}

/* A time may have been rounded to milliseconds, whether it was typed or stored. */
static double allowance(double period)
{
    return fmin(0.0005, period / 4);
}

double filter_grid_time(const VideoInfo *output, double time)
{
    const double period = period_of(output);
    return fmax(ceil((time - allowance(period)) / period), 0) * period;
}

/* Undoes the rounding of a container's clock. */
static double restored(const Run *run, double time)
{
    const double tick = rational_value(video_tick(run->source)),
                 nominal = round(time / run->period) * run->period;
    return tick <= COARSEST_ROUNDING && fabs(nominal - time) < fmin(tick, run->period / 4) ? nominal : time;
}

static double time_of(const Run *run, const VideoInfo *info, const FrameStamp *stamp)
{
    return restored(run, ((double)stamp->timestamp - (double)info->first_timestamp) *
                             rational_value(video_tick(info)));
}

static bool meet(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp, Place *place)
{
    Run *run = opaque;
    const double time = time_of(run, run->source, stamp);
    if (run->base < 0 && time >= run->from)
        run->base = stamp->number;
    const int64_t index = run->base < 0 ? -1 : stamp->number - run->base;
    *place = (Place){run->first > run->preroll && index < run->first - run->preroll, index >= run->first,
                     index >= run->end - 1 || time + 2 * run->period >= run->until};
    return place->is_needless || !run->route->compare || history_add(&run->history, picture, stamp);
}

static const MotioninterpPicture *target(void *opaque)
{
    Run *run = opaque;
    const MotioninterpPicture *picture = write_behind_picture(run->behind);
    if (!picture || !run->route->compare)
        return picture;
    run->target = comparison_side(picture, run->source, 1);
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
    const Showing showing = {time - run->zero, run->selection->counts_periods ? 0 : restored(run, length),
                             stamp->interlace};
    run->greatest_lead = fmax(run->greatest_lead, fabs(showing.time - (double)route->written * run->period));
    progress_update(++route->written);
    return write_behind_submit(run->behind, &showing);
}

static bool take(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    Run *run = opaque;
    const Chain *chain = &run->route->chain;
    const double time = time_of(run, &chain->info, stamp);
    const int64_t index = stamp->number - run->base;
    if (run->route->compare)
        history_advance(&run->history, chain_source_timestamp(chain, stamp->timestamp));
    run->ended = time >= run->until;
    if (run->ended || time < run->from || (run->first && index < run->first))
        return true;
    run->ended = index >= run->end - 1;
    return write_frame(run, picture, stamp, time);
}

static bool catch_up(void *opaque)
{
    return write_behind_flush(((Run *)opaque)->behind);
}

static void choose_frames(Run *run)
{
    const Selection *selection = run->selection;
    double start = selection->start, end = selection->end;
    run->zero = filter_grid_time(&run->route->output, start);
    run->end = NO_END;
    if (!selection->counts_periods) {
        run->first = selection->first;
        run->end = selection->count ? selection->first + selection->count : NO_END;
    } else {
        start = selection->first ? run->zero + (double)selection->first * run->period : start;
        if (selection->count)
            end = fmin(end, run->zero + (double)(selection->first + selection->count) * run->period);
    }
    run->from = start - allowance(run->period);
    run->until = end - allowance(run->period);
    run->base = start > 0 ? -1 : 0;
    run->preroll = chain_preroll(&run->route->chain, 0);
}

static bool seek(const Run *run)
{
    VideoReader *reader = run->route->reader;
    const Chain *chain = &run->route->chain;
    if (run->base == 0)
        return !run->first ||
               video_reader_seek(reader, video_reader_timestamp_of(reader, run->first), run->preroll);
    /* A tick of the source early, in case its clock is rounded. */
    const double ticks = fmax(
                     run->from / rational_value(video_tick(&chain->info)) - (double)chain->subdivision, 0),
                 timestamp = (double)chain->info.first_timestamp + ticks;
    return chain_seek(chain, reader, timestamp < 0x1p62 ? (int64_t)floor(timestamp) : INT64_MAX, 0);
}

/* 0 if unknown. */
static int64_t expected_frames(const Run *run)
{
    const int64_t whole = run->route->chain.info.frames;
    const double periods =
        (fmin(whole ? (double)whole * run->period : INFINITY, run->until) - run->from) / run->period;
    const double frames =
        fmin(round(periods), run->end == NO_END ? INFINITY : (double)run->end) - (double)run->first;
    return frames > 0 && frames < 0x1p62 ? (int64_t)frames : 0;
}

/* Film moves by up to a frame at an edit, and that is not worth a word. */
static void warn_of_lost_times(const Run *run)
{
    if (run->greatest_lead > 1.5 * run->period && !video_writer_keeps_times(run->route->writer))
        warning(
            "the frames of %s are not evenly spaced, and this kind of output holds no times, so some are "
            "shown up to %.2f s early or late; Matroska and MP4 keep the times, and interpolate evens them",
            video_reader_name(run->route->reader), run->greatest_lead);
}

bool filter(Route *route, const Selection *selection)
{
    Run run = {route, selection, video_reader_info(route->reader),
               period_of(route->output.rate.num ? &route->output : &route->chain.info)};
    choose_frames(&run);
    if (run.from >= run.until)
        return true;
    const Consumer consumer = {{&run, take, target, &run.ended}, meet, catch_up, run.until};
    progress_start(expected_frames(&run));
    const bool fed = seek(&run) &&
                     (run.behind = write_behind_start(route->context, route->writer, &route->output)) &&
                     feed(route, &consumer);
    const bool written = write_behind_stop(run.behind);
    history_clear(&run.history);
    if (fed && written)
        warn_of_lost_times(&run);
    return fed && written;
}
