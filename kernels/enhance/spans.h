/* Automatic contrast: the span of a frame's luma, a steady one, and the curve that stretches it. */
#ifndef MIP_KERNELS_ENHANCE_SPANS_H
#define MIP_KERNELS_ENHANCE_SPANS_H

#include "kernels/enhance/arithmetic.h"
#include "kernels/enhance/tuning.h"

enum {
    MIP_SPAN_BINS = 256,
    MIP_STEADY_BITS = 8,     /* of the fraction of a steady span */
    MIP_SPAN_HISTORY = 128,  /* frames in the ring of spans */
    MIP_CURVE_STRETCH = 256, /* entries in one item */
};

/* In samples of the source. */
typedef struct MipSpan {
    int dark, bright;
    bool begins_shot;
} MipSpan;

MIP_SHARED int mip_source_luma(const MipEnhanceArgs *args, int x, int y)
{
    int colours[3] = {0, 0, 0};
    MIP_UNROLL
    for (int c = 0; c < 3; c++) {
        if (c == 0 || args->sampling.rgb)
            colours[c] = mip_min(mip_get_sample(&args->source, args->sampling.depth, c, x, y),
                                 mip_greatest_sample(args));
    }
    return args->sampling.rgb ? mip_weighted_luma(args->luma_weights, colours[0], colours[1], colours[2])
                              : colours[0];
}

typedef struct MipThumbnailArgs {
    MipEnhanceArgs picture;
    int cell; /* the side of the square of pixels that becomes one */
    MipSurface thumbnail;
    const MipFrameFacts *facts; /* of the thumbnail */
    uint64_t *histogram;
} MipThumbnailArgs;

/* An item is a pixel of the thumbnail. Of a large cell, four to seven pixels each way are enough. */
MIP_SHARED void mip_pass_shrink_luma(const MipThumbnailArgs *args, MipItem item)
{
    const MipEnhanceArgs *picture = &args->picture;
    const int left = item.x * args->cell, top = item.y * args->cell, spacing = mip_max(args->cell / 4, 1);
    const int columns = mip_ceil_div(mip_min(args->cell, picture->width - left), spacing),
              rows = mip_ceil_div(mip_min(args->cell, picture->height - top), spacing);
    int sum = 0;
    MIP_SHARE (row, item, 0, rows) {
        for (int column = 0; column < columns; column++)
            sum += mip_source_luma(picture, left + column * spacing, top + row * spacing);
    }
    sum = mip_team_sum(item, sum);
    if (item.lane == 0)
        mip_surface_row(args->thumbnail, item.y)[item.x] =
            (uint8_t)(sum / (columns * rows) >> (picture->sampling.depth - 8));
}

/* Whether a line of the thumbnail lies in a black bar, or next to one and so perhaps partly in it. Dark
 * ground that takes a quarter of the picture, or only one side of it, is picture. */
MIP_SHARED bool mip_is_in_bar(const MipFrameFacts *facts, int axis, int line, int size)
{
    const int near_bar = size - (int)facts->live_reach[axis],
              far_bar = size - (int)facts->live_reach[2 + axis];
    const int bar = mip_min(near_bar, far_bar);
    return bar > 0 && 4 * bar < size && (line <= bar || line >= size - 1 - bar);
}

/* Counts one pixel for each of the thumbnail's, whose own means would hide fine detail. */
MIP_SHARED void mip_pass_count_luma(const MipThumbnailArgs *args, MipItem item)
{
    const MipEnhanceArgs *picture = &args->picture;
    if (mip_is_in_bar(args->facts, 0, item.x, args->thumbnail.width) ||
        mip_is_in_bar(args->facts, 1, item.y, args->thumbnail.height))
        return;
    const int luma =
        mip_source_luma(picture, mip_min(item.x * args->cell + args->cell / 2, picture->width - 1),
                        mip_min(item.y * args->cell + args->cell / 2, picture->height - 1));
    mip_atomic_add(&args->histogram[luma >> (picture->sampling.depth - 8)], 1);
}

typedef struct MipSpanArgs {
    uint64_t *histogram;
    int depth;
    const bool *cut; /* NULL if a shot begins anyway */
    MipSpan *span;
} MipSpanArgs;

/* How many bins, from the dark or the bright end, hold no more than `outliers` samples. */
MIP_SHARED int mip_outlying_bins(const uint64_t *histogram, bool bright, int outliers, MipItem item)
{
    int bins = 0;
    for (int step = MIP_SPAN_BINS / 2; step; step /= 2) {
        int count = 0;
        MIP_SHARE (i, item, 0, bins + step)
            count += (int)histogram[bright ? MIP_SPAN_BINS - 1 - i : i];
        bins += mip_team_sum(item, count) <= outliers ? step : 0;
    }
    return bins;
}

