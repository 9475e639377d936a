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
    uint8_t still;   /* direction 0: evidence of edges that stay while their surroundings move */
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
    MipSurface marks[2]; /* on the grid's level: 0, or a marked pixel's luma */
    MipSurface claims;
} MipForeground;

typedef struct MipForegroundArgs {
    MipForeground foreground;
    MipLevelPair pair;       /* on the grid's level */
    MipSurface luma[2];      /* at full size */
    MipSurface surroundings; /* a coarse level of the earlier frame */
    int surroundings_level;
    MipField motion;
    bool finds_objects;
} MipForegroundArgs;

enum {
    MIP_UNEXPLAINED = 20,    /* levels by which a pixel must differ from all that it may have moved to */
    MIP_STILL_NOISE = 3,     /* levels by which a still pixel may change */
    MIP_STILL_CONTRAST = 48, /* and by which an overlay stands out */
    MIP_DARKEST_MARK = 64,   /* so that a black object differs from no mark */
    MIP_FOREGROUND_SIDE = 8,
    MIP_OBJECT_SPACING = 3,   /* blocks between the vectors that give the motion around an object */
    MIP_OVERLAY_SPACING = 5,  /* and around an overlay, which may be two lines of text */
    MIP_LEAST_OBJECT = 4,     /* marked pixels */
    MIP_SHADE_TOLERANCE = 32, /* levels by which one pixel of an object may change */
    MIP_MEAN_SHADE_TOLERANCE = 12,
    MIP_LEAST_OBJECT_SPEED = 3 * MIP_PIXEL, /* against its surroundings; blocks follow slower ones */
    MIP_LEAST_STILL_EVIDENCE = 32,
    MIP_OBJECT_REACH = 32, /* pixels of the grid's level, each way from the motion of the surroundings */
};

MIP_SHARED MipNote *mip_note(const MipForeground *foreground, int direction, int column, int row)
{
    return &foreground->notes[mip_block_index(foreground->grid, direction, column, row)];
}

/* The median of nine vectors `spacing` blocks apart, in which nothing smaller than that shows. */
MIP_SHARED MipVector mip_surrounding_motion(const MipForegroundArgs *args, MipItem item, int spacing)
{
    MipVector nine[9];
    MIP_UNROLL
    for (int i = 0; i < 9; i++) {
        const MipVector place = mip_block_centre(args->foreground.grid, item.x + (i % 3 - 1) * spacing,
                                                 item.y + (i / 3 - 1) * spacing);
        nine[i] = mip_vector_of(mip_motion_at(args->motion, item.z, place));
    }
    return mip_median_of_nine(nine);
}

/* Arithmetic that stays within bytes, which lets the CPU take a block's row at a time. */

typedef union MipEight {
    uint8_t at[MIP_FOREGROUND_SIDE];
    uint64_t all;
} MipEight;

MIP_SHARED int mip_count_non_zero(MipEight bytes)
{
    const uint64_t ones = 0x0101010101010101u, low = 127 * ones;
    return (int)(((((bytes.all & low) + low) | bytes.all) >> 7 & ones) * ones >> 56);
}

MIP_SHARED uint8_t mip_lesser_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

