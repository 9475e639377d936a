#include "pipeline/retime.h"

#include <math.h>

#include "args/rational.h"
#include "console/progress.h"
#include "console/report.h"
#include "image/comparison.h"
#include "pipeline/loop.h"
#include "pipeline/overlap.h"

/* A frame's tag is its number, with the second of these if it is not the first to be made of that frame's
 * fields. When it comes round again in a loop, the tag is the first. */
static const uint64_t repeated_tag = UINT64_MAX, later_field_tag = 1ULL << 63;

typedef struct Run {
    Route *route;
    const RetimeJob *job;
    const VideoInfo *source;
    RetimeResult *result;
    MotioninterpInterpolator *interpolator;
    WriteBehind *behind;
    History history; /* of the frames as they were read */
    Loop loop;
    int64_t end;         /* the schedule's, or the seam of a loop once that is known */
    FrameStamp latest;   /* of the frame that came out of the chain last */
    double listed_until; /* its last_time_of() */
    bool has_frames, ended, cuts_failed;
    bool is_satisfied; /* it has ended, or its loop has */
} Run;

static double frame_time(const Run *run)
{
    const MotioninterpRational rate = run->job->options.input_rate;
    return rate.num ? 1 / rational_value(rate) : 1.0 / ASSUMED_RATE;
}

static int64_t next_frame(const Run *run)
{
    return run->job->schedule.first + run->route->written;
}

/* Of an output frame, on the reader's clock. */
static int64_t source_timestamp_of(const Run *run, int64_t frame)
{
    return chain_source_timestamp(&run->route->chain,
                                  schedule_timestamp_of_frame(&run->job->schedule, frame));
}

/* Cuts. */

static void note_decision(void *opaque, const MotioninterpDecision *decision)
{
    Run *run = opaque;
    if (decision->tag == repeated_tag)
        return;
    run->result->cuts += decision->cut;
    run->result->repeats += decision->repeat;
    if (!decision->cut || !run->job->found_cuts || run->cuts_failed)
        return;
    const bool has_time = run->source->rate.num || run->source->time_base.num;
    run->cuts_failed =
        !cut_list_write(run->job->found_cuts, decision->tag & later_field_tag ? -1 : (int64_t)decision->tag,
                        has_time ? schedule_time_of_timestamp(&run->job->schedule, decision->timestamp) : -1);
}

/* A listed time belongs to the nearest frame. Returns the last that can belong to this one. */
static double last_time_of(const Run *run, const FrameStamp *stamp)
{
    const Schedule *schedule = &run->job->schedule;
    const double time = schedule_time_of_timestamp(schedule, stamp->timestamp);
    /* Film may turn into video, whose frames are closer together. */
    const double interval = run->job->follows_fields && run->has_frames
                                ? time - schedule_time_of_timestamp(schedule, run->latest.timestamp)
                                : INFINITY;
    return time + fmin(frame_time(run), interval) / 2;
}

static bool is_listed_cut(const Run *run, const FrameStamp *stamp)
{
    const CutList *cuts = run->job->cuts;
    return cuts && run->has_frames &&
           (cuts_within(&cuts->frames, (double)run->latest.number, (double)stamp->number) ||
            cuts_within(&cuts->times, run->listed_until, last_time_of(run, stamp)));
}

/* A list may close with the end of the source. */
static void warn_of_unreached_cuts(const Run *run)
{
    const CutList *cuts = run->job->cuts;
    const size_t count = cuts_within(&cuts->frames, (double)run->latest.number + 1, INFINITY) +
                         cuts_within(&cuts->times, run->listed_until + frame_time(run), INFINITY);
    if (count)
        warning("%zu of the listed cuts lie beyond the end of %s; whole numbers count as frames, and "
                "decimals as seconds",
                count, video_reader_name(run->route->reader));
}

/* Pulling. */

