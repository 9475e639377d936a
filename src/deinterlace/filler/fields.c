#include "deinterlace/filler/fields.h"

static void lay_out_sheet(MipFieldRing *ring)
{
    const MipSampling sampling = ring->sources->sampling;
    MipCarver carver = {0};
    ring->layout.sampling = sampling;
    for (int c = 0; c < sampling.components; c++) {
        const MipSurface source = ring->sources->slots[0].frame.planes[c];
        MipSheetPlane plane = {.width = source.width, .height = source.height};
        const MipVector size = mip_sheet_size(plane);
        plane.bytes = plane.samples = (int64_t)carver.used;
        plane.stride = mip_carve_surface(&carver, size, 1).stride;
        if (sampling.depth > 8) {
            plane.samples = (int64_t)carver.used;
            mip_carve(&carver, sizeof(uint16_t) * (carver.used - (size_t)plane.bytes));
        }
        ring->layout.planes[c] = plane;
    }
    ring->sheet_size = carver.used;
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipFieldRing *ring = owner;
    for (int i = 0; i < MIP_RING_FIELDS; i++)
        ring->fields[i].sheet = mip_carve(carver, ring->sheet_size);
}

MotioninterpStatus mip_field_ring_init(MipFieldRing *ring, const MipFrameStore *sources,
                                       const MipPass *passes, const MipMotionSettings *search)
{
    const MipShape grey = {MOTIONINTERP_FORMAT_GRAY, 8, sources->shape.width, sources->shape.height};
    ring->sources = sources;
    ring->passes = passes;
    lay_out_sheet(ring);
    mip_motion_plan(&ring->plan, search, mip_vector((int)grey.width, (int)grey.height));
    MotioninterpStatus status = mip_buffer_carve(sources->context, lay_out, ring, &ring->memory);
    if (status == MOTIONINTERP_OK)
        status =
            mip_frames_init(&ring->softened, sources->context, grey, &ring->plan.pyramid, MIP_RING_FIELDS);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&ring->analyser, &ring->plan, &ring->softened, MIP_RING_FIELDS,
                                   (MipPairSequel){0});
    return status;
}

void mip_field_ring_free(MipFieldRing *ring)
{
    if (!ring->sources)
        return;
    mip_analyser_free(&ring->analyser);
    mip_frames_free(&ring->softened);
    mip_buffer_free(ring->sources->context, &ring->memory);
}

void mip_field_ring_reset(MipFieldRing *ring)
{
    for (int i = 0; i < MIP_RING_FIELDS; i++)
        ring->fields[i].present = false;
}

static int slot_of(int64_t number)
{
    return (int)((number % MIP_RING_FIELDS + MIP_RING_FIELDS) % MIP_RING_FIELDS);
}

static MipPair pair_ending_with(MipFieldPlace later)
{
    return (MipPair){slot_of(later.number - 1), slot_of(later.number), true, MOTIONINTERP_CUT_DETECT};
}

static void load(MipFieldRing *ring, MipFieldPlace place)
{
    MotioninterpContext *context = ring->sources->context;
    MipRingField *field = &ring->fields[slot_of(place.number)];
    if (field->present && field->number == place.number)
        return;
    *field = (MipRingField){field->sheet, place.number, .present = true};
    const MipStoredFrame *source = &ring->sources->slots[place.slot],
                         *soft = &ring->softened.slots[slot_of(place.number)];
    const int stretches = mip_ceil_div(source->luma[0].width, MIP_STRETCH);
    mip_pass_run(
        &ring->passes[MIP_PASS_bob_field], MIP_STREAM_COMPUTE,
        &(MipBobArgs){source->frame, place.parity, field->sheet, ring->layout},
        (MipExtent){stretches, mip_sheet_size(ring->layout.planes[0]).y, ring->layout.sampling.components});
    mip_fence_follow(context, soft->released, MIP_STREAM_COMPUTE);
    mip_pass_run(&ring->passes[MIP_PASS_soften_field], MIP_STREAM_COMPUTE,
                 &(MipSoftenArgs){source->luma[0], soft->luma[0], place.parity, soft->facts},
                 (MipExtent){stretches, source->luma[0].height, 1});
    /* The pyramid is a chain of small kernels that only the analysis needs. */
    mip_frames_prepare_on_strand(&ring->softened, slot_of(place.number));
}

void mip_field_ring_prepare(MipFieldRing *ring, const MipFillRequest *request)
{
    for (int i = 0; i < MIP_NEAR_FIELDS; i++) {
        const MipFieldPlace place = request->fields[i];
        if (place.slot == MIP_NO_SLOT)
            continue;
        load(ring, place);
        MipRingField *field = &ring->fields[slot_of(place.number)];
        if (i > 0 && request->fields[i - 1].slot != MIP_NO_SLOT && !field->analysed) {
            mip_analyse(&ring->analyser, pair_ending_with(place));
            field->analysed = true;
        }
    }
}

uint8_t *mip_field_ring_sheet(const MipFieldRing *ring, MipFieldPlace field)
{
    return ring->fields[slot_of(field.number)].sheet;
}

const MipPairAnalysis *mip_field_ring_follow(const MipFieldRing *ring, MipFieldPlace later)
{
    const MipPair pair = pair_ending_with(later);
    mip_analyser_follow(&ring->analyser, pair);
    return &ring->analyser.pairs[pair.later];
}
