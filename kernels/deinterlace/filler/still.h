/* Where the picture stands still, the missing rows are taken as they are. These rules come before the network
 * and before detected cuts: the two fields of a very fine picture can look like different shots. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_STILL_H
#define MIP_KERNELS_DEINTERLACE_FILLER_STILL_H

#include "kernels/deinterlace/filler/cell.h"

/* Zero for a cell around which the fields before and after are equal, and a far one equals the own one. Even
 * across a cut, such a cell shows nothing but what its own shot has. */
MIP_SHARED MipLine mip_stir(const MipFillScene *scene, MipSheetPlane plane, int index)
{
    const uint8_t *before = scene->bobbed[MIP_FIELD_BEFORE], *after = scene->bobbed[MIP_FIELD_AFTER];
    if (!before || !after)
        return mip_line_of(1);
    MipLine near = mip_line_of(0), far[2];
    MIP_FLATTEN
    for (int down = -2; down <= 2; down += 2)
        near |= mip_sheet_line(before, plane, index, down) ^ mip_sheet_line(after, plane, index, down);
    MIP_FLATTEN
    for (int side = 0; side < 2; side++) {
        const uint8_t *sheet = scene->bobbed[MIP_FAR_BEFORE + side];
        far[side] = mip_line_of(!sheet);
        MIP_FLATTEN
        for (int down = -1; down <= 1; down += 2)
            far[side] |= mip_sheet_line(sheet ? sheet : scene->own, plane, index, down) ^
                         mip_sheet_line(scene->own, plane, index, down);
    }
    return near | (far[0] & mip_line_any(far[1]));
}

MIP_SHARED bool mip_side_is_still(const MipFillScene *scene, int side)
{
    return !scene->changed[side] && (!mip_is_beyond_cut(scene, side) || mip_is_beyond_cut(scene, !side));
}

/* Where a still picture begins or ends, nothing confirms its one near field, and a fast ball may be in that
 * alone. So it is taken only if the far field equals the own one throughout. NULL otherwise. */
MIP_SHARED const uint8_t *mip_still_side(const MipFillScene *scene)
{
    const bool before = mip_side_is_still(scene, MIP_FIELD_BEFORE),
               after = mip_side_is_still(scene, MIP_FIELD_AFTER);
    return before == after ? NULL : before ? scene->bobbed[MIP_FIELD_BEFORE] : scene->bobbed[MIP_FIELD_AFTER];
}

/* Deep samples may differ in their low bits. */
MIP_SHARED int mip_still_sample(const MipFillScene *scene, const uint8_t *still_side, MipSheetPlane plane,
                                bool deep, int index)
{
    if (still_side)
        return mip_sheet_sample(still_side, plane, deep, index);
    return mip_round_shift(mip_sheet_sample(scene->bobbed[MIP_FIELD_BEFORE], plane, deep, index) +
                               mip_sheet_sample(scene->bobbed[MIP_FIELD_AFTER], plane, deep, index),
                           1);
}

#endif
