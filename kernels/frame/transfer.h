/* Between the caller's pictures and stored frames. An item is a stretch of MIP_STRETCH samples of one row. */
#ifndef MIP_KERNELS_FRAME_TRANSFER_H
#define MIP_KERNELS_FRAME_TRANSFER_H

#include "kernels/frame/frame.h"

/* A stretch of a row of plain samples. On the GPU both rows are aligned, and a lane moves eight bytes at
 * once. */
MIP_SHARED void mip_copy_stretch(uint8_t *__restrict to, const uint8_t *__restrict from, MipItem item,
                                 int width, int depth)
{
    const int first = item.x * MIP_STRETCH << (depth > 8), end = mip_min((item.x + 1) * MIP_STRETCH, width)
                                                                 << (depth > 8);
    MIP_SHARE (i, item, first / 8, end / 8)
        ((MipCallerEight *)to)[i] = ((const MipCallerEight *)from)[i];
    MIP_SHARE (i, item, mip_max(first, end / 8 * 8), end)
        to[i] = from[i];
}

typedef struct MipImportArgs {
    MipPictureView picture;
    MipFrame frame;
    int depth;
    MipFrameFacts *facts;
} MipImportArgs;

/* Stores the caller's picture and clears its facts. z: the component. */
MIP_SHARED void mip_pass_import(const MipImportArgs *args, MipItem item)
{
    const MipSurface plane = args->frame.planes[item.z];
    if (item.y >= plane.height)
        return;
    if (item.x + item.y + item.z + item.lane == 0) {
        const MipFrameFacts none = {{0, 0, 0, 0}, 0, 0, {0, 0}, 0, 0};
        *args->facts = none;
    }
    const uint8_t *__restrict from = mip_row(args->picture.planes[item.z], item.y);
    uint8_t *__restrict to = mip_surface_row(plane, item.y);
    const int step = args->picture.steps[item.z], shift = args->picture.shift;
    if (step == 1 && shift == 0) {
        mip_copy_stretch(to, from, item, plane.width, args->depth);
    } else if (args->depth > 8) {
        MIP_SHARE_STRETCH (x, item, plane.width)
            ((uint16_t *)to)[x] = (uint16_t)(((const MipCallerWord *)from)[x * step] >> shift);
    } else {
        MIP_SHARE_STRETCH (x, item, plane.width)
            to[x] = from[x * step];
    }
}

typedef struct MipExportArgs {
    MipPictureView picture;
    MipFrame earlier, later;
    int depth;
    int t;
    const bool *cut; /* NULL if there is no cut to respect */
    int t_at_cut;
} MipExportArgs;

/* Writes the blend of two stored frames, which at either end of t is a copy. z: the component. */
MIP_SHARED void mip_pass_export(const MipExportArgs *args, MipItem item)
{
    const MipSurface plane = args->earlier.planes[item.z];
    if (item.y >= plane.height)
        return;
    const uint8_t *__restrict a = mip_surface_row(plane, item.y);
    const uint8_t *__restrict b = mip_surface_row(args->later.planes[item.z], item.y);
    uint8_t *__restrict to = mip_row(args->picture.planes[item.z], item.y);
    const int step = args->picture.steps[item.z], shift = args->picture.shift;
    const int t = args->cut && *args->cut ? args->t_at_cut : args->t;
    if (step == 1 && shift == 0 && t == 0) {
        mip_copy_stretch(to, a, item, plane.width, args->depth);
    } else if (args->depth > 8) {
        MIP_SHARE_STRETCH (x, item, plane.width)
            ((MipCallerWord *)to)[x * step] =
                (uint16_t)(mip_blend(((const uint16_t *)a)[x], ((const uint16_t *)b)[x], t) << shift);
    } else {
        MIP_SHARE_STRETCH (x, item, plane.width)
            to[x * step] = (uint8_t)mip_blend(a[x], b[x], t);
    }
}

#endif
