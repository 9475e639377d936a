/* Makes kernels of a list of passes. Include it before the list. */
#ifndef MIP_KERNELS_COMMON_PASS_CUH
#define MIP_KERNELS_COMMON_PASS_CUH

#include "kernels/common/device.cuh"
#include "kernels/common/pass.h"

template <class Args> struct PassLaunch {
    static_assert(alignof(Args) <= sizeof(MipPassHeader), "the arguments follow the header without a gap");
    static_assert(sizeof(Args) <= MIP_MAX_PASS_ARGS, "the runner has room for the arguments");
    MipPassHeader header;
    Args pass;
};

/* False for the lanes beyond the last item. */
template <int LANES> MIP_SHARED bool find_item(MipPassHeader header, MipItem *item)
{
    const unsigned index = blockIdx.x * (MIP_PASS_THREADS / LANES) + threadIdx.x / LANES,
                   columns = header.columns;
    const unsigned first_lane = threadIdx.x % MIP_WARP / LANES * LANES;
    *item = {int(index % columns),
             int(index / columns),
             int(blockIdx.y),
             int(threadIdx.x % LANES),
             LANES,
             MIP_ALL_LANES >> (LANES < MIP_WARP ? MIP_WARP - LANES : 0) << first_lane};
    return item->y < header.rows;
}

/* A pass's kernel. Reference: the same function, run by the CPU as a team of one.
 * Mapping: items in raster order along grid x, a team of neighbouring lanes each; grid y is the item's z.
 *          In a search the lanes take one candidate each; over pixels they take neighbouring samples.
 * Traffic: frames and fields are small enough to stay in the L2 cache from pass to pass.
 * Exact:   teams reduce by integer sums and minima, and atomics are integer sums and maxima. */
#define MIP_DEFINE_PASS_KERNEL(name, function, Args, lanes)        \
    MIP_KERNEL(pass_##name, PassLaunch<Args>, MIP_PASS_THREADS, 5) \
    {                                                              \
        MipItem item;                                              \
        if (find_item<lanes>(args.header, &item))                  \
            function(&args.pass, item);                            \
    }

#endif
