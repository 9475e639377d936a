/* mip_match_sad() and mip_match_moments() for the GPU: four pixels an instruction, from aligned words. */
#ifndef MIP_KERNELS_MOTION_SUMS_CUH
#define MIP_KERNELS_MOTION_SUMS_CUH

#include "kernels/common/device.cuh"
#include "kernels/motion/sums.h"

template <int WORDS> struct ByteRow {
    uint32_t words[WORDS];

    __device__ __forceinline__ int at(int x) const
    {
        return words[x / 4] >> 8 * (x % 4) & 255;
    }
};

/* Walks down the rows of a plane from an address of any alignment. */
struct RowReader {
    const uint32_t *aligned;
    unsigned shift;
    int stride_words;

    __device__ __forceinline__ RowReader(const uint8_t *address, int stride)
        : aligned(reinterpret_cast<const uint32_t *>(address - (uintptr_t(address) & 3))),
          shift(8 * (unsigned(uintptr_t(address)) & 3)), stride_words(stride / 4)
    {
    }

    /* 4 * WORDS pixels, and one more in the extra word. */
    template <int WORDS> __device__ __forceinline__ ByteRow<WORDS + 1> next()
    {
        ByteRow<WORDS + 1> row;
        uint32_t low = __ldg(aligned);
        MIP_UNROLL
        for (int i = 0; i < WORDS; i++) {
            const uint32_t high = __ldg(aligned + i + 1);
            row.words[i] = __funnelshift_r(low, high, shift);
            low = high;
        }
        row.words[WORDS] = low >> shift;
        aligned += stride_words;
        return row;
    }
};

/* Walks down the rows of b, interpolating two pixels at a time in the halves of a word. */
template <int WORDS> struct BilinearReader {
    RowReader reader;
    uint32_t right, lower;
    uint32_t even[WORDS], odd[WORDS]; /* the row above, interpolated across */

    __device__ __forceinline__ BilinearReader(MipMatchArea area, int first_row)
        : reader(area.b + first_row * area.stride, area.stride), right(area.fraction_x),
          lower(area.fraction_y), even(), odd()
    {
        next();
    }

    __device__ __forceinline__ ByteRow<WORDS> next()
    {
        const ByteRow<WORDS + 1> source = reader.next<WORDS>();
        ByteRow<WORDS> row;
        MIP_UNROLL
        for (int i = 0; i < WORDS; i++) {
            const uint32_t pixels_02 = source.words[i] & 0x00ff00ff,
                           pixels_13 = __byte_perm(source.words[i], 0, 0x4341);
            const uint32_t pixels_24 = __byte_perm(pixels_02, source.words[i + 1], 0x1412);
            const uint32_t next_even = pixels_02 * (MIP_PIXEL - right) + pixels_13 * right;
            const uint32_t next_odd = pixels_13 * (MIP_PIXEL - right) + pixels_24 * right;
            row.words[i] = __byte_perm(even[i] * (MIP_PIXEL - lower) + next_even * lower + 0x00800080,
                                       odd[i] * (MIP_PIXEL - lower) + next_odd * lower + 0x00800080, 0x7351);
            even[i] = next_even;
            odd[i] = next_odd;
        }
        return row;
    }
};

template <int WORDS, int ROW_WORDS>
MIP_SHARED uint32_t add_row_sad(const ByteRow<WORDS + 1> &a, const ByteRow<ROW_WORDS> &b, int width,
                                uint32_t sum)
{
    MIP_UNROLL
    for (int i = 0; i < WORDS; i++) {
        const int pixels = width - 4 * i;
        const uint32_t mask = pixels >= 4 ? ~0u : pixels <= 0 ? 0 : (1u << 8 * pixels) - 1;
        sum = mip_sad4(a.words[i] & mask, b.words[i] & mask, sum);
    }
    return sum;
}

template <int WORDS> MIP_SHARED int rectangle_sad(MipMatchArea area, int width, int height)
{
    RowReader a(area.a, area.stride);
    uint32_t sum = 0;
    if (!mip_all_present(!(area.fraction_x | area.fraction_y))) {
        BilinearReader<WORDS> b(area, 0);
#pragma unroll 4
        for (int y = 0; y < height; y++)
            sum = add_row_sad<WORDS>(a.next<WORDS>(), b.next(), width, sum);
    } else {
        RowReader b(area.b, area.stride);
#pragma unroll 4
        for (int y = 0; y < height; y++)
            sum = add_row_sad<WORDS>(a.next<WORDS>(), b.next<WORDS>(), width, sum);
    }
    return int(sum);
}

MIP_SHARED int match_sad_packed(MipMatchArea area)
{
    constexpr int USUAL_SIDE = 12;
    if (mip_all_present(area.width == USUAL_SIDE && area.height == USUAL_SIDE))
        return rectangle_sad<USUAL_SIDE / 4>(area, USUAL_SIDE, USUAL_SIDE);

    return rectangle_sad<4>(area, area.width, area.height);
}

MIP_SHARED MipMoments match_moments_packed(MipMatchArea area, MipItem item)
{
    MipMoments sums = {0, 0, 0, 0, 0};
    MIP_SHARE (y, item, 1, area.height - 1) {
        RowReader a(area.a + (y - 1) * area.stride, area.stride);
        BilinearReader<4> b(area, y - 1);
        const ByteRow<5> a_above = a.next<4>(), a_here = a.next<4>(), a_below = a.next<4>();
        const ByteRow<4> b_above = b.next(), b_here = b.next(), b_below = b.next();
        MIP_UNROLL
        for (int x = 1; x < 15; x++) {
            if (x >= area.width - 1)
                break;
            const int gx = a_here.at(x + 1) + b_here.at(x + 1) - (a_here.at(x - 1) + b_here.at(x - 1));
            const uint32_t plus = 1u << 8 * (x % 4), minus = 255u * plus;
            const int gy = mip_dot4(
                a_below.words[x / 4], plus,
                mip_dot4(b_below.words[x / 4], plus,
                         mip_dot4(a_above.words[x / 4], minus, mip_dot4(b_above.words[x / 4], minus, 0))));
            mip_add_moments(&sums, gx, gy, b_here.at(x) - a_here.at(x));
        }
    }
    return sums;
}

#define MIP_MATCH_SAD match_sad_packed
#define MIP_MATCH_MOMENTS match_moments_packed

#endif