MIP_SHARED uint8_t mip_greater_byte(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

MIP_SHARED uint8_t mip_byte_distance(uint8_t a, uint8_t b)
{
#ifdef __CUDA_ARCH__
    return (uint8_t)__sad(a, b, 0);
#else
    return (uint8_t)(mip_greater_byte(a, b) - mip_lesser_byte(a, b));
#endif
}

/* a - b, or 0 if that is negative. The least of several is non-zero only if all of them are. */
MIP_SHARED uint8_t mip_excess(uint8_t a, uint8_t b)
{
    return (uint8_t)(mip_greater_byte(a, b) - b);
}

/* Non-zero if `value` is far from all four pixels from `target` on, whatever the fraction between them. */
MIP_SHARED uint8_t mip_unexplained(uint8_t value, const uint8_t *target, ptrdiff_t stride)
{
    const uint8_t low = mip_lesser_byte(mip_lesser_byte(target[0], target[1]),
                                        mip_lesser_byte(target[stride], target[stride + 1]));
    const uint8_t high = mip_greater_byte(mip_greater_byte(target[0], target[1]),
                                          mip_greater_byte(target[stride], target[stride + 1]));
    return mip_excess(mip_excess(low, value) | mip_excess(value, high), MIP_UNEXPLAINED);
}

/* Whether a square, moved by `whole` pixels and up to one more, lies within the area. */
MIP_SHARED bool mip_lands_inside(MipRect area, MipVector corner, int side, MipVector whole)
{
    return mip_contains(area, corner.x + whole.x, corner.y + whole.y) &&
           mip_contains(area, corner.x + whole.x + side, corner.y + whole.y + side);
}

/* The mean of a ring two blocks away, which a small object does not reach. */
MIP_SHARED int mip_surrounding_level(const MipForegroundArgs *args, MipItem item)
{
    int sum = 0;
    MIP_SHARE (i, item, 0, 8) {
        const MipVector place = mip_block_centre(args->foreground.grid, item.x + 2 * mip_neighbour(i).x,
                                                 item.y + 2 * mip_neighbour(i).y);
        sum += mip_pixel(args->surroundings, place.x >> args->surroundings_level,
                         place.y >> args->surroundings_level);
    }
    return mip_team_sum(item, sum) / 8;
}

/* Where an object was and where it goes are both unexplained. The pixel that differs more from its
 * surroundings is the object; the other is the background that it uncovers. */
MIP_SHARED MipEight mip_mark_row(const uint8_t *own, const uint8_t *in_place, const uint8_t *moved,
                                 ptrdiff_t stride, uint8_t mean)
{
    MipEight row;
    MIP_KEEP_LOOP
    for (int x = 0; x < MIP_FOREGROUND_SIDE; x++) {
        const uint8_t stands_out =
            mip_excess(mip_byte_distance(own[x], mean), mip_byte_distance(moved[x], mean));
        const uint8_t changes = mip_excess(mip_byte_distance(own[x], in_place[x]), MIP_STILL_NOISE);
        const uint8_t shade = mip_greater_byte(own[x], MIP_DARKEST_MARK);
        row.at[x] =
            mip_lesser_byte(mip_unexplained(own[x], moved + x, stride), mip_lesser_byte(stands_out, changes))
                ? shade
                : 0;
    }
    return row;
}

MIP_SHARED int mip_mark_block(const MipForegroundArgs *args, MipItem item, MipVector v)
{
    const MipGrid grid = args->foreground.grid;
    const MipMatcher matcher = mip_matcher(&args->pair, false, grid, item.z, item.x, item.y);
    const MipVector corner = mip_vector(item.x * MIP_FOREGROUND_SIDE, item.y * MIP_FOREGROUND_SIDE);
    const MipVector whole = mip_vector(v.x >> 4, v.y >> 4);
    const bool usable = mip_lands_inside(matcher.area, corner, MIP_FOREGROUND_SIDE, whole) &&
                        mip_lands_inside(matcher.area, corner, MIP_FOREGROUND_SIDE - 1, mip_vector(0, 0)) &&
                        !mip_is_fade(args->pair.facts);
    const uint8_t mean = (uint8_t)mip_surrounding_level(args, item);
    const MipSurface marks = args->foreground.marks[item.z];
    const ptrdiff_t stride = matcher.stride;
    int count = 0;
    MIP_SHARE (y, item, corner.y, mip_min(corner.y + MIP_FOREGROUND_SIDE, marks.height)) {
        const uint8_t *own = matcher.from + y * stride + corner.x,
                      *in_place = matcher.to + y * stride + corner.x;
        MipEight row = {{0}};
        if (usable)
            row = mip_mark_row(own, in_place, in_place + whole.y * stride + whole.x, stride, mean);
        *(MipEight *)(mip_surface_row(marks, y) + corner.x) = row;
        count += mip_count_non_zero(row);
    }
    return mip_team_sum(item, count);
}

/* Which of eight pixels keep their value, though the picture two pixels away is very different. */
MIP_SHARED MipEight mip_still_edges(const uint8_t *a, const uint8_t *b, ptrdiff_t stride)
{
    MipEight found;
    MIP_KEEP_LOOP
    for (int x = 0; x < MIP_FOREGROUND_SIDE; x++) {
        const uint8_t contrast = mip_greater_byte(
            mip_greater_byte(mip_byte_distance(a[x], a[x - 2]), mip_byte_distance(a[x], a[x + 2])),
            mip_greater_byte(mip_byte_distance(a[x], a[x - 2 * stride]),
                             mip_byte_distance(a[x], a[x + 2 * stride])));
        /* A stroke goes on to the right or downwards; a pixel that is steady by chance does not. */
        const uint8_t change =
            mip_greater_byte(mip_byte_distance(a[x], b[x]),
                             mip_lesser_byte(mip_greater_byte(mip_byte_distance(a[x], a[x + 1]),
                                                              mip_byte_distance(a[x], b[x + 1])),
                                             mip_greater_byte(mip_byte_distance(a[x], a[x + stride]),
                                                              mip_byte_distance(a[x], b[x + stride]))));
        found.at[x] = mip_lesser_byte(mip_excess(MIP_STILL_NOISE + 1, change),
                                      mip_excess(contrast, MIP_STILL_CONTRAST));
    }
    return found;
}

/* Counts the still edges that the surroundings' motion would lead to or from something else, on eight rows.
 */
MIP_SHARED int mip_still_evidence(const MipForegroundArgs *args, MipItem item)
{
    const MipVector v = mip_surrounding_motion(args, item, MIP_OVERLAY_SPACING);
    const int level = args->foreground.grid.level, side = MIP_FOREGROUND_SIDE << level,
              stride = args->luma[0].stride;
    if (mip_length(v) < 2 * MIP_PIXEL)
        return 0;
    const MipRect active = args->pair.facts->active,
                  sources = {active.left, active.top, active.right - 1, active.bottom - 1};
    const MipVector onward = mip_vector(v.x >> 4, v.y >> 4), back = mip_vector(-v.x >> 4, -v.y >> 4);
    int count = 0;
    MIP_SHARE (i, item, 0, side) {
        const int left = item.x * side + (i >> 3) * MIP_FOREGROUND_SIDE,
                  y = item.y * side + ((i & 7) << level) + (i >> 3);
        if (!mip_contains(active, left - 2, y - 2) ||
            !mip_contains(active, left + MIP_FOREGROUND_SIDE + 1, y + 2))
            continue;
        const uint8_t *a = mip_surface_row(args->luma[0], y), *b = mip_surface_row(args->luma[1], y);
        const MipEight found = mip_still_edges(a + left, b + left, stride);
        if (!found.all)
            continue;
        MIP_UNROLL
        for (int j = 0; j < MIP_FOREGROUND_SIDE; j++) {
            const int x = left + j;
            if (found.at[j])
                count += (mip_contains(sources, x + onward.x, y + onward.y) &&
                          mip_unexplained(a[x], b + onward.y * stride + x + onward.x, stride)) +
                         (mip_contains(sources, x + back.x, y + back.y) &&
                          mip_unexplained(b[x], a + back.y * stride + x + back.x, stride));
        }
    }
    return mip_min(mip_team_sum(item, count), UINT8_MAX);
}

/* z: the direction. */
MIP_SHARED void mip_pass_mark(const MipForegroundArgs *args, MipItem item)
{
    MipNote note = {0, 0, 0, 0, false, false};
    if (args->finds_objects) {
        const MipVector v = mip_scale(mip_surrounding_motion(args, item, MIP_OBJECT_SPACING), item.z ? -1 : 1,
                                      args->foreground.grid.level);
        note.x = (int16_t)v.x;
        note.y = (int16_t)v.y;
        note.marked = (uint8_t)mip_mark_block(args, item, v);
    }
    if (item.z == 0)
        note.still = (uint8_t)mip_still_evidence(args, item);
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
    return near > MIP_LEAST_OBJECT && (mip_team_sum(item, far) - near) * 4 <= near * 3;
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
    return both >= MIP_LEAST_OBJECT && 2 * both >= mip_team_sum(item, either) &&
           mip_team_sum(item, difference) <= both * MIP_MEAN_SHADE_TOLERANCE;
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

    /* Only a vector that takes the anchor to a mark of its shade is worth a match, and every other one will
     * do. */
    const MipRect area = search.matcher.area;
    const MipVector around = mip_vector(note->x, note->y), corner = search.matcher.corner;
    const MipVector anchor = mip_add(mip_anchor(mip_place_window(&search.matcher, mip_vector(0, 0), 0), item),
                                     mip_vector(mip_max(corner.x, area.left), mip_max(corner.y, area.top)));
    const MipVector middle = mip_add(anchor, mip_whole_pixels(around));
    const uint8_t shade = search.matcher.from[anchor.y * search.matcher.stride + anchor.x];
    const int left = mip_max(middle.x - MIP_OBJECT_REACH, area.left),
              top = mip_max(middle.y - MIP_OBJECT_REACH, area.top);
    const int columns = (mip_min(middle.x + MIP_OBJECT_REACH, area.right) - left + 1) / 2;
    uint64_t rank = MIP_NO_RANK;
    MIP_SHARE (row, item, 0, (mip_min(middle.y + MIP_OBJECT_REACH, area.bottom) - top + 1) / 2) {
        const uint8_t *marks = search.matcher.to + (top + 2 * row) * search.matcher.stride + left;
        uint32_t alike = 0;
        MIP_UNROLL
        for (int i = 0; i < MIP_OBJECT_REACH; i++)
            alike |= (uint32_t)(i < columns && mip_byte_distance(marks[2 * i], shade) <= MIP_SHADE_TOLERANCE)
                     << i;
        for (; alike; alike &= alike - 1) {
            const MipVector target = mip_vector(left + 2 * mip_lowest_bit(alike), top + 2 * row);
            rank = mip_consider(&search, rank, mip_times(mip_subtract(target, anchor), MIP_PIXEL));
        }
    }
    if (!mip_conclude(&search, rank))
        return;
    mip_try_square(&search, search.best, 1);
    if (mip_distance(search.best, around) < MIP_LEAST_OBJECT_SPEED ||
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

/* By how much a still pixel may change. Codecs are careless at sharp edges, which is all that text has. */
MIP_SHARED int mip_still_tolerance(MipSurface luma, int x, int y)
{
    int contrast = 0;
    MIP_UNROLL
    for (int i = 0; i < 4; i++)
        contrast = mip_max(contrast, mip_abs(mip_pixel(luma, x, y) - mip_pixel(luma, x + mip_neighbour(i).x,
                                                                               y + mip_neighbour(i).y)));
    return MIP_STILL_NOISE + contrast / 8;
}

MIP_SHARED bool mip_is_steady(const MipSurface luma[2], int x, int y, int tolerance)
{
    return mip_abs(mip_pixel(luma[0], x, y) - mip_pixel(luma[1], x, y)) <= tolerance;
}

/* Moving texture leaves single pixels unchanged by chance; a stroke goes on to a neighbour. A pixel with a
 * stroke along one side may hold its smoothed edge. */
MIP_SHARED int mip_still_claim(const MipForegroundArgs *args, int x, int y)
{
    const int tolerance = mip_still_tolerance(args->luma[0], x, y);
    int steady_neighbours = 0;
    MIP_UNROLL
    for (int i = 0; i < 8; i++)
        steady_neighbours +=
            mip_is_steady(args->luma, x + mip_neighbour(i).x, y + mip_neighbour(i).y, tolerance);
    if (mip_is_steady(args->luma, x, y, tolerance) && steady_neighbours > 0)
        return MIP_CLAIM_STILL | MIP_CLAIM_FULL << MIP_CLAIM_BITS | MIP_CLAIM_FULL;
    return steady_neighbours >= 3 ? MIP_CLAIM_FRINGE << MIP_CLAIM_BITS | MIP_CLAIM_FRINGE : 0;
}

/* Writes the claims of both frames. */
MIP_SHARED void mip_pass_claim(const MipForegroundArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->foreground;
    int still = 0, tracked = 0;
    MIP_SHARE (i, item, 0, 18)
        tracked += mip_note(foreground, i / 9, item.x + i % 3 - 1, item.y + i % 9 / 3 - 1)->tracked;
    /* Text runs across, and a pan along it hides the evidence of many a letter. */
    MIP_SHARE (i, item, 0, 21)
        still += mip_note(foreground, 0, item.x + i % 7 - 3, item.y + i / 7 - 1)->still;
    const bool has_still = mip_team_sum(item, still) >= MIP_LEAST_STILL_EVIDENCE,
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
