#include "deinterlace/schedule.h"

enum {
    LONGEST_PICTURE = 3, /* fields */
    FILM_PERIOD = 5,     /* of 3:2, in half fields */
    REGULAR_PARTS = 8,   /* a regular field lasts as `input_rate` says, within one part in so many */
    FIELDS_IN_REACH = 3, /* a lone field may want the period of a picture that begins so much later */
};

static MipTime field_time(const MipWovenFrame *frame, int place)
{
    return frame->stamp.time + place * frame->field_duration;
}

static MipWide index_of(const MipReel *reel, MipTime time)
{
    return time < 0 ? -1 : mip_divide_nearest(time, reel->clock->period);
}

/* The grid of 3:2 is only for frames that keep to `input_rate`, and whose followers do. */
static bool is_regular(const MipReel *reel, int64_t number)
{
    for (int64_t near = number; near <= number + 2 && near < reel->count; near++) {
        const MipTime excess = 2 * mip_reel_frame(reel, near)->field_duration - reel->clock->nominal;
        if ((excess < 0 ? -excess : excess) * REGULAR_PARTS > reel->clock->nominal)
            return false;
    }
    return true;
}

/* The last period of 3:2 that begins at most so many half fields after the time of a field. */
static MipTime period_by(const MipReel *reel, MipTime time, int half_fields)
{
    const MipTime nominal = reel->clock->nominal;
    const MipWide limit = 2 * mip_divide_nearest(2 * time, nominal) + half_fields;
    return limit < 0 ? -1 : limit / FILM_PERIOD * FILM_PERIOD * nominal / 4;
}

/* A progressive frame is a picture of its own. */
static MipRole role_of(const MipReel *reel, int64_t field)
{
    const MipWovenFrame *frame = mip_reel_frame(reel, field / 2);
    if (!frame->is_progressive)
        return frame->verdict.roles[field % 2];
    const bool is_film = mip_reel_is_soft_telecine(reel, field / 2);
    return (MipRole){is_film ? MOTIONINTERP_PULLDOWN_3_2 : MOTIONINTERP_PULLDOWN_2_2,
                     .length = field % 2 ? 0 : 2, .lag = is_film && frame->fields == 2, .is_new = true};
}

static MipTime wish_of_picture(const MipReel *reel, int64_t field, MipRole role)
{
    const MipWovenFrame *frame = mip_reel_frame(reel, field / 2);
    if (role.pulldown == MOTIONINTERP_PULLDOWN_2_2)
        return mip_reel_frame(reel, (field + 1) / 2)->stamp.time;
    const MipTime time = field_time(frame, (int)(field % 2)),
                  even = time - role.lag * frame->field_duration / 2;
    if (is_regular(reel, field / 2))
        return period_by(reel, time, FILM_PERIOD / 2 - role.lag);
    return even < 0 ? 0 : even;
}

/* Negative if the field is not wanted at that rate. */
static MipTime wish_of_lone_field(const MipReel *reel, int64_t field, MotioninterpPulldown rate)
{
    const MipTime time = field_time(mip_reel_frame(reel, field / 2), (int)(field % 2));
    if (rate == MOTIONINTERP_PULLDOWN_NONE)
        return time;
    if (rate == MOTIONINTERP_PULLDOWN_2_2 || !is_regular(reel, field / 2))
        return field % 2 ? -1 : time;
    const MipTime wish = period_by(reel, time, 1);
    for (int64_t later = field + 1; later <= field + FIELDS_IN_REACH && later / 2 < reel->count; later++) {
        const MipRole role = role_of(reel, later);
        if (role.length > 1 && wish_of_picture(reel, later, role) <= wish)
            return wish ? period_by(reel, wish, -2) : -1;
    }
    return wish;
}

static void offer(MipSchedulerState *state, MipScheduled output)
{
    if (output.index < state->free_index)
        return;
    state->outputs[state->count++] = output;
    state->free_index = output.index + 1;
}

static MipScheduled output_of(const MipReel *reel, int64_t field, MipMaking making, MipTime wish)
{
    static const MotioninterpFrameKind kinds[] = {
        [MIP_COPY] = MOTIONINTERP_FRAME_SOURCE,
        [MIP_FILL] = MOTIONINTERP_FRAME_DEINTERLACED,
        [MIP_WEAVE] = MOTIONINTERP_FRAME_FILM,
        [MIP_MERGE] = MOTIONINTERP_FRAME_FILM_WITH_VIDEO,
    };
    const MipWovenFrame *frame = mip_reel_frame(reel, field / 2);
    return (MipScheduled){making,
                          field,
                          index_of(reel, wish),
                          {.kind = kinds[making], .tag = frame->stamp.tag, .position = field % 2 ? 0.5 : 0}};
}

