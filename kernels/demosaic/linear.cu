#include "kernels/demosaic/load.cuh"
#include "kernels/demosaic/store.cuh"

#include "kernels/demosaic/linear.h"

namespace
{

constexpr int WARPS = MIP_LINEAR_THREADS / MIP_WARP;
constexpr int ROWS = MIP_LINEAR_TILE_HEIGHT + 2 * MIP_LINEAR_HALO;
constexpr int PITCH = MIP_LINEAR_TILE_WIDTH + 2 * RUN; /* whole runs, so that every load is aligned */
constexpr int WINDOW_ROWS = 2 + 2 * MIP_LINEAR_HALO, WINDOW_PITCH = QUAD + 2 * MIP_LINEAR_HALO;
static_assert(MIP_LINEAR_TILE_WIDTH == MIP_WARP * QUAD, "a warp spans the tile");

struct LinearShared {
    __align__(16) uint16_t samples[ROWS][PITCH];
    uint4 exchange[WARPS][MIP_WARP * Layout<4, 2>::PIECES];
};
[[maybe_unused]] constexpr int RESIDENT_BLOCKS =
    mip_blocks_that_fit(1024 / MIP_LINEAR_THREADS, sizeof(LinearShared));

/* The samples around two quads, one above the other, in registers. */
struct Window {
    uint16_t samples[WINDOW_ROWS * WINDOW_PITCH];
};

MIP_SHARED Window read_window(const LinearShared &shared, int column, int row)
{
    Window window;
    MIP_UNROLL
    for (int y = 0; y < WINDOW_ROWS; y++) {
        const uint32_t *from = reinterpret_cast<const uint32_t *>(&shared.samples[row + y][RUN + column]);
        const uint2 middle = *reinterpret_cast<const uint2 *>(from);
        const uint32_t pairs[] = {from[-1], middle.x, middle.y, from[2]};
        MIP_UNROLL
        for (int x = 0; x < WINDOW_PITCH; x++)
            window.samples[y * WINDOW_PITCH + x] = uint16_t(pairs[x / 2] >> x % 2 * 16);
    }
    return window;
}

template <bool MHC, bool EXTRAS>
MIP_SHARED Quad filter_quad(const MipDemosaicArgs &args, const Window &window, int y)
{
    const uint16_t *first = &window.samples[(y + MIP_LINEAR_HALO) * WINDOW_PITCH + MIP_LINEAR_HALO];
    MipSitePixel pixels[QUAD];
    MIP_UNROLL
    for (int x = 0; x < QUAD; x++)
        pixels[x] = mip_linear_pixel(MHC, (x + y) % 2, mip_surround(first + x, WINDOW_PITCH), args.maximum);
    return make_quad<EXTRAS>(args, pixels, y);
}

template <bool MHC, bool EXTRAS> MIP_SHARED void demosaic_tile(const MipDemosaicArgs &args)
{
    __shared__ LinearShared shared;
    const int left = blockIdx.x * MIP_LINEAR_TILE_WIDTH;
    const int top = args.first_row + int(blockIdx.y) * MIP_LINEAR_TILE_HEIGHT;
    load_tile<EXTRAS, PITCH / RUN, ROWS, MIP_LINEAR_THREADS>(
        args, left - RUN, top - MIP_LINEAR_HALO, [&](int column, int row, uint4 run) {
            *reinterpret_cast<uint4 *>(&shared.samples[row][column]) = run;
        });
    __syncthreads();

    const int warp = threadIdx.x / MIP_WARP, column = threadIdx.x % MIP_WARP * QUAD;
    with_layout(args, [&](auto layout) {
#pragma unroll 1
        for (int row = 2 * warp; row < MIP_LINEAR_TILE_HEIGHT; row += 2 * WARPS) {
            const Window window = read_window(shared, column, row);
            MIP_UNROLL
            for (int y = 0; y < 2; y++)
                store_warp_quads<decltype(layout)>(args, filter_quad<MHC, EXTRAS>(args, window, y),
                                                   left + column, top + row + y, shared.exchange[warp]);
        }
    });
}

} // namespace

/* Bilinear and MHC, every depth and layout. Reference: mip_linear_pixel().
 * Mapping: a thread block takes a tile of 128x32; a warp takes two rows at a time, a lane 4x2 pixels.
 * Traffic: reads 144x36 samples into shared memory, and writes each pixel once in full sectors. Neighbouring
 *          tiles find the overlap in L2, so DRAM sees each sample once, and DRAM is the limit.
 * Edges:   mirrored while loading; only the stores test bounds.
 * Exact:   integers only, and no value is combined across threads. */
MIP_KERNEL(demosaic_bilinear, MipDemosaicArgs, MIP_LINEAR_THREADS, RESIDENT_BLOCKS)
{
    demosaic_tile<false, false>(args);
}

MIP_KERNEL(demosaic_mhc, MipDemosaicArgs, MIP_LINEAR_THREADS, RESIDENT_BLOCKS)
{
    demosaic_tile<true, false>(args);
}

/* The same with packed samples, a matrix or a curve, whose table is read through the L1 cache. */
MIP_KERNEL(demosaic_bilinear_extras, MipDemosaicArgs, MIP_LINEAR_THREADS, RESIDENT_BLOCKS)
{
    demosaic_tile<false, true>(args);
}

MIP_KERNEL(demosaic_mhc_extras, MipDemosaicArgs, MIP_LINEAR_THREADS, RESIDENT_BLOCKS)
{
    demosaic_tile<true, true>(args);
}
