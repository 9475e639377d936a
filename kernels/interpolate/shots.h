/* Passes that judge a pair as a whole: its active area, whether it is a fade, and whether it is a cut. */
#ifndef MIP_KERNELS_INTERPOLATE_SHOTS_H
#define MIP_KERNELS_INTERPOLATE_SHOTS_H

#include "kernels/interpolate/frames.h"
#include "kernels/interpolate/match.h"

typedef struct MipSurveyArgs {
    const MipFrameFacts *frames[2];
    MipSurface luma[2];
    MipPairFacts *facts;
    int coarsest_pixels;
} MipSurveyArgs;

MIP_SHARED int mip_square_root(uint32_t value)
{
    uint32_t root = 0;
    for (uint32_t bit = 1u << 15; bit; bit >>= 1)
        root |= (root | bit) * (root | bit) <= value ? bit : 0;
    return (int)root;
}

/* Mean (x) and standard deviation (y), in 1/256 level. */
MIP_SHARED MipVector mip_brightness(const MipFrameFacts *facts, int pixels)
{
    const uint64_t count = (uint64_t)pixels, spread = facts->sum_of_squares * count - facts->sum * facts->sum;
    return mip_vector((int)((facts->sum << 8) / count),
                      mip_square_root((uint32_t)((spread / count << 16) / count)));
}

/* Whether a line along an edge (left, top, right, bottom) is darker than the next one inwards by the same
 * share in both frames, in far more places than it is brighter. */
MIP_SHARED bool mip_line_is_dimmed(const MipSurface luma[2], int edge, int line, MipItem item)
{
    enum { POINTS = 64, LEAST_MAJORITY = 16 };
    const bool is_row = edge % 2;
    const int inwards = edge < 2 ? 1 : -1,
              at = edge < 2 ? line : (is_row ? luma->height : luma->width) - 1 - line;
    int majority = 0;
    MIP_SHARE (i, item, 0, POINTS) {
        const int along = (2 * i + 1) * (is_row ? luma->width : luma->height) / (2 * POINTS);
        int own[2], next[2];
        MIP_UNROLL
        for (int frame = 0; frame < 2; frame++) {
            own[frame] = is_row ? mip_pixel(luma[frame], along, at) : mip_pixel(luma[frame], at, along);
            next[frame] = is_row ? mip_pixel(luma[frame], along, at + inwards)
                                 : mip_pixel(luma[frame], at + inwards, along);
        }
        const bool alike = 8 * mip_abs(own[0] * next[1] - own[1] * next[0]) < next[0] * next[1];
        majority += (alike && 8 * own[0] < 7 * next[0] && 8 * own[1] < 7 * next[1]) -
                    (8 * next[0] < 7 * own[0] || 8 * next[1] < 7 * own[1]);
    }
    return mip_team_sum(item, majority) >= LEAST_MAJORITY;
}

/* A bar is one in both frames, and takes at most a quarter of the picture. Scaling or an analogue past
 * leaves a few dimmed lines at its edge, which do not move with the picture either. */
MIP_SHARED int mip_bar(const MipSurveyArgs *args, int edge, MipItem item)
{
    enum { MOST_DIMMED_LINES = 3 };
    const int size = edge % 2 ? args->luma[0].height : args->luma[0].width;
    int bar = size - mip_max((int)args->frames[0]->live_reach[edge], (int)args->frames[1]->live_reach[edge]);
    for (int i = 0; i < MOST_DIMMED_LINES && mip_line_is_dimmed(args->luma, edge, bar, item); i++)
        bar++;
    return mip_min(bar, size / 4);
}

