/* Makes kernels of a list of passes. Include it before the list. */
#ifndef MIP_KERNELS_COMMON_PASS_CUH
#define MIP_KERNELS_COMMON_PASS_CUH

#include "kernels/common/device.cuh"
#include "kernels/common/pass.h"

template <class Args> struct PassLaunch {
    static_assert(alignof(Args) <= alignof(MipPassHeader), "the arguments follow the header without a gap");
    static_assert(sizeof(Args) <= MIP_MAX_PASS_ARGS, "the runner has room for the arguments");
    MipPassHeader header;
    Args pass;
};

/* Beyond the last item, y is not less than the rows. */
template <int LANES> MIP_SHARED MipItem item_at(MipPassHeader header, unsigned index)
{
    /* The estimate of the row is right or one too small. */
    const unsigned columns = header.columns, row = __umulhi(index, unsigned(header.column_inverse)),
                   rest = index - row * columns;
    const unsigned first_lane = threadIdx.x % MIP_WARP / LANES * LANES;
    return {int(rest < columns ? rest : rest - columns),
            int(row + (rest >= columns)),
            int(blockIdx.y),
            int(threadIdx.x % LANES),
            LANES,
            MIP_ALL_LANES >> (LANES < MIP_WARP ? MIP_WARP - LANES : 0) << first_lane};
}

/* A pass's kernel. Reference: the same function, run by the CPU as a team of one.
 * Mapping: items in raster order along grid x, a team of neighbouring lanes each; grid y is the item's z.
 *          In a search the lanes take one candidate each; over pixels they take neighbouring samples.
 * Traffic: frames and fields are small enough to stay in the L2 cache from pass to pass.
 * Exact:   teams reduce by integer sums and minima, and atomics are integer sums and maxima. */
#define MIP_DEFINE_PASS_KERNEL(name, function, Args, lanes)                                             \
    MIP_KERNEL(pass_##name, PassLaunch<Args>, MIP_PASS_THREADS, 5)                                      \
    {                                                                                                   \
        const MipItem item =                                                                            \
            item_at<lanes>(args.header, blockIdx.x * (MIP_PASS_THREADS / lanes) + threadIdx.x / lanes); \
        if (item.y < args.header.rows)                                                                  \
            function(&args.pass, item);                                                                 \
    }

/* The kernel of a pass in which few items have work, and those have much. Teams first call
 * mip_dismiss_NAME(), which returns true if it has done all that the pass would do for the item. The whole
 * warp then runs the pass on each of the others. Busy items come in clusters, so a warp's items lie far
 * apart. */
#define MIP_DEFINE_SPARSE_PASS_KERNEL(name, function, Args, lanes)                                       \
    MIP_KERNEL(pass_##name, PassLaunch<Args>, MIP_PASS_THREADS, 5)                                       \
    {                                                                                                    \
        const unsigned warps = gridDim.x * (MIP_PASS_THREADS / MIP_WARP),                                \
                       warp = (blockIdx.x * MIP_PASS_THREADS + threadIdx.x) / MIP_WARP;                  \
        const MipItem item = item_at<lanes>(args.header, threadIdx.x % MIP_WARP / lanes * warps + warp); \
        const bool is_busy = item.y < args.header.rows && !mip_dismiss_##name(&args.pass, item);         \
        __syncwarp();                                                                                    \
        for (unsigned busy = __ballot_sync(MIP_ALL_LANES, is_busy && item.lane == 0); busy;              \
             busy &= busy - 1)                                                                           \
            function(&args.pass,                                                                         \
                     item_at<MIP_WARP>(args.header, mip_lowest_bit(busy) / lanes * warps + warp));       \
    }

#endif
