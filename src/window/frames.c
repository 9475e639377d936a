#include "window/frames.h"

extern const MipImage mip_image_frame;

static const MipPassKind pass_kinds[] = {MIP_FRAME_PASSES(MIP_PASS_KIND)};

MipSurface mip_carve_surface(MipCarver *carver, MipVector size, int sample_bytes)
{
    size_t stride = mip_align((size_t)size.x * (size_t)sample_bytes, MIP_ALIGNMENT);
    /* A warp reads several rows at once, and at a round stride they would all lie in the same banks of the
     * GPU's cache. On a CPU, rows a large power of two apart would fight over the same few sets. */
    if (carver->on_gpu)
        stride += MIP_ALIGNMENT - MIP_SURFACE_GRAIN;
    else if (stride % 1024 == 0)
        stride += MIP_ALIGNMENT;
    return (MipSurface){mip_carve(carver, stride * (size_t)(size.y + 1) + MIP_PLANE_SLACK), (int)stride,
                        size.x, size.y};
}

static bool premultiplies(const MipFrameStore *store)
{
    return store->sampling.components > MIP_ALPHA && store->pyramid.level_count > 0;
}

MipFrame mip_carve_frame(MipCarver *carver, const MipFrameStore *store)
{
    MipFrame frame = {0};
    for (int c = 0; c < store->sampling.components; c++) {
        const MipVector shift = mip_subsampling(store->sampling, c);
        frame.planes[c] = mip_carve_surface(carver,
                                            mip_vector(mip_subsampled((int)store->shape.width, shift.x),
                                                       mip_subsampled((int)store->shape.height, shift.y)),
                                            mip_sample_bytes(store->shape.depth));
    }
    return frame;
}

MipPictureView mip_frame_view(MipFrame frame)
{
    MipPictureView view = {.steps = {1, 1, 1, 1}};
    for (size_t c = 0; c < MIP_COUNT(frame.planes); c++)
        view.planes[c] = (MipPlane){frame.planes[c].data, frame.planes[c].stride};
    return view;
}

static void lay_out_slot(const MipFrameStore *store, MipStoredFrame *slot, MipCarver *carver)
{
    const MipSampling sampling = store->sampling;
    const MipVector size = mip_vector((int)store->shape.width, (int)store->shape.height);
    slot->frame = mip_carve_frame(carver, store);
    slot->mixable = slot->frame;
    for (int c = 0; c < MIP_ALPHA && premultiplies(store); c++) {
        const MipSurface plane = slot->frame.planes[c];
        slot->mixable.planes[c] = mip_carve_surface(carver, mip_vector(plane.width, plane.height),
                                                    mip_sample_bytes(store->shape.depth));
    }
    const bool stores_luma = sampling.depth == 8 && !sampling.rgb && !premultiplies(store);
    slot->luma[0] = stores_luma ? slot->frame.planes[0] : mip_carve_surface(carver, size, 1);
    for (int level = 1; level < store->pyramid.level_count; level++)
        slot->luma[level] = mip_carve_surface(carver, store->pyramid.sizes[level], 1);
    slot->facts = mip_carve(carver, sizeof *slot->facts);
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipFrameStore *store = owner;
    for (int i = 0; i < store->slot_count; i++)
        lay_out_slot(store, &store->slots[i], carver);
    store->comparison = mip_carve(carver, sizeof *store->comparison);
}

/* The items of a pass over the pixels of `count` planes of up to this size. */
static MipExtent pixel_extent(MipSurface plane, int count)
{
    return (MipExtent){mip_ceil_div(plane.width, MIP_STRETCH), plane.height, count};
}

static void premultiply(const MipFrameStore *store, const MipStoredFrame *slot, MipStream stream)
{
    const MipSurface alpha = slot->frame.planes[MIP_ALPHA];
    mip_pass_run(&store->passes[MIP_PASS_gauge_alpha], stream,
                 &(MipGaugeAlphaArgs){alpha, store->sampling.depth, slot->facts},
                 (MipExtent){1, alpha.height, 1});
    mip_pass_run(&store->passes[MIP_PASS_premultiply], stream,
                 &(MipPremultiplyArgs){slot->frame, slot->mixable, store->sampling, slot->facts},
                 pixel_extent(alpha, MIP_ALPHA));
}

