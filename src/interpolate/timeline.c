#include "interpolate/timeline.h"

#include <inttypes.h>
#include <string.h>

#define NO_END INT64_MAX

MipTimeline mip_timeline_make(const MotioninterpInterpolatorOptions *options)
{
    MipTimeline timeline = {.reach = mip_engine_reach(options),
                            .dedupe = options->dedupe,
                            .on_decision = options->on_decision,
                            .decision_opaque = options->decision_opaque};
    if (options->output_rate.num)
        timeline.clock = mip_clock_make(options);
    /* The spare slot lets the caller push a frame ahead, so that its analysis overlaps the drawing. */
    timeline.slots =
        timeline.reach.before + 2 + timeline.reach.after + 1 + (timeline.dedupe ? MIP_MAX_REPEATS : 0);
    mip_timeline_reset(&timeline);
    return timeline;
}

void mip_timeline_reset(MipTimeline *timeline)
{
    timeline->stream = (MipStream){.end = NO_END};
}

/* The range. */

static MipTime output_time(const MipTimeline *timeline, int64_t index)
{
    return index * timeline->clock.period;
}

static bool is_past_range(const MipTimeline *timeline, MipTime time)
{
    return timeline->stream.end != NO_END && time >= output_time(timeline, timeline->stream.end);
}

static bool wants_decision(const MipTimeline *timeline, MipTime time)
{
    return timeline->on_decision && time >= output_time(timeline, timeline->stream.first) &&
           !is_past_range(timeline, time);
}

static bool has_output_between(const MipTimeline *timeline, MipTime earlier, MipTime later)
{
    const int64_t following = (int64_t)(earlier / timeline->clock.period) + 1;
    const int64_t index = following > timeline->stream.first ? following : timeline->stream.first;
    return index < timeline->stream.end && output_time(timeline, index) < later;
}

static int64_t start_timestamp(const MipClock *clock, int64_t first)
{
    return mip_clock_timestamp(clock, first * clock->period / clock->tick);
}

static uint32_t preroll(const MipTimeline *timeline)
{
    /* One frame because restoring a time may move it past the start, and one because a time depends on the
     * timestamp before. */
    const int for_clock = 2, pairs = timeline->reach.before + timeline->reach.history;
    if (!timeline->dedupe)
        return (uint32_t)(for_clock + pairs);
    /* The start may lie on a repeat, each pair may hide repeats, and telling a still takes a run more. */
    return (uint32_t)(for_clock + MIP_MAX_REPEATS + (pairs + 1) * (MIP_MAX_REPEATS + 1));
}

MotioninterpStatus mip_timeline_seek(MipTimeline *timeline, MotioninterpRange *range,
                                     MotioninterpMessage *error)
{
    if (range->first < 0 || range->count < 0)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                          "the range has first %" PRId64 " and count %" PRId64 "; neither may be negative",
                          range->first, range->count);
    if (!mip_clock_covers_index(&timeline->clock, range->first))
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                          "output frame %" PRId64 " is too far from the start to be timed exactly",
                          range->first);
    mip_timeline_reset(timeline);
    MipStream *stream = &timeline->stream;
    stream->first = stream->next = range->first;
    if (range->count && mip_clock_covers_index(&timeline->clock, (MipTime)range->first + range->count))
        stream->end = range->first + range->count;
    stream->has_origin = true;
    timeline->clock.origin = range->origin;
    range->start_timestamp = start_timestamp(&timeline->clock, range->first);
    range->preroll = preroll(timeline);
    return MOTIONINTERP_OK;
}

/* Decisions. */

static void report(const MipTimeline *timeline, MipStamp stamp, bool cut, bool repeat)
{
    const MotioninterpDecision decision = {sizeof decision, cut, repeat, stamp.timestamp, stamp.tag};
    if (wants_decision(timeline, stamp.time))
        timeline->on_decision(timeline->decision_opaque, &decision);
}