static void schedule_video_frame(MipSchedulerState *state, const MipReel *reel, int64_t number)
{
    const MipWovenFrame *frame = mip_reel_frame(reel, number);
    const bool by_field = reel->plan->of_video == MOTIONINTERP_PULLDOWN_NONE;
    for (int place = 0; place < (by_field ? frame->fields : 1); place++) {
        MipScheduled output = frame->is_progressive
                                  ? output_of(reel, 2 * number, MIP_COPY, field_time(frame, place))
                                  : output_of(reel, 2 * number + place, MIP_FILL, field_time(frame, place));
        if (frame->is_progressive && place)
            output.info.kind = MOTIONINTERP_FRAME_HELD;
        if (!by_field)
            output.index = (MipWide)frame->stamp.timestamp - reel->clock->origin;
        offer(state, output);
    }
}

/* Whether the fields before this one have all been alike for longer than any film frame lasts. */
static bool ends_still(const MipReel *reel, int64_t field)
{
    for (int64_t earlier = field - LONGEST_PICTURE; earlier < field; earlier++) {
        if (earlier < 0 || role_of(reel, earlier).is_new)
            return false;
    }
    return true;
}

/* Nothing shows the phase of a still, so neighbouring verdicts may disagree and leave a period of it empty.
 */
static void fill_period_before(MipSchedulerState *state, const MipReel *reel, int64_t field, MipTime wish)
{
    const MipRole role = role_of(reel, field);
    if (wish == 0 || !is_regular(reel, field / 2) || mip_reel_frame(reel, field / 2)->follows_gap ||
        (role.is_new && !ends_still(reel, field)))
        return;
    const MipTime earlier =
        role.pulldown == MOTIONINTERP_PULLDOWN_3_2 ? period_by(reel, wish, -2) : wish - reel->clock->nominal;
    if (earlier < 0 || index_of(reel, earlier - (wish - earlier) * 3 / 4) < state->free_index - 1)
        return;
    MipScheduled output = output_of(reel, role.is_new ? field - 2 : field, MIP_WEAVE, earlier);
    output.info.kind = MOTIONINTERP_FRAME_HELD;
    offer(state, output);
}

/* After the latest output, by half the time since the picture before began, and at most by a field. */
static MipWide pushed_aside(const MipSchedulerState *state, const MipReel *reel, MipTime start,
                            MipTime field_duration)
{
    const MipTime half = (start - state->last_start) / 2;
    return state->free_index
               ? state->free_index - 1 + (half < field_duration ? half : field_duration) / reel->clock->period
               : 0;
}

static MipMaking making_of(const MipWovenFrame *frame, MipRole role)
{
    if (frame->is_progressive)
        return MIP_COPY;
    return role.length == 1 ? MIP_FILL : role.has_video ? MIP_MERGE : MIP_WEAVE;
}

static void schedule_field(MipSchedulerState *state, const MipReel *reel, int64_t field)
{
    const MipWovenFrame *frame = mip_reel_frame(reel, field / 2);
    const MipRole role = role_of(reel, field);
    if (!role.length)
        return;
    const MotioninterpPulldown rate =
        role.pulldown == MOTIONINTERP_PULLDOWN_NONE ? reel->plan->of_video : role.pulldown;
    const bool is_lone = role.length == 1;
    const MipTime start = field_time(frame, (int)(field % 2)),
                  wish = is_lone ? wish_of_lone_field(reel, field, rate) : wish_of_picture(reel, field, role);
    MipScheduled output = output_of(reel, field, making_of(frame, role), wish);
    /* Of three fields, the two that were coded together agree best. */
    output.field += output.making == MIP_WEAVE && role.length == LONGEST_PICTURE && field % 2;
    if (!is_lone && !frame->is_progressive)
        fill_period_before(state, reel, field, wish);
    const bool must_come = is_lone ? rate == MOTIONINTERP_PULLDOWN_NONE : role.is_new;
    const MipWide earliest = pushed_aside(state, reel, start, frame->field_duration);
    if (must_come && output.index < earliest)
        output.index = earliest;
    state->last_start = start;
    offer(state, output);
}

void mip_schedule_frame(MipSchedulerState *state, const MipReel *reel, int64_t frame)
{
    state->count = 0;
    if (reel->plan->mode == MOTIONINTERP_DEINTERLACE_VIDEO) {
        schedule_video_frame(state, reel, frame);
        return;
    }
    schedule_field(state, reel, 2 * frame);
    schedule_field(state, reel, 2 * frame + 1);
}