MIP_SHARED void mip_survey_light(const MipSurveyArgs *args)
{
    const MipVector a = mip_brightness(args->frames[0], args->coarsest_pixels);
    const MipVector b = mip_brightness(args->frames[1], args->coarsest_pixels);
    MipPairFacts *facts = args->facts;
    facts->gain = mip_clamp((a.y + 1) * 256 / (b.y + 1), 256 / 4, 256 * 4);
    facts->offset = a.x - (facts->gain * b.x >> 8);
    facts->mean_change = mip_abs(a.x - b.x);
    facts->may_fade = facts->mean_change + mip_abs(a.y - b.y) > 256;
    facts->blank = mip_min(a.y, b.y) < 256 / 2 && mip_max(a.y, b.y) > 4 * mip_min(a.y, b.y) + 256 / 2;
    facts->probe_costs[0] = facts->probe_costs[1] = facts->detail = facts->explained = 0;
}

/* Starts the facts of a pair. z: the four edges, then the light. */
enum { MIP_SURVEY_ITEMS = 5 };

MIP_SHARED void mip_pass_survey(const MipSurveyArgs *args, MipItem item)
{
    const int bar = item.z < 4 ? mip_bar(args, item.z, item) : 0;
    MipPairFacts *facts = args->facts;
    if (item.lane != 0)
        return;
    if (item.z == 0)
        facts->active.left = bar;
    else if (item.z == 1)
        facts->active.top = bar;
    else if (item.z == 2)
        facts->active.right = args->luma[0].width - bar;
    else if (item.z == 3)
        facts->active.bottom = args->luma[0].height - bar;
    else
        mip_survey_light(args);
}

typedef struct MipRelightArgs {
    MipSurface later[MIP_MAX_LEVELS];
    uint8_t *relit[MIP_MAX_LEVELS];
    int first_level;
    const MipPairFacts *facts;
} MipRelightArgs;

/* Applies gain and offset to the later frame's pyramid. An item is a whole row, z its level from the first.
 */
MIP_SHARED void mip_pass_relight(const MipRelightArgs *args, MipItem item)
{
    const int level = args->first_level + item.z;
    const MipSurface later = args->later[level];
    if (item.y >= later.height || !args->facts->may_fade)
        return;
    const int gain = args->facts->gain, offset = args->facts->offset;
    const uint8_t *__restrict from = mip_surface_row(later, item.y);
    uint8_t *__restrict to = args->relit[level] + later.stride * item.y;
    MIP_SHARE (x, item, 0, later.width)
        to[x] = (uint8_t)mip_clamp(mip_round_shift(gain * from[x] + offset, 8), 0, 255);
}

typedef struct MipProbeArgs {
    MipLevelPair pair;
    MipGrid grid;
    int radius;
} MipProbeArgs;

/* Sums the best costs of a coarse search, without (z = 0) and with gain and offset. A pan changes a
 * picture's mean too; only here does it show whether the light changed. An item is a block. */
MIP_SHARED void mip_pass_probe(const MipProbeArgs *args, MipItem item)
{
    if (!args->pair.facts->may_fade)
        return;
    MipMatcher matcher = mip_matcher(&args->pair, item.z, args->grid, 0, item.x, item.y);
    matcher.outside_difference = 0;
    const int side = 2 * args->radius + 1;
    uint64_t least = UINT64_MAX;
    MIP_SHARE (i, item, 0, side * side) {
        const MipVector v =
            mip_times(mip_vector(i % side - args->radius, i / side - args->radius), MIP_PIXEL);
        const MipWindow window = mip_place_window(&matcher, v, 0);
        const int inside = window.width * window.height;
        const uint64_t cost = 2 * inside < matcher.side * matcher.side
                                  ? UINT64_MAX
                                  : (uint64_t)(MIP_WINDOW_SAD(window) * MIP_COST_ONE / inside);
        least = cost < least ? cost : least;
    }
    least = mip_team_min(item, least);
    if (item.lane == 0 && least != UINT64_MAX)
        mip_atomic_add(&args->pair.facts->probe_costs[item.z], least);
}

typedef struct MipJudgeArgs {
    MipLevelPair pair; /* a coarse level, where noise has gone */
    MipGrid grid;
    MipField motion;
} MipJudgeArgs;

