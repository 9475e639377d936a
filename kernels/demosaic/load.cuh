/* Bringing a tile of the mosaic to a thread block: unpacked, mirrored, clipped and with the levels applied.
 */
#ifndef MIP_KERNELS_DEMOSAIC_LOAD_CUH
#define MIP_KERNELS_DEMOSAIC_LOAD_CUH

#include "kernels/common/device.cuh"
#include "kernels/demosaic/lanes.h"

#include "kernels/demosaic/levels.h"
#include "kernels/demosaic/storage.cuh"

MIP_SHARED uint4 level_run(const MipDemosaicArgs &args, uint4 run, int tile_row)
{
    if (!args.levels.active)
        return run;
    const uint32_t *scales = args.levels.scales[tile_row & 1];
    return change_pairs(run, [&](uint32_t pair) {
        return mip_demosaic_apply_level(pair & 0xffff, args.levels.black, scales[0], args.maximum) |
               uint32_t(mip_demosaic_apply_level(pair >> 16, args.levels.black, scales[1], args.maximum))
                   << 16;
    });
}

/* A thread keeps to one column of runs, and all its loads are under way before it uses the first. */
template <class Storage, int RUNS, int ROWS, int THREADS, class Keep>
MIP_SHARED void load_samples(const MipDemosaicArgs &args, int left, int top, Keep keep)
{
    constexpr int ROWS_AT_ONCE = THREADS / RUNS, ROUNDS = (ROWS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    const int first_row = threadIdx.x / RUNS, column = threadIdx.x % RUNS * RUN, x = left + column;
    if (first_row >= ROWS_AT_ONCE)
        return;
    int rows[ROUNDS];
    mirror_all(rows, top + first_row, ROWS_AT_ONCE, args.height);
    const auto samples = [&](int i) { return mip_demosaic_row(args.mosaic, rows[i]); };
    const auto wanted = [&](int i) { return i < ROUNDS - 1 || first_row + i * ROWS_AT_ONCE < ROWS; };

    const bool inside = x >= 0 && x + RUN <= args.width;
    uint4 fetched[ROUNDS] = {};
    MIP_UNROLL
    for (int i = 0; i < ROUNDS; i++) {
        if (inside && wanted(i))
            fetched[i] = Storage::fetch(samples(i), x);
    }
    if (!inside)
        Storage::gather(fetched, samples, x, args.width);
    MIP_UNROLL
    for (int i = 0; i < ROUNDS; i++) {
        const int row = first_row + i * ROWS_AT_ONCE;
        if (wanted(i))
            keep(column, row, level_run(args, Storage::widen(args, fetched[i], !inside), row));
    }
}

/* Calls keep(column, row, run) for RUNS x ROWS runs from (left, top) of the mosaic. `left` is a multiple of
 * RUN, and `top` is an even number of rows from args.first_row. */
template <bool EXTRAS, int RUNS, int ROWS, int THREADS, class Keep>
MIP_SHARED void load_tile(const MipDemosaicArgs &args, int left, int top, Keep keep)
{
    if (EXTRAS && args.mipi && args.depth == 10)
        load_samples<Mipi<10>, RUNS, ROWS, THREADS>(args, left, top, keep);
    else if (EXTRAS && args.mipi)
        load_samples<Mipi<12>, RUNS, ROWS, THREADS>(args, left, top, keep);
    else if (EXTRAS && args.unused_bits)
        load_samples<Words<true>, RUNS, ROWS, THREADS>(args, left, top, keep);
    else if (args.depth > 8)
        load_samples<Words<false>, RUNS, ROWS, THREADS>(args, left, top, keep);
    else
        load_samples<Bytes, RUNS, ROWS, THREADS>(args, left, top, keep);
}

#endif
