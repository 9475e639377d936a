/* Bringing a tile of the mosaic to a thread block: mirrored, clipped and with the levels applied. */
#ifndef MIP_KERNELS_DEMOSAIC_LOAD_CUH
#define MIP_KERNELS_DEMOSAIC_LOAD_CUH

#include "kernels/common/device.cuh"
#include "kernels/demosaic/lanes.h"

#include "kernels/demosaic/levels.h"

/* The samples that a thread loads at once. They travel as a uint4 of 16-bit values. */
constexpr int RUN = 8;

template <class Change> MIP_SHARED uint4 change_pairs(uint4 run, Change change)
{
    return make_uint4(change(run.x), change(run.y), change(run.z), change(run.w));
}

MIP_SHARED uint4 fetch_run(const uint8_t *samples)
{
    const uint2 bytes = __ldg(reinterpret_cast<const uint2 *>(samples));
    return make_uint4(bytes.x, bytes.y, 0, 0);
}

MIP_SHARED uint4 fetch_run(const uint16_t *samples)
{
    return __ldg(reinterpret_cast<const uint4 *>(samples));
}

template <class Sample> MIP_SHARED uint4 widen_run(uint4 fetched)
{
    if (sizeof(Sample) == 2)
        return fetched;
    return make_uint4(__byte_perm(fetched.x, 0, 0x4140), __byte_perm(fetched.x, 0, 0x4342),
                      __byte_perm(fetched.y, 0, 0x4140), __byte_perm(fetched.y, 0, 0x4342));
}

/* Clips the samples and applies the levels. */
template <class Sample> MIP_SHARED uint4 prepare_run(const MipDemosaicArgs &args, uint4 run, int tile_row)
{
    if (sizeof(Sample) == 2)
        run = change_pairs(run, [&](uint32_t pair) { return __vminu2(pair, args.maximum * 0x10001u); });
    if (!args.levels.active)
        return run;
    const uint32_t *scales = args.levels.scales[tile_row & 1];
    return change_pairs(run, [&](uint32_t pair) {
        return mip_demosaic_apply_level(pair & 0xffff, args.levels.black, scales[0], args.maximum) |
               uint32_t(mip_demosaic_apply_level(pair >> 16, args.levels.black, scales[1], args.maximum))
                   << 16;
    });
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

/* What fetch_run() would give if the row went on beyond its ends. */
template <class Sample> MIP_SHARED uint4 gather_run(const Sample *row, const int (&columns)[RUN])
{
    constexpr int PER_WORD = 4 / sizeof(Sample);
    uint32_t words[4] = {};
    MIP_UNROLL
    for (int i = 0; i < RUN; i++)
        words[i / PER_WORD] |= uint32_t(__ldg(row + columns[i])) << i % PER_WORD * 8 * sizeof(Sample);
    return make_uint4(words[0], words[1], words[2], words[3]);
}

/* A thread keeps to one column of runs, and all its loads are under way before it uses the first. */
template <class Sample, int RUNS, int ROWS, int THREADS, class Keep>
MIP_SHARED void load_samples(const MipDemosaicArgs &args, int left, int top, Keep keep)
{
    constexpr int ROWS_AT_ONCE = THREADS / RUNS, ROUNDS = (ROWS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    const int first_row = threadIdx.x / RUNS, column = threadIdx.x % RUNS * RUN, x = left + column;
    if (first_row >= ROWS_AT_ONCE)
        return;
    int rows[ROUNDS];
    mirror_all(rows, top + first_row, ROWS_AT_ONCE, args.height);
    const auto samples = [&](int i) {
        return reinterpret_cast<const Sample *>(mip_demosaic_row(args.mosaic, rows[i]));
    };
    const auto wanted = [&](int i) { return i < ROUNDS - 1 || first_row + i * ROWS_AT_ONCE < ROWS; };

    const bool inside = x >= 0 && x + RUN <= args.width;
    uint4 fetched[ROUNDS] = {};
    MIP_UNROLL
    for (int i = 0; i < ROUNDS; i++) {
        if (inside && wanted(i))
            fetched[i] = fetch_run(samples(i) + x);
    }
    if (!inside) {
        int columns[RUN];
        mirror_all(columns, x, 1, args.width);
        MIP_UNROLL
        for (int i = 0; i < ROUNDS; i++)
            fetched[i] = gather_run(samples(i), columns);
    }
    MIP_UNROLL
    for (int i = 0; i < ROUNDS; i++) {
        const int row = first_row + i * ROWS_AT_ONCE;
        if (wanted(i))
            keep(column, row, prepare_run<Sample>(args, widen_run<Sample>(fetched[i]), row));
    }
}

/* Calls keep(column, row, run) for RUNS x ROWS runs from (left, top) of the mosaic. `left` is a multiple of
 * RUN, and `top` is an even number of rows from args.first_row. */
template <int RUNS, int ROWS, int THREADS, class Keep>
MIP_SHARED void load_tile(const MipDemosaicArgs &args, int left, int top, Keep keep)
{
    if (args.depth > 8)
        load_samples<uint16_t, RUNS, ROWS, THREADS>(args, left, top, keep);
    else
        load_samples<uint8_t, RUNS, ROWS, THREADS>(args, left, top, keep);
}

#endif
