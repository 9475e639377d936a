/* Copies to, from and within the device. Ordinary host memory goes through a few pinned chunks, which is
 * several times as fast as the driver's own way and lets the host fill one while another travels. */
#ifndef MIP_CUDA_COPY_H
#define MIP_CUDA_COPY_H

#include "base/region.h"
#include "cuda/dispatch.h"
#include "kernels/frame/repack.h"

enum { MIP_COPY_CHUNKS = 6, MIP_COPY_CHUNK_BYTES = 2 << 20 };

typedef struct MipCopier {
    CUfunction kernel, repacker;
    uint8_t *chunks; /* pinned */
    CUevent travelled[MIP_COPY_CHUNKS];
    int next;
} MipCopier;

MotioninterpStatus mip_copier_init(MipCuda *cuda, MotioninterpMessage *error);
void mip_copier_free(MipCuda *cuda);

/* At least one side is on the device. Ordinary host memory is finished with on return. */
void mip_cuda_copy(MipCuda *cuda, MipPool *pool, MipStream stream, const MipRegion *destination,
                   const MipRegion *source);

/* Within the device, on the compute stream. The first of the components is the largest. */
void mip_cuda_repack(MipCuda *cuda, const MipRepackArgs *args, int components);

#endif
