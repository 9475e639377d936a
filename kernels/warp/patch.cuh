/* A thread's few samples of one frame: filtering them as mip_filtered_sample() does, and comparing and
 * mixing them. Bytes stay packed, a row to a word. */
#ifndef MIP_KERNELS_WARP_PATCH_CUH
#define MIP_KERNELS_WARP_PATCH_CUH

#include "kernels/common/device.cuh"
#include "kernels/warp/sampler.h"

/* Where a patch is sampled: the sample before and above its first one, and the taps for the fraction. */
struct Footprint {
    int left, top;
    uint32_t taps_x, taps_y;
};

/* For a patch with this corner, and an offset in 1/16 sample. `taps` is a copy of mip_taps. */
MIP_SHARED Footprint footprint_at(MipVector corner, MipVector offset, const uint32_t *taps)
{
    return {corner.x + (offset.x >> 4) - 1, corner.y + (offset.y >> 4) - 1, taps[offset.x & 15],
            taps[offset.y & 15]};
}

constexpr int FILTER_ROUNDING = 1 << (2 * MIP_TAP_BITS - 1);

template <class Sample, int SIDE> struct Patch;

template <int SIDE> struct Patch<uint8_t, SIDE> {
    uint32_t rows[SIDE];

    /* Takes the other's samples where `chosen` has a byte of 1. */
    __device__ __forceinline__ void take(const Patch &other, int y, uint32_t chosen)
    {
        rows[y] ^= (rows[y] ^ other.rows[y]) & chosen * 255;
    }

    /* In 8-bit levels, as bytes. */
    __device__ __forceinline__ uint32_t differences(const Patch &later, int y, int) const
    {
        return __vabsdiffu4(rows[y], later.rows[y]);
    }

    /* As mip_mix(). */
    __device__ __forceinline__ uint32_t mixed(const Patch &later, int x, int y, int mix, int) const
    {
        constexpr int SHIFT = 2;
        const uint32_t pairs = __byte_perm(rows[y], later.rows[y], x < 2 ? 0x5140 : 0x7362);
        return __dp4a(pairs, uint32_t(MIP_MIX_ONE + 255 * mix) << 16 * (x % 2), 1u << SHIFT >> 1) >> SHIFT;
    }

    /* By two weights of 15 bits, the earlier frame's in the low half. */
    __device__ __forceinline__ uint32_t weighed(const Patch &later, int x, int y, uint32_t weights) const
    {
        return mip_dot2_bytes(weights, __byte_perm(rows[y], later.rows[y], x < 2 ? 0x5140 : 0x7362), x % 2,
                              0);
    }

    /* The four bytes that each sample of a row is filtered from. */
    struct Windows {
        uint32_t at[SIDE];
    };

    static __device__ __forceinline__ Windows windows_in(uint2 bytes)
    {
        Windows windows;
        MIP_UNROLL
        for (int x = 0; x < SIDE; x++)
            windows.at[x] = x ? __funnelshift_r(bytes.x, bytes.y, 8 * x) : bytes.x;
        return windows;
    }

    __device__ __forceinline__ void filter_rows(const Windows (&source)[SIDE + 3], Footprint at)
    {
        /* Lifts the horizontal sums to unsigned words, so that two go into a vertical step. */
        constexpr int LIFT = 1 << 13, START = FILTER_ROUNDING - (LIFT << MIP_TAP_BITS);
        uint32_t pairs[SIDE / 2 + 2][SIDE];
        MIP_UNROLL
        for (int i = 0; i < (SIDE + 3) * SIDE; i++) {
            const int x = i % SIDE, y = i / SIDE;
            const uint32_t across = mip_dot4(source[y].at[x], at.taps_x, LIFT);
            pairs[y / 2][x] = y % 2 ? __byte_perm(pairs[y / 2][x], across, 0x5410) : across;
        }
        MIP_UNROLL
        for (int y = 0; y < SIDE; y++) {
            /* An odd row begins in the middle of a pair, and ends in a third one. */
            const uint32_t taps = at.taps_y << 8 * (y % 2);
            int values[MIP_PATCH] = {};
            MIP_UNROLL
            for (int x = 0; x < SIDE; x++) {
                const int last = y % 2 ? mip_dot2_low(pairs[y / 2 + 2][x], at.taps_y >> 24, START) : START;
                values[x] =
                    mip_dot2_high(pairs[y / 2 + 1][x], taps, mip_dot2_low(pairs[y / 2][x], taps, last)) >>
                    2 * MIP_TAP_BITS;
            }
            rows[y] = mip_pack_bytes(values[0], values[1], values[2], values[3]);
        }
    }

    /* The aligned words that hold SIDE + 3 bytes. */
    static __device__ __forceinline__ uint4 load_words(const uint8_t *row)
    {
        const uint32_t *words = reinterpret_cast<const uint32_t *>(row);
        return {__ldg(words), __ldg(words + 1), SIDE > 2 ? __ldg(words + 2) : 0, 0};
    }

    static __device__ __forceinline__ uint2 bytes_from(uint4 words, int left)
    {
        return make_uint2(__funnelshift_r(words.x, words.y, 8 * left),
                          __funnelshift_r(words.y, words.z, 8 * left));
    }

    __device__ __forceinline__ void filter(MipSurface plane, Footprint at, int)
    {
        const uint8_t *row = plane.data + unsigned(at.top * plane.stride + (at.left & ~3));
        const uint32_t selector = 0x3210 + 0x1111 * (at.left & 3);
        Windows source[SIDE + 3];
        MIP_UNROLL
        for (int y = 0; y < SIDE + 3; y++, row = mip_next_row(row, plane.stride)) {
            const uint4 words = load_words(row);
            if constexpr (SIDE == 2)
                source[y] = {{__byte_perm(words.x, words.y, selector),
                              __byte_perm(words.x, words.y, selector + 0x1111)}};
            else
                source[y] = windows_in(bytes_from(words, at.left));
        }
        filter_rows(source, at);
    }

    /* A permutation of each row's bytes does the clamping across. */
    __device__ __forceinline__ void filter_clamped(MipSurface plane, MipRect area, Footprint at, int)
    {
        const int left = mip_clamp(at.left, area.left, area.right - 1);
        uint32_t selectors = 0;
        MIP_UNROLL
        for (int i = 0; i < SIDE + 3; i++)
            selectors |= uint32_t(mip_clamp(at.left + i, area.left, area.right - 1) - left) << 4 * i;
        Windows source[SIDE + 3];
        MIP_UNROLL
        for (int y = 0; y < SIDE + 3; y++) {
            const int row = mip_clamp(at.top + y, area.top, area.bottom - 1);
            const uint2 bytes =
                bytes_from(load_words(plane.data + unsigned(row * plane.stride + (left & ~3))), left);
            source[y] = windows_in(make_uint2(__byte_perm(bytes.x, bytes.y, selectors),
                                              __byte_perm(bytes.x, bytes.y, selectors >> 16)));
        }
        filter_rows(source, at);
    }
};

