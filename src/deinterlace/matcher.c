#include "deinterlace/matcher.h"

extern const MipImage mip_image_matcher;

static const MipPassKind pass_kinds[] = {MIP_MATCHER_PASSES(MIP_PASS_KIND)};

static void lay_out(void *owner, MipCarver *carver)
{
    MipFieldMatcher *matcher = owner;
    const MipShape shape = matcher->frames->shape;

    const MipVector cells = mip_vector(mip_ceil_div((int)shape.width, MIP_CELL_SIDE),
                                       mip_ceil_div((int)shape.height, MIP_CELL_SIDE));
    const MipVector samples = mip_vector(cells.x * MIP_SKETCH_CELL, cells.y * MIP_SKETCH_CELL);
    for (int slot = 0; slot < matcher->frames->slot_count; slot++) {
        for (int parity = 0; parity < 2; parity++)
            matcher->slots[slot].sketches[parity] =
                mip_carve_surface(carver, samples, sizeof(MipSketchSample));
    }
    matcher->combed = mip_carve_surface(carver, cells, 1);
    matcher->mask = mip_carve_surface(carver, samples, 1);
    matcher->evidence = mip_carve(carver, sizeof *matcher->evidence);
}

MotioninterpStatus mip_matcher_init(MipFieldMatcher *matcher, const MipFrameStore *frames)
{
    MotioninterpContext *context = frames->context;
    const size_t slots = (size_t)frames->slot_count;
    matcher->frames = frames;
    matcher->slots = mip_alloc(context, slots * sizeof *matcher->slots);
    if (!matcher->slots)
        return MOTIONINTERP_ERR_MEMORY;
    MotioninterpStatus status = mip_buffer_carve(context, lay_out, matcher, &matcher->memory);
    if (status == MOTIONINTERP_OK)
        status = mip_buffer_alloc_pinned(context, slots * sizeof(MipFieldEvidence), &matcher->fetched);
    if (status != MOTIONINTERP_OK)
        return status;
    const MipMatcherDsp dsp = mip_matcher_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_matcher, pass_kinds, dsp.passes, matcher->passes,
                    MIP_MATCHER_PASS_COUNT);
    for (size_t slot = 0; slot < slots; slot++)
        matcher->slots[slot].measured = mip_fence_create(context);
    return MOTIONINTERP_OK;
}

void mip_matcher_free(MipFieldMatcher *matcher)
{
    if (!matcher->slots)
        return;
    MotioninterpContext *context = matcher->frames->context;
    mip_buffer_free(context, &matcher->memory);
    mip_buffer_free(context, &matcher->fetched);
    for (int slot = 0; slot < matcher->frames->slot_count; slot++)
        mip_fence_destroy(context, matcher->slots[slot].measured);
    mip_free(matcher->slots);
}

static MipExtent stretches_of(MipSurface plane, int count)
{
    return (MipExtent){mip_ceil_div(plane.width, MIP_STRETCH), plane.height, count};
}

static MipFieldEvidence *fetched_evidence(const MipFieldMatcher *matcher, int slot)
{
    return (MipFieldEvidence *)matcher->fetched.data + slot;
}

static void compare(const MipFieldMatcher *matcher, int earlier, int later)
{
    const MipFrameStore *frames = matcher->frames;
    const MipSurface *a = matcher->slots[earlier].sketches, *b = matcher->slots[later].sketches;
    const MipFieldChangeArgs change = {frames->slots[earlier].frame, frames->slots[later].frame,
                                       frames->sampling.depth, matcher->evidence};
    mip_pass_run(&matcher->passes[MIP_PASS_field_change], MIP_STREAM_SIDE, &change,
                 (MipExtent){1, (int)frames->shape.height, frames->sampling.components});
    mip_pass_run(&matcher->passes[MIP_PASS_vote], MIP_STREAM_SIDE,
                 &(MipVoteArgs){{a[0], a[1]}, {b[0], b[1]}, matcher->evidence},
                 (MipExtent){1, matcher->combed.height, 2});
    const MipSurface old = frames->slots[earlier].luma[0], new = frames->slots[later].luma[0];
    const MipCountCombsArgs combs = {{{{new, old}, {old, new}},
                                      {{old, new}, {new, old}},
                                      {{old, old}, {new, new}},
                                      {{new, new}, {old, old}}},
                                     matcher->evidence};
    mip_pass_run(&matcher->passes[MIP_PASS_count_combs], MIP_STREAM_SIDE, &combs,
                 (MipExtent){matcher->combed.width, matcher->combed.height, MIP_WEAVES});
    mip_frames_release(frames, earlier);
}