/* A block is explained if it matches the other frame better than it matches itself a little way off. That
 * is a ratio, so it holds for dark shots as for bright ones, down to the noise of rounding. An item is a
 * block, z its direction. */
MIP_SHARED void mip_pass_judge(const MipJudgeArgs *args, MipItem item)
{
    MipPairFacts *facts = args->pair.facts;
    MipMatcher matcher = mip_matcher(&args->pair, mip_is_fade(facts), args->grid, item.z, item.x, item.y);
    const MipMotion motion =
        mip_motion_at(args->motion, item.z, mip_block_centre(args->grid, item.x, item.y));
    const MipWindow across =
        mip_place_window(&matcher, mip_scale(mip_vector_of(motion), item.z ? -1 : 1, args->grid.level), 0);
    const int reach = 2;
    if (mip_min(across.width, across.height) < 2 * reach)
        return;
    MipWindow itself = across;
    itself.fraction_x = itself.fraction_y = 0;
    itself.width -= reach;
    itself.height -= reach;
    itself.b = itself.a + reach * itself.stride + reach;
    const int falling = MIP_WINDOW_SAD(itself);
    itself.a += reach;
    itself.b -= reach;
    const int detail =
        (falling + MIP_WINDOW_SAD(itself)) * (MIP_COST_ONE / 2) / (itself.width * itself.height);
    const int cost = MIP_WINDOW_SAD(across) * MIP_COST_ONE / (across.width * across.height);
    /* Flat blocks abstain, unless they change; strong edges get no more than one vote. */
    const int vote = mip_clamp(mip_max(detail, cost) - MIP_COST_ONE / 2, 0, 2 * MIP_COST_ONE);
    mip_atomic_add(&facts->detail, (uint64_t)vote);
    if (2 * cost < detail + MIP_COST_ONE / 2)
        mip_atomic_add(&facts->explained, (uint64_t)vote);
}

typedef enum MipCutRule {
    MIP_CUT_NEVER,
    MIP_CUT_ALWAYS,
    MIP_CUT_BY_DIFFERENCE,
    MIP_CUT_BY_MOTION
} MipCutRule;

typedef struct MipVerdictArgs {
    MipPairFacts *facts;
    const MipPairFacts *previous; /* may be NULL */
    const MipChange *change;      /* may be NULL */
    MipCutRule rule;
    uint64_t least_difference; /* for MIP_CUT_BY_DIFFERENCE */
    uint64_t least_detail;     /* for MIP_CUT_BY_MOTION: with less there is too little to judge */
    bool *host_verdict;
} MipVerdictArgs;

/* The greatest step from a picture to a flat one that still counts as the end of a fade. */
enum { MIP_LAST_FADE_STEP = 40 * 256 };

/* Percent of the detail. Logos and bars, which outlive a cut, explain less; a wild shot more. */
enum { MIP_LEAST_EXPLAINED = 20 };

MIP_SHARED bool mip_is_cut(const MipVerdictArgs *args)
{
    const MipPairFacts *facts = args->facts;
    if (args->rule == MIP_CUT_BY_DIFFERENCE) {
        const uint64_t now = facts->difference, before = args->previous ? args->previous->difference : 0;
        return now >= args->least_difference &&
               (now > before ? now - before : before - now) >= args->least_difference;
    }
    if (args->rule != MIP_CUT_BY_MOTION)
        return args->rule == MIP_CUT_ALWAYS;
    if (facts->blank)
        return facts->mean_change > MIP_LAST_FADE_STEP;
    return facts->detail >= args->least_detail &&
           facts->explained * 100 < facts->detail * MIP_LEAST_EXPLAINED;
}

/* One item. */
MIP_SHARED void mip_pass_verdict(const MipVerdictArgs *args, MipItem item)
{
    (void)item;
    args->facts->difference = args->change ? args->change->absolute : 0;
    args->facts->cut = mip_is_cut(args);
    *args->host_verdict = args->facts->cut;
}

#endif
