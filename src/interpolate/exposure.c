#include "interpolate/exposure.h"

static MipTime earlier_of(MipTime a, MipTime b)
{
    return a < b ? a : b;
}

static MipTime later_of(MipTime a, MipTime b)
{
    return a > b ? a : b;
}

/* Of the exposure up to a time. One is left over for a first sub-frame whose share rounds to nothing. */
static int weight_until(MipInstant instant, MipTime time)
{
    return (int)((time - (instant.time - instant.reach)) * (MIP_MOST_EXPOSURE - 1) / (2 * instant.reach));
}

/* For the t from `first` to `last` of a pair. */
static int subframe_count(MipInstant instant, const MipSource *later, MipPace pace, int first, int last)
{
    const MipTime duration = later->stamp.time - later[-1].stamp.time;
    const int least = (int)(MIP_LEAST_SUBFRAMES * duration / later_of(duration, 2 * instant.reach));
    const int for_pair = mip_clamp(mip_ceil_div((int)pace.fastest, MIP_SUBFRAME_SPACING), mip_max(least, 1),
                                   MIP_MOST_SUBFRAMES);
    return mip_ceil_div(for_pair * (last - first), MIP_T_ONE);
}

/* Each sub-frame stands in the middle of an equal part of the time from `from` to `to`. */
static void add_subframes(MipExposure *exposure, const MipShutter *shutter, MipDrawRequest request,
                          const MipSource *later, MipPace pace, MipTime from, MipTime to)
{
    const MipInstant instant = exposure->instant;
    const int first = mip_t_in_pair(later, from), last = mip_t_in_pair(later, to);
    const int count = subframe_count(instant, later, pace, first, last);
    for (int i = 0; i < count; i++) {
        const int share = weight_until(instant, from + (to - from) * (i + 1) / count) -
                          weight_until(instant, from + (to - from) * i / count);
        const int weight = mip_max(share, !exposure->weight);
        request.t = first + ((last - first) * (2 * i + 1) + count) / (2 * count);
        if (weight)
            mip_shutter_expose(shutter, &request, weight, !exposure->weight);
        exposure->weight += weight;
    }
}

/* The exposure belongs to the shot that a sharp frame at its time would show. */
static void meet_cut(MipExposure *exposure, bool is_in_later_shot)
{
    if (is_in_later_shot)
        exposure->weight = 0;
    else
        exposure->is_closed = true;
}

/* False if the pair's neighbours are still to come. */
static bool expose_pair(MipExposure *exposure, MipWindow *window, const MipShutter *shutter, int index)
{
    const MipInstant instant = exposure->instant;
    const MipSource *later = &window->sources[index];
    const MipTime from = later_of(exposure->reached, later[-1].stamp.time),
                  to = earlier_of(instant.time + instant.reach, later->stamp.time);
    MipDrawRequest request;
    if (later->beat.starts_run) {
        meet_cut(exposure, instant.time >= later->stamp.time);
    } else if (!mip_plan_draw(window, index, instant.time, &request)) {
        return false;
    } else if (window->hooks.is_cut(window->hooks.owner, request.pair)) {
        meet_cut(exposure, request.later_at_cut);
    } else {
        const MipPace pace = mip_shutter_pace(shutter, request.pair);
        /* The inset shows one shot all through this pair, while the picture around it moves on. */
        if (pace.has_cut_inset)
            meet_cut(exposure, request.later_at_cut);
        add_subframes(exposure, shutter, request, later, pace, from, to);
    }
    exposure->reached = to;
    return true;
}

bool mip_expose(MipExposure *exposure, MipInstant instant, MipWindow *window, const MipShutter *shutter)
{
    MipWindowState *state = &window->state;
    if (instant.time != exposure->instant.time || instant.reach != exposure->instant.reach)
        *exposure = (MipExposure){instant, instant.time - instant.reach};
    const MipTime close = instant.time + instant.reach;
    while (!exposure->is_closed && exposure->reached < close) {
        const int current = mip_window_source_at(window, later_of(exposure->reached, state->cursor));
        if (current < 0)
            return false;
        const MipTime time = window->sources[current].stamp.time;
        if (time <= instant.time || !exposure->weight)
            exposure->info = mip_frame_info(window, current, instant.time, MOTIONINTERP_FRAME_BLURRED);
        if (time >= close || (current + 1 == state->kept && state->flushed))
            break;
        if (current + 1 == state->kept || !expose_pair(exposure, window, shutter, current + 1))
            return false;
        /* Without any sub-frame it will be a sharp frame, which needs the frames at its own time. */
        state->cursor =
            later_of(state->cursor,
                     exposure->weight ? exposure->reached : earlier_of(exposure->reached, instant.time));
    }
    exposure->is_closed = true;
    return true;
}
