#include "flow/dense.h"

extern const MipImage mip_image_flow;

static const MipPassKind pass_kinds[] = {MIP_FLOW_PASSES(MIP_PASS_KIND)};

MotioninterpStatus mip_dense_init(MipDense *dense, const MipAnalyser *analyser)
{
    MotioninterpContext *context = analyser->frames->context;
    dense->analyser = analyser;
    const MipFlowDsp dsp = mip_flow_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_flow, pass_kinds, dsp.passes, dense->passes, MIP_FLOW_PASS_COUNT);
    return mip_staging_init(&dense->output, context, mip_flow_region(analyser->plan->pyramid.sizes[0]));
}

void mip_dense_free(MipDense *dense)
{
    mip_staging_free(&dense->output);
}

void mip_dense_write(MipDense *dense, MipPair pair, const MipFlowTarget targets[2])
{
    const MipAnalyser *analyser = dense->analyser;
    const MipVector size = analyser->plan->pyramid.sizes[0];
    mip_analyser_follow(analyser, pair);
    for (int direction = 0; direction < 2; direction++) {
        const MipFlowTarget *target = &targets[direction];
        if (!target->region.plane_count)
            continue;
        const MipRegion view = mip_staging_write(&dense->output, &target->region);
        const MipFlowPixelsArgs args = {analyser->pairs[pair.later].fields[MIP_KEPT_BASE], direction, size.x,
                                        target->has_vectors ? view.planes[0] : (MipPlane){0},
                                        target->has_confidence ? view.planes[target->has_vectors]
                                                               : (MipPlane){0}};
        mip_pass_run(&dense->passes[MIP_PASS_flow_pixels], MIP_STREAM_COMPUTE, &args,
                     (MipExtent){mip_ceil_div(size.x, MIP_STRETCH), size.y, 1});
        mip_staging_deliver(&dense->output, &target->region, &view);
    }
}