/* Beyond the last frame it asks for a time long after any source, which brings out the last decisions. */
static MotioninterpStatus pull(const Run *run, const MotioninterpPicture *target, MotioninterpFrameInfo *info)
{
    enum { SECONDS_BEYOND = 24 * 3600 };
    const Schedule *schedule = &run->job->schedule;
    const bool is_beyond = next_frame(run) >= run->end;
    if (!schedule->is_ramp && !is_beyond)
        return motioninterp_interpolator_pull(run->interpolator, target, info);
    MotioninterpMoment moment = schedule_moment(schedule, next_frame(run));
    if (is_beyond)
        moment.frames += 1 + SECONDS_BEYOND * rational_value(run->job->options.output_rate);
    const MotioninterpStatus status =
        motioninterp_interpolator_pull_at(run->interpolator, &moment, target, info);
    return is_beyond && status == MOTIONINTERP_OK ? MOTIONINTERP_END : status;
}

/* The library knows when a source frame is due although its timestamp was rounded up. */
static const MotioninterpPicture *shown_source(const Run *run, const MotioninterpFrameInfo *info)
{
    const MotioninterpPicture *same =
        info->kind == MOTIONINTERP_FRAME_SOURCE
            ? history_numbered(&run->history, (int64_t)(info->tag & ~later_field_tag))
            : NULL;
    return same ? same : history_at(&run->history, source_timestamp_of(run, next_frame(run)));
}

/* Pulls until more source frames are needed, or until `limit` frames are out. */
static bool pull_frames(Run *run, int64_t limit)
{
    for (int64_t i = 0; i < limit && !run->ended; i++) {
        const MotioninterpPicture *picture = write_behind_picture(run->behind);
        if (!picture)
            return false;
        const MotioninterpPicture target =
            run->route->compare ? comparison_side(picture, run->source, 1) : *picture;
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        const MotioninterpStatus status = pull(run, &target, run->route->compare ? &info : NULL);
        run->ended = status == MOTIONINTERP_END;
        run->is_satisfied |= run->ended;
        if (status != MOTIONINTERP_OK)
            return library_ok(run->route->context, status);
        if (run->route->compare)
            comparison_show_source(picture, shown_source(run, &info));
        if (!write_behind_submit(run->behind, NULL))
            return false;
        progress_update(++run->route->written);
    }
    return true;
}

/* Pushing. */

/* Pulls only to make room, so that the GPU has the next frame to analyse while it draws. */
static bool push(Run *run, const MotioninterpPicture *picture, const FrameStamp *stamp, uint64_t tag,
                 bool is_cut)
{
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.cut = is_cut ? MOTIONINTERP_CUT_FORCE : MOTIONINTERP_CUT_DETECT, .tag = tag,
                                 .duration = stamp->duration, .fields = stamp->fields);
    while (!run->ended) {
        const MotioninterpStatus status =
            motioninterp_interpolator_push(run->interpolator, picture, stamp->timestamp, &hints);
        if (status != MOTIONINTERP_AGAIN)
            return library_ok(run->route->context, status);
        if (!pull_frames(run, 1))
            return false;
    }
    return true;
}

static bool take(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    Run *run = opaque;
    if (run->job->loop && loop_ends_at(&run->loop, stamp)) {
        run->is_satisfied = true;
        return true;
    }
    const bool is_cut = is_listed_cut(run, stamp),
               is_later = run->has_frames && stamp->number == run->latest.number;
    run->listed_until = last_time_of(run, stamp);
    run->latest = *stamp;
    run->has_frames = true;
    return (!run->job->loop || loop_add(&run->loop, picture, stamp)) &&
           push(run, picture, stamp, (uint64_t)stamp->number | (is_later ? later_field_tag : 0), is_cut);
}

static bool close_loop(Run *run)
{
    const double frames = loop_length(&run->loop);
    const int64_t end = loop_end(&run->loop);
    run->end = end < run->end ? end : run->end;
    if (fabs(frames - round(frames)) > 0.1)
        note("The loop lasts %.2f output frames, so the step back to its start is uneven; a rate that gives "
             "a whole "
             "number avoids that.",
             frames);
    for (int i = 0; i < run->loop.count; i++) {
        FrameStamp stamp;
        const MotioninterpPicture *picture = loop_frame(&run->loop, i, &stamp);
        if (!push(run, picture, &stamp, repeated_tag, false))
            return false;
    }
    return true;
}

