/* Blocks of 8x8 and their transform. On the GPU a team of eight lanes holds a block, a column each; on the
 * CPU the team of one holds all columns, and the compiler turns the loops over them into vectors. A header
 * that has faster ways defines MIP_WIDEN_WORDS and MIP_TRANSPOSE_INTS and comes before this one. */
#ifndef MIP_KERNELS_DENOISE_BLOCK_H
#define MIP_KERNELS_DENOISE_BLOCK_H

#include "kernels/common/pass.h"
#include "kernels/denoise/patch.h"

enum {
    MIP_DCT_SIDE = 8,
    MIP_DCT_AREA = MIP_DCT_SIDE * MIP_DCT_SIDE,
#ifdef MIP_IN_KERNEL
    MIP_HELD_COLUMNS = 1,
#else
    MIP_HELD_COLUMNS = MIP_DCT_SIDE,
#endif
    MIP_HELD = MIP_DCT_SIDE * MIP_HELD_COLUMNS,
};

/* A member's part of a block, row by row. */
typedef struct __attribute__((aligned(32))) MipBlock {
    int at[MIP_HELD];
} MipBlock;

/* NOLINTBEGIN(bugprone-macro-parentheses): the index is being declared */
#define MIP_EACH_HELD(index) MIP_UNROLL for (int index = 0; index < MIP_HELD; index++)
#define MIP_EACH_HELD_COLUMN(column) MIP_KEEP_LOOP for (int column = 0; column < MIP_HELD_COLUMNS; column++)
#define MIP_EACH_ROW(row) MIP_FLATTEN for (int row = 0; row < MIP_DCT_SIDE; row++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Where a held value stands in the whole block. */
MIP_SHARED_INLINE int mip_place_in_block(int index, MipItem item)
{
    return index * (MIP_DCT_SIDE / MIP_HELD_COLUMNS) + item.lane;
}

/* dividend / divisor, for a quotient up to 2^15 and a dividend below 2^24; the second takes one below 2^30.
 * CPUs divide only floating point in vectors. Within these bounds its rounding never reaches the next whole
 * number. */
#ifdef MIP_IN_KERNEL
#define mip_quick_quotient mip_small_quotient
#define mip_wide_quotient mip_small_quotient
#else
MIP_SHARED_INLINE int mip_quick_quotient(int dividend, int divisor)
{
    return (int)((float)dividend / (float)divisor);
}

MIP_SHARED_INLINE int mip_wide_quotient(int dividend, int divisor)
{
    return (int)((double)dividend / divisor);
}
#endif

/* `samples` is the block's corner, and `stride` counts samples. */
MIP_SHARED_INLINE void mip_load_block(MipBlock *block, const int16_t *samples, int stride, MipItem item)
{
    MIP_EACH_ROW (row) {
#ifdef MIP_WIDEN_WORDS
        MIP_WIDEN_WORDS(block->at + row * MIP_HELD_COLUMNS, samples + row * stride + item.lane);
#else
        MIP_EACH_HELD_COLUMN (column)
            block->at[row * MIP_HELD_COLUMNS + column] = samples[row * stride + column + item.lane];
#endif
    }
}

MIP_SHARED_INLINE void mip_store_block(int16_t *samples, int stride, const MipBlock *block, MipItem item)
{
    MIP_EACH_ROW (row) {
        MIP_EACH_HELD_COLUMN (column)
            samples[row * stride + column + item.lane] = (int16_t)block->at[row * MIP_HELD_COLUMNS + column];
    }
}

#ifdef MIP_IN_KERNEL

MIP_SHARED void mip_transpose(MipBlock *block, MipItem item)
{
    /* The padding keeps both the writes of a warp and the reads of a team in different banks. */
    constexpr int ROW = 12, TEAM = MIP_DCT_SIDE * ROW + 8;
    __shared__ __align__(16) int squares[MIP_PASS_THREADS / MIP_DCT_SIDE][TEAM];
    int *square = squares[threadIdx.x / MIP_DCT_SIDE];
    mip_team_wait(item);
    MIP_EACH_ROW (row)
        square[row * ROW + item.lane] = block->at[row];
    mip_team_wait(item);
    const int4 *row = reinterpret_cast<const int4 *>(square + item.lane * ROW);
    const int4 left = row[0], right = row[1];
    *block = {{left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w}};
}

