#include "interpolate/timeline.h"

#include <inttypes.h>

#include "core/options.h"

/* The order of outputs. */

static MipTime shutter_reach(const MipTimeline *timeline, double speed)
{
    return mip_clock_periods(&timeline->window->clock, timeline->shutter_reach * speed);
}

static void start_at(MipTimeline *timeline, MipTime time)
{
    timeline->next = timeline->earliest = time;
    timeline->window->state.off_grid = timeline->shutter_reach > 0;
}

void mip_timeline_init(MipTimeline *timeline, MipWindow *window, double shutter)
{
    *timeline = (MipTimeline){window, shutter / MIP_FULL_CIRCLE / 2};
    start_at(timeline, 0);
}

void mip_timeline_reset(MipTimeline *timeline)
{
    mip_window_reset(timeline->window);
    start_at(timeline, 0);
}

MotioninterpStatus mip_timeline_seek(MipTimeline *timeline, MotioninterpRange *range)
{
    MipWindow *window = timeline->window;
    MotioninterpContext *context = window->frames->context;
    const MipClock *clock = &window->clock;
    if (!mip_clock_covers_index(clock, range->first))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "output frame %" PRId64 " is too far from the start to be timed exactly",
                        range->first);
    const MipWide end = (MipWide)range->first + range->count;
    const bool ends = range->count && mip_clock_covers_index(clock, end);
    const MipTime from = range->first * clock->period;
    mip_window_seek(window, range->origin, from ? from - shutter_reach(timeline, 1) : 0, from,
                    ends ? end * clock->period : MIP_NEVER);
    start_at(timeline, from);
    range->start_timestamp = mip_window_start_timestamp(window);
    range->preroll = mip_window_preroll(window);
    return MOTIONINTERP_OK;
}

MipInstant mip_timeline_next(const MipTimeline *timeline)
{
    return (MipInstant){timeline->next, shutter_reach(timeline, 1)};
}

MotioninterpStatus mip_timeline_place(const MipTimeline *timeline, const MotioninterpMoment *moment,
                                      MipInstant *instant)
{
    MotioninterpContext *context = timeline->window->frames->context;
    const MipClock *clock = &timeline->window->clock;
    if (!mip_clock_time_of(clock, moment->timestamp, moment->frames, &instant->time))
        return mip_fail(context, MOTIONINTERP_ERR_TIMESTAMP,
                        "the moment with timestamp %" PRId64 " and frames %g cannot be timed exactly",
                        moment->timestamp, moment->frames);
    if (instant->time < timeline->earliest)
        return mip_fail(context, MOTIONINTERP_ERR_TIMESTAMP,
                        "the moment with timestamp %" PRId64 " and frames %g lies %g s before %s",
                        moment->timestamp, moment->frames,
                        (double)(timeline->earliest - instant->time) / (double)clock->second,
                        timeline->earliest ? "what the stream has come to; to go back, reset or seek"
                                           : "the first source frame");
    instant->reach = shutter_reach(timeline, moment->speed > 0 ? moment->speed : 1);
    return MOTIONINTERP_OK;
}

static void let_go_before(MipTimeline *timeline, MipInstant instant)
{
    MipWindowState *state = &timeline->window->state;
    const MipTime needed = instant.time < state->until ? instant.time - instant.reach : MIP_NEVER;
    state->cursor = needed > state->cursor ? needed : state->cursor;
    timeline->earliest = instant.time;
}

MotioninterpStatus mip_timeline_go_to(MipTimeline *timeline, MipInstant instant)
{
    MipWindow *window = timeline->window;
    const MipTime period = window->clock.period;
    if (instant.time != timeline->next) {
        window->state.off_grid = true;
        timeline->next = (instant.time + period - 1) / period * period;
    }
    let_go_before(timeline, instant);
    if (instant.time >= window->state.until || (window->state.flushed && instant.time >= window->state.end))
        return mip_window_finish(window);
    return MOTIONINTERP_OK;
}

