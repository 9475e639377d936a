/* Small fast objects: marking their pixels, and finding the marks again in the other frame. */
#ifndef MIP_KERNELS_INTERPOLATE_OBJECTS_H
#define MIP_KERNELS_INTERPOLATE_OBJECTS_H

#include "kernels/common/bytes.h"
#include "kernels/interpolate/foreground.h"

/* Whether `value` is far from all four pixels from `target` on, whatever the fraction between them. */
MIP_SHARED bool mip_is_unexplained(int value, const uint8_t *target, ptrdiff_t stride)
{
    const int low = mip_min(mip_min(target[0], target[1]), mip_min(target[stride], target[stride + 1]));
    const int high = mip_max(mip_max(target[0], target[1]), mip_max(target[stride], target[stride + 1]));
    return value < low - MIP_UNEXPLAINED || value > high + MIP_UNEXPLAINED;
}

/* The mean of a ring two blocks away, which a small object does not reach. */
MIP_SHARED int mip_surrounding_shade(const MipForegroundArgs *args, MipItem item)
{
    int sum = 0;
    MIP_SHARE (i, item, 0, MIP_NEIGHBOURS) {
        const MipVector place = mip_block_centre(args->foreground.grid, item.x + 2 * mip_neighbour(i).x,
                                                 item.y + 2 * mip_neighbour(i).y);
        sum += mip_pixel(args->surroundings, place.x >> args->surroundings_level,
                         place.y >> args->surroundings_level);
    }
    return mip_team_sum(item, sum) / MIP_NEIGHBOURS;
}

/* Where an object was and where it goes are both unexplained. The pixel that differs more from its
 * surroundings is the object; the other is the background that it uncovers. `in_place` is the other frame's
 * pixel at the same place, `moved` the one that the surroundings' motion leads to. Returns 0 or the mark. */
MIP_SHARED int mip_mark(int own, int in_place, const uint8_t *moved, ptrdiff_t stride, int mean)
{
    const bool stands_out = mip_abs(own - mean) > mip_abs(*moved - mean);
    const bool changes = mip_abs(own - in_place) > MIP_STILL_NOISE;
    return stands_out && changes && mip_is_unexplained(own, moved, stride) ? mip_max(own, MIP_DARKEST_MARK)
                                                                           : 0;
}

/* The same for eight pixels, within bytes. */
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
        const uint8_t unexplained = mip_excess(mip_beyond_range(own[x], moved + x, stride), MIP_UNEXPLAINED);
        row.at[x] = mip_lesser_byte(unexplained, mip_lesser_byte(stands_out, changes)) ? shade : 0;
    }
    return row;
}

MIP_SHARED int mip_mark_block(const MipForegroundArgs *args, MipItem item, MipVector v)
{
    const MipGrid grid = args->foreground.grid;
    const MipMatcher matcher = mip_matcher(&args->pair, false, grid, item.z, item.x, item.y);
    const MipVector corner = mip_vector(item.x * MIP_FOREGROUND_SIDE, item.y * MIP_FOREGROUND_SIDE);
    const MipVector whole = mip_vector(v.x >> 4, v.y >> 4);
    /* The vector's fraction reaches one pixel further. */
    const bool usable = mip_holds_square(matcher.bounds, mip_add(corner, whole), MIP_FOREGROUND_SIDE + 1) &&
                        mip_holds_square(matcher.bounds, corner, MIP_FOREGROUND_SIDE) &&
                        !mip_is_fade(args->pair.facts);
    const uint8_t mean = (uint8_t)mip_surrounding_shade(args, item);
    const MipSurface marks = args->foreground.marks[item.z];
    const ptrdiff_t stride = matcher.stride;
#ifdef MIP_MARK_WHOLE_BLOCK
    if (usable) {
        const ptrdiff_t at = corner.y * stride + corner.x;
        return MIP_MARK_WHOLE_BLOCK(matcher.from + at, matcher.to + at,
                                    matcher.to + at + whole.y * stride + whole.x, stride, mean,
                                    mip_surface_row(marks, corner.y) + corner.x, marks.stride);
    }
#endif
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
    return near > MIP_LEAST_OBJECT && (mip_team_sum(item, far) - near) * 4 <= near * MIP_CROWD_QUARTERS;
}

/* The marked pixel of the area that is nearest to the centre of all its marked pixels. */
MIP_SHARED MipVector mip_anchor(MipMatchArea area, MipItem item)
{
    int count = 0, sum_x = 0, sum_y = 0;
    MIP_SHARE (i, item, 0, 16 * area.height) {
        const int marked = i % 16 < area.width && area.a[i / 16 * area.stride + i % 16];
        count += marked;
        sum_x += marked * (i % 16);
        sum_y += marked * (i / 16);
    }
    count = mip_max(mip_team_sum(item, count), 1);
    const MipVector centre = mip_vector(mip_team_sum(item, sum_x) / count, mip_team_sum(item, sum_y) / count);
    uint64_t nearest = UINT64_MAX;
    MIP_SHARE (i, item, 0, 16 * area.height) {
        const uint64_t rank = (uint64_t)mip_distance(mip_vector(i % 16, i / 16), centre) << 8 | (uint64_t)i;
        if (i % 16 < area.width && area.a[i / 16 * area.stride + i % 16] && rank < nearest)
            nearest = rank;
    }
    const int place = (int)(mip_team_min(item, nearest) & 255);
    return mip_vector(place % 16, place / 16);
}