static void report_oldest(MipTimeline *timeline, int count)
{
    for (MipSource *source = timeline->stream.sources; count > 0; source++, count--) {
        if (source->reported)
            continue;
        source->reported = true;
        for (int i = 0; i < source->dropped_count; i++)
            report(timeline, source->dropped[i], false, true);
        const bool ask = !source->starts_run && wants_decision(timeline, source->stamp.time);
        report(timeline, source->stamp,
               ask ? mip_engine_is_cut(timeline->engine, source->pair)
                   : source->pair.hint == MOTIONINTERP_CUT_FORCE,
               false);
    }
}

/* Pushing. */

/* The last kept source that is not after the next output frame, or else the first. */
static int current_source(const MipTimeline *timeline)
{
    const MipStream *stream = &timeline->stream;
    int current = stream->kept - 1;
    if (stream->next < stream->end) {
        const MipTime time = output_time(timeline, stream->next);
        while (current > 0 && stream->sources[current].stamp.time > time)
            current--;
    }
    return current;
}

/* Decisions are given only now, when the pair's analysis is long over, so that they never stall the GPU. */
static bool retire_oldest(MipTimeline *timeline)
{
    MipStream *stream = &timeline->stream;
    if (current_source(timeline) <= timeline->reach.before)
        return false;
    report_oldest(timeline, 2);
    stream->count--;
    stream->kept--;
    memmove(stream->sources, stream->sources + 1, (size_t)stream->count * sizeof *stream->sources);
    return true;
}

/* The first free slot round the ring. */
static int free_slot(const MipTimeline *timeline)
{
    const MipStream *stream = &timeline->stream;
    uint32_t used = 0;
    for (int i = 0; i < stream->count; i++)
        used |= 1U << stream->sources[i].pair.later;
    int slot = stream->count ? stream->sources[stream->count - 1].pair.later : 0;
    while (used >> slot & 1)
        slot = (slot + 1) % timeline->slots;
    return slot;
}

/* Analyses the pair that ends with source `last`, and as many as `earlier_pairs` before it. */
static void analyse(MipTimeline *timeline, int last, int earlier_pairs)
{
    MipSource *sources = timeline->stream.sources;
    for (int i = mip_max(1, last - earlier_pairs); i <= last; i++) {
        if (sources[i].analysed || sources[i].starts_run)
            continue;
        sources[i].pair.has_previous = sources[i - 1].analysed;
        sources[i].analysed = true;
        mip_engine_analyse(timeline->engine, sources[i].pair);
    }
}

/* Keeps the first undecided source, and analyses what an output frame or a decision will need of it. */
static void keep_next(MipTimeline *timeline)
{
    MipStream *stream = &timeline->stream;
    const int index = stream->kept++;
    MipSource *source = &stream->sources[index];
    if (source->starts_run) {
        stream->pairs_owed = 0;
        return;
    }
    source->pair.earlier = source[-1].pair.later;
    if (wants_decision(timeline, source->stamp.time) ||
        has_output_between(timeline, source[-1].stamp.time, source->stamp.time)) {
        analyse(timeline, index, timeline->reach.before + timeline->reach.history);
        stream->pairs_owed = timeline->reach.after;
    } else if (stream->pairs_owed > 0) {
        analyse(timeline, index, 0);
        stream->pairs_owed--;
    }
}

static void keep_all(MipTimeline *timeline)
{
    while (timeline->stream.kept < timeline->stream.count)
        keep_next(timeline);
}

/* The newest source takes the place of the repeats before it. */
static void drop_repeats(MipStream *stream)
{
    MipSource newest = stream->sources[stream->count - 1];
    for (int i = stream->kept; i < stream->count - 1; i++)
        newest.dropped[newest.dropped_count++] = stream->sources[i].stamp;
    stream->sources[stream->kept] = newest;
    stream->count = stream->kept + 1;
}

static void settle_repeats(MipTimeline *timeline)
{
    MipStream *stream = &timeline->stream;
    const MipSource *newest = &stream->sources[stream->count - 1];
    const bool repeat = !newest->starts_run && newest->pair.hint != MOTIONINTERP_CUT_FORCE &&
                        mip_engine_is_repeat(timeline->engine, newest[-1].pair.later, newest->pair.later);
    stream->still = repeat && (stream->still || stream->count - stream->kept > MIP_MAX_REPEATS);
    if (repeat && !stream->still)
        return;
    if (!repeat && !newest->starts_run &&
        !mip_clock_is_gap(&timeline->clock,
                          newest->stamp.time - stream->sources[stream->kept - 1].stamp.time))
        drop_repeats(stream);
    keep_all(timeline);
}

