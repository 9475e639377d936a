#include "interpolate/timeline.h"

#include <inttypes.h>

MotioninterpStatus mip_timeline_seek(MipWindow *window, MotioninterpRange *range)
{
    MotioninterpContext *context = window->frames->context;
    const MipClock *clock = &window->clock;
    if (range->first < 0 || range->count < 0)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the range has first %" PRId64 " and count %" PRId64 "; neither may be negative",
                        range->first, range->count);
    if (!mip_clock_covers_index(clock, range->first))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "output frame %" PRId64 " is too far from the start to be timed exactly",
                        range->first);
    const MipWide end = (MipWide)range->first + range->count;
    const bool ends = range->count && mip_clock_covers_index(clock, end);
    mip_window_seek(window, range->origin, range->first * clock->period,
                    ends ? end * clock->period : MIP_NEVER);
    range->start_timestamp = mip_window_start_timestamp(window);
    range->preroll = mip_window_preroll(window);
    return MOTIONINTERP_OK;
}

static MipTime pair_duration(const MipSource *later)
{
    return later->stamp.time - later[-1].stamp.time;
}

static MipAdjacentPair adjacent_pair(const MipSource *later, MipTime drawn_duration)
{
    const MipTime span = mip_divide_nearest(pair_duration(later) * MIP_SPAN_ONE, drawn_duration);
    return (MipAdjacentPair){later->pair, span > UINT16_MAX ? UINT16_MAX : mip_max((int)span, 1)};
}

/* Returns false while one is still to come. */
static bool find_adjacent_pairs(const MipWindow *window, int later, MipDrawRequest *request)
{
    const MipSource *drawn = &window->sources[later];
    request->before_count = mip_window_pairs_before(window, later - 1, window->settings.reach.before);
    request->after_count = mip_window_pairs_after(window, later, window->settings.reach.after);
    for (int i = 0; i < request->before_count; i++)
        request->before[i] = adjacent_pair(drawn - 1 - i, pair_duration(drawn));
    for (int i = 0; i < request->after_count; i++)
        request->after[i] = adjacent_pair(drawn + 1 + i, pair_duration(drawn));
    return request->after_count != MIP_STILL_TO_COME;
}

static int quantise(MipTime elapsed, MipTime duration)
{
    return elapsed > 0 ? (int)mip_divide_nearest(elapsed * MIP_T_ONE, duration) : 0;
}

static MotioninterpStatus plan_between(const MipWindow *window, int index, MipTime time, MipOutput *output)
{
    const MipSource *later = &window->sources[index];
    const MipTime duration = pair_duration(later), elapsed = time - later[-1].stamp.time;
    output->info.position = (double)elapsed / (double)duration;
    if (later->starts_run)
        return MOTIONINTERP_OK;
    output->info.kind = MOTIONINTERP_FRAME_INTERPOLATED;
    output->later_tag = later->stamp.tag;
    output->request.pair = later->pair;
    output->request.t = quantise(elapsed, duration);
    /* A cut lies between the last repeat and the new frame, wherever the pair begins. */
    output->request.later_at_cut =
        quantise(elapsed - (duration - later->interval), later->interval) > MIP_T_ONE / 2;
    return find_adjacent_pairs(window, index, &output->request) ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN;
}

static MotioninterpStatus plan(const MipWindow *window, MipOutput *output)
{
    const MipClock *clock = &window->clock;
    const int current = mip_window_current(window);
    if (current < 0)
        return MOTIONINTERP_AGAIN;
    const MipSource *source = &window->sources[current];
    const MipTime time = window->state.cursor;
    *output = (MipOutput){.request.pair.earlier = source->pair.later};
    output->info = (MotioninterpFrameInfo){
        .kind = time == source->stamp.time ? MOTIONINTERP_FRAME_SOURCE : MOTIONINTERP_FRAME_HELD,
        .index = (int64_t)(time / clock->period),
        .timestamp = mip_clock_timestamp(clock, mip_divide_nearest(time, clock->tick)),
        .tag = source->stamp.tag,
    };
    if (time <= source->stamp.time)
        return MOTIONINTERP_OK;
    if (current + 1 < window->state.kept)
        return plan_between(window, current + 1, time, output);
    return window->state.flushed ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN;
}

MotioninterpStatus mip_timeline_pull(MipWindow *window, MipOutput *output)
{
    MipWindowState *state = &window->state;
    if (state->cursor >= state->until || (state->flushed && state->cursor >= state->end))
        return mip_window_finish(window);
    const MotioninterpStatus status = plan(window, output);
    if (status == MOTIONINTERP_OK) {
        const MipTime next = state->cursor + window->clock.period;
        state->cursor = next < state->until ? next : MIP_NEVER;
    }
    return status;
}
