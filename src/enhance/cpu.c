/* The CPU backend: bands of rows, on the context's threads. */
#include "enhance/backend.h"

enum { BAND_ROWS = 16 };

typedef struct Sweep {
    MipEnhanceBand band;
    const MipEnhanceArgs *args;
} Sweep;

static void run_band(const void *opaque, int index, int worker)
{
    (void)worker;
    const Sweep *sweep = opaque;
    sweep->band(sweep->args, index * BAND_ROWS, mip_min((index + 1) * BAND_ROWS, sweep->args->height));
}

static void run(const MipEnhanceBackend *backend, const MipEnhanceArgs *args)
{
    mip_pool_run(backend->context->pool, run_band, &(Sweep){backend->band, args},
                 mip_ceil_div(args->height, BAND_ROWS));
}

MipEnhanceBackend mip_enhance_cpu(MotioninterpContext *context)
{
    return (MipEnhanceBackend){context, run, mip_enhance_dsp(context->cpu_level).band};
}
