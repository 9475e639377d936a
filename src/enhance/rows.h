/* The pass over a picture, as short loops that the compiler vectorises for each instruction set. A band is
 * cut into strips, whose rows are unpacked into arrays that stay in the first cache. */
#ifndef MIP_ENHANCE_ROWS_H
#define MIP_ENHANCE_ROWS_H

#include "kernels/enhance/arithmetic.h"

enum { STRIP = 1024, ROOM = STRIP + 4 }; /* for a neighbour on each side, or for the last chroma's pixels */

/* Some samples of one row of a component. */
typedef struct Piece {
    int component, x, y, count;
} Piece;

/* Calls `function` with constants for the depth and the step, which are its first two parameters. */
#define FOR_STEP(function, deep, step, ...)         \
    ((step) == 1   ? function(deep, 1, __VA_ARGS__) \
     : (step) == 2 ? function(deep, 2, __VA_ARGS__) \
     : (step) == 3 ? function(deep, 3, __VA_ARGS__) \
                   : function(deep, 4, __VA_ARGS__))
#define FOR_LAYOUT(function, deep, step, ...) \
    ((deep) ? FOR_STEP(function, true, step, __VA_ARGS__) : FOR_STEP(function, false, step, __VA_ARGS__))

MIP_SHARED_INLINE void read_as(bool deep, int step, const MipEnhanceArgs *args, Piece piece, int *restrict to)
{
    const uint8_t *restrict row =
        mip_row(args->source.planes[piece.component], piece.y) + (piece.x * step << deep);
    const int shift = args->source.shift,
              greatest = piece.component == MIP_ALPHA ? UINT16_MAX : mip_greatest_sample(args);
    for (ptrdiff_t i = 0; i < piece.count; i++)
        to[i] = deep ? mip_min(((const MipCallerWord *)row)[i * step] >> shift, greatest) : row[i * step];
}

MIP_SHARED_CALL void read_piece(const MipEnhanceArgs *args, Piece piece, int *to)
{
    FOR_LAYOUT(read_as, args->sampling.depth > 8, args->source.steps[piece.component], args, piece, to);
}

MIP_SHARED_INLINE void write_as(bool deep, int step, const MipEnhanceArgs *args, Piece piece,
                                const int *restrict from)
{
    uint8_t *restrict row = mip_row(args->result.planes[piece.component], piece.y) + (piece.x * step << deep);
    const int shift = args->result.shift;
    for (ptrdiff_t i = 0; i < piece.count; i++) {
        if (deep)
            ((MipCallerWord *)row)[i * step] = (uint16_t)(from[i] << shift);
        else
            row[i * step] = (uint8_t)from[i];
    }
}

MIP_SHARED_CALL void write_piece(const MipEnhanceArgs *args, Piece piece, const int *from)
{
    FOR_LAYOUT(write_as, args->sampling.depth > 8, args->result.steps[piece.component], args, piece, from);
}

/* `levels` is NULL for chroma. */
MIP_SHARED_INLINE void write_mix(const MipEnhanceArgs *args, Piece piece, const int *levels, const int *u,
                                 const int *v)
{
    const MipMix mix = args->mixes[piece.component];
    const int greatest = mip_greatest_sample(args), factor = args->level_factor;
    const bool deep = args->sampling.depth > 8;
    int samples[STRIP];
    for (int i = 0; i < piece.count; i++)
        samples[i] = mip_clamp(
            mip_tinted(deep, mip_tint(deep, mix, u[i], v[i]), levels ? levels[i] : 0, factor), 0, greatest);
    write_piece(args, piece, samples);
}

/* A row of a strip. Element 1 is its first pixel, and there is a neighbour on each side. */
typedef struct Line {
    int luma[ROOM];
    int u[ROOM], v[ROOM]; /* of RGB */
} Line;

