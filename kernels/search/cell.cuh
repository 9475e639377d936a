/* A 4x4 cell in one thread's registers. Sixteen neighbouring lanes hold a macroblock. */
#ifndef MIP_KERNELS_SEARCH_CELL_CUH
#define MIP_KERNELS_SEARCH_CELL_CUH

#include "kernels/common/device.cuh"
#include "kernels/search/distortion.h"
#include "kernels/search/reference.h"

struct Cell {
    uint32_t rows[MIP_SEARCH_CELL];
};

/* The cell whose pixel (x, y) is sample(x, y). */
template <class Sample> MIP_SHARED Cell make_cell(Sample sample)
{
    Cell cell = {};
    MIP_UNROLL
    for (int i = 0; i < MIP_SEARCH_CELL * MIP_SEARCH_CELL; i++)
        cell.rows[i / MIP_SEARCH_CELL] += uint32_t(sample(i % MIP_SEARCH_CELL, i / MIP_SEARCH_CELL))
                                          << 8 * (i % MIP_SEARCH_CELL);
    return cell;
}

/* Four pixels of a luma picture from (x, y) on, which may lie anywhere. */
MIP_SHARED uint32_t load_clamped_word(const MipSearchSamples &picture, int x, int y)
{
    const uint8_t *row = mip_row(picture.plane, mip_clamp(y, 0, picture.height - 1));
    if ((x & 3) == 0 && x >= 0 && x + 4 <= picture.width)
        return __ldg(reinterpret_cast<const uint32_t *>(row + x));
    uint32_t word = 0;
    MIP_UNROLL
    for (int i = 0; i < 4; i++)
        word += uint32_t(__ldg(row + mip_clamp(x + i, 0, picture.width - 1))) << 8 * i;
    return word;
}

/* A macroblock in shared memory. */
struct __align__(16) SourceBlock
{
    uint32_t words[MIP_MACROBLOCK][4];

    /* By the last threads, which have the least other work. */
    __device__ void load(const MipSearchSamples &picture, MipMacroblock macroblock)
    {
        for (int i = blockDim.x - 1 - threadIdx.x; i < 4 * MIP_MACROBLOCK; i += blockDim.x)
            words[i >> 2][i & 3] =
                load_clamped_word(picture, macroblock.x + 4 * (i & 3), macroblock.y + (i >> 2));
    }

    __device__ Cell cell(int index) const
    {
        const int y = index & ~3, word = index & 3;
        return {{words[y][word], words[y + 1][word], words[y + 2][word], words[y + 3][word]}};
    }
};

MIP_SHARED Cell load_grid_cell(const uint8_t *corner, int stride)
{
    const unsigned skew = unsigned(reinterpret_cast<uintptr_t>(corner)) & 3;
    Cell cell;
    MIP_UNROLL
    for (int y = 0; y < MIP_SEARCH_CELL; y++) {
        const uint32_t *words = reinterpret_cast<const uint32_t *>(corner - skew + y * stride);
        cell.rows[y] = __funnelshift_r(__ldg(words), __ldg(words + 1), 8 * skew);
    }
    return cell;
}

MIP_SHARED Cell predict_cell(const MipSearchReference &grid, MipMacroblock macroblock, int index,
                             MipSearchVector vector)
{
    const MipReferencePair pair =
        mip_reference_pair(&grid, macroblock.x + mip_search_block_x(index, MIP_SEARCH_CELL),
                           macroblock.y + mip_search_block_y(index, MIP_SEARCH_CELL), vector);
    Cell cell = load_grid_cell(pair.first, grid.stride);
    if (pair.second != pair.first) {
        const Cell second = load_grid_cell(pair.second, grid.stride);
        MIP_UNROLL
        for (int y = 0; y < MIP_SEARCH_CELL; y++)
            cell.rows[y] = __vavgu4(cell.rows[y], second.rows[y]);
    }
    return cell;
}

/* Adds the cell's butterflies to `sums`, or subtracts them. */
template <int sign> MIP_SHARED MipButterflies add_butterflies(const Cell &cell, MipButterflies sums)
{
    constexpr uint32_t signs[4] = {0x01010101, 0xff01ff01, 0xffff0101, 0x01ffff01};
    constexpr uint32_t negate = sign < 0 ? 0xfefefefe : 0;
    MIP_UNROLL
    for (int group = 0; group < 4; group++) {
        const uint32_t pixels =
            __byte_perm(cell.rows[group & 2], cell.rows[(group & 2) + 1], group & 1 ? 0x7632 : 0x5410);
        MIP_UNROLL
        for (int i = 0; i < 4; i++)
            sums.outputs[i][group] = mip_dot4(pixels, signs[i] ^ negate, sums.outputs[i][group]);
    }
    return sums;
}

MIP_SHARED uint32_t cell_distortion(int metric, const Cell &source, const Cell &prediction)
{
    if (metric != MIP_METRIC_SAD) {
        const MipButterflies difference = add_butterflies<-1>(prediction, add_butterflies<1>(source, {}));
        return mip_transform_distortion(metric, &difference);
    }
    uint32_t sum = 0;
    MIP_UNROLL
    for (int y = 0; y < MIP_SEARCH_CELL; y++)
        sum = mip_sad4(source.rows[y], prediction.rows[y], sum);
    return sum;
}

/* The sum over the cells of each lane's block. The whole warp takes part. */
MIP_SHARED uint32_t block_sum(uint32_t value, int block_size)
{
    if (block_size >= 8) {
        value += __shfl_xor_sync(MIP_ALL_LANES, value, 1);
        value += __shfl_xor_sync(MIP_ALL_LANES, value, 4);
    }
    if (block_size == 16) {
        value += __shfl_xor_sync(MIP_ALL_LANES, value, 2);
        value += __shfl_xor_sync(MIP_ALL_LANES, value, 8);
    }
    return value;
}

MIP_SHARED bool is_first_cell(int cell, int block_size)
{
    return ((mip_search_block_x(cell, MIP_SEARCH_CELL) | mip_search_block_y(cell, MIP_SEARCH_CELL)) &
            (block_size - 1)) == 0;
}

#endif
