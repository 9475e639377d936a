/* Sketches: both fields of a frame, reduced to the same coarse grid. Those of one instant are all but equal,
 * so what sets two apart is motion. */
#ifndef MIP_KERNELS_DEINTERLACE_SKETCH_H
#define MIP_KERNELS_DEINTERLACE_SKETCH_H

#include "kernels/frame/frame.h"

enum {
    MIP_SKETCH_STEP = 4, /* pixels each way to a sample */
    MIP_SKETCH_CELL = 4, /* samples each way to a cell */
};

typedef struct MipSketchSample {
    int16_t level;  /* in 1/16 of an 8-bit level */
    int16_t detail; /* the third difference of the field's rows; at most 4080 either way */
} MipSketchSample;

MIP_SHARED MipSketchSample *mip_sketch_row(MipSurface sketch, int y)
{
    return (MipSketchSample *)mip_surface_row(sketch, y);
}

typedef struct MipSketchArgs {
    MipSurface luma;
    MipSurface sketches[2]; /* by parity */
} MipSketchArgs;

/* Beyond the edges, the field's outermost rows repeat. */
MIP_SHARED const uint8_t *mip_woven_row(MipSurface plane, int y)
{
    const int inside = y < 0 ? y & 1 : y < plane.height ? y : plane.height - 2 + ((y - plane.height) & 1);
    return mip_surface_row(plane, mip_clamp(inside, 0, plane.height - 1));
}

/* A row's last group may reach into its padding, which is zero. */
MIP_SHARED int mip_sum_of_group(const uint8_t *row, int x)
{
    const uint32_t bytes = ((const uint32_t *)row)[x], pairs = (bytes & 0xFF00FF) + (bytes >> 8 & 0xFF00FF);
    return (int)((pairs + (pairs >> 16)) & 0xFFFF);
}

/* Each field takes its rows' share of one triangle, eight rows high. z: the parity. */
MIP_SHARED void mip_pass_sketch(const MipSketchArgs *args, MipItem item)
{
    const int first = item.y * MIP_SKETCH_STEP + (item.z ? 5 : -2), step = item.z ? -2 : 2;
    const uint8_t *rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = mip_woven_row(args->luma, first + i * step);
    MipSketchSample *__restrict to = mip_sketch_row(args->sketches[item.z], item.y);
    const int width = args->sketches[item.z].width;
    MIP_SHARE_STRETCH (x, item, width) {
        const int a = mip_sum_of_group(rows[0], x), b = mip_sum_of_group(rows[1], x),
                  c = mip_sum_of_group(rows[2], x), d = mip_sum_of_group(rows[3], x);
        to[x].level = (int16_t)mip_round_shift(a + 5 * b + 7 * c + 3 * d, 2);
        to[x].detail = (int16_t)(a - 3 * b + 3 * c - d);
    }
}

/* Sums of squares over a cell, each below 2^28. */

MIP_SHARED int mip_cell_mismatch(MipSurface a, MipSurface b, MipVector cell)
{
    int sum = 0;
    for (int y = cell.y * MIP_SKETCH_CELL; y < (cell.y + 1) * MIP_SKETCH_CELL; y++) {
        for (int x = cell.x * MIP_SKETCH_CELL; x < (cell.x + 1) * MIP_SKETCH_CELL; x++) {
            const int difference = mip_sketch_row(a, y)[x].level - mip_sketch_row(b, y)[x].level;
            sum += difference * difference;
        }
    }
    return sum;
}

/* Scaled so that for white noise it equals the mismatch of two fields. */
MIP_SHARED int mip_cell_detail(MipSurface sketch, MipVector cell)
{
    int sum = 0;
    for (int y = cell.y * MIP_SKETCH_CELL; y < (cell.y + 1) * MIP_SKETCH_CELL; y++) {
        for (int x = cell.x * MIP_SKETCH_CELL; x < (cell.x + 1) * MIP_SKETCH_CELL; x++)
            sum += mip_sketch_row(sketch, y)[x].detail * mip_sketch_row(sketch, y)[x].detail;
    }
    return sum / 2;
}

#endif
