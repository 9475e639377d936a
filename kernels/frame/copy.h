#ifndef MIP_KERNELS_FRAME_COPY_H
#define MIP_KERNELS_FRAME_COPY_H

#include "kernels/common/geometry.h"

enum { MIP_COPY_THREADS = 256, MIP_COPY_BYTES_PER_THREAD = 16 };

typedef struct MipCopyArgs {
    MipPlane destination, source;
    int64_t row_bytes;
} MipCopyArgs;

#endif
