#include "interpolate/shutter.h"

enum { LIMITED_BLACK = 16 };

static void lay_out(void *owner, MipCarver *carver)
{
    MipShutter *shutter = owner;
    MipLightSums *sums = &shutter->sums;
    const size_t pixels = (size_t)sums->width * (size_t)sums->height;
    shutter->subframe = mip_carve_frame(carver, shutter->drawing->frames);
    for (int c = 0; c < mip_min(sums->sampling.components, MIP_PRIMARIES); c++)
        sums->light[c] = mip_carve(carver, pixels * sizeof *sums->light[c]);
    if (sums->sampling.components > MIP_ALPHA)
        sums->alpha = mip_carve(carver, pixels * sizeof *sums->alpha);
    shutter->pace = mip_carve(carver, sizeof *shutter->pace);
}

MotioninterpStatus mip_shutter_init(MipShutter *shutter, MipDrawing *drawing, bool full_range)
{
    const MipFrameStore *frames = drawing->frames;
    *shutter = (MipShutter){
        .drawing = drawing,
        .sums = {.sampling = frames->sampling,
                 .width = (int)frames->shape.width,
                 .height = (int)frames->shape.height,
                 .black = full_range || frames->sampling.rgb ? 0 : LIMITED_BLACK << (MIP_LIGHT_BITS - 8)},
        .fetched = mip_fence_create(frames->context),
    };
    const MotioninterpStatus status = mip_buffer_carve(frames->context, lay_out, shutter, &shutter->memory);
    if (status != MOTIONINTERP_OK)
        return status;
    return mip_buffer_alloc_pinned(frames->context, sizeof(MipPace), &shutter->fetched_pace);
}

void mip_shutter_free(MipShutter *shutter)
{
    if (!shutter->drawing)
        return;
    MotioninterpContext *context = shutter->drawing->frames->context;
    mip_buffer_free(context, &shutter->memory);
    mip_buffer_free(context, &shutter->fetched_pace);
    mip_fence_destroy(context, shutter->fetched);
}

/* On the side stream, so that the sub-frames of the pair before go on meanwhile. */
MipPace mip_shutter_pace(const MipShutter *shutter, MipPair pair)
{
    const MipDrawing *drawing = shutter->drawing;
    /* Without motion it takes a sub-frame for each of the two frames. */
    if (drawing->plan->mode != MOTIONINTERP_MI_MCI)
        return (MipPace){2 * MIP_SUBFRAME_SPACING};
    MotioninterpContext *context = drawing->frames->context;
    const MipPairAnalysis *analysis = &drawing->analyser->pairs[pair.later];
    const MipPaceArgs args = {analysis->fields[drawing->plan->motion.finest],
                              drawing->foregrounds[pair.later], analysis->facts, shutter->pace};
    MipPace *fetched = (MipPace *)shutter->fetched_pace.data;
    mip_clear(context, MIP_STREAM_SIDE, args.pace, sizeof *args.pace);
    mip_pass_run(&drawing->passes[MIP_PASS_gauge_pace], MIP_STREAM_SIDE, &args,
                 (MipExtent){1, mip_max(args.field.grid.rows, args.foreground.grid.rows), 2});
    mip_fetch(context, MIP_STREAM_SIDE, fetched, args.pace, sizeof *fetched);
    mip_fence_set(context, shutter->fetched, MIP_STREAM_SIDE);
    return mip_fence_wait(context, shutter->fetched) ? *fetched : (MipPace){0};
}

void mip_shutter_expose(const MipShutter *shutter, const MipDrawRequest *request, int weight, bool is_first)
{
    const MipExposeArgs args = {shutter->sums, shutter->subframe, weight, is_first};
    mip_draw_into(shutter->drawing, request, mip_frame_view(shutter->subframe));
    mip_pass_run(&shutter->drawing->passes[MIP_PASS_expose], MIP_STREAM_COMPUTE, &args,
                 (MipExtent){mip_ceil_div(args.sums.width, MIP_STRETCH), args.sums.height, 1});
}

void mip_shutter_develop(const MipShutter *shutter, int weight, const MotioninterpPicture *picture)
{
    const MipFrameOutput output = mip_frames_open_output(shutter->drawing->frames, picture);
    const MipDevelopArgs args = {shutter->sums, output.view, weight};
    const MipSurface coarsest = shutter->subframe.planes[args.sums.sampling.components > 1];
    mip_pass_run(&shutter->drawing->passes[MIP_PASS_develop], MIP_STREAM_COMPUTE, &args,
                 (MipExtent){mip_ceil_div(coarsest.width, MIP_STRETCH), coarsest.height, 1});
    mip_frames_deliver(shutter->drawing->frames, &output);
}
