#include "deinterlace/filler/filler.h"

#include "deinterlace/filler/dsp.h"

extern const MipImage mip_image_filler;

static const MipPassKind pass_kinds[] = {MIP_FILLER_PASSES(MIP_PASS_KIND)};

struct MipFiller {
    const MipFrameStore *sources;
    MipPass passes[MIP_FILLER_PASS_COUNT];
};

MotioninterpStatus mip_filler_create(const MipFrameStore *sources, MotioninterpPreset preset,
                                     MipFiller **filler)
{
    (void)preset;
    MotioninterpContext *context = sources->context;
    *filler = mip_alloc(context, sizeof **filler);
    if (!*filler)
        return MOTIONINTERP_ERR_MEMORY;
    (*filler)->sources = sources;
    const MipFillerDsp dsp = mip_filler_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_filler, pass_kinds, dsp.passes, (*filler)->passes,
                    MIP_FILLER_PASS_COUNT);
    return MOTIONINTERP_OK;
}

void mip_filler_destroy(MipFiller *filler)
{
    mip_free(filler);
}

void mip_filler_reset(MipFiller *filler)
{
    (void)filler;
}

void mip_filler_foresee(MipFiller *filler, const MipFillRequest *request)
{
    (void)filler, (void)request;
}

void mip_filler_fill(MipFiller *filler, const MipFillRequest *request, MipPictureView picture)
{
    const MipFrameStore *sources = filler->sources;
    const MipFieldPlace field = request->fields[MIP_FIELD_RADIUS];
    const MipBobArgs args = {sources->slots[field.slot].frame, picture, sources->sampling.depth,
                             field.parity};
    const MipSurface luma = args.frame.planes[0];
    mip_pass_run(
        &filler->passes[MIP_PASS_bob], MIP_STREAM_COMPUTE, &args,
        (MipExtent){mip_ceil_div(luma.width, MIP_STRETCH), luma.height, sources->sampling.components});
}
