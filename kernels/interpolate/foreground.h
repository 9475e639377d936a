/* Things too small or too thin for a block to follow: balls, and text or logos that stand still over
 * motion. Both are found as pixels that the motion of their surroundings does not explain. They are
 * claimed, so that the background is drawn without them, and then drawn on top (finish.h).
 * An item is a block of the foreground grid. */
#ifndef MIP_KERNELS_INTERPOLATE_FOREGROUND_H
#define MIP_KERNELS_INTERPOLATE_FOREGROUND_H

#include "kernels/interpolate/match.h"

typedef struct __attribute__((aligned(8))) MipNote {
    int16_t x, y;    /* the motion of the surroundings, or of the object if `tracked`, as in MipMotion */
    uint8_t marked;  /* pixels that stand out and are unexplained */
    uint8_t still;   /* direction 0: the share of pixels, in 1/64, that stay while their surroundings move */
    bool tracked;    /* the marked pixels were found again in the other frame */
    bool has_claims; /* direction 0 */
} MipNote;

/* One byte a pixel. A frame's two bits say how badly its pixel would serve as background. */
enum {
    MIP_CLAIM_FRINGE = 1,
    MIP_CLAIM_FULL = 2,
    MIP_CLAIM_BITS = 2,
    MIP_CLAIM_MASK = 3,
    MIP_CLAIM_STILL = 16
};

/* What the analysis of a pair leaves for drawing it. */
typedef struct MipForeground {
    MipGrid grid;
    MipNote *notes;
    MipSurface marks[2]; /* on the grid's level: 0, or a marked pixel's luma moved up to 64..255 */
    MipSurface claims;
} MipForeground;

typedef struct MipForegroundArgs {
    MipForeground foreground;
    MipLevelPair pair;       /* on the grid's level */
    MipSurface luma[2];      /* at full size */
    MipSurface surroundings; /* a coarse level of the earlier frame */
    int surroundings_level;
    MipField motion;
    int reach; /* of the search for objects, in pixels of the grid's level; 0 for none */
} MipForegroundArgs;

enum {
    MIP_UNEXPLAINED = 20, /* levels by which a pixel must differ from all that it may have moved to */
    MIP_STILL_NOISE = 3,  /* levels by which a still pixel may change */
    MIP_FOREGROUND_SIDE = 8,
};

MIP_SHARED MipNote *mip_note(const MipForeground *foreground, int direction, int column, int row)
{
    return &foreground->notes[mip_block_index(foreground->grid, direction, column, row)];
}

/* The median of nine vectors `spacing` blocks apart, in which nothing smaller than that shows. */
MIP_SHARED MipVector mip_surrounding_motion(const MipForegroundArgs *args, MipItem item, int spacing)
{
    MipVector rows[3];
    MIP_UNROLL
    for (int j = 0; j < 3; j++) {
        MipVector row[3];
        MIP_UNROLL
        for (int i = 0; i < 3; i++) {
            const MipVector place = mip_block_centre(args->foreground.grid, item.x + (i - 1) * spacing,
                                                     item.y + (j - 1) * spacing);
            row[i] = mip_vector_of(mip_motion_at(args->motion, item.z, place));
        }
        rows[j] = mip_median_vector(row[0], row[1], row[2]);
    }
    return mip_median_vector(rows[0], rows[1], rows[2]);
}

/* Whether `value` is far from all four pixels from `target` on, whatever the fraction between them. */
MIP_SHARED bool mip_is_unexplained(int value, const uint8_t *target, int stride)
{
    const int low = mip_min(mip_min(target[0], target[1]), mip_min(target[stride], target[stride + 1]));
    const int high = mip_max(mip_max(target[0], target[1]), mip_max(target[stride], target[stride + 1]));
    return mip_max(low - value, value - high) > TUNE(14, MIP_UNEXPLAINED);
}

/* Whether a square, moved by `whole` pixels and up to one more, lies within the area. */
MIP_SHARED bool mip_lands_inside(MipRect area, MipVector corner, int side, MipVector whole)
{
    return mip_contains(area, corner.x + whole.x, corner.y + whole.y) &&
           mip_contains(area, corner.x + whole.x + side, corner.y + whole.y + side);
}

/* Where an object was and where it goes are both unexplained. The pixel that differs more from its
 * surroundings is the object; the other is the background that it uncovers. */