static MotioninterpStatus check_timestamp(const MipTimeline *timeline, int64_t timestamp,
                                          MotioninterpMessage *error)
{
    const MipStream *stream = &timeline->stream;
    const MipClock *clock = &timeline->clock;
    if (!stream->has_origin)
        return MOTIONINTERP_OK;
    if (stream->count > 0 && timestamp <= stream->sources[stream->count - 1].stamp.timestamp)
        return mip_report(error, MOTIONINTERP_ERR_TIMESTAMP,
                          "timestamp %" PRId64 " is not later than the one before, %" PRId64
                          "; after a jump in the source, reset or seek",
                          timestamp, stream->sources[stream->count - 1].stamp.timestamp);
    if (!mip_clock_covers_timestamp(clock, timestamp))
        return mip_report(error, MOTIONINTERP_ERR_TIMESTAMP, "timestamp %" PRId64 " is %s, %" PRId64,
                          timestamp,
                          timestamp < clock->origin ? "before the origin of the range"
                                                    : "too far to be timed exactly from the first",
                          clock->origin);
    if (stream->count == 0 && timestamp > start_timestamp(clock, stream->first))
        return mip_report(error, MOTIONINTERP_ERR_TIMESTAMP,
                          "the first frame pushed has timestamp %" PRId64
                          ", but the range starts at %" PRId64,
                          timestamp, start_timestamp(clock, stream->first));
    return MOTIONINTERP_OK;
}

static MipSource describe_source(const MipTimeline *timeline, int64_t timestamp,
                                 const MotioninterpFrameHints *hints)
{
    const MipStream *stream = &timeline->stream;
    const MipStamp *previous = stream->count ? &stream->sources[stream->count - 1].stamp : NULL;
    const MipTime time =
        mip_clock_source_time(&timeline->clock, timestamp, previous ? &previous->timestamp : NULL);
    const MipTime interval = previous ? time - previous->time : 0;
    return (MipSource){
        .stamp = {time, timestamp, hints->tag},
        .interval = interval,
        .pair = {.earlier = MIP_NO_SLOT, .later = free_slot(timeline), .hint = (MotioninterpCut)hints->cut},
        .starts_run = !previous || mip_clock_is_gap(&timeline->clock, interval),
    };
}

MotioninterpStatus mip_timeline_push(MipTimeline *timeline, const MotioninterpPicture *picture,
                                     int64_t timestamp, const MotioninterpFrameHints *hints,
                                     MotioninterpMessage *error)
{
    MipStream *stream = &timeline->stream;
    if (stream->flushed)
        return mip_report(error, MOTIONINTERP_ERR_STATE, "a frame was pushed after the flush; reset first");
    const MotioninterpStatus status = check_timestamp(timeline, timestamp, error);
    if (status != MOTIONINTERP_OK)
        return status;
    if (stream->count == timeline->slots && !retire_oldest(timeline))
        return MOTIONINTERP_AGAIN;
    if (!stream->has_origin)
        timeline->clock.origin = timestamp;
    stream->has_origin = true;

    const MipSource source = describe_source(timeline, timestamp, hints);
    stream->sources[stream->count++] = source;
    mip_engine_load(timeline->engine, source.pair.later, picture);
    if (timeline->dedupe)
        settle_repeats(timeline);
    else
        keep_all(timeline);
    return MOTIONINTERP_OK;
}

void mip_timeline_flush(MipTimeline *timeline)
{
    MipStream *stream = &timeline->stream;
    keep_all(timeline);
    stream->flushed = true;
    if (stream->count > 0) {
        const MipSource *last = &stream->sources[stream->count - 1];
        const MipTime end = mip_clock_end(&timeline->clock, last->stamp.time, last->interval);
        stream->source_end = (int64_t)((end + timeline->clock.period - 1) / timeline->clock.period);
    }
}

/* Pulling. */

