#include "deinterlace/reel.h"

/* A lost frame doubles an interval, and soft telecine without hints makes it half as long again. */
enum { GAP_QUARTERS = 7 };

MipWovenFrame *mip_reel_frame(const MipReel *reel, int64_t number)
{
    return number >= 0 && number < reel->count ? &reel->frames[number % MIP_REEL_FRAMES] : NULL;
}

/* Frames that keep coming more slowly than `input_rate` says have no gaps between them. */
static bool leaves_gap(const MipReel *reel, const MipSource *source)
{
    const MipWovenFrame *previous = mip_reel_frame(reel, reel->count - 1),
                        *earlier = mip_reel_frame(reel, reel->count - 2);
    if (source->beat.starts_run)
        return true;
    const MipTime field = source->beat.interval / previous->fields;
    const MipTime earlier_field =
        reel->count > 1 ? (previous->stamp.time - earlier->stamp.time) / earlier->fields : 0;
    return 8 * field > GAP_QUARTERS * reel->clock->nominal && 4 * field > GAP_QUARTERS * earlier_field;
}

void mip_reel_add(MipReel *reel, const MipSource *source, const MotioninterpFrameHints *hints)
{
    const uint64_t order = reel->plan->order ? reel->plan->order : hints->field_order;
    const int parity = order == MOTIONINTERP_FIELDS_BOTTOM_FIRST;
    const MipRole video = {MOTIONINTERP_PULLDOWN_NONE, .length = 1, .is_new = true};
    MipWovenFrame frame = {
        .slot = source->pair.later,
        .stamp = source->stamp,
        .cut = source->pair.hint,
        .fields = hints->fields == 3 ? 3 : 2,
        .field_duration = reel->clock->nominal / 2,
        .follows_gap = leaves_gap(reel, source),
        .is_progressive = hints->fields == 3 || order == MOTIONINTERP_FIELDS_PROGRESSIVE,
        .hinted_parity = parity,
        .has_hint = order != MOTIONINTERP_FIELDS_UNKNOWN,
        .verdict = {parity, .roles = {video, video}},
    };
    MipWovenFrame *previous = mip_reel_frame(reel, reel->count - 1);
    const MipWovenFrame *earlier = mip_reel_frame(reel, reel->count - 2);
    if (!frame.follows_gap) {
        frame.field_duration = previous->field_duration = source->beat.interval / previous->fields;
        /* Some encoders flag only the long frames of film as progressive. */
        previous->is_progressive |= reel->count > 1 && earlier->fields == 3 && frame.fields == 3;
    } else if (reel->count > 0) {
        previous->field_duration = reel->clock->nominal / 2;
    }
    if (source->duration)
        frame.field_duration = source->duration / frame.fields;
    reel->frames[reel->count++ % MIP_REEL_FRAMES] = frame;
}

bool mip_reel_continues(const MipReel *reel, int64_t number)
{
    const MipWovenFrame *frame = mip_reel_frame(reel, number), *previous = mip_reel_frame(reel, number - 1);
    return frame && previous && !frame->follows_gap && !frame->is_progressive && !previous->is_progressive;
}

bool mip_reel_is_soft_telecine(const MipReel *reel, int64_t number)
{
    for (int64_t near = number - 1; near <= number + 1; near++) {
        const MipWovenFrame *frame = mip_reel_frame(reel, near);
        if (frame && frame->fields == 3)
            return true;
    }
    return false;
}