MIP_SHARED int mip_mark_block(const MipForegroundArgs *args, MipItem item, MipVector v)
{
    const MipGrid grid = args->foreground.grid;
    const MipMatcher matcher = mip_matcher(&args->pair, false, grid, item.z, item.x, item.y);
    const MipVector corner = mip_vector(item.x * MIP_FOREGROUND_SIDE, item.y * MIP_FOREGROUND_SIDE);
    const MipVector whole = mip_vector(v.x >> 4, v.y >> 4), centre = mip_block_centre(grid, item.x, item.y);
    const bool usable = mip_lands_inside(matcher.area, corner, MIP_FOREGROUND_SIDE, whole) &&
                        mip_lands_inside(matcher.area, corner, MIP_FOREGROUND_SIDE - 1, mip_vector(0, 0)) &&
                        !mip_is_fade(args->pair.facts);
    const int mean = mip_pixel(args->surroundings, centre.x >> args->surroundings_level,
                               centre.y >> args->surroundings_level);
    const MipSurface marks = args->foreground.marks[item.z];
    int count = 0;
    MIP_SHARE (y, item, corner.y, mip_min(corner.y + MIP_FOREGROUND_SIDE, marks.height)) {
        uint8_t *__restrict out = mip_surface_row(marks, y) + corner.x;
        const uint8_t *__restrict own = matcher.from + y * matcher.stride + corner.x;
        const uint8_t *__restrict other =
            usable ? matcher.to + (y + whole.y) * matcher.stride + corner.x + whole.x : own;
        MIP_UNROLL
        for (int x = 0; x < MIP_FOREGROUND_SIDE; x++) {
            const int marked = usable & mip_is_unexplained(own[x], other + x, matcher.stride) &
                               (mip_abs(own[x] - mean) > mip_abs(other[x] - mean));
            out[x] = (uint8_t)(marked * (64 + own[x] * 3 / 4));
            count += marked;
        }
    }
    return mip_team_sum(item, count);
}

MIP_SHARED bool mip_is_steady(int earlier, int later)
{
    return mip_abs(earlier - later) <= TUNE(15, MIP_STILL_NOISE);
}

/* Pixels that keep their value although the surroundings' motion leads from them, and to them, from
 * something else. */
MIP_SHARED int mip_still_share(const MipForegroundArgs *args, MipItem item)
{
    const MipVector v = mip_surrounding_motion(args, item, TUNE(16, 5));
    const int side = MIP_FOREGROUND_SIDE << args->foreground.grid.level, stride = args->luma[0].stride;
    const MipVector corner = mip_vector(item.x * side, item.y * side);
    MipVector onward = mip_vector(v.x >> 4, v.y >> 4), back = mip_vector(-v.x >> 4, -v.y >> 4);
    const MipRect area = args->pair.facts->active;
    const bool has_onward = mip_lands_inside(area, corner, side, onward),
               has_back = mip_lands_inside(area, corner, side, back);
    if (mip_length(v) < 2 * MIP_PIXEL || !(has_onward || has_back) ||
        !mip_lands_inside(area, corner, side - 1, mip_vector(0, 0)))
        return 0;
    const uint8_t *after = has_onward ? args->luma[1].data + onward.y * stride + onward.x
                                      : args->luma[0].data + back.y * stride + back.x;
    const uint8_t *before = has_back ? args->luma[0].data + back.y * stride + back.x : after;
    int count = 0;
    MIP_SHARE (y, item, 0, side) {
        const int at = (corner.y + y) * stride + corner.x;
        const uint8_t *a = args->luma[0].data + at, *b = args->luma[1].data + at;
        for (int x = 0; x < side; x++)
            count += mip_is_steady(a[x], b[x]) & mip_is_unexplained(a[x], after + at + x, stride) &
                     mip_is_unexplained(b[x], before + at + x, stride);
    }
    return mip_team_sum(item, count) >> 2 * args->foreground.grid.level;
}

/* z: the direction. */
MIP_SHARED void mip_pass_mark(const MipForegroundArgs *args, MipItem item)
{
    MipNote note = {0, 0, 0, 0, false, false};
    if (args->reach) {
        const MipVector v = mip_scale(mip_surrounding_motion(args, item, TUNE(17, 3)), item.z ? -1 : 1,
                                      args->foreground.grid.level);
        note.x = (int16_t)v.x;
        note.y = (int16_t)v.y;
        note.marked = (uint8_t)mip_mark_block(args, item, v);
    }
    if (item.z == 0)
        note.still = (uint8_t)mip_still_share(args, item);
    if (item.lane == 0)
        *mip_note(&args->foreground, item.z, item.x, item.y) = note;
}