static MipTime pair_duration(const MipSource *later)
{
    return later->stamp.time - later[-1].stamp.time;
}

static MipNeighbour neighbour(const MipSource *later, MipTime drawn_duration)
{
    const MipTime span = mip_divide_nearest(pair_duration(later) * MIP_SPAN_ONE, drawn_duration);
    return (MipNeighbour){later->pair, span > UINT16_MAX ? UINT16_MAX : mip_max((int)span, 1)};
}

/* Returns false while a neighbour is still to come. */
static bool find_neighbours(const MipTimeline *timeline, int later, MipDraw *draw)
{
    const MipStream *stream = &timeline->stream;
    const MipSource *sources = stream->sources;
    const MipTime duration = pair_duration(&sources[later]);
    for (int i = later - 1; draw->before_count < timeline->reach.before && !sources[i].starts_run; i--)
        draw->before[draw->before_count++] = neighbour(&sources[i], duration);
    for (int i = later + 1; draw->after_count < timeline->reach.after; i++) {
        if (i == stream->kept)
            return stream->flushed;
        if (sources[i].starts_run)
            break;
        draw->after[draw->after_count++] = neighbour(&sources[i], duration);
    }
    return true;
}

static int quantise(MipTime elapsed, MipTime duration)
{
    return elapsed > 0 ? (int)mip_divide_nearest(elapsed * MIP_T_ONE, duration) : 0;
}

static MotioninterpStatus plan_between(const MipTimeline *timeline, int index, MipTime time,
                                       MipOutput *output)
{
    const MipSource *later = &timeline->stream.sources[index];
    const MipTime duration = pair_duration(later), elapsed = time - later[-1].stamp.time;
    output->info.position = (double)elapsed / (double)duration;
    if (later->starts_run)
        return MOTIONINTERP_OK;
    output->info.kind = MOTIONINTERP_FRAME_INTERPOLATED;
    output->later_tag = later->stamp.tag;
    output->draw.pair = later->pair;
    output->draw.t = quantise(elapsed, duration);
    /* A cut lies between the last repeat and the new frame, wherever the pair begins. */
    output->draw.later_at_cut =
        quantise(elapsed - (duration - later->interval), later->interval) > MIP_T_ONE / 2;
    return find_neighbours(timeline, index, &output->draw) ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN;
}

static MotioninterpStatus plan(const MipTimeline *timeline, MipOutput *output)
{
    const MipStream *stream = &timeline->stream;
    const int current = current_source(timeline);
    const MipSource *source = &stream->sources[current];
    const MipTime time = output_time(timeline, stream->next);
    *output = (MipOutput){.draw.pair.earlier = source->pair.later};
    output->info = (MotioninterpFrameInfo){
        .kind = time == source->stamp.time ? MOTIONINTERP_FRAME_SOURCE : MOTIONINTERP_FRAME_HELD,
        .index = stream->next,
        .timestamp = mip_clock_timestamp(&timeline->clock, mip_divide_nearest(time, timeline->clock.tick)),
        .tag = source->stamp.tag,
    };
    if (time <= source->stamp.time)
        return MOTIONINTERP_OK;
    if (current + 1 < stream->kept)
        return plan_between(timeline, current + 1, time, output);
    return stream->flushed ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN;
}

/* Source frames after the last output frame of a range still belong to its time, and get a decision. */
static MotioninterpStatus finish(MipTimeline *timeline)
{
    const MipStream *stream = &timeline->stream;
    if (timeline->on_decision && !stream->flushed &&
        !is_past_range(timeline, stream->sources[stream->kept - 1].stamp.time))
        return MOTIONINTERP_AGAIN;
    report_oldest(timeline, stream->kept);
    return MOTIONINTERP_END;
}

MotioninterpStatus mip_timeline_pull(MipTimeline *timeline, MipOutput *output)
{
    MipStream *stream = &timeline->stream;
    if (stream->next >= stream->end || (stream->flushed && stream->next >= stream->source_end))
        return finish(timeline);
    const MotioninterpStatus status = stream->kept ? plan(timeline, output) : MOTIONINTERP_AGAIN;
    if (status == MOTIONINTERP_OK)
        stream->next++;
    return status;
}