static void prepare_slot(const void *owner, int index, MipStream stream)
{
    const MipFrameStore *store = owner;
    const MipStoredFrame *slot = &store->slots[index];
    const MipSurface *luma = slot->luma;
    const int levels = store->pyramid.level_count;
    if (premultiplies(store))
        premultiply(store, slot, stream);
    if (luma[0].data != slot->frame.planes[0].data)
        mip_pass_run(&store->passes[MIP_PASS_luma], stream,
                     &(MipLumaArgs){slot->frame, store->sampling, luma[0], slot->facts},
                     pixel_extent(luma[0], 1));
    for (int level = 1; level < levels; level++) {
        const MipHalveArgs args = {luma[level - 1], luma[level], level >= store->pyramid.first_soft_level};
        mip_pass_run(&store->passes[MIP_PASS_halve], stream, &args, pixel_extent(luma[level], 1));
    }
    if (levels)
        mip_pass_run(
            &store->passes[MIP_PASS_measure], stream,
            &(MipMeasureArgs){luma[0], luma[levels - 1], slot->mixable, store->sampling, slot->facts},
            (MipExtent){1, luma[0].height, 1});
}

static MotioninterpStatus allocate(MipFrameStore *store)
{
    MotioninterpContext *context = store->context;
    const MipRegion planes = mip_shape_region(store->shape);
    MotioninterpStatus status = mip_buffer_carve(context, lay_out, store, &store->memory);
    if (status == MOTIONINTERP_OK)
        status = mip_buffer_alloc_pinned(context, sizeof(MipComparison), &store->fetched_comparison);
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&store->input, context, planes);
    return status == MOTIONINTERP_OK ? mip_staging_init(&store->output, context, planes) : status;
}

MotioninterpStatus mip_frames_init(MipFrameStore *store, MotioninterpContext *context, MipShape shape,
                                   const MipPyramid *pyramid, int slot_count)
{
    const MipFormat *format = mip_format(shape.format);
    MipStoredFrame *slots = mip_alloc(context, (size_t)slot_count * sizeof *slots);
    if (!slots)
        return MOTIONINTERP_ERR_MEMORY;
    *store = (MipFrameStore){
        .context = context,
        .shape = shape,
        .sampling = {format->component_count, (int)shape.depth, format->components[1].shift_x,
                     format->components[1].shift_y, format->rgb},
        .pyramid = *pyramid,
        .slots = slots,
        .slot_count = slot_count,
    };
    const MotioninterpStatus status = allocate(store);
    if (status != MOTIONINTERP_OK)
        return status;
    const MipFrameDsp dsp = mip_frame_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_frame, pass_kinds, dsp.passes, store->passes, MIP_FRAME_PASS_COUNT);
    store->loaded = mip_fence_create(context);
    for (int i = 0; i < slot_count; i++) {
        slots[i].prepared = mip_fence_create(context);
        slots[i].released = mip_fence_create(context);
        slots[i].preparation = mip_sequence_record(context, prepare_slot, store, i);
    }
    return MOTIONINTERP_OK;
}

void mip_frames_free(MipFrameStore *store)
{
    MotioninterpContext *context = store->context;
    if (!context)
        return;
    mip_buffer_free(context, &store->memory);
    mip_buffer_free(context, &store->fetched_comparison);
    mip_staging_free(&store->input);
    mip_staging_free(&store->output);
    for (int i = 0; i < store->slot_count; i++) {
        mip_sequence_destroy(context, &store->slots[i].preparation);
        mip_fence_destroy(context, store->slots[i].prepared);
        mip_fence_destroy(context, store->slots[i].released);
    }
    mip_fence_destroy(context, store->loaded);
    mip_free(store->slots);
}

/* Of RGB, green comes first. */
static MipPictureView view_of(MipShape shape, const MipRegion *region)
{
    const MipFormat *format = mip_format(shape.format);
    MipPictureView view = {.shift = mip_sample_shift(format, shape.depth)};
    for (int c = 0; c < format->component_count; c++) {
        const MotioninterpComponent component = format->components[format->rgb && c < 2 ? !c : c];
        view.planes[c] = region->planes[component.plane];
        view.planes[c].data += component.offset * mip_sample_bytes(shape.depth);
        view.steps[c] = component.step;
    }
    return view;
}

