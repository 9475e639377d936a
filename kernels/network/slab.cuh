/* A warp's share of a layer, on the tensor cores. A lane holds four channels of one column of a slab, as a
 * word for each row. Results come out in the same places, so layers follow each other in registers. */
#ifndef MIP_KERNELS_NETWORK_SLAB_CUH
#define MIP_KERNELS_NETWORK_SLAB_CUH

#include "kernels/common/device.cuh"
#include "kernels/network/layer.h"

MIP_SHARED int slab_column()
{
    return threadIdx.x % MIP_WARP / 4;
}

/* Which word of a group this lane holds. */
MIP_SHARED int slab_word()
{
    return threadIdx.x % 4;
}

/* The top left cell of this warp's slab, in raster order along grid x. It may be below the last row. */
MIP_SHARED MipVector slab_origin(MipVector cells)
{
    const unsigned index = blockIdx.x * MIP_NETWORK_WARPS + threadIdx.x / MIP_WARP,
                   across = mip_slab_count(cells).x;
    return mip_vector(index % across * MIP_STRIPE, index / across * MIP_STRIPE_ROWS);
}

MIP_SHARED uint32_t *slab_word_at(uint8_t *cell)
{
    return reinterpret_cast<uint32_t *>(cell) + slab_word();
}

struct Slab {
    uint32_t rows[MIP_STRIPE_ROWS];
};

struct SlabSums {
    int at[MIP_STRIPE_ROWS][4];
    int shifts[4];

    __device__ __forceinline__ SlabSums(const MipFilter *filter, const int32_t *biases)
    {
        const int4 bias = __ldg(reinterpret_cast<const int4 *>(biases) + slab_word()),
                   shift = __ldg(reinterpret_cast<const int4 *>(filter->shifts) + slab_word());
        shifts[0] = shift.x, shifts[1] = shift.y, shifts[2] = shift.z, shifts[3] = shift.w;
        MIP_UNROLL
        for (int y = 0; y < MIP_STRIPE_ROWS; y++)
            at[y][0] = bias.x, at[y][1] = bias.y, at[y][2] = bias.z, at[y][3] = bias.w;
    }

    __device__ __forceinline__ explicit SlabSums(const MipFilter *filter) : SlabSums(filter, filter->biases)
    {
    }

    __device__ __forceinline__ void add(const Slab &inputs, const MipWeights *weights)
    {
        mip_multiply_slab(at, inputs.rows,
                          __ldg(reinterpret_cast<const uint2 *>(weights->at[slab_word()]) + slab_column()));
    }

    __device__ __forceinline__ int shifted(int y, int channel) const
    {
        return at[y][channel] >> shifts[channel];
    }

    /* As mip_activation(). Twice the value saturates at 255, which halves to MIP_MOST_ACTIVE. */
    __device__ __forceinline__ uint32_t activations(int y, uint32_t added = 0) const
    {
        int doubled[4];
        MIP_UNROLL
        for (int i = 0; i < 4; i++)
            doubled[i] = 2 * (shifted(y, i) + int(added >> 8 * i & 255));
        return mip_pack_bytes(doubled[0], doubled[1], doubled[2], doubled[3]) >> 1 & 0x7f7f7f7f;
    }

    __device__ __forceinline__ Slab activations() const
    {
        return {{activations(0), activations(1), activations(2), activations(3)}};
    }
};

#endif
