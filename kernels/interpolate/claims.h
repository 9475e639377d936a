/* The passes that open and close the search for a pair's foreground. */
#ifndef MIP_KERNELS_INTERPOLATE_CLAIMS_H
#define MIP_KERNELS_INTERPOLATE_CLAIMS_H

#include "kernels/interpolate/objects.h"
#include "kernels/interpolate/overlays.h"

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