#else

MIP_SHARED_INLINE void mip_transpose(MipBlock *block, MipItem item)
{
    (void)item;
#ifdef MIP_TRANSPOSE_INTS
    MIP_TRANSPOSE_INTS(block->at);
#else
    const MipBlock rows = *block;
    MIP_EACH_HELD_COLUMN (column) {
        MIP_EACH_ROW (row)
            block->at[column * MIP_DCT_SIDE + row] = rows.at[row * MIP_DCT_SIDE + column];
    }
#endif
}

#endif

/* The transform is H.264's approximation of the DCT, which only adds and shifts. Its basis is orthogonal,
 * with these lengths in 1/256. */
MIP_SHARED int mip_basis_length(int frequency)
{
    return frequency & 1 ? 769 : frequency & 2 ? 572 : 724;
}

/* How many times the transform enlarges white noise at a place, in 1/256. */
MIP_SHARED int mip_transform_gain(int place)
{
    return mip_round_shift(mip_basis_length(place / MIP_DCT_SIDE) * mip_basis_length(place % MIP_DCT_SIDE),
                           8);
}

/* Multiplies four values by the symmetric matrix of the odd frequencies, in eighths:
 * 12 10 6 3 / 10 -3 -12 -6 / 6 -12 3 10 / 3 -6 10 -12. */
MIP_SHARED_INLINE void mip_rotate_odd(int v[4])
{
    const int a = v[1] + v[2] + v[0] + (v[0] >> 1), b = v[0] - v[3] - v[2] - (v[2] >> 1);
    const int c = v[0] + v[3] - v[1] - (v[1] >> 1), d = v[1] - v[2] + v[3] + (v[3] >> 1);
    v[0] = a + (d >> 2);
    v[1] = b + (c >> 2);
    v[2] = c - (b >> 2);
    v[3] = (a >> 2) - d;
}

MIP_SHARED_INLINE void mip_transform_columns(MipBlock *block)
{
    MIP_EACH_HELD_COLUMN (column) {
        int *v = block->at + column, even[4], odd[4];
        MIP_FLATTEN
        for (int i = 0; i < 4; i++) {
            even[i] = v[i * MIP_HELD_COLUMNS] + v[(7 - i) * MIP_HELD_COLUMNS];
            odd[i] = v[i * MIP_HELD_COLUMNS] - v[(7 - i) * MIP_HELD_COLUMNS];
        }
        const int outer = even[0] + even[3], inner = even[1] + even[2];
        const int wide = even[0] - even[3], narrow = even[1] - even[2];
        const int evens[4] = {outer + inner, wide + (narrow >> 1), outer - inner, (wide >> 1) - narrow};
        mip_rotate_odd(odd);
        MIP_EACH_ROW (row)
            v[row * MIP_HELD_COLUMNS] = row & 1 ? odd[row / 2] : evens[row / 2];
    }
}

MIP_SHARED_INLINE void mip_untransform_columns(MipBlock *block)
{
    MIP_EACH_HELD_COLUMN (column) {
        int *v = block->at + column, evens[4], odd[4];
        MIP_EACH_ROW (row)
            (row & 1 ? odd : evens)[row / 2] = v[row * MIP_HELD_COLUMNS];
        const int outer = evens[0] + evens[2], inner = evens[0] - evens[2];
        const int wide = evens[1] + (evens[3] >> 1), narrow = (evens[1] >> 1) - evens[3];
        const int even[4] = {outer + wide, inner + narrow, inner - narrow, outer - wide};
        mip_rotate_odd(odd);
        MIP_EACH_ROW (row)
            v[row * MIP_HELD_COLUMNS] =
                row < 4 ? even[row & 3] + odd[row & 3] : even[~row & 3] - odd[~row & 3];
    }
}

/* A coefficient's row is its frequency across, and its column that down. */
MIP_SHARED_INLINE void mip_transform(MipBlock *block, MipItem item)
{
    mip_transform_columns(block);
    mip_transpose(block, item);
    mip_transform_columns(block);
}

/* The inverse, for coefficients that were divided by the square of their gain. */
MIP_SHARED_INLINE void mip_untransform(MipBlock *block, MipItem item)
{
    mip_untransform_columns(block);
    mip_transpose(block, item);
    mip_untransform_columns(block);
}

#endif
