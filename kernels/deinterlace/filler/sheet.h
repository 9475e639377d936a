/* Sheets: whole frames with a margin, so that what reads a few samples around a place needs no bounds. All
 * have one layout, so a sheet is only an address. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_SHEET_H
#define MIP_KERNELS_DEINTERLACE_FILLER_SHEET_H

#include "kernels/frame/frame.h"

enum {
    MIP_SHEET_MARGIN = 8,
    MIP_TRACK_SHIFT = 3,
    MIP_TRACK_SIDE = 1 << MIP_TRACK_SHIFT, /* of a block of samples that share their vectors */
    MIP_FILL_SPAN = 64,                    /* samples across in an item of warping and filling */
};

/* The fields around the one that is filled. Those next to it have the rows that it lacks. */
enum { MIP_FIELD_BEFORE, MIP_FIELD_AFTER, MIP_FAR_BEFORE, MIP_FAR_AFTER, MIP_OTHER_FIELDS };

typedef struct MipSheetPlane {
    /* Offsets of the margin's corner: of the samples, and of their upper eight bits. They are the same at a
     * depth of 8. */
    int64_t samples, bytes;
    int stride; /* in samples */
    int width, height;
} MipSheetPlane;

typedef struct MipSheetLayout {
    MipSheetPlane planes[4];
    MipSampling sampling;
} MipSheetLayout;

MIP_SHARED MipVector mip_track_count(MipSheetPlane plane)
{
    return mip_vector(mip_ceil_div(plane.width, MIP_TRACK_SIDE), mip_ceil_div(plane.height, MIP_TRACK_SIDE));
}

/* Whole blocks, and the margins. */
MIP_SHARED MipVector mip_sheet_size(MipSheetPlane plane)
{
    return mip_add(mip_times(mip_track_count(plane), MIP_TRACK_SIDE),
                   mip_vector(2 * MIP_SHEET_MARGIN, 2 * MIP_SHEET_MARGIN));
}

/* Of a sample of the picture, from the margin's corner. */
MIP_SHARED int mip_sheet_index(MipSheetPlane plane, int x, int y)
{
    return (y + MIP_SHEET_MARGIN) * plane.stride + x + MIP_SHEET_MARGIN;
}

/* With the margins. */
MIP_SHARED MipSurface mip_sheet_surface(uint8_t *sheet, MipSheetPlane plane, int depth)
{
    const MipVector size = mip_sheet_size(plane);
    const MipSurface surface = {sheet + plane.samples, plane.stride << (depth > 8), size.x, size.y};
    return surface;
}

MIP_SHARED int mip_sheet_sample(const uint8_t *sheet, MipSheetPlane plane, bool deep, int index)
{
    return deep ? ((const uint16_t *)(sheet + plane.samples))[index] : (sheet + plane.samples)[index];
}

#endif