/* The same shape, and the same shades in it. */
MIP_SHARED bool mip_marks_agree(MipMatchArea area, MipItem item)
{
    int both = 0, either = 0, difference = 0;
    MIP_SHARE (i, item, 0, 16 * area.height) {
        const int at = i / 16 * area.stride + i % 16;
        const int a = i % 16 < area.width ? area.a[at] : 0, b = i % 16 < area.width ? area.b[at] : 0;
        both += a && b;
        either += a || b;
        difference += a && b ? mip_abs(a - b) : 0;
    }
    both = mip_team_sum(item, both);
    return both >= MIP_LEAST_OBJECT && 2 * both >= mip_team_sum(item, either) &&
           mip_team_sum(item, difference) <= both * MIP_MEAN_SHADE_TOLERANCE;
}

/* Whether the marks around the block go the same way. If not, the block holds a piece of something larger,
 * such as a shirt that comes out from behind a tree, and that piece alone would be drawn as a square. */
MIP_SHARED bool mip_moves_whole(MipMatcher matcher, MipVector v, MipItem item)
{
    const MipVector corner = matcher.corner;
    int both = 0, either = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        matcher.corner =
            mip_add(corner, mip_times(mip_neighbour(MIP_EDGE_NEIGHBOURS + quarter), MIP_FOREGROUND_SIDE));
        const MipMatchArea area = mip_match_area(&matcher, v, 0);
        MIP_SHARE (i, item, 0, 16 * area.height) {
            const int at = i / 16 * area.stride + i % 16;
            both += i % 16 < area.width && area.a[at] && area.b[at];
            either += i % 16 < area.width && (area.a[at] || area.b[at]);
        }
    }
    return 2 * mip_team_sum(item, both) >= mip_team_sum(item, either);
}

MIP_SHARED bool mip_may_hold_object(const MipForeground *foreground, MipItem item)
{
    return mip_note(foreground, item.z, item.x, item.y)->marked && mip_stands_alone(foreground, item);
}

/* Looks for a block's marks among those of the other frame, far and wide. z: the direction.
 * It writes only the fields of its own note that its neighbours do not read. */
MIP_SHARED void mip_track_object(const MipForegroundArgs *args, MipItem item)
{
    const MipForeground *foreground = &args->foreground;
    MipNote *note = mip_note(foreground, item.z, item.x, item.y);
    if (!mip_may_hold_object(foreground, item))
        return;
    MipEstimate estimate = {item, mip_matcher(&args->pair, false, foreground->grid, item.z, item.x, item.y)};
    estimate.matcher.from = foreground->marks[item.z].data;
    estimate.matcher.to = foreground->marks[!item.z].data;
    estimate.limit = MIP_MAX_VECTOR >> foreground->grid.level;
    estimate.best_score = MIP_NO_SCORE;

    /* Only a vector that takes the anchor to a mark of its shade is worth a match, and every other one will
     * do. */
    const MipRect bounds = estimate.matcher.bounds;
    const MipVector around = mip_vector(note->x, note->y), corner = estimate.matcher.corner;
    const MipVector anchor =
        mip_add(mip_anchor(mip_match_area(&estimate.matcher, mip_vector(0, 0), 0), item),
                mip_vector(mip_max(corner.x, bounds.left), mip_max(corner.y, bounds.top)));
    const MipVector middle = mip_add(anchor, mip_whole_pixels(around));
    const uint8_t shade = estimate.matcher.from[anchor.y * estimate.matcher.stride + anchor.x];
    const int left = mip_max(middle.x - MIP_OBJECT_REACH, bounds.left),
              top = mip_max(middle.y - MIP_OBJECT_REACH, bounds.top);
    const int columns = (mip_min(middle.x + MIP_OBJECT_REACH, bounds.right) - left + 1) / 2;
    uint64_t rank = MIP_NO_RANK;
    MIP_SHARE (row, item, 0, (mip_min(middle.y + MIP_OBJECT_REACH, bounds.bottom) - top + 1) / 2) {
        const uint8_t *marks = estimate.matcher.to + (top + 2 * row) * estimate.matcher.stride + left;
        uint32_t alike = 0;
        MIP_UNROLL
        for (int i = 0; i < MIP_OBJECT_REACH; i++)
            alike |= (uint32_t)(i < columns && mip_byte_distance(marks[2 * i], shade) <= MIP_SHADE_TOLERANCE)
                     << i;
        for (; alike; alike &= alike - 1) {
            const MipVector target = mip_vector(left + 2 * mip_lowest_bit(alike), top + 2 * row);
            rank = mip_consider(&estimate, rank, mip_times(mip_subtract(target, anchor), MIP_PIXEL));
        }
    }
    if (!mip_conclude(&estimate, rank))
        return;
    mip_try_square(&estimate, estimate.best, 1);
    if (mip_distance(estimate.best, around) < MIP_LEAST_OBJECT_SPEED ||
        !mip_marks_agree(mip_match_area(&estimate.matcher, estimate.best, 0), item) ||
        !mip_moves_whole(estimate.matcher, estimate.best, item))
        return;
    if (item.lane == 0) {
        note->x = (int16_t)estimate.best.x;
        note->y = (int16_t)estimate.best.y;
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

#endif
