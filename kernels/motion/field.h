/* What a pair's analysis ends at: fields of block vectors, and facts about the pair. */
#ifndef MIP_KERNELS_MOTION_FIELD_H
#define MIP_KERNELS_MOTION_FIELD_H

#include "kernels/frame/frame.h"
#include "kernels/motion/tuning.h"

enum {
    MIP_COST_ONE = 64, /* cost units in an 8-bit level of mean absolute difference */
    MIP_WHOLE_FIELD = 1 << 30,
    MIP_MAX_VECTOR = 16000, /* at full size: a thousand pixels, and two of them add up within 16 bits */
};

/* A block's vector into the other frame, in 1/16 pixel of its level, and what the match costs. */
typedef struct __attribute__((aligned(8))) MipMotion {
    int16_t x, y;
    int32_t cost;
} MipMotion;

typedef struct MipGrid {
    int level;       /* of the pyramid */
    int block_shift; /* log2 of a block's side in pixels of that level */
    int match_side;  /* of the square that is matched, centred on the block: 8, 12 or 16 */
    int columns, rows;
} MipGrid;

/* Direction 0 holds the blocks of the earlier frame, direction 1 those of the later one. A bilateral field
 * has direction 0 only, with the blocks of the picture halfway between. */
typedef struct MipField {
    MipMotion *blocks;
    MipGrid grid;
    bool bilateral;
} MipField;

/* What is known of a pair as a whole. */
typedef struct MipPairFacts {
    MipRect active;    /* the picture without black bars */
    MipRect cut_inset; /* a part of the picture that cuts while the rest goes on; mostly empty */
    /* In 1/256: what would give the later frame the earlier one's brightness and contrast. */
    int gain, offset;
    int light_step; /* the greatest change in brightness, contrast or colour, in 1/256 level */
    bool may_fade;  /* gain and offset make a difference */
    bool blank;     /* one frame is flat, so there is nothing to follow */
    bool cut;
    uint32_t pan_bids[2];    /* see pan.h; zero between analyses */
    uint64_t probe_costs[2]; /* of a coarse search without and with gain and offset */
    uint64_t lit_share;  /* of MIP_WHOLE_FIELD: the blocks whose texture stays while their light changes */
    uint64_t difference; /* sum of absolute differences, for scd=fdiff */
} MipPairFacts;

MIP_SHARED MipVector mip_vector_of(MipMotion motion)
{
    return mip_vector(motion.x, motion.y);
}

MIP_SHARED MipMotion mip_motion(MipVector v, int cost)
{
    const MipMotion motion = {(int16_t)v.x, (int16_t)v.y, cost};
    return motion;
}

/* log2 of a block's side at full size. */
MIP_SHARED int mip_picture_shift(MipGrid grid)
{
    return grid.block_shift + grid.level;
}

/* Block coordinates clamp at the edges. */
MIP_SHARED int mip_block_index(MipGrid grid, int layer, int column, int row)
{
    return (layer * grid.rows + mip_clamp(row, 0, grid.rows - 1)) * grid.columns +
           mip_clamp(column, 0, grid.columns - 1);
}

MIP_SHARED MipMotion mip_block(MipField field, int direction, int column, int row)
{
    return field.blocks[mip_block_index(field.grid, direction, column, row)];
}

/* In pixels at full size. */
MIP_SHARED MipVector mip_block_centre(MipGrid grid, int column, int row)
{
    const int shift = mip_picture_shift(grid);
    return mip_vector((2 * column + 1) * (1 << (shift - 1)), (2 * row + 1) * (1 << (shift - 1)));
}

/* An entry of the field at full size, from the earlier frame to the later. */
MIP_SHARED MipMotion mip_forward_motion(MipField field, bool backward, MipMotion entry)
{
    return mip_motion(mip_times(mip_vector_of(entry), (backward ? -1 : 1) * (1 << field.grid.level)),
                      entry.cost);
}

/* The same for the block at a place in the earlier (0) or later (1) frame. */
MIP_SHARED MipMotion mip_motion_at(MipField field, int direction, MipVector place)
{
    const int shift = mip_picture_shift(field.grid);
    const bool backward = direction && !field.bilateral;
    return mip_forward_motion(field, backward,
                              mip_block(field, backward, place.x >> shift, place.y >> shift));
}

/* A fade is a change of brightness and contrast that makes the frames match clearly better. */
MIP_SHARED bool mip_is_fade(const MipPairFacts *facts)
{
    return facts->may_fade && facts->probe_costs[1] * 8 < facts->probe_costs[0] * MIP_FADE_COST_EIGHTHS;
}

/* By a fade, or in a part of the picture. */
MIP_SHARED bool mip_light_changes(const MipPairFacts *facts)
{
    return mip_is_fade(facts) || facts->lit_share > MIP_WHOLE_FIELD / MIP_LIT_FOR_CHANGE;
}

MIP_SHARED bool mip_has_cut_inset(const MipPairFacts *facts)
{
    return facts->cut_inset.right > 0;
}

/* Whether a pair, which may be NULL, has motion that its neighbours can go on from. */
MIP_SHARED bool mip_is_continuous(const MipPairFacts *facts)
{
    return facts && !facts->cut && !facts->blank && !mip_has_cut_inset(facts);
}

/* One level of a pair's luma. */
typedef struct MipLevelPair {
    MipSurface earlier, later;
    uint8_t *relit; /* the later frame with gain and offset applied, laid out like it */
    MipPairFacts *facts;
    MipVector full_size;
} MipLevelPair;

#endif
