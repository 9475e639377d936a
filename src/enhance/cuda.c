/* The CUDA backend: one launch a frame. */
#include <stdio.h>

#include "enhance/backend.h"
#include "kernels/enhance/tiles.h"

extern const MipImage mip_image_enhance;

typedef struct Layout {
    const char *name;
    bool rgb;
    uint32_t step, shift_x;
    int bytes;
} Layout;

#define DESCRIBE(name, ...) {#name, __VA_ARGS__},
static const Layout layouts[] = {MIP_ENHANCE_LAYOUTS(DESCRIBE)};

/* Every format has one; the tests try them all. */
static const Layout *layout_of(const MipFormat *format)
{
    const uint32_t step = format->component_count > 1 ? format->components[1].step : 0;
    const Layout *layout = layouts;
    while (layout->rgb != format->rgb || layout->step != step ||
           layout->shift_x != format->components[1].shift_x)
        layout++;
    return layout;
}

static void run(const MipEnhanceBackend *backend, const MipEnhanceArgs *args)
{
    mip_cuda_launch(backend->context->cuda, backend->launch, args);
}

MipEnhanceBackend mip_enhance_cuda(MotioninterpContext *context, const MipEnhancePlan *plan)
{
    const Layout *layout = layout_of(mip_format(plan->shape.format));
    const int sample_bytes = mip_sample_bytes(plan->shape.depth);
    const int tiles = mip_ceil_div(plan->args.width, layout->bytes / sample_bytes) *
                      mip_ceil_div(plan->args.height, MIP_ENHANCE_ROWS);
    char name[64];
    (void)snprintf(name, sizeof name, "%s_%s_%d", plan->args.sharpen ? "sharpen" : "enhance", layout->name,
                   8 * sample_bytes);
    return (MipEnhanceBackend){context, run,
                               .launch = {.kernel = mip_cuda_kernel(context->cuda, &mip_image_enhance, name),
                                          .grid = {mip_ceil_div(tiles, MIP_ENHANCE_THREADS)},
                                          .block = {MIP_ENHANCE_THREADS},
                                          .stream = MIP_STREAM_COMPUTE}};
}