void mip_timeline_pass(MipTimeline *timeline, MipInstant instant, bool stays_on_grid)
{
    const MipTime period = timeline->window->clock.period;
    timeline->next = (instant.time / period + 1) * period;
    if (stays_on_grid)
        let_go_before(timeline, mip_timeline_next(timeline));
}

/* The frames of an output. */

static MipTime pair_duration(const MipSource *later)
{
    return later->stamp.time - later[-1].stamp.time;
}

static MipAdjacentPair adjacent_pair(const MipSource *later, MipTime drawn_duration)
{
    const MipTime span = mip_divide_nearest(pair_duration(later) * MIP_SPAN_ONE, drawn_duration);
    return (MipAdjacentPair){later->pair, span > UINT16_MAX ? UINT16_MAX : mip_max((int)span, 1)};
}

static int quantise(MipTime elapsed, MipTime duration)
{
    if (elapsed >= duration)
        return MIP_T_ONE;
    return elapsed > 0 ? (int)mip_divide_nearest(elapsed * MIP_T_ONE, duration) : 0;
}

int mip_t_in_pair(const MipSource *later, MipTime time)
{
    return quantise(time - later[-1].stamp.time, pair_duration(later));
}

bool mip_plan_draw(MipWindow *window, int later, MipTime time, MipDrawRequest *request)
{
    const MipSource *drawn = &window->sources[later];
    const MipTime duration = pair_duration(drawn);
    request->before_count = mip_window_pairs_before(window, later - 1, window->settings.reach.before);
    request->after_count = mip_window_pairs_after(window, later, window->settings.reach.after);
    if (request->after_count == MIP_STILL_TO_COME)
        return false;
    mip_window_analyse_around(window, later);
    request->pair = drawn->pair;
    request->t = mip_t_in_pair(drawn, time);
    /* A cut lies between the last repeat and the new frame, wherever the pair begins. */
    const MipTime interval = drawn->beat.interval < duration ? drawn->beat.interval : duration;
    request->later_at_cut = quantise(time - (drawn->stamp.time - interval), interval) > MIP_T_ONE / 2;
    for (int i = 0; i < request->before_count; i++)
        request->before[i] = adjacent_pair(drawn - 1 - i, duration);
    for (int i = 0; i < request->after_count; i++)
        request->after[i] = adjacent_pair(drawn + 1 + i, duration);
    return true;
}

MotioninterpFrameInfo mip_frame_info(const MipWindow *window, int source, MipTime time,
                                     MotioninterpFrameKind kind)
{
    const MipClock *clock = &window->clock;
    const MipSource *earlier = &window->sources[source];
    const bool is_in_pair = time > earlier->stamp.time && source + 1 < window->state.kept;
    return (MotioninterpFrameInfo){
        .kind = kind,
        .index = (int64_t)(time / clock->period),
        .timestamp = mip_clock_timestamp(clock, mip_divide_nearest(time, clock->tick)),
        .tag = earlier->stamp.tag,
        .position =
            is_in_pair ? (double)(time - earlier->stamp.time) / (double)pair_duration(earlier + 1) : 0,
    };
}

MotioninterpStatus mip_plan_output(MipWindow *window, MipTime time, MipOutput *output)
{
    const MipWindowState *state = &window->state;
    const int current = mip_window_source_at(window, time > state->cursor ? time : state->cursor);
    if (current < 0)
        return MOTIONINTERP_AGAIN;
    const MipSource *source = &window->sources[current];
    const MotioninterpFrameKind copy =
        time == source->stamp.time ? MOTIONINTERP_FRAME_SOURCE : MOTIONINTERP_FRAME_HELD;
    *output = (MipOutput){mip_frame_info(window, current, time, copy), {.pair.earlier = source->pair.later}};
    if (time <= source->stamp.time)
        return MOTIONINTERP_OK;
    if (current + 1 == state->kept)
        return state->flushed ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN;
    if (source[1].beat.starts_run)
        return MOTIONINTERP_OK;
    output->info.kind = MOTIONINTERP_FRAME_INTERPOLATED;
    output->later_tag = source[1].stamp.tag;
    return mip_plan_draw(window, current + 1, time, &output->request) ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN;
}