void mip_matcher_measure(const MipFieldMatcher *matcher, int earlier, int later)
{
    const MipFrameStore *frames = matcher->frames;
    const MipMatcherSlot *slot = &matcher->slots[later];
    mip_pass_run(&matcher->passes[MIP_PASS_sketch], MIP_STREAM_SIDE,
                 &(MipSketchArgs){frames->slots[later].luma[0], {slot->sketches[0], slot->sketches[1]}},
                 stretches_of(slot->sketches[0], 2));
    mip_clear(frames->context, MIP_STREAM_SIDE, matcher->evidence, sizeof(MipFieldEvidence));
    if (earlier != MIP_NO_SLOT)
        compare(matcher, earlier, later);
    mip_fetch(frames->context, MIP_STREAM_SIDE, fetched_evidence(matcher, later), matcher->evidence,
              sizeof(MipFieldEvidence));
    mip_fence_set(frames->context, slot->measured, MIP_STREAM_SIDE);
    mip_frames_release(frames, later);
}

MipFieldEvidence mip_matcher_evidence(const MipFieldMatcher *matcher, int later)
{
    const bool arrived = mip_fence_wait(matcher->frames->context, matcher->slots[later].measured);
    return arrived ? *fetched_evidence(matcher, later) : (MipFieldEvidence){0};
}

static void mask_video(const MipFieldMatcher *matcher, const MipFieldPlace *woven)
{
    const MipStoredFrame *stored = matcher->frames->slots;
    MipMaskArgs args = {.combed = matcher->combed, .mask = matcher->mask};
    for (int i = 0; i < 2; i++) {
        const MipFieldPlace field = woven[i], other = woven[i ? -1 : 2];
        args.woven.fields[field.parity] = stored[field.slot].luma[0];
        args.woven.others[field.parity] = stored[other.slot == MIP_NO_SLOT ? field.slot : other.slot].luma[0];
        args.sketches[i] = matcher->slots[field.slot].sketches[field.parity];
    }
    mip_pass_run(&matcher->passes[MIP_PASS_mark_combs], MIP_STREAM_COMPUTE, &args,
                 (MipExtent){args.combed.width, args.combed.height, 1});
    mip_pass_run(&matcher->passes[MIP_PASS_mask_video], MIP_STREAM_COMPUTE, &args,
                 stretches_of(args.mask, 1));
}

void mip_matcher_weave(const MipFieldMatcher *matcher, const MipFillRequest *request, bool around_video,
                       MipPictureView picture)
{
    const MipFrameStore *frames = matcher->frames;
    const MipFieldPlace *woven = &request->fields[MIP_FIELD_RADIUS];
    MipWeaveArgs args = {.picture = picture, .sampling = frames->sampling};
    for (int i = 0; i < 2; i++)
        args.frames[woven[i].parity] = frames->slots[woven[i].slot].frame;
    if (around_video) {
        mask_video(matcher, woven);
        args.mask = matcher->mask;
    }
    mip_pass_run(&matcher->passes[MIP_PASS_weave], MIP_STREAM_COMPUTE, &args,
                 stretches_of(args.frames[0].planes[0], frames->sampling.components));
}
