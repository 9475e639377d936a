/* Things too small or too thin for a block to follow: balls, and text or logos that stand still over
 * motion. Both (objects.h, overlays.h) are found as pixels that the motion of their surroundings does not
 * explain. They are claimed, so that the background is drawn without them, and then drawn on top (finish.h).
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

#endif
