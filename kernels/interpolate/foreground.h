/* Things too small or too thin for a block to follow: balls (objects.h), and text, logos or pointers that
 * stand still or scroll over motion (overlays.h). Both are found as what the motion of their surroundings
 * does not explain. They are claimed, so that the background is drawn without them, and then drawn on top
 * (finish.h). An item is a block of the foreground grid. */
#ifndef MIP_KERNELS_INTERPOLATE_FOREGROUND_H
#define MIP_KERNELS_INTERPOLATE_FOREGROUND_H

#include "kernels/interpolate/flaws.h"
#include "kernels/motion/match.h"

typedef struct __attribute__((aligned(4))) MipShortVector {
    int16_t x, y;
} MipShortVector;

MIP_SHARED MipShortVector mip_shorten(MipVector v)
{
    const MipVector limited = mip_limit(v, MIP_MAX_VECTOR);
    const MipShortVector shortened = {(int16_t)limited.x, (int16_t)limited.y};
    return shortened;
}

MIP_SHARED MipVector mip_widen(MipShortVector v)
{
    return mip_vector(v.x, v.y);
}

typedef struct __attribute__((aligned(8))) MipNote {
    int16_t x, y;   /* the motion of the surroundings, or of the object if `tracked`, as in MipMotion */
    uint8_t marked; /* pixels that stand out and are unexplained */
    bool tracked;   /* the marked pixels were found again in the other frame */
} MipNote;

/* Vectors are at full size, from the earlier frame to the later. */
typedef struct MipOverlayNote {
    MipShortVector found[2]; /* by the search, in each direction */
    MipShortVector backdrop; /* the motion of the picture behind an overlay */
    int8_t still, scrolling; /* the evidence for an overlay of each kind; negative if it speaks against one */
    bool may_scroll;         /* it has edges that neither stand still nor move with its surroundings */
    uint8_t stroke[3];       /* the mean colour of the pixels that are surely an overlay's, in levels */
    uint16_t stroke_weight;  /* how sure they are, in all */
    int16_t still_around;    /* the sum of `still` in its vicinity */
} MipOverlayNote;

/* The blocks' votes on how text scrolls, with a bin for each whole speed across, and then down. */
enum { MIP_AXIS_BINS = 4 * (MIP_SCROLL_REACH + 2) };
typedef struct MipPoll {
    uint64_t bins[2 * MIP_AXIS_BINS]; /* the votes << 32, plus the sum of their places within the bin */
    uint32_t lead;                    /* the most votes << 16, plus the bin that has them */
    MipShortVector camera;            /* the motion of most of the picture, which is no scroll */
} MipPoll;

/* The ways to explain an overlay: one ink of varying opacity, or opaque pixels of any colour. */
enum { MIP_INK_WHITE, MIP_INK_BLACK, MIP_INK_OF_STROKES, MIP_INK_NONE, MIP_INK_KINDS };

/* What lies over a block of the pair that is being drawn. */
typedef struct MipCover {
    uint16_t misfits[MIP_INK_KINDS]; /* the levels that each kind leaves unexplained in 64 pixels */
    bool has_claims;                 /* else its claims and mattes are zero */
    bool has_overlay;                /* else the rest means nothing */
    bool scrolls, has_ink;
    bool coloured;       /* components 1 and 2 have a matte of their own */
    bool fits_well;      /* the backdrop's one vector explains the block */
    uint8_t ink[3];      /* in levels */
    uint8_t first, last; /* the frames that show the overlay, as in paths.h */
} MipCover;

/* What the analysis of a pair leaves for drawing it. */
typedef struct MipForeground {
    MipGrid grid;
    MipNote *notes;
    MipSurface marks[2]; /* on the grid's level: 0, or a marked pixel's luma */
    MipOverlayNote *overlays;
    MipPoll *poll;

    /* These are not the analysis's: they are made for drawing, and are NULL otherwise. */
    MipCover *covers;
    MipSurface claims;
    MipSurface mattes[2]; /* the overlay's opacity in the earlier frame: for component 0, and for 1 and 2 */
} MipForeground;

typedef struct MipForegroundArgs {
    MipForeground foreground;
    MipLevelPair pair;       /* on the grid's level */
    MipSurface luma[2];      /* at full size */
    MipSurface surroundings; /* a coarse level of the earlier frame */
    int surroundings_level;
    MipFrame frames[2];
    MipSampling sampling;
    MipField motion, split; /* the latter may have no blocks */
    bool finds_objects;
    bool finds_all_overlays; /* else only opaque ones that stand still and show in luma */
} MipForegroundArgs;

enum { MIP_FOREGROUND_SIDE = 8 }; /* of its blocks, whose rows are a MipEight */

MIP_SHARED MipNote *mip_note(const MipForeground *foreground, int direction, int column, int row)
{
    return &foreground->notes[mip_block_index(foreground->grid, direction, column, row)];
}

MIP_SHARED MipOverlayNote *mip_overlay_note(const MipForeground *foreground, int column, int row)
{
    return &foreground->overlays[mip_block_index(foreground->grid, 0, column, row)];
}

MIP_SHARED MipCover *mip_cover(const MipForeground *foreground, int column, int row)
{
    return &foreground->covers[mip_block_index(foreground->grid, 0, column, row)];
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

#endif
