/* Moving samples from one layout to another, at any alignment. */
#ifndef MIP_KERNELS_FRAME_REPACK_H
#define MIP_KERNELS_FRAME_REPACK_H

#include "kernels/common/geometry.h"

enum { MIP_REPACK_THREADS = 256, MIP_REPACK_SAMPLES_PER_THREAD = 4 };

typedef struct MipRepackSide {
    MipPlane plane; /* it points at the component's first sample */
    int step;       /* bytes from a sample to the next */
    int shift;      /* how far stored samples are shifted up */
} MipRepackSide;

typedef struct MipRepackComponent {
    MipRepackSide to, from;
    int width, height;
} MipRepackComponent;

typedef struct MipRepackArgs {
    MipRepackComponent components[4];
    int depth;
} MipRepackArgs;

MIP_SHARED void mip_repack_sample(const MipRepackComponent *component, int depth, int x, int y)
{
    const uint8_t *from = mip_row(component->from.plane, y) + x * component->from.step;
    uint8_t *to = mip_row(component->to.plane, y) + x * component->to.step;
    if (depth == 8) {
        to[0] = from[0];
        return;
    }
    const int stored = (from[0] | from[1] << 8) >> component->from.shift << component->to.shift;
    to[0] = (uint8_t)stored;
    to[1] = (uint8_t)(stored >> 8);
}

#endif
