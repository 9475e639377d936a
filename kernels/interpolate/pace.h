/* How fast the fastest thing in a pair moves, which tells the shutter how many sub-frames it takes. */
#ifndef MIP_KERNELS_INTERPOLATE_PACE_H
#define MIP_KERNELS_INTERPOLATE_PACE_H

#include "kernels/interpolate/project.h"
#include "kernels/interpolate/scrolls.h"

typedef struct MipPace {
    uint32_t fastest; /* across plus down, in 1/16 pixel */
    bool has_cut_inset;
} MipPace;

typedef struct MipPaceArgs {
    MipField field;
    MipForeground foreground;
    const MipPairFacts *facts;
    MipPace *pace; /* zero beforehand */
} MipPaceArgs;

/* A vector that the other direction does not confirm is a mismatch, and is drawn as a blur anyway. */
MIP_SHARED int mip_confirmed_speed(MipField field, int column, int row)
{
    const MipVector centre = mip_block_centre(field.grid, column, row),
                    v = mip_vector_of(mip_motion_at(field, 0, centre));
    const MipVector back = mip_vector_of(mip_motion_at(field, 1, mip_add(centre, mip_whole_pixels(v))));
    return mip_distance(v, back) <= MIP_PIXEL + mip_length(v) / MIP_CONFIRMED_WITHIN_PARTS ? mip_length(v)
                                                                                           : 0;
}

/* An item is a row of blocks. z: 0 for the field, 1 for the foreground. */
MIP_SHARED void mip_pass_gauge_pace(const MipPaceArgs *args, MipItem item)
{
    const MipGrid grid = item.z ? args->foreground.grid : args->field.grid;
    if (item.y >= grid.rows)
        return;
    int fastest = 0;
    MIP_SHARE (column, item, 0, grid.columns) {
        const int index = mip_block_index(grid, 0, column, item.y);
        if (!item.z)
            fastest = mip_max(fastest, mip_confirmed_speed(args->field, column, item.y));
        else if (args->foreground.notes[index].tracked)
            fastest = mip_max(fastest, mip_length(mip_noted_motion(&args->foreground, index)));
    }
    fastest = mip_team_max(item, fastest);
    if (item.y + item.z + item.lane == 0) {
        args->pace->has_cut_inset = mip_has_cut_inset(args->facts);
        fastest = mip_max(fastest, mip_length(mip_scroll(args->foreground.poll)));
    }
    if (item.lane == 0)
        mip_atomic_max(&args->pace->fastest, (uint32_t)fastest);
}

#endif
