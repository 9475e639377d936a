/* mip_match_sad() and mip_match_moments() for the GPU: four pixels an instruction, from aligned words. */
#ifndef MIP_KERNELS_MOTION_SUMS_CUH
#define MIP_KERNELS_MOTION_SUMS_CUH

#include "kernels/common/device.cuh"
#include "kernels/motion/sums.h"

template <int WORDS> struct ByteRow {
    uint32_t words[WORDS];
};

/* Walks down the rows of a plane from an address of any alignment. */
struct RowReader {
    const uint8_t *aligned;
    unsigned shift, stride;

    __device__ __forceinline__ RowReader(const uint8_t *address, int stride)
        : aligned(address - (uintptr_t(address) & 3)), shift(8 * (unsigned(uintptr_t(address)) & 3)),
          stride(stride)
    {
    }

    /* 4 * WORDS pixels, and one more in the extra word. */
    template <int WORDS> __device__ __forceinline__ ByteRow<WORDS + 1> next()
    {
        ByteRow<WORDS + 1> row;
        const uint32_t *words = reinterpret_cast<const uint32_t *>(aligned);
        uint32_t low = __ldg(words);
        MIP_UNROLL
        for (int i = 0; i < WORDS; i++) {
            const uint32_t high = __ldg(words + i + 1);
            row.words[i] = __funnelshift_r(low, high, shift);
            low = high;
        }
        row.words[WORDS] = low >> shift;
        aligned = mip_next_row(aligned, stride);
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

/* A row of both frames, as pairs of bytes: a's pixel, then b's. */
struct PairedRow {
    uint32_t words[8];

    __device__ __forceinline__ PairedRow(const ByteRow<5> &a, const ByteRow<4> &b)
    {
        MIP_UNROLL
        for (int i = 0; i < 8; i++)
            words[i] = __byte_perm(a.words[i / 2], b.words[i / 2], i % 2 ? 0x7362 : 0x5140);
    }

    __device__ __forceinline__ int add(int x, int times_a, int times_b, int sum) const
    {
        return mip_dot4(words[x / 2], uint32_t(uint8_t(times_a) | uint8_t(times_b) << 8) << 16 * (x % 2),
                        sum);
    }

    __device__ __forceinline__ int both(int x) const
    {
        return add(x, 1, 1, 0);
    }
};

MIP_SHARED void add_moments(MipMoments *sums, const PairedRow &row, int x, int gy)
{
    mip_add_moments(sums, row.both(x + 1) - row.both(x - 1), gy, row.add(x, -1, 1, 0));
}

/* A lane takes two rows, which share most of the four that they read. */
MIP_SHARED MipMoments match_moments_packed(MipMatchArea area, MipItem item)
{
    MipMoments sums = {0, 0, 0, 0, 0};
    MIP_SHARE (pair, item, 0, (area.height - 1) / 2) {
        RowReader a(area.a + 2 * pair * area.stride, area.stride);
        BilinearReader<4> b(area, 2 * pair);
        const PairedRow above(a.next<4>(), b.next()), upper(a.next<4>(), b.next());
        const bool has_lower = 2 * pair + 3 < area.height;
        a.stride = b.reader.stride = has_lower ? area.stride : 0;
        const PairedRow lower(a.next<4>(), b.next()), below(a.next<4>(), b.next());
        MipMoments lower_sums = {0, 0, 0, 0, 0};
        MIP_UNROLL
        for (int x = 1; x < 15; x++) {
            if (x >= area.width - 1)
                break;
            add_moments(&sums, upper, x, above.add(x, -1, -1, lower.both(x)));
            add_moments(&lower_sums, lower, x, below.both(x) - upper.both(x));
        }
        if (has_lower)
            sums = {sums.xx + lower_sums.xx, sums.xy + lower_sums.xy, sums.yy + lower_sums.yy,
                    sums.xd + lower_sums.xd, sums.yd + lower_sums.yd};
    }
    return sums;
}

#define MIP_MATCH_SAD match_sad_packed
#define MIP_MATCH_MOMENTS match_moments_packed

#endif