/* One item. It leaves the histogram empty. */
MIP_SHARED void mip_pass_find_span(const MipSpanArgs *args, MipItem item)
{
    int total = 0;
    MIP_SHARE (i, item, 0, MIP_SPAN_BINS)
        total += (int)args->histogram[i];
    const int outliers = mip_team_sum(item, total) / MIP_OUTLIER_SHARE, shift = args->depth - 8;
    const MipSpan span = {
        mip_outlying_bins(args->histogram, false, outliers, item) << shift,
        ((MIP_SPAN_BINS - mip_outlying_bins(args->histogram, true, outliers, item)) << shift) - 1,
        !args->cut || *args->cut};
    mip_team_wait(item);
    MIP_SHARE (i, item, 0, MIP_SPAN_BINS)
        args->histogram[i] = 0;
    if (item.lane == 0)
        *args->span = span;
}

typedef struct MipSteadyArgs {
    const MipSpan *ring;
    int own;           /* the frame's place in it */
    int before, after; /* how many frames around it count, unless there is a cut */
    MipSpan *steady;
} MipSteadyArgs;

MIP_SHARED MipSpan mip_span_at(const MipSteadyArgs *args, int distance)
{
    return args->ring[(args->own + MIP_SPAN_HISTORY + distance) % MIP_SPAN_HISTORY];
}

/* How far the frames from `first` to `last` reach towards white, or negated towards black, flashes apart. */
MIP_SHARED int mip_reach_of_spans(const MipSteadyArgs *args, int first, int last, bool bright)
{
    int furthest[MIP_FLASH_FRAMES + 1];
    MIP_UNROLL
    for (int rank = 0; rank <= MIP_FLASH_FRAMES; rank++)
        furthest[rank] = INT32_MIN;
    for (int i = first; i <= last; i++) {
        int reach = bright ? mip_span_at(args, i).bright : -mip_span_at(args, i).dark;
        MIP_UNROLL
        for (int rank = 0; rank <= MIP_FLASH_FRAMES; rank++) {
            const int lesser = mip_min(reach, furthest[rank]);
            furthest[rank] = mip_max(reach, furthest[rank]);
            reach = lesser;
        }
    }
    return furthest[mip_min(MIP_FLASH_FRAMES, (last - first) / 2)];
}

/* One item. Like a limiter of sound, it takes the mean of the widest spans around each of the latest frames.
 * All of those cover the frame itself, so the stretch has eased off before something bright comes. */
MIP_SHARED void mip_pass_steady_span(const MipSteadyArgs *args, MipItem item)
{
    int first = 0, last = 0, dark = 0, bright = 0;
    while (first > -args->before && !mip_span_at(args, first).begins_shot)
        first--;
    while (last < args->after && !mip_span_at(args, last + 1).begins_shot)
        last++;
    MIP_SHARE (age, item, 0, MIP_RAMP_FRAMES + 1) {
        const int centre = mip_max(-age, first);
        const int from = mip_max(centre - MIP_HOLD_FRAMES, first),
                  to = mip_min(centre + MIP_RAMP_FRAMES, last);
        dark -= mip_reach_of_spans(args, from, to, false);
        bright += mip_reach_of_spans(args, from, to, true);
    }
    const MipSpan steady = {(mip_team_sum(item, dark) << MIP_STEADY_BITS) / (MIP_RAMP_FRAMES + 1),
                            (mip_team_sum(item, bright) << MIP_STEADY_BITS) / (MIP_RAMP_FRAMES + 1), false};
    if (item.lane == 0)
        *args->steady = steady;
}

typedef struct MipStretchArgs {
    const MipSpan *steady;
    int black, white;      /* of the source */
    const uint16_t *plain; /* the curve without the stretch */
    uint16_t *curve;
} MipStretchArgs;

/* Three straight pieces from black to white. The outer two give up room in the same proportion, so that a
 * flat picture keeps its level. All count from black, in the steady span's unit. */
MIP_SHARED int64_t mip_stretched(int64_t luma, int64_t dark, int64_t bright, int64_t white)
{
    const int64_t inner = bright - dark, outer = white - inner;
    if (luma <= 0 || luma >= white || inner <= 0 || outer <= 0)
        return luma;
    const int64_t spare = white - MIP_GREATEST_STRETCH * inner, least = outer / MIP_OUTER_SQUEEZE;
    const int64_t kept = spare > least ? spare : least;
    if (luma <= dark)
        return luma * kept / outer;
    if (luma >= bright)
        return white - (white - luma) * kept / outer;
    return dark * kept / outer + (luma - dark) * (white - kept) / inner;
}

/* An item is MIP_CURVE_STRETCH entries of the curve. */
MIP_SHARED void mip_pass_stretch_curve(const MipStretchArgs *args, MipItem item)
{
    const int one = 1 << MIP_STEADY_BITS, black = args->black * one, white = args->white * one - black;
    const int dark = mip_clamp(args->steady->dark - black, 0, white),
              bright = mip_clamp(args->steady->bright - black, 0, white);
    MIP_SHARE (luma, item, item.y * MIP_CURVE_STRETCH, (item.y + 1) * MIP_CURVE_STRETCH) {
        const int place = black + (int)mip_stretched(luma * one - black, dark, bright, white);
        const int fraction = place % one;
        const uint16_t *below = args->plain + place / one;
        args->curve[luma] = (uint16_t)mip_round_shift(
            (one - fraction) * below[0] + fraction * below[fraction > 0], MIP_STEADY_BITS);
    }
}

#endif
