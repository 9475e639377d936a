/* An engine without motion: it blends or duplicates, in host memory. */
#include "interpolate/engine.h"

#include <string.h>

#include "core/transfer.h"

struct MipEngine {
    MotioninterpContext *context;
    MipRegion layout;
    size_t frame_bytes;
    uint8_t *frames;
    bool deep, duplicates;
};

MipReach mip_engine_reach(const MotioninterpInterpolatorOptions *options)
{
    return (MipReach){1, options->preset != MOTIONINTERP_PRESET_FAST, 0};
}

MotioninterpStatus mip_engine_create(MotioninterpContext *context,
                                     const MotioninterpInterpolatorOptions *options, int ring_slots,
                                     MipEngine **engine)
{
    MipRegion layout =
        mip_shape_region((MipShape){options->format, options->depth, options->width, options->height});
    const size_t frame_bytes = mip_region_lay_out(&layout, NULL), head = mip_align(sizeof(MipEngine), 64);
    *engine = mip_alloc(context, head + frame_bytes * (size_t)(ring_slots + 3));
    if (!*engine)
        return MOTIONINTERP_ERR_MEMORY;
    **engine = (MipEngine){context,
                           layout,
                           frame_bytes,
                           (uint8_t *)*engine + head + frame_bytes,
                           options->depth > 8,
                           options->mi_mode == MOTIONINTERP_MI_DUP};
    return MOTIONINTERP_OK;
}

void mip_engine_destroy(MipEngine *engine)
{
    mip_free(engine);
}

/* MIP_NO_SLOT holds the drawn frame. */
static uint8_t *slot_data(const MipEngine *engine, int slot)
{
    return engine->frames + (ptrdiff_t)engine->frame_bytes * slot;
}

void mip_engine_load(MipEngine *engine, int slot, const MotioninterpPicture *picture)
{
    const MipRegion source = mip_picture_region(picture);
    mip_region_lay_out(&engine->layout, slot_data(engine, slot));
    mip_region_copy(engine->context, &engine->layout, &source);
}

void mip_engine_copy(MipEngine *engine, int slot, const MotioninterpPicture *picture)
{
    const MipRegion destination = mip_picture_region(picture);
    mip_region_lay_out(&engine->layout, slot_data(engine, slot));
    mip_region_copy(engine->context, &destination, &engine->layout);
}

bool mip_engine_is_repeat(MipEngine *engine, int earlier, int later)
{
    return memcmp(slot_data(engine, earlier), slot_data(engine, later), engine->frame_bytes) == 0;
}

void mip_engine_analyse(MipEngine *engine, MipPair pair)
{
    (void)engine, (void)pair;
}

bool mip_engine_is_cut(MipEngine *engine, MipPair pair)
{
    (void)engine;
    return pair.hint == MOTIONINTERP_CUT_FORCE;
}

void mip_engine_draw(MipEngine *engine, const MipDraw *draw, const MotioninterpPicture *picture)
{
    int t = engine->duplicates ? (draw->t > MIP_T_ONE / 2) * MIP_T_ONE : draw->t;
    if (mip_engine_is_cut(engine, draw->pair))
        t = draw->later_at_cut * MIP_T_ONE;
    const void *a = slot_data(engine, draw->pair.earlier), *b = slot_data(engine, draw->pair.later);
    void *out = slot_data(engine, MIP_NO_SLOT);
    for (size_t i = 0; engine->deep && i < engine->frame_bytes / 2; i++)
        ((uint16_t *)out)[i] =
            (uint16_t)(((MIP_T_ONE - t) * ((const uint16_t *)a)[i] + t * ((const uint16_t *)b)[i] + 512) >>
                       10);
    for (size_t i = 0; !engine->deep && i < engine->frame_bytes; i++)
        ((uint8_t *)out)[i] =
            (uint8_t)(((MIP_T_ONE - t) * ((const uint8_t *)a)[i] + t * ((const uint8_t *)b)[i] + 512) >> 10);
    mip_engine_copy(engine, MIP_NO_SLOT, picture);
}

void mip_engine_motion_grid(const MipEngine *engine, MotioninterpMotionField *field)
{
    (void)engine;
    field->block_size = field->columns = field->rows = 0;
}

void mip_engine_motion(MipEngine *engine, MipPair pair, const MotioninterpMotionField *field)
{
    (void)engine, (void)pair, (void)field;
}
