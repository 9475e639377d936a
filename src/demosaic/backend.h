/* The demosaic job, and what a backend does for it. */
#ifndef MIP_DEMOSAIC_BACKEND_H
#define MIP_DEMOSAIC_BACKEND_H

#include <motioninterp/demosaic.h>

#include "core/transfer.h"
#include "cuda/dispatch.h"
#include "demosaic/tile.h"

typedef struct MipDemosaicBackend {
    MotioninterpStatus (*init)(MotioninterpDemosaic *demosaic);
    /* The planes in `args` are where the backend computes. */
    void (*run)(const MotioninterpDemosaic *demosaic, const MipDemosaicArgs *args);
} MipDemosaicBackend;

struct MotioninterpDemosaic {
    MotioninterpContext *context;
    const MipDemosaicBackend *backend;
    MotioninterpDemosaicMethod method;
    MipShape mosaic_shape, result_shape;
    bool blue_first; /* the colour of a tile's even rows */
    MipDemosaicArgs args;
    MipStaging input, output;

    CUfunction kernel;

    const MipTileFunctions *functions;
    uint8_t *scratch; /* a tile's worth for each thread */
};

extern const MipDemosaicBackend mip_demosaic_cpu, mip_demosaic_gpu;

#endif
