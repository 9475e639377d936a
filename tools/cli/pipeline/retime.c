#include "pipeline/retime.h"

#include <math.h>

#include "args/rational.h"
#include "console/progress.h"
#include "console/report.h"
#include "image/comparison.h"
#include "image/history.h"
#include "pipeline/overlap.h"

typedef struct Run {
    const RetimeJob *job;
    const VideoInfo *source;
    RetimeResult *result;
    MotioninterpInterpolator *interpolator;
    ReadAhead *ahead;
    WriteBehind *behind;
    History history;
    int64_t latest; /* the timestamp that was pushed last */
    bool ended;
} Run;

static void count_decision(void *opaque, const MotioninterpDecision *decision)
{
    RetimeResult *result = opaque;
    result->cuts += decision->cut;
    result->repeats += decision->repeat;
}

/* The time of a frame of the range, in ticks of the source, rounded down. */
static int64_t output_time(const Run *run, int64_t frame)
{
    const MotioninterpInterpolatorOptions *options = &run->job->options;
    const MotioninterpRational tick =
        options->time_base.num ? options->time_base
                               : (MotioninterpRational){options->input_rate.den, options->input_rate.num};
    __extension__ const __int128 index = run->job->first + frame;
    __extension__ const __int128 due =
        run->source->first_timestamp +
        index * options->output_rate.den * tick.den / ((int64_t)options->output_rate.num * tick.num);
    return due < INT64_MAX ? (int64_t)due : INT64_MAX;
}

/* Pulls until more source frames are needed, or until `limit` frames are out. */
static bool pull_frames(Run *run, int64_t limit)
{
    for (int64_t i = 0; i < limit && !run->ended; i++) {
        const MotioninterpPicture *picture = write_behind_picture(run->behind);
        if (!picture)
            return false;
        const MotioninterpPicture target =
            run->job->compare ? comparison_side(picture, run->source, 1) : *picture;
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        const MotioninterpStatus status =
            motioninterp_interpolator_pull(run->interpolator, &target, run->job->compare ? &info : NULL);
        run->ended = status == MOTIONINTERP_END;
        if (status != MOTIONINTERP_OK)
            return library_ok(run->job->context, status);
        if (run->job->compare) {
            /* The library knows when a source frame is due although its timestamp was rounded up. */
            const int64_t shown = info.kind == MOTIONINTERP_FRAME_SOURCE
                                      ? (int64_t)info.tag
                                      : output_time(run, run->result->written);
            comparison_show_source(picture, history_at(&run->history, shown));
        }
        if (!write_behind_submit(run->behind))
            return false;
        progress_update(++run->result->written);
    }
    return true;
}

/* Pulls only to make room, so that the GPU has the next frame to analyse while it draws. */
static bool push_frame(Run *run, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    const int64_t timestamp = run->latest = stamp->timestamp;
    if (run->job->compare) {
        if (!history_add(&run->history, picture, timestamp))
            return false;
        history_advance(&run->history, output_time(run, run->result->written));
    }
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.tag = (uint64_t)timestamp, .duration = stamp->duration);
    while (!run->ended) {
        const MotioninterpStatus status =
            motioninterp_interpolator_push(run->interpolator, picture, timestamp, &hints);
        if (status != MOTIONINTERP_AGAIN)
            return library_ok(run->job->context, status);
        if (!pull_frames(run, 1))
            return false;
    }
    return true;
}

/* From here on a frame is taken only if the range needs it, so that no count or message depends on how far
 * the reader has got. The tick to spare is for rounded clocks. */
static bool range_may_be_complete(const Run *run)
{
    return run->job->count && run->result->read && run->latest >= output_time(run, run->job->count - 1) - 1;
}

static bool convert_frames(Run *run)
{
    ReadResult read = READ_FRAME;
    bool met_damage = false;
    while (!run->ended) {
        if ((range_may_be_complete(run) || !read_ahead_is_ready(run->ahead)) &&
            !(pull_frames(run, INT64_MAX) && write_behind_flush(run->behind)))
            return false;
        const MotioninterpPicture *picture;
        FrameStamp stamp;
        if (run->ended || (read = read_ahead_next(run->ahead, &picture, &stamp)) != READ_FRAME)
            break;
        run->result->read++;
        met_damage |= stamp.follows_damage && stamp.timestamp >= output_time(run, 0);
        if (!push_frame(run, picture, &stamp))
            return false;
    }
    if (met_damage && read != READ_FAILED)
        fail("%s is damaged within the range; all that could be decoded was used",
             video_reader_name(run->job->reader));
    run->result->input_failed = met_damage || read == READ_FAILED;
    return library_ok(run->job->context, motioninterp_interpolator_flush(run->interpolator)) &&
           pull_frames(run, INT64_MAX);
}

static bool seek_to_range(Run *run)
{
    MotioninterpRange range = MOTIONINTERP_RANGE(.origin = run->source->first_timestamp,
                                                 .first = run->job->first, .count = run->job->count);
    if (!range.first && !range.count)
        return true;
    return library_ok(run->job->context, motioninterp_interpolator_seek(run->interpolator, &range)) &&
           video_reader_seek(run->job->reader, range.start_timestamp, range.preroll);
}

/* 0 if unknown. */
static int64_t expected_frames(const Run *run)
{
    const RetimeJob *job = run->job;
    if (!run->source->frames || !job->options.input_rate.num)
        return job->count;
    const double seconds = (double)run->source->frames / rational_value(job->options.input_rate);
    const double left = ceil(seconds * rational_value(job->options.output_rate) - 1e-6) - (double)job->first;
    if (job->count && (double)job->count < left)
        return job->count;
    return left > 0 && left < 0x1p62 ? (int64_t)left : 0;
}

static bool start(Run *run)
{
    const RetimeJob *job = run->job;
    MotioninterpInterpolatorOptions options = job->options;
    options.on_decision = count_decision;
    options.decision_opaque = run->result;
    if (!library_ok(job->context,
                    motioninterp_interpolator_create(job->context, &options, &run->interpolator)) ||
        !seek_to_range(run))
        return false;
    progress_start(expected_frames(run));
    run->behind = write_behind_start(job->context, job->writer, &job->output);
    run->ahead = run->behind ? read_ahead_start(job->context, job->reader, 1) : NULL;
    return run->ahead != NULL;
}

bool retime(const RetimeJob *job, RetimeResult *result)
{
    *result = (RetimeResult){0};
    Run run = {job, video_reader_info(job->reader), result};
    const bool converted = start(&run) && convert_frames(&run);
    read_ahead_stop(run.ahead);
    const bool written = write_behind_stop(run.behind);
    motioninterp_interpolator_destroy(run.interpolator);
    history_clear(&run.history);
    return converted && written && !(result->input_failed && result->written == 0);
}