/* The tick to spare is for rounded clocks. */
static bool meet(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp, Place *place)
{
    Run *run = opaque;
    *place = (Place){.is_reached = stamp->timestamp >= source_timestamp_of(run, run->job->schedule.first),
                     .may_be_last = run->end != NO_END &&
                                    stamp->timestamp >= source_timestamp_of(run, run->end - 1) - 1};
    if (!run->route->compare)
        return true;
    if (!history_add(&run->history, picture, stamp))
        return false;
    history_advance(&run->history, source_timestamp_of(run, next_frame(run)));
    return true;
}

static bool catch_up(void *opaque)
{
    Run *run = opaque;
    return pull_frames(run, INT64_MAX) && write_behind_flush(run->behind);
}

static bool convert_frames(Run *run)
{
    const Consumer consumer = {{run, take, NULL, &run->is_satisfied},
                               meet,
                               catch_up,
                               schedule_time_of_frame(&run->job->schedule, (double)run->end)};
    if (!feed(run->route, &consumer))
        return false;
    if (run->route->input_ended && run->job->cuts)
        warn_of_unreached_cuts(run);
    return (run->ended || !run->loop.count || close_loop(run)) &&
           library_ok(run->route->context, motioninterp_interpolator_flush(run->interpolator)) &&
           pull_frames(run, INT64_MAX);
}

/* Starting. */

static bool seek_interpolator(const Run *run, int64_t first, MotioninterpRange *range)
{
    *range = schedule_range(&run->job->schedule, first);
    return library_ok(run->route->context, motioninterp_interpolator_seek(run->interpolator, range));
}

/* Every range of a loop reads the loop's first frames. */
static bool seek(const Run *run)
{
    const RetimeJob *job = run->job;
    const int64_t first = job->schedule.first;
    if (!first && job->schedule.end == NO_END)
        return true;
    MotioninterpRange range;
    return seek_interpolator(run, job->loop ? schedule_frame_from(&job->schedule, job->loop->start) : first,
                             &range) &&
           chain_seek(&run->route->chain, run->route->reader, range.start_timestamp, range.preroll) &&
           seek_interpolator(run, first, &range);
}

static bool start_loop(Run *run)
{
    const RetimeJob *job = run->job;
    uint32_t latency;
    if (!library_ok(run->route->context, motioninterp_interpolator_latency(run->interpolator, &latency)))
        return false;
    run->loop = (Loop){&job->schedule,
                       frame_time(run),
                       job->loop->start,
                       job->loop->end,
                       (int)latency,
                       job->options.shutter / 720 * job->schedule.speeds->fastest / job->schedule.rate,
                       .opening.context = run->route->context};
    return true;
}

/* 0 if unknown. */
static int64_t expected_frames(const Run *run)
{
    const Schedule *schedule = &run->job->schedule;
    const int64_t whole = run->source->frames && run->job->options.input_rate.num
                              ? schedule_frame_from(schedule, (double)run->source->frames * frame_time(run))
                              : NO_END;
    const int64_t end = whole < schedule->end ? whole : schedule->end;
    return end != NO_END && end > schedule->first ? end - schedule->first : 0;
}

static bool start(Run *run)
{
    const RetimeJob *job = run->job;
    MotioninterpInterpolatorOptions options = job->options;
    options.on_decision = note_decision;
    options.decision_opaque = run;
    if (!library_ok(run->route->context,
                    motioninterp_interpolator_create(run->route->context, &options, &run->interpolator)) ||
        (job->loop && !start_loop(run)) || !seek(run))
        return false;
    progress_start(expected_frames(run));
    run->behind = write_behind_start(run->route->context, run->route->writer, &run->route->output,
                                     route_access(run->route));
    return run->behind != NULL;
}

bool retime(Route *route, const RetimeJob *job, RetimeResult *result)
{
    if (job->schedule.first >= job->schedule.end)
        return true;
    Run run = {route, job, &route->chain.info, result, .end = job->schedule.end};
    const bool converted = start(&run) && convert_frames(&run);
    const bool written = write_behind_stop(run.behind);
    motioninterp_interpolator_destroy(run.interpolator);
    history_clear(&run.history);
    loop_free(&run.loop);
    return converted && written && !run.cuts_failed;
}
