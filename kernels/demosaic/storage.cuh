/* The ways in which a row of the mosaic may lie in memory. Each has three steps:
 *   fetch   loads the run from x on, a multiple of RUN, and does not wait for it
 *   gather  does so for several rows where the run is not all inside the picture
 *   widen   makes samples of 0..maximum from either
 * Rows are aligned to 16 bytes, and no byte beyond a row's end is read. */
#ifndef MIP_KERNELS_DEMOSAIC_STORAGE_CUH
#define MIP_KERNELS_DEMOSAIC_STORAGE_CUH

#include "kernels/common/device.cuh"
#include "kernels/demosaic/args.h"
#include "kernels/demosaic/mipi.h"

/* The samples that a thread loads at once. They travel as a uint4 of 16-bit values. */
constexpr int RUN = 8;

template <class Change> MIP_SHARED uint4 change_pairs(uint4 run, Change change)
{
    return make_uint4(change(run.x), change(run.y), change(run.z), change(run.w));
}

/* mip_bayer_mirror() of first + i * step. If the picture is larger than the halo, one reflection does for
 * every sample that a pixel depends on, and the others only have to lie inside. */
template <int COUNT> MIP_SHARED void mirror_all(int (&positions)[COUNT], int first, int step, int size)
{
    MIP_UNROLL
    for (int i = 0; i < COUNT; i++)
        positions[i] = max(min(abs(first + i * step), 2 * (size - 1) - (first + i * step)), 0);
    if (size > MIP_HQ_HALO)
        return;
    MIP_UNROLL
    for (int i = 0; i < COUNT; i++)
        positions[i] = mip_bayer_mirror(first + i * step, size);
}

template <class Sample> struct WholeSamples {
    template <int ROWS, class Row> MIP_SHARED void gather(uint4 (&runs)[ROWS], Row row, int x, int width)
    {
        constexpr int PER_WORD = 4 / sizeof(Sample);
        int columns[RUN];
        mirror_all(columns, x, 1, width);
        MIP_UNROLL
        for (int y = 0; y < ROWS; y++) {
            const Sample *samples = reinterpret_cast<const Sample *>(row(y));
            uint32_t words[4] = {};
            MIP_UNROLL
            for (int i = 0; i < RUN; i++)
                words[i / PER_WORD] |= uint32_t(__ldg(samples + columns[i]))
                                       << i % PER_WORD * 8 * sizeof(Sample);
            runs[y] = make_uint4(words[0], words[1], words[2], words[3]);
        }
    }
};

struct Bytes : WholeSamples<uint8_t> {
    MIP_SHARED uint4 fetch(const uint8_t *row, int x)
    {
        const uint2 bytes = __ldg(reinterpret_cast<const uint2 *>(row + x));
        return make_uint4(bytes.x, bytes.y, 0, 0);
    }

    MIP_SHARED uint4 widen(const MipDemosaicArgs &, uint4 fetched, bool)
    {
        return make_uint4(__byte_perm(fetched.x, 0, 0x4140), __byte_perm(fetched.x, 0, 0x4342),
                          __byte_perm(fetched.y, 0, 0x4140), __byte_perm(fetched.y, 0, 0x4342));
    }
};

template <bool HIGH_BITS> struct Words : WholeSamples<uint16_t> {
    MIP_SHARED uint4 fetch(const uint8_t *row, int x)
    {
        return __ldg(reinterpret_cast<const uint4 *>(reinterpret_cast<const uint16_t *>(row) + x));
    }

    MIP_SHARED uint4 widen(const MipDemosaicArgs &args, uint4 fetched, bool)
    {
        return change_pairs(fetched, [&](uint32_t pair) {
            const uint32_t maxima = args.maximum * 0x10001u;
            return HIGH_BITS ? pair >> args.unused_bits & maxima : __vminu2(pair, maxima);
        });
    }
};

template <int DEPTH> struct Mipi {
    static constexpr int LOW_BITS = DEPTH - 8;

    /* Column by column, each shifted in from the top: two loads a sample all at once would spill registers.
     */
    template <int ROWS, class Row> MIP_SHARED void gather(uint4 (&runs)[ROWS], Row row, int x, int width)
    {
#pragma unroll 1
        for (int i = 0; i < RUN; i++) {
            const int column = mip_bayer_mirror(x + i, width);
            MIP_UNROLL
            for (int y = 0; y < ROWS; y++) {
                const uint4 run = runs[y];
                runs[y] = make_uint4(__funnelshift_r(run.x, run.y, 16), __funnelshift_r(run.y, run.z, 16),
                                     __funnelshift_r(run.z, run.w, 16),
                                     __funnelshift_r(run.w, mip_mipi_sample(row(y), column, DEPTH), 16));
            }
        }
    }

    /* A run is DEPTH bytes. Ten are two words and a half, which in every second run comes first; `w` says so.
     */
    MIP_SHARED uint4 fetch(const uint8_t *row, int x)
    {
        const int first = x / RUN * DEPTH, lead = first & 2;
        const uint32_t *words = reinterpret_cast<const uint32_t *>(row + first + lead);
        if (DEPTH == 12)
            return make_uint4(__ldg(words), __ldg(words + 1), __ldg(words + 2), 0);
        const uint16_t *half = reinterpret_cast<const uint16_t *>(row + first + (lead ? 0 : 8));
        return make_uint4(__ldg(words), __ldg(words + 1), __ldg(half), lead);
    }

    /* Two samples: `uppers` has a byte of each in its halves, and `lowers` starts with their other bits. */
    MIP_SHARED uint32_t pair_of(uint32_t uppers, uint32_t lowers)
    {
        return uppers << LOW_BITS | ((lowers | lowers << (16 - LOW_BITS)) & ((1 << LOW_BITS) - 1) * 0x10001u);
    }

    MIP_SHARED uint4 widen(const MipDemosaicArgs &, uint4 fetched, bool gathered)
    {
        if (gathered)
            return fetched;
        uint32_t words[] = {fetched.x, fetched.y, fetched.z};
        if (fetched.w) {
            words[0] = __byte_perm(fetched.z, fetched.x, 0x5410);
            words[1] = __byte_perm(fetched.x, fetched.y, 0x5432);
            words[2] = fetched.y >> 16;
        }
        constexpr int GROUP = 8 / LOW_BITS;
        uint32_t pairs[RUN / 2];
        MIP_UNROLL
        for (int i = 0; i < RUN; i += 2) {
            const int upper = i + i / GROUP, lower = i / GROUP * (GROUP + 1) + GROUP;
            const uint32_t uppers =
                __byte_perm(words[upper / 4], words[(upper + 1) / 4], upper % 4 * 0x101 + 0x100);
            const uint32_t lowers = words[lower / 4] >> (lower % 4 * 8 + i % GROUP * LOW_BITS);
            pairs[i / 2] = pair_of(uppers & 0x00ff00ff, lowers & 0xff);
        }
        return make_uint4(pairs[0], pairs[1], pairs[2], pairs[3]);
    }
};

#endif