template <int SIDE> struct Patch<uint16_t, SIDE> {
    int samples[SIDE][SIDE];

    __device__ __forceinline__ void filter_down(const int (&across)[SIDE + 3][SIDE], uint32_t taps, int depth)
    {
        MIP_UNROLL
        for (int i = 0; i < SIDE * SIDE; i++) {
            int sum = FILTER_ROUNDING;
            MIP_UNROLL
            for (int j = 0; j < 4; j++)
                sum += mip_tap(taps, j) * across[i / SIDE + j][i % SIDE];
            samples[i / SIDE][i % SIDE] = mip_clamp(sum >> 2 * MIP_TAP_BITS, 0, (1 << depth) - 1);
        }
    }

    __device__ __forceinline__ void take(const Patch &other, int y, uint32_t chosen)
    {
        MIP_UNROLL
        for (int x = 0; x < SIDE; x++)
            samples[y][x] = chosen >> 8 * x & 1 ? other.samples[y][x] : samples[y][x];
    }

    __device__ __forceinline__ uint32_t differences(const Patch &later, int y, int depth) const
    {
        int levels[MIP_PATCH] = {};
        MIP_UNROLL
        for (int x = 0; x < SIDE; x++)
            levels[x] = int(__sad(samples[y][x], later.samples[y][x], 0) >> (depth - 8));
        return mip_pack_bytes(levels[0], levels[1], levels[2], levels[3]);
    }

    __device__ __forceinline__ uint32_t mixed(const Patch &later, int x, int y, int mix, int depth) const
    {
        return mip_mix(samples[y][x], later.samples[y][x], mix, depth);
    }

    __device__ __forceinline__ uint32_t weighed(const Patch &later, int x, int y, uint32_t weights) const
    {
        return (weights & 0xffff) * samples[y][x] + (weights >> 16) * later.samples[y][x];
    }

    __device__ __forceinline__ void filter(MipSurface plane, Footprint at, int depth)
    {
        constexpr int WORDS = SIDE / 2 + 2;
        const unsigned shift = 16 * (at.left & 1);
        const uint8_t *row = plane.data + unsigned(at.top * plane.stride + 2 * (at.left & ~1));
        int across[SIDE + 3][SIDE];
        MIP_UNROLL
        for (int y = 0; y < SIDE + 3; y++, row = mip_next_row(row, plane.stride)) {
            uint32_t words[WORDS + 1] = {}, pairs[2 * WORDS] = {};
            MIP_UNROLL
            for (int i = 0; i < WORDS; i++)
                words[i] = __ldg(reinterpret_cast<const uint32_t *>(row) + i);
            MIP_UNROLL
            for (int i = 0; i < WORDS; i++)
                pairs[2 * i] = __funnelshift_r(words[i], words[i + 1], shift);
            MIP_UNROLL
            for (int i = 0; i < WORDS - 1; i++)
                pairs[2 * i + 1] = __funnelshift_r(pairs[2 * i], pairs[2 * i + 2], 16);
            MIP_UNROLL
            for (int x = 0; x < SIDE; x++)
                across[y][x] = mip_dot2_high(pairs[x + 2], at.taps_x, mip_dot2_low(pairs[x], at.taps_x, 0));
        }
        filter_down(across, at.taps_y, depth);
    }

    __device__ __forceinline__ void filter_clamped(MipSurface plane, MipRect area, Footprint at, int depth)
    {
        int across[SIDE + 3][SIDE] = {};
        MIP_UNROLL
        for (int y = 0; y < SIDE + 3; y++) {
            const uint8_t *row = mip_surface_row(plane, mip_clamp(at.top + y, area.top, area.bottom - 1));
            MIP_UNROLL
            for (int i = 0; i < SIDE + 3; i++) {
                const int sample = __ldg(reinterpret_cast<const uint16_t *>(row) +
                                         mip_clamp(at.left + i, area.left, area.right - 1));
                MIP_UNROLL
                for (int x = 0; x < SIDE; x++)
                    across[y][x] += i >= x && i < x + 4 ? mip_tap(at.taps_x, (i - x) & 3) * sample : 0;
            }
        }
        filter_down(across, at.taps_y, depth);
    }
};

