/* Things too small or too thin for a block to follow: balls, and text or logos that stand still over
 * motion. Both (objects.h, overlays.h) are found as pixels that the motion of their surroundings does not
 * explain. They are claimed, so that the background is drawn without them, and then drawn on top (finish.h).
 * An item is a block of the foreground grid. */
#ifndef MIP_KERNELS_INTERPOLATE_FOREGROUND_H
#define MIP_KERNELS_INTERPOLATE_FOREGROUND_H

#include "kernels/common/bytes.h"
#include "kernels/interpolate/flaws.h"
#include "kernels/motion/match.h"

typedef struct __attribute__((aligned(8))) MipNote {
    int16_t x, y;    /* the motion of the surroundings, or of the object if `tracked`, as in MipMotion */
    uint8_t marked;  /* pixels that stand out and are unexplained */
    uint8_t still;   /* direction 0: evidence of edges that stay while their surroundings move */
    bool tracked;    /* the marked pixels were found again in the other frame */
    bool has_claims; /* direction 0 */
} MipNote;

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

enum { MIP_FOREGROUND_SIDE = 8 }; /* of its blocks, whose rows are a MipEight */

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

/* Whether `value` is far from all four pixels from `target` on, whatever the fraction between them. */
MIP_SHARED bool mip_is_unexplained(int value, const uint8_t *target, ptrdiff_t stride)
{
    const int low = mip_min(mip_min(target[0], target[1]), mip_min(target[stride], target[stride + 1]));
    const int high = mip_max(mip_max(target[0], target[1]), mip_max(target[stride], target[stride + 1]));
    return value < low - MIP_UNEXPLAINED || value > high + MIP_UNEXPLAINED;
}

/* The same within bytes: non-zero for true. */
MIP_SHARED uint8_t mip_unexplained(uint8_t value, const uint8_t *target, ptrdiff_t stride)
{
    const uint8_t low = mip_lesser_byte(mip_lesser_byte(target[0], target[1]),
                                        mip_lesser_byte(target[stride], target[stride + 1]));
    const uint8_t high = mip_greater_byte(mip_greater_byte(target[0], target[1]),
                                          mip_greater_byte(target[stride], target[stride + 1]));
    return mip_excess(mip_excess(low, value) | mip_excess(value, high), MIP_UNEXPLAINED);
}

#endif