/* A lone object has few marks around it. Where there are many, the motion field itself is in doubt. */
MIP_SHARED bool mip_stands_alone(const MipForeground *foreground, MipItem item)
{
    int near = 0, far = 0;
    MIP_SHARE (i, item, 0, 25) {
        const int dx = i % 5 - 2, dy = i / 5 - 2;
        const int marked = mip_note(foreground, item.z, item.x + dx, item.y + dy)->marked;
        near += mip_abs(dx) < 2 && mip_abs(dy) < 2 ? marked : 0;
        far += marked;
    }
    near = mip_team_sum(item, near);
    return near >= TUNE(18, 8) && (mip_team_sum(item, far) - near) * 16 <= near * TUNE(19, 12);
}

/* The marked pixel of the window that is nearest to the centre of all its marked pixels. */
MIP_SHARED MipVector mip_anchor(MipWindow window, MipItem item)
{
    int count = 0, sum_x = 0, sum_y = 0;
    MIP_SHARE (i, item, 0, 16 * window.height) {
        const int marked = i % 16 < window.width && window.a[i / 16 * window.stride + i % 16];
        count += marked;
        sum_x += marked * (i % 16);
        sum_y += marked * (i / 16);
    }
    count = mip_max(mip_team_sum(item, count), 1);
    const MipVector centre = mip_vector(mip_team_sum(item, sum_x) / count, mip_team_sum(item, sum_y) / count);
    uint64_t nearest = UINT64_MAX;
    MIP_SHARE (i, item, 0, 16 * window.height) {
        const uint64_t rank = (uint64_t)mip_distance(mip_vector(i % 16, i / 16), centre) << 8 | (uint64_t)i;
        if (i % 16 < window.width && window.a[i / 16 * window.stride + i % 16] && rank < nearest)
            nearest = rank;
    }
    const int place = (int)(mip_team_min(item, nearest) & 255);
    return mip_vector(place % 16, place / 16);
}

/* The same shape, and the same shades in it. */
MIP_SHARED bool mip_marks_agree(MipWindow window, MipItem item)
{
    int both = 0, either = 0, difference = 0;
    MIP_SHARE (i, item, 0, 16 * window.height) {
        const int at = i / 16 * window.stride + i % 16;
        const int a = i % 16 < window.width ? window.a[at] : 0, b = i % 16 < window.width ? window.b[at] : 0;
        both += a && b;
        either += a || b;
        difference += a && b ? mip_abs(a - b) : 0;
    }
    both = mip_team_sum(item, both);
    return both >= TUNE(20, 6) && both * 16 >= mip_team_sum(item, either) * TUNE(21, 8) &&
           mip_team_sum(item, difference) <= both * TUNE(22, 12);
}

/* Looks for a block's marks among those of the other frame, far and wide. z: the direction.
 * It writes only the fields of its own note that its neighbours do not read. */
MIP_SHARED void mip_pass_track(const MipForegroundArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->foreground;
    MipNote *note = mip_note(foreground, item.z, item.x, item.y);
    if (!note->marked || !mip_stands_alone(foreground, item))
        return;
    MipSearch search = {item, mip_matcher(&args->pair, false, foreground->grid, item.z, item.x, item.y)};
    search.matcher.from = foreground->marks[item.z].data;
    search.matcher.to = foreground->marks[!item.z].data;
    search.limit = MIP_MAX_VECTOR >> foreground->grid.level;
    search.best_score = MIP_NO_SCORE;

    /* Only a vector that takes the anchor to a mark is worth a match. */
    const MipRect area = search.matcher.area;
    const MipVector around = mip_vector(note->x, note->y), corner = search.matcher.corner;
    const MipVector anchor = mip_add(mip_anchor(mip_place_window(&search.matcher, mip_vector(0, 0), 0), item),
                                     mip_vector(mip_max(corner.x, area.left), mip_max(corner.y, area.top)));
    const MipVector middle = mip_add(anchor, mip_whole_pixels(around));
    uint64_t rank = MIP_NO_RANK;
    for (int y = mip_max(middle.y - args->reach, area.top); y < mip_min(middle.y + args->reach, area.bottom);
         y++) {
        MIP_SHARE (x, item, mip_max(middle.x - args->reach, area.left),
                   mip_min(middle.x + args->reach, area.right)) {
            if (search.matcher.to[y * search.matcher.stride + x])
                rank =
                    mip_consider(&search, rank, mip_times(mip_subtract(mip_vector(x, y), anchor), MIP_PIXEL));
        }
    }
    if (!mip_conclude(&search, rank) || mip_distance(search.best, around) < TUNE(23, 3) * MIP_PIXEL ||
        !mip_marks_agree(mip_place_window(&search.matcher, search.best, 0), item))
        return;
    if (item.lane == 0) {
        note->x = (int16_t)search.best.x;
        note->y = (int16_t)search.best.y;
        note->tracked = true;
    }
}