void mip_frames_load(MipFrameStore *store, int slot_index, const MotioninterpPicture *picture)
{
    MotioninterpContext *context = store->context;
    const MipStoredFrame *slot = &store->slots[slot_index];
    const MipRegion source = mip_picture_region(picture), staged = mip_staging_read(&store->input, &source);
    const MipImportArgs args = {view_of(store->shape, &staged), slot->frame, store->sampling.depth,
                                slot->facts};
    mip_fence_follow(context, slot->released, MIP_STREAM_COMPUTE);
    mip_pass_run(&store->passes[MIP_PASS_import], MIP_STREAM_COMPUTE, &args,
                 pixel_extent(slot->frame.planes[0], store->sampling.components));
    if (store->prepares_on_strands) {
        mip_frames_prepare_on_strand(store, slot_index);
    } else {
        mip_sequence_run(context, &slot->preparation, MIP_STREAM_COMPUTE);
        mip_frames_hand_over(store);
    }
}

void mip_frames_prepare_on_strand(const MipFrameStore *store, int slot_index)
{
    MotioninterpContext *context = store->context;
    const MipStoredFrame *slot = &store->slots[slot_index];
    const MipStream strand = MIP_STREAM_STRAND + mip_slot_strand(slot_index);
    mip_fence_set(context, store->loaded, MIP_STREAM_COMPUTE);
    mip_fence_follow(context, store->loaded, strand);
    mip_sequence_run(context, &slot->preparation, strand);
    mip_fence_set(context, slot->prepared, strand);
    mip_fence_follow(context, slot->prepared, MIP_STREAM_SIDE);
    mip_frames_release(store, slot_index);
}

MipStream mip_frames_open_strand(const MipFrameStore *store, int earlier, int later)
{
    const MipStream strand = MIP_STREAM_STRAND + mip_slot_strand(later);
    mip_fence_follow(store->context, store->loaded, strand);
    mip_fence_follow(store->context, store->slots[earlier].prepared, strand);
    return strand;
}

void mip_frames_hand_over(const MipFrameStore *store)
{
    mip_fence_set(store->context, store->loaded, MIP_STREAM_COMPUTE);
    mip_fence_follow(store->context, store->loaded, MIP_STREAM_SIDE);
}

void mip_frames_release(const MipFrameStore *store, int slot)
{
    mip_fence_set(store->context, store->slots[slot].released, MIP_STREAM_SIDE);
}

static MipCompareArgs compare_args(const MipFrameStore *store, int earlier, int later)
{
    MipCompareArgs args = {store->slots[earlier].mixable, store->slots[later].mixable, store->sampling,
                           store->comparison};
    args.earlier.planes[0] = store->slots[earlier].luma[0];
    args.later.planes[0] = store->slots[later].luma[0];
    return args;
}

static void compare(const MipFrameStore *store, const MipCompareArgs *args, int components, MipStream stream)
{
    mip_clear(store->context, stream, store->comparison, sizeof *store->comparison);
    mip_pass_run(&store->passes[MIP_PASS_compare], stream, args,
                 (MipExtent){1, mip_ceil_div((int)store->shape.height, MIP_CHANGE_CELL), components});
}

void mip_frames_compare(const MipFrameStore *store, int earlier, int later, MipStream stream)
{
    const MipCompareArgs args = compare_args(store, earlier, later);
    compare(store, &args, 1, stream);
}

/* NULL if the GPU has failed. */
static const MipComparison *fetch_comparison(const MipFrameStore *store, int later)
{
    MipComparison *fetched = (MipComparison *)store->fetched_comparison.data;
    mip_fetch(store->context, MIP_STREAM_SIDE, fetched, store->comparison, sizeof *fetched);
    mip_frames_release(store, later);
    return mip_fence_wait(store->context, store->slots[later].released) ? fetched : NULL;
}

static uint64_t samples_of(MipSurface plane)
{
    return (uint64_t)plane.width * (uint64_t)plane.height;
}

