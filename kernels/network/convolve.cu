#include "kernels/network/slab.cuh"

/* One layer. Reference: mip_convolved_channel().
 * Mapping: a warp makes one group of a slab's outputs; grid y is the filter.
 * Traffic: a load takes a row of a slab, which is 128 bytes in succession. Taps share their rows in
 * registers, and filters share them through the L1 and L2 caches. Edges:   tensors have zeros around them, so
 * only stores are tested. Exact:   integer sums in any order. */
template <int SIDE, int STRIDE> MIP_SHARED void convolve(const MipConvolveArgs &args)
{
    constexpr int ROWS = (MIP_STRIPE_ROWS - 1) * STRIDE + SIDE;
    const MipVector size = mip_convolved_size(&args), origin = slab_origin(size);
    if (origin.y >= size.y || *args.needless)
        return;
    const int x = origin.x + slab_column(), groups = args.layer.shape.inputs;
    const MipFilter *filter = mip_filter(args.layer, blockIdx.y);
    SlabSums sums(filter);
    for (int group = 0; group < groups; group++) {
        MIP_UNROLL
        for (int i = 0; i < SIDE; i++) {
            uint32_t rows[ROWS];
            MIP_UNROLL
            for (int y = 0; y < ROWS; y++)
                rows[y] = __ldg(slab_word_at(mip_tensor_at(args.in, group, x * STRIDE + i - SIDE / 2,
                                                           origin.y * STRIDE + y - SIDE / 2)));
            MIP_UNROLL
            for (int j = 0; j < SIDE; j++)
                sums.add({{rows[j], rows[j + STRIDE], rows[j + 2 * STRIDE], rows[j + 3 * STRIDE]}},
                         mip_filter_weights(filter) + (j * SIDE + i) * groups + group);
        }
    }
    MIP_UNROLL
    for (int y = 0; y < MIP_STRIPE_ROWS; y++) {
        if (x >= size.x || origin.y + y >= size.y)
            break;
        uint32_t *to = slab_word_at(mip_convolved_at(&args, blockIdx.y, x, origin.y + y));
        *to = sums.activations(y, args.layer.shape.adds ? *to : 0);
    }
}

MIP_KERNEL(convolve_1, MipConvolveArgs, MIP_NETWORK_THREADS, 8)
{
    convolve<1, 1>(args);
}

MIP_KERNEL(convolve_3, MipConvolveArgs, MIP_NETWORK_THREADS, 8)
{
    convolve<3, 1>(args);
}

MIP_KERNEL(convolve_3_strided, MipConvolveArgs, MIP_NETWORK_THREADS, 6)
{
    convolve<3, 2>(args);
}
