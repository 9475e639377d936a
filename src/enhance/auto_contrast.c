#include "enhance/auto_contrast.h"

extern const MipImage mip_image_enhance_passes;

static const MipPassKind pass_kinds[] = {MIP_ENHANCE_PASSES(MIP_PASS_KIND)};

/* The thumbnails of a stream take turns in two slots. */
enum { RING_SLOTS = 2, LONE_SLOT = RING_SLOTS, SLOTS };

static const MipExtent one_item = {1, 1, 1};

static void lay_out(void *owner, MipCarver *carver)
{
    MipAutoContrast *contrast = owner;
    contrast->thumbnail = mip_carve_surface(carver, contrast->motion.pyramid.sizes[0], 1);
    contrast->histogram = mip_carve(carver, MIP_SPAN_BINS * sizeof *contrast->histogram);
    contrast->ring = mip_carve(carver, MIP_SPAN_HISTORY * sizeof *contrast->ring);
    contrast->lone = mip_carve(carver, sizeof *contrast->lone);
    contrast->steady = mip_carve(carver, sizeof *contrast->steady);
    contrast->curve = mip_carve(carver, sizeof *contrast->curve << contrast->plan->shape.depth);
}

MotioninterpStatus mip_auto_contrast_init(MipAutoContrast *contrast, MotioninterpContext *context,
                                          const MipEnhancePlan *plan)
{
    const int width = plan->args.width, height = plan->args.height;
    contrast->plan = plan;
    contrast->cell = mip_ceil_div(mip_max(width, height), MIP_THUMBNAIL_SIDE);
    const MipVector size =
        mip_vector(mip_ceil_div(width, contrast->cell), mip_ceil_div(height, contrast->cell));
    const MipMotionSettings settings = {.thrift = {.lean_levels = 1, .no_fractional_pass = true},
                                        .cut_rule = MIP_CUT_BY_MOTION};
    mip_motion_plan(&contrast->motion, &settings, size);
    mip_passes_bind(context, &mip_image_enhance_passes, pass_kinds,
                    mip_enhance_dsp(context->cpu_level).passes, contrast->passes, MIP_ENHANCE_PASS_COUNT);

    const MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, (uint32_t)size.x, (uint32_t)size.y};
    MotioninterpStatus status =
        mip_frames_init(&contrast->thumbnails, context, shape, &contrast->motion.pyramid, SLOTS);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&contrast->analyser, &contrast->motion, &contrast->thumbnails, RING_SLOTS,
                                   (MipPairSequel){0});
    return status == MOTIONINTERP_OK ? mip_buffer_carve(context, lay_out, contrast, &contrast->memory)
                                     : status;
}

void mip_auto_contrast_free(MipAutoContrast *contrast)
{
    if (!contrast->thumbnails.context)
        return;
    mip_buffer_free(contrast->thumbnails.context, &contrast->memory);
    mip_analyser_free(&contrast->analyser);
    mip_frames_free(&contrast->thumbnails);
}

static void run(const MipAutoContrast *contrast, int pass, const void *args, MipExtent extent)
{
    mip_pass_run(&contrast->passes[pass], MIP_STREAM_COMPUTE, args, extent);
}

/* Leaves the picture's thumbnail in a slot, and its luma in the histogram. */
static void survey(MipAutoContrast *contrast, int slot, MipPictureView picture)
{
    MipFrameStore *store = &contrast->thumbnails;
    const MipSurface thumbnail = contrast->thumbnail;
    MipThumbnailArgs args = {contrast->plan->args, contrast->cell, thumbnail, store->slots[slot].facts,
                             contrast->histogram};
    args.picture.source = picture;
    const MotioninterpPicture shrunk =
        MOTIONINTERP_PICTURE(.format = store->shape.format, .depth = store->shape.depth,
                             .width = store->shape.width, .height = store->shape.height,
                             .memory =
                                 store->context->cuda ? MOTIONINTERP_MEMORY_DEVICE : MOTIONINTERP_MEMORY_HOST,
                             .data = {thumbnail.data}, .stride = {thumbnail.stride});
    const MipExtent pixels = {thumbnail.width, thumbnail.height, 1};
    run(contrast, MIP_PASS_shrink_luma, &args, pixels);
    mip_frames_load(store, slot, &shrunk);
    run(contrast, MIP_PASS_count_luma, &args, pixels);
}

static void find_span(const MipAutoContrast *contrast, const bool *cut, MipSpan *span)
{
    run(contrast, MIP_PASS_find_span,
        &(MipSpanArgs){contrast->histogram, contrast->plan->args.sampling.depth, cut, span}, one_item);
}

void mip_auto_contrast_measure(MipAutoContrast *contrast, int64_t frame, MipPictureView picture,
                               MotioninterpCut hint)
{
    const MipPair pair = {(int)((frame + 1) % RING_SLOTS), (int)(frame % RING_SLOTS), false, hint};
    survey(contrast, pair.later, picture);
    if (frame > 0) {
        mip_analyse(&contrast->analyser, pair);
        mip_analyser_follow(&contrast->analyser, pair);
    }
    find_span(contrast, frame > 0 ? &contrast->analyser.pairs[pair.later].facts->cut : NULL,
              &contrast->ring[frame % MIP_SPAN_HISTORY]);
}

static const uint16_t *stretch(const MipAutoContrast *contrast, const uint16_t *plain, MipSteadyArgs spans)
{
    const MipEnhancePlan *plan = contrast->plan;
    run(contrast, MIP_PASS_steady_span, &spans, one_item);
    run(contrast, MIP_PASS_stretch_curve,
        &(MipStretchArgs){spans.steady, plan->black, plan->white, plain, contrast->curve},
        (MipExtent){1, (1 << plan->shape.depth) / MIP_CURVE_STRETCH, 1});
    return contrast->curve;
}

/* Frame 0 begins a shot, so nothing before it is read. */
const uint16_t *mip_auto_contrast_curve(MipAutoContrast *contrast, const uint16_t *plain, int64_t frame,
                                        int64_t measured)
{
    return stretch(contrast, plain,
                   (MipSteadyArgs){contrast->ring, (int)(frame % MIP_SPAN_HISTORY), MIP_CONTRAST_BEFORE,
                                   mip_min((int)(measured - 1 - frame), MIP_CONTRAST_AFTER),
                                   contrast->steady});
}

const uint16_t *mip_auto_contrast_lone_curve(MipAutoContrast *contrast, const uint16_t *plain,
                                             MipPictureView picture)
{
    survey(contrast, LONE_SLOT, picture);
    find_span(contrast, NULL, contrast->lone);
    return stretch(contrast, plain, (MipSteadyArgs){.ring = contrast->lone, .steady = contrast->steady});
}
