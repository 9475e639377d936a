/* Whole frames from one field alone: a sheet, and the picture on which motion is searched. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_BOB_H
#define MIP_KERNELS_DEINTERLACE_FILLER_BOB_H

#include "kernels/deinterlace/filler/sheet.h"

/* The field's row nearest to `y`, which has its parity. A plane of one row gives that to both fields. */
MIP_SHARED int mip_field_row(int y, int parity, int height)
{
    return mip_max(mip_min(mip_max(y, parity), height - 1 - ((height - 1 - parity) & 1)), 0);
}

typedef struct MipBobArgs {
    MipFrame frame;
    int parity;
    uint8_t *sheet;
    MipSheetLayout layout;
} MipBobArgs;

MIP_SHARED_INLINE int mip_bobbed(const uint8_t *const rows[4], int x, int depth)
{
    int taps[4];
    MIP_FLATTEN
    for (int i = 0; i < 4; i++)
        taps[i] = depth > 8 ? ((const uint16_t *)rows[i])[x] : rows[i][x];
    return mip_clamp(mip_round_shift(9 * (taps[1] + taps[2]) - taps[0] - taps[3], 4), 0, (1 << depth) - 1);
}

/* Sample x of a sheet's row, which begins at its margin, from column `from`. */
MIP_SHARED_INLINE void mip_put_bobbed(uint8_t *__restrict bytes, uint16_t *__restrict words,
                                      const uint8_t *const rows[4], int x, int from, int depth)
{
    const int value = mip_bobbed(rows, from, depth);
    bytes[x] = (uint8_t)(value >> (depth - 8));
    if (depth > 8)
        words[x] = (uint16_t)value;
}

/* A vertical cubic. An item is a stretch of a sheet's row, z the component. */
MIP_SHARED void mip_pass_bob(const MipBobArgs *args, MipItem item)
{
    const MipSheetPlane plane = args->layout.planes[item.z];
    const MipVector size = mip_sheet_size(plane);
    if (item.y >= size.y)
        return;
    const int y = item.y - MIP_SHEET_MARGIN, missing = (y ^ args->parity) & 1,
              depth = args->layout.sampling.depth;
    const uint8_t *rows[4];
    MIP_FLATTEN
    for (int i = 0; i < 4; i++)
        rows[i] = mip_surface_row(args->frame.planes[item.z],
                                  mip_field_row(y + (2 * i - 3) * missing, args->parity, plane.height));
    uint8_t *bytes = args->sheet + plane.bytes + item.y * plane.stride;
    uint16_t *words = (uint16_t *)(args->sheet + plane.samples) + (depth > 8 ? item.y * plane.stride : 0);
    if (depth > 8) {
        MIP_SHARE_STRETCH (x, item, plane.width)
            mip_put_bobbed(bytes, words, rows, MIP_SHEET_MARGIN + x, x, depth);
    } else {
        MIP_SHARE_STRETCH (x, item, plane.width)
            mip_put_bobbed(bytes, NULL, rows, MIP_SHEET_MARGIN + x, x, 8);
    }
    MIP_SHARE (i, item, 0, item.x == 0 ? size.x - plane.width : 0) {
        const bool right = i >= MIP_SHEET_MARGIN;
        mip_put_bobbed(bytes, words, rows, right ? plane.width + i : i, right ? plane.width - 1 : 0, depth);
    }
}

typedef struct MipSoftenArgs {
    MipSurface woven, soft; /* 8-bit luma */
    int parity;
    MipFrameFacts *facts;
} MipSoftenArgs;

/* Taps of 3 16 29 32 29 16 3 over the field's rows. They damp its aliases, which do not move with the picture
 * and would mislead the search. It also clears the facts, as storing a frame does. */
MIP_SHARED void mip_pass_soften(const MipSoftenArgs *args, MipItem item)
{
    if (item.x + item.y + item.lane == 0) {
        const MipFrameFacts none = {{0, 0, 0, 0}, 0, 0, {0, 0}, 0, 0};
        *args->facts = none;
    }
    const int missing = (item.y ^ args->parity) & 1;
    const uint8_t *rows[4];
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const int y = item.y + (missing ? 2 * i - 3 : (i + 1) / 2 * 2 - 2);
        rows[i] = mip_surface_row(args->woven, mip_field_row(y, args->parity, args->woven.height));
    }
    const uint8_t *__restrict a = rows[0], *__restrict b = rows[1], *__restrict c = rows[2],
                              *__restrict d = rows[3];
    uint8_t *__restrict to = mip_surface_row(args->soft, item.y);
    const uint16_t outer = missing ? 3 : 16, inner = 32 - outer;
    MIP_SHARE_STRETCH (x, item, args->woven.width)
        to[x] = (uint8_t)((uint16_t)(outer * (a[x] + d[x]) + inner * (b[x] + c[x]) + 32) >> 6);
}

#endif