/* Out of line: few patches are at the edge of the area. */
template <class Sample, int SIDE>
MIP_SHARED_CALL Patch<Sample, SIDE> edge_patch(uint8_t *data, int stride, MipRect area, Footprint at,
                                               int depth)
{
    Patch<Sample, SIDE> patch;
    patch.filter_clamped({data, stride, 0, 0}, area, at, depth);
    return patch;
}

template <int SIDE> MIP_SHARED bool lies_inside(MipRect area, Footprint at)
{
    return (at.left >= area.left) & (at.top >= area.top) & (at.left + SIDE + 3 <= area.right) &
           (at.top + SIDE + 3 <= area.bottom);
}

/* The patches of two frames. One test serves both, so that all their loads can be in flight together, and
 * the whole warp, so that it takes one path. */
template <class Sample, int SIDE>
MIP_SHARED void sample_both(Patch<Sample, SIDE> (&patches)[2], MipSurface earlier, MipSurface later,
                            MipRect area, const Footprint (&at)[2], int depth)
{
    if (__all_sync(MIP_ALL_LANES, lies_inside<SIDE>(area, at[0]) & lies_inside<SIDE>(area, at[1]))) {
        patches[0].filter(earlier, at[0], depth);
        patches[1].filter(later, at[1], depth);
    } else {
        patches[0] = edge_patch<Sample, SIDE>(earlier.data, earlier.stride, area, at[0], depth);
        patches[1] = edge_patch<Sample, SIDE>(later.data, later.stride, area, at[1], depth);
    }
}

#endif
