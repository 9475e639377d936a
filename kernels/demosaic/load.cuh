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

template <class Sample>
static __device__ __noinline__ uint4 gather_mirrored_run(const Sample *row, int x, int width)
{
    int columns[RUN];
    MIP_UNROLL
    for (int i = 0; i < RUN; i++)
        columns[i] = mip_bayer_mirror(x + i, width);
    return change_pairs(make_uint4(0, 2, 4, 6), [&](uint32_t i) {
        return __ldg(row + columns[i]) | uint32_t(__ldg(row + columns[i + 1])) << 16;
    });
}

template <class Sample> MIP_SHARED uint4 prepare_run(const MipDemosaicArgs &args, uint4 run, int tile_row)
{
    if (sizeof(Sample) == 2)
        run = change_pairs(run, [&](uint32_t pair) { return __vminu2(pair, args.maximum * 0x10001u); });
    if (!args.levels.active)
        return run;
    const uint32_t *scales = args.levels.scales[tile_row & 1];
    return change_pairs(run, [&](uint32_t pair) {
        return mip_apply_level(pair & 0xffff, args.levels.black, scales[0], args.maximum) |
               uint32_t(mip_apply_level(pair >> 16, args.levels.black, scales[1], args.maximum)) << 16;
    });
}

/* All loads are under way before the first is used. */
template <class Sample, int RUNS, int ROWS, int THREADS, class Keep>
MIP_SHARED void load_samples(const MipDemosaicArgs &args, int left, int top, Keep keep)
{
    constexpr int ROWS_AT_ONCE = THREADS / RUNS, ROUNDS = (ROWS + ROWS_AT_ONCE - 1) / ROWS_AT_ONCE;
    const int first_row = threadIdx.x / RUNS, column = threadIdx.x % RUNS * RUN, x = left + column;
    if (first_row >= ROWS_AT_ONCE)
        return;
    const bool inside = x >= 0 && x + RUN <= args.width;
    const Sample *rows[ROUNDS];
    uint4 fetched[ROUNDS];
    MIP_UNROLL
    for (int i = 0; i < ROUNDS; i++) {
        const int y = top + min(first_row + i * ROWS_AT_ONCE, ROWS - 1);
        rows[i] = reinterpret_cast<const Sample *>(mip_row(args.mosaic, mip_bayer_mirror(y, args.height)));
    }
    if (inside) {
        MIP_UNROLL
        for (int i = 0; i < ROUNDS; i++)
            fetched[i] = fetch_run(rows[i] + x);
    }
    MIP_UNROLL
    for (int i = 0; i < ROUNDS; i++) {
        const int row = first_row + i * ROWS_AT_ONCE;
        if (row >= ROWS)
            break;
        const uint4 run =
            inside ? widen_run<Sample>(fetched[i]) : gather_mirrored_run(rows[i], x, args.width);
        keep(column, row, prepare_run<Sample>(args, run, row));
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