/* Whether a tracked mark lies on the pixel of the grid's level or beside it. */
MIP_SHARED bool mip_near_object(const MipForeground *foreground, int direction, int x, int y)
{
    bool near = false;
    for (int i = 0; i < 9; i++) {
        const int at_x = x + i % 3 - 1, at_y = y + i / 3 - 1;
        near |= mip_pixel(foreground->marks[direction], at_x, at_y) &&
                mip_note(foreground, direction, at_x >> 3, at_y >> 3)->tracked;
    }
    return near;
}

MIP_SHARED bool mip_steady_at(const MipForegroundArgs *args, int x, int y)
{
    return mip_is_steady(mip_pixel(args->luma[0], x, y), mip_pixel(args->luma[1], x, y));
}

/* Moving texture leaves single pixels unchanged by chance; a stroke goes on to a neighbour. */
MIP_SHARED int mip_still_claim(const MipForegroundArgs *args, int x, int y)
{
    int steady_neighbours = 0;
    MIP_UNROLL
    for (int i = 0; i < 8; i++)
        steady_neighbours += mip_steady_at(args, x + mip_neighbour(i).x, y + mip_neighbour(i).y);
    if (mip_steady_at(args, x, y) && steady_neighbours >= TUNE(24, 1))
        return MIP_CLAIM_STILL | MIP_CLAIM_FULL << MIP_CLAIM_BITS | MIP_CLAIM_FULL;
    return steady_neighbours >= TUNE(25, 3) ? MIP_CLAIM_FRINGE << MIP_CLAIM_BITS | MIP_CLAIM_FRINGE : 0;
}

/* Writes the claims of both frames. */
MIP_SHARED void mip_pass_claim(const MipForegroundArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->foreground;
    int still = 0, tracked = 0;
    MIP_SHARE (i, item, 0, 18) {
        const MipNote *note = mip_note(foreground, i / 9, item.x + i % 3 - 1, item.y + i % 9 / 3 - 1);
        still += note->still;
        tracked += note->tracked;
    }
    const bool has_still = mip_team_sum(item, still) >= TUNE(26, 12),
               has_object = mip_team_sum(item, tracked) > 0;
    if (item.lane == 0)
        mip_note(foreground, 0, item.x, item.y)->has_claims = has_still || has_object;

    const int level = foreground->grid.level, shift = mip_picture_shift(foreground->grid), side = 1 << shift;
    const MipVector corner = mip_vector(item.x << shift, item.y << shift);
    const int rows = mip_min(side, foreground->claims.height - corner.y);
    if (!has_still && !has_object) {
        MIP_SHARE (i, item, 0, rows << level)
            ((uint64_t *)(mip_surface_row(foreground->claims, corner.y + (i >> level)) +
                          corner.x))[i & ((1 << level) - 1)] = 0;
        return;
    }
    MIP_SHARE (i, item, 0, rows << shift) {
        const int x = corner.x + (i & (side - 1)), y = corner.y + (i >> shift);
        int claim = has_still ? mip_still_claim(args, x, y) : 0;
        for (int direction = 0; direction < 2 && has_object; direction++) {
            if (mip_near_object(foreground, direction, x >> level, y >> level))
                claim = (claim & ~(MIP_CLAIM_MASK << direction * MIP_CLAIM_BITS)) |
                        MIP_CLAIM_FULL << direction * MIP_CLAIM_BITS;
        }
        mip_surface_row(foreground->claims, y)[x] = (uint8_t)claim;
    }
}

#endif