static void read_line(const MipEnhanceArgs *args, int left, int count, int y, Line *line)
{
    const int first = mip_max(left - 1, 0), end = mip_min(left + count + 1, args->width),
              at = first - left + 1;
    Piece piece = {0, first, mip_clamp(y, 0, args->height - 1), end - first};
    if (args->sampling.rgb) {
        int *const colours[] = {line->u + at, line->luma + at, line->v + at};
        for (; piece.component < 3; piece.component++)
            read_piece(args, piece, colours[piece.component]);
        const uint32_t weights[] = {args->luma_weights[0], args->luma_weights[1], args->luma_weights[2]};
        for (int i = at; i < at + piece.count; i++) {
            const int green = line->luma[i];
            line->luma[i] = mip_weighted_luma(weights, line->u[i], green, line->v[i]);
            line->u[i] -= green;
            line->v[i] -= green;
        }
    } else {
        read_piece(args, piece, line->luma + at);
    }
    line->luma[0] = line->luma[at];
    line->luma[count + 1] = line->luma[end - left];
}

static void sharpen_line(const int *above, const int *own, const int *below, int amount, int count,
                         int *restrict to)
{
    for (int i = 0; i < count; i++)
        to[i] = mip_sharpened(own[i + 1], mip_luma_column(above[i], own[i], below[i]),
                              mip_luma_column(above[i + 1], own[i + 1], below[i + 1]),
                              mip_luma_column(above[i + 2], own[i + 2], below[i + 2]), amount);
}

MIP_SHARED_INLINE void spread_as(int shift, const int *restrict from, int count, int *restrict to)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        for (int k = 0; k < 1 << shift; k++)
            to[(i << shift) + k] = from[i];
    }
}

/* Writes the chroma that begins at a row, and gives each pixel its u and v. */
static void enhance_chroma(const MipEnhanceArgs *args, int left, int count, int y, int spread[2][ROOM])
{
    const int shift = args->sampling.shift_x;
    Piece piece = {1, left >> shift, y >> args->sampling.shift_y, mip_ceil_div(count, 1 << shift)};
    int own[2][STRIP];
    for (int which = 0; which < 2; which++) {
        piece.component = 1 + which;
        read_piece(args, piece, own[which]);
        if (shift == 0)
            spread_as(0, own[which], piece.count, spread[which]);
        else if (shift == 1)
            spread_as(1, own[which], piece.count, spread[which]);
        else
            spread_as(2, own[which], piece.count, spread[which]);
    }
    for (piece.component = 1; piece.component < 3; piece.component++)
        write_mix(args, piece, NULL, own[0], own[1]);
}

static void enhance_strip(const MipEnhanceArgs *args, int left, int count, int top, int bottom)
{
    const MipSampling sampling = args->sampling;
    const int ahead = args->sharpen != 0;
    Line lines[3]; /* row y is in (y + 1) % 3 */
    int levels[STRIP], chroma[2][ROOM] = {{0}};
    for (int y = top - ahead; y < top + ahead; y++)
        read_line(args, left, count, y, &lines[(y + 1) % 3]);
    for (int y = top; y < bottom; y++) {
        read_line(args, left, count, y + ahead, &lines[(y + ahead + 1) % 3]);
        const Line *line = &lines[(y + 1) % 3];
        if (ahead)
            sharpen_line(lines[y % 3].luma, line->luma, lines[(y + 2) % 3].luma, args->sharpen, count,
                         levels);
        const int *lumas = ahead ? levels : line->luma + 1;
        for (int i = 0; i < count; i++)
            levels[i] = args->curve[lumas[i]];

        if (!sampling.rgb && sampling.components > 1 && mip_begins_sample(sampling, 1, 0, y))
            enhance_chroma(args, left, count, y, chroma);
        for (int c = 0; c < (sampling.rgb ? 3 : 1); c++)
            write_mix(args, (Piece){c, left, y, count}, levels, sampling.rgb ? line->u + 1 : chroma[0],
                      sampling.rgb ? line->v + 1 : chroma[1]);
        if (sampling.components > MIP_ALPHA) {
            const Piece alpha = {MIP_ALPHA, left, y, count};
            read_piece(args, alpha, levels);
            write_piece(args, alpha, levels);
        }
    }
}

/* `top` begins a row of chroma. */
static void enhance_band(const MipEnhanceArgs *args, int top, int bottom)
{
    for (int left = 0; left < args->width; left += STRIP)
        enhance_strip(args, left, mip_min(STRIP, args->width - left), top, bottom);
}

#endif