MipDifference mip_frames_difference(const MipFrameStore *store, int earlier, int later, int tolerance)
{
    const MipCompareArgs args = compare_args(store, earlier, later);
    compare(store, &args, store->sampling.components, MIP_STREAM_SIDE);
    const MipComparison *result = fetch_comparison(store, later);
    MipDifference difference = {.slight = result != NULL};
    for (int c = 0; result && c < store->sampling.components; c++) {
        const MipChange change = result->changes[c];
        const uint64_t samples = samples_of(args.earlier.planes[c]);
        difference.slight &= mip_is_codec_noise(change, samples, tolerance);
        difference.slight_in_luma |= c == 0 && difference.slight;
        difference.spread = mip_max(difference.spread, (int)(256 * change.systematic / samples));
        difference.peak =
            mip_max(difference.peak, 256 * (int)change.worst_cell / (MIP_CHANGE_CELL * MIP_CHANGE_CELL));
    }
    if (!difference.slight || !difference.peak)
        return difference;
    const MipSurface luma = args.earlier.planes[0];
    mip_pass_run(
        &store->passes[MIP_PASS_creep], MIP_STREAM_SIDE, &args,
        (MipExtent){mip_ceil_div(luma.width, MIP_CREEP_TILE), mip_ceil_div(luma.height, MIP_CREEP_TILE), 1});
    result = fetch_comparison(store, later);
    difference.creeps = result && mip_creeps(result, samples_of(luma));
    return difference;
}

MipPose mip_frames_pose(const MipFrameStore *store, int before, int frame, int after)
{
    const MipStoredFrame *slots = store->slots;
    const MipDrawingsArgs args = {slots[before].luma[0], slots[frame].luma[0], slots[after].luma[0],
                                  &store->comparison->drawings};
    const int rows = mip_ceil_div(args.frame.height, MIP_DRAWING_TILE_HEIGHT);
    mip_clear(store->context, MIP_STREAM_SIDE, args.result, sizeof *args.result);
    mip_pass_run(&store->passes[MIP_PASS_find_drawings], MIP_STREAM_SIDE, &args, (MipExtent){1, rows, 1});
    const MipComparison *result = fetch_comparison(store, after);
    const MipDrawingRows found = result ? result->drawings : (MipDrawingRows){0};
    if (mip_is_figure(found.arriving, found.leaving, rows))
        return MIP_POSE_BEGINS;
    return mip_is_figure(found.leaving, found.arriving, rows) ? MIP_POSE_ENDS : MIP_POSE_NONE;
}

MipFrameOutput mip_frames_open_output(MipFrameStore *store, const MotioninterpPicture *picture)
{
    const MipRegion destination = mip_picture_region(picture),
                    staged = mip_staging_write(&store->output, &destination);
    return (MipFrameOutput){view_of(store->shape, &staged), destination, staged};
}

void mip_frames_deliver(MipFrameStore *store, const MipFrameOutput *output)
{
    mip_staging_deliver(&store->output, &output->destination, &output->staged);
}

void mip_frames_blend(const MipFrameStore *store, MipBlend blend, MipPictureView picture)
{
    const MipExportArgs args = {
        .picture = picture,
        .earlier = store->slots[blend.earlier].frame,
        .later = store->slots[blend.later].frame,
        .depth = store->sampling.depth,
        .t = blend.t,
        .cut = blend.cut,
        .t_at_cut = blend.t_at_cut,
    };
    mip_pass_run(&store->passes[MIP_PASS_export], MIP_STREAM_COMPUTE, &args,
                 pixel_extent(args.earlier.planes[0], store->sampling.components));
}

void mip_frames_unpremultiply(const MipFrameStore *store, MipBlend blend, const MipRect *cut_inset,
                              MipPictureView picture)
{
    if (!premultiplies(store))
        return;
    const MipStoredFrame *earlier = &store->slots[blend.earlier], *later = &store->slots[blend.later];
    const MipUnpremultiplyArgs args = {
        .picture = picture,
        .frames = {earlier->frame, later->frame},
        .facts = {earlier->facts, later->facts},
        .sampling = store->sampling,
        .t = blend.t,
        .cut = blend.cut,
        .cut_inset = cut_inset,
        .t_at_cut = blend.t_at_cut,
    };
    mip_pass_run(&store->passes[MIP_PASS_unpremultiply], MIP_STREAM_COMPUTE, &args,
                 pixel_extent(earlier->frame.planes[0], store->sampling.components));
}

void mip_frames_copy(MipFrameStore *store, int slot, const MotioninterpPicture *picture)
{
    const MipFrameOutput output = mip_frames_open_output(store, picture);
    mip_frames_blend(store, (MipBlend){.earlier = slot, .later = slot}, output.view);
    mip_frames_deliver(store, &output);
}
