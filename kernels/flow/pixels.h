/* The vector and the confidence of each pixel. An item is a quad: the square between the centres of four
 * cells, of which the item's coordinates name the lower right. */
#ifndef MIP_KERNELS_FLOW_PIXELS_H
#define MIP_KERNELS_FLOW_PIXELS_H

#include "kernels/flow/outline.h"

typedef struct MipFlowPixelsArgs {
    MipFlowCells in;
    const uint64_t *owners; /* as in MipOutlineArgs */
    const uint8_t *cell_confidence;
    int direction;
    MipVector size;
    MipPlane vectors, confidence; /* either may be without data */
} MipFlowPixelsArgs;

typedef struct MipQuad {
    int shift; /* log2 of its side in pixels */
    MipVector corner;
    MipRect area; /* the part within the picture, from the corner */
    int cells[4]; /* their indices, in raster order */
} MipQuad;

/* Bilinear, at a pixel counted from the quad's corner. The values are below 2^20 in size. */
MIP_SHARED_INLINE int mip_across_quad(const int values[4], int shift, int x, int y)
{
    const int whole = 2 << shift, lower = 2 * y + 1;
    const int left = values[0] * (whole - lower) + values[2] * lower,
              right = values[1] * (whole - lower) + values[3] * lower;
    return mip_round_shift(left * whole + (right - left) * (2 * x + 1), 2 * shift + 2);
}

/* Four vectors as offsets from one, in 1/1024 pixel of the picture. */
typedef struct MipQuadMotion {
    MipVector base;
    int x[4], y[4];
} MipQuadMotion;

/* The cells that move with `owner` are blended, and it stands in for the others. */
MIP_SHARED_INLINE MipQuadMotion mip_quad_motion(const MipVector vectors[4], MipVector owner, int level)
{
    MipQuadMotion motion;
    motion.base = mip_times(owner, 1 << level);
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const MipVector way = mip_subtract(vectors[i], owner);
        const int scale = mip_length(way) > MIP_FLOW_OUTLINE ? 0 : 1 << level;
        motion.x[i] = way.x * scale;
        motion.y[i] = way.y * scale;
    }
    return motion;
}

MIP_SHARED float mip_in_pixels(int component)
{
    return (float)component * (1.0f / MIP_FLOW_PIXEL);
}

MIP_SHARED_INLINE MipVector mip_owner_vector(const MipFlowPixelsArgs *args, int x, int y)
{
    const MipFlowCells in = args->in;
    const MipVector pixel = mip_vector(x >> in.level, y >> in.level);
    const MipItem cell = {pixel.x >> MIP_FLOW_CELL_SHIFT, pixel.y >> MIP_FLOW_CELL_SHIFT, args->direction};
    const int place = (pixel.y & (MIP_FLOW_CELL - 1)) * MIP_FLOW_CELL + (pixel.x & (MIP_FLOW_CELL - 1));
    const uint64_t owners = args->owners[(cell.z * in.rows + cell.y) * in.columns + cell.x];
    return mip_cell_vector(
        mip_owner_cell(in, cell, (int)(owners >> MIP_OWNER_BITS * place) & ((1 << MIP_OWNER_BITS) - 1)));
}

MIP_SHARED_INLINE void mip_write_quad(const MipFlowPixelsArgs *args, MipItem item, MipQuad quad,
                                      const MipVector vectors[4], bool outlined)
{
    const MipPlane vector_plane = args->vectors, confidence_plane = args->confidence;
    const int level = quad.shift - MIP_FLOW_CELL_SHIFT;
    if (vector_plane.data) {
        MipQuadMotion motion = mip_quad_motion(vectors, vectors[0], level);
        for (int y = quad.area.top; y < quad.area.bottom; y++) {
            float *row =
                (float *)mip_row(vector_plane, quad.corner.y + y) + 2 * (quad.corner.x + quad.area.left);
            MIP_KEEP_LOOP
            MIP_SHARE (i, item, 0, quad.area.right - quad.area.left) {
                const int x = quad.area.left + i;
                if (outlined)
                    motion = mip_quad_motion(
                        vectors, mip_owner_vector(args, quad.corner.x + x, quad.corner.y + y), level);
                row[2 * i] = mip_in_pixels(motion.base.x + mip_across_quad(motion.x, quad.shift, x, y));
                row[2 * i + 1] = mip_in_pixels(motion.base.y + mip_across_quad(motion.y, quad.shift, x, y));
            }
        }
    }
    if (!confidence_plane.data)
        return;
    int values[4];
    MIP_FLATTEN
    for (int i = 0; i < 4; i++)
        values[i] = args->cell_confidence[quad.cells[i]];
    for (int y = quad.area.top; y < quad.area.bottom; y++) {
        uint8_t *row = mip_row(confidence_plane, quad.corner.y + y) + (quad.corner.x + quad.area.left);
        MIP_KEEP_LOOP
        MIP_SHARE (i, item, 0, quad.area.right - quad.area.left)
            row[i] = (uint8_t)mip_across_quad(values, quad.shift, quad.area.left + i, y);
    }
}

/* The usual quad: within the picture and without an outline. Its size is a constant here. */
MIP_SHARED_INLINE void mip_write_plain_quad(const MipFlowPixelsArgs *args, MipItem item, MipQuad quad,
                                            const MipVector vectors[4], int shift)
{
    const MipRect whole = {0, 0, 1 << shift, 1 << shift};
    quad.shift = shift;
    quad.area = whole;
    mip_write_quad(args, item, quad, vectors, false);
}

MIP_SHARED void mip_pass_flow_pixels(const MipFlowPixelsArgs *args, MipItem item)
{
    const int shift = MIP_FLOW_CELL_SHIFT + args->in.level, side = 1 << shift;
    const MipVector corner = mip_vector(item.x * side - side / 2, item.y * side - side / 2);
    MipQuad quad = {shift,
                    corner,
                    {mip_max(-corner.x, 0), mip_max(-corner.y, 0), mip_min(args->size.x - corner.x, side),
                     mip_min(args->size.y - corner.y, side)}};
    if (quad.area.right <= 0)
        return;
    MipVector vectors[4];
    bool outlined = false;
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        quad.cells[i] = mip_cell_index(args->in, args->direction, item.x - 1 + i % 2, item.y - 1 + i / 2);
        vectors[i] = mip_cell_vector(args->in.cells[quad.cells[i]]);
        outlined |=
            (mip_distance(vectors[i], vectors[0]) > MIP_FLOW_OUTLINE) | (args->owners[quad.cells[i]] != 0);
    }
    const bool plain = !outlined && mip_holds_square(quad.area, mip_vector(0, 0), side);
    if (plain && shift == 2)
        mip_write_plain_quad(args, item, quad, vectors, 2);
    else if (plain && shift == 3)
        mip_write_plain_quad(args, item, quad, vectors, 3);
    else if (plain && shift == 4)
        mip_write_plain_quad(args, item, quad, vectors, 4);
    else
        mip_write_quad(args, item, quad, vectors, outlined);
}

#endif
