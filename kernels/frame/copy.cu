#include "kernels/common/device.cuh"
#include "kernels/frame/copy.h"
#include "kernels/frame/repack.h"

/* Copies rows at any alignment and any stride, which the driver's own copies do not take.
 * Mapping: grid y is the row; a thread block takes 4,096 bytes of it, neighbouring lanes neighbouring bytes.
 * Traffic: each byte is read once and written once.
 * Edges:   nothing beyond a row's last byte is touched. */
MIP_KERNEL(copy_rows, MipCopyArgs, MIP_COPY_THREADS, 1)
{
    const uint8_t *from = mip_row(args.source, blockIdx.y);
    uint8_t *to = mip_row(args.destination, blockIdx.y);
    const int64_t first = int64_t(blockIdx.x) * MIP_COPY_THREADS * MIP_COPY_BYTES_PER_THREAD + threadIdx.x;
    MIP_UNROLL
    for (int i = 0; i < MIP_COPY_BYTES_PER_THREAD; i++) {
        const int64_t x = first + i * MIP_COPY_THREADS;
        if (x < args.row_bytes)
            to[x] = from[x];
    }
}

/* Copies a picture into another layout. Reference: repack_row().
 * Mapping: grid z is the component and y the row; a thread block takes 1,024 samples of it.
 * Traffic: each sample is read once and written once.
 * Edges:   blocks beyond a subsampled component do nothing. */
MIP_KERNEL(repack_rows, MipRepackArgs, MIP_REPACK_THREADS, 1)
{
    const MipRepackComponent component = args.components[blockIdx.z];
    const int y = int(blockIdx.y),
              first = int(blockIdx.x * MIP_REPACK_THREADS * MIP_REPACK_SAMPLES_PER_THREAD + threadIdx.x);
    MIP_UNROLL
    for (int i = 0; i < MIP_REPACK_SAMPLES_PER_THREAD; i++) {
        const int x = first + i * MIP_REPACK_THREADS;
        if (x < component.width && y < component.height)
            mip_repack_sample(&component, args.depth, x, y);
    }
}
