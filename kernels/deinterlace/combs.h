/* Combs, which give away video over film. Its lettering is often too fine to show in a sketch. */
#ifndef MIP_KERNELS_DEINTERLACE_COMBS_H
#define MIP_KERNELS_DEINTERLACE_COMBS_H

#include "kernels/common/bytes.h"
#include "kernels/deinterlace/evidence.h"

enum { MIP_CELL_SIDE = MIP_SKETCH_STEP * MIP_SKETCH_CELL };

/* Luma, by the parity of the rows that are taken from it. */
typedef struct MipWoven {
    MipSurface fields[2];
    MipSurface others[2]; /* the fields a frame earlier or later */
} MipWoven;

/* A pixel combs if it has moved, and in the five rows around it the fields lie further apart than each varies
 * in itself, as they seldom do in foliage or noise. A cell may reach into the rows' padding, which is zero.
 */
MIP_SHARED int mip_combed_pixels(const MipWoven *woven, MipItem item)
{
    const int left = item.x * MIP_CELL_SIDE, top = mip_max(item.y * MIP_CELL_SIDE, 2);
    const int bottom = mip_min((item.y + 1) * MIP_CELL_SIDE, woven->fields[0].height - 2);
    int count = 0;
    for (int y = top; y < bottom; y++) {
        const MipSurface own = woven->fields[y & 1], opposite = woven->fields[~y & 1];
        const uint8_t *a = mip_surface_row(own, y - 2) + left, *b = mip_surface_row(opposite, y - 1) + left,
                      *c = mip_surface_row(own, y) + left, *d = mip_surface_row(opposite, y + 1) + left,
                      *e = mip_surface_row(own, y + 2) + left;
        const uint8_t *other_b = mip_surface_row(woven->others[~y & 1], y - 1) + left,
                      *other_c = mip_surface_row(woven->others[y & 1], y) + left;
        uint8_t in_row = 0;
        MIP_SHARE (x, item, 0, MIP_CELL_SIDE) {
            const uint8_t own_low = mip_lesser_byte(mip_lesser_byte(a[x], c[x]), e[x]),
                          own_high = mip_greater_byte(mip_greater_byte(a[x], c[x]), e[x]);
            const uint8_t low = mip_lesser_byte(b[x], d[x]), high = mip_greater_byte(b[x], d[x]);
            const uint8_t gap = mip_excess(own_low, high) | mip_excess(low, own_high);
            const uint8_t spread = mip_greater_byte(own_high - own_low, high - low);
            const uint8_t change =
                mip_greater_byte(mip_byte_distance(b[x], other_b[x]), mip_byte_distance(c[x], other_c[x]));
            in_row += mip_lesser_byte(mip_excess(gap, spread), change) > MIP_COMB_STEP;
        }
        count += in_row;
    }
    return mip_team_sum(item, count);
}

typedef struct MipCountCombsArgs {
    MipWoven weaves[MIP_WEAVES];
    MipFieldEvidence *evidence; /* zero beforehand */
} MipCountCombsArgs;

/* An item is a cell, z the weave. */
MIP_SHARED void mip_pass_count_combs(const MipCountCombsArgs *args, MipItem item)
{
    if (mip_combed_pixels(&args->weaves[item.z], item) >= MIP_COMBED_PIXELS && item.lane == 0)
        mip_atomic_add(&args->evidence->combed[item.z], 1);
}

typedef struct MipMaskArgs {
    MipWoven woven;
    MipSurface sketches[2];
    MipSurface combed; /* for each cell, its combed pixels, up to MIP_COMBED_PIXELS */
    MipSurface mask;   /* a byte for each sample of a sketch */
} MipMaskArgs;

/* An item is a cell. */
MIP_SHARED void mip_pass_mark_combs(const MipMaskArgs *args, MipItem item)
{
    const int count = mip_combed_pixels(&args->woven, item);
    if (item.lane == 0)
        mip_surface_row(args->combed, item.y)[item.x] = (uint8_t)mip_min(count, MIP_COMBED_PIXELS);
}

/* Where combs gather, the mask is what differs at all in the cells that have any, and what differs strongly
 * beside them, where the video has its edge. */
MIP_SHARED void mip_pass_mask_video(const MipMaskArgs *args, MipItem item)
{
    const MipSurface mask = args->mask, combed = args->combed;
    const int row = item.y / MIP_SKETCH_CELL;
    MIP_SHARE_STRETCH (x, item, mask.width) {
        const int column = x / MIP_SKETCH_CELL;
        int near = 0, mismatch = 0;
        for (int y = mip_max(row - 1, 0); y <= mip_min(row + 1, combed.height - 1); y++) {
            for (int at = mip_max(column - 2, 0); at <= mip_min(column + 2, combed.width - 1); at++)
                near += mip_surface_row(combed, y)[at];
        }
        for (int y = mip_max(item.y - 1, 0); near && y <= mip_min(item.y + 1, mask.height - 1); y++) {
            const MipSketchSample *a = mip_sketch_row(args->sketches[0], y),
                                  *b = mip_sketch_row(args->sketches[1], y);
            for (int at = mip_max(x - 2, 0); at <= mip_min(x + 2, mask.width - 1); at++)
                mismatch = mip_max(mismatch, mip_abs(a[at].level - b[at].level));
        }
        const int least = mip_surface_row(combed, row)[column] ? MIP_MASK_MISMATCH : MIP_STRONG_MISMATCH;
        mip_surface_row(mask, item.y)[x] =
            near >= MIP_LEAST_COMBED_CELLS * MIP_COMBED_PIXELS && mismatch > least;
    }
}

#endif
