/* Copying a picture into another layout of the same samples. */
#include "core/staging.h"
#include "cuda/copy.h"

static bool have_same_components(const MipFormat *a, const MipFormat *b)
{
    return a->component_count == b->component_count && a->rgb == b->rgb &&
           a->components[1].shift_x == b->components[1].shift_x &&
           a->components[1].shift_y == b->components[1].shift_y;
}

static MotioninterpStatus check_pair(MotioninterpContext *context, const MotioninterpPicture *to,
                                     const MotioninterpPicture *from)
{
    const MipFormat *to_format = mip_format(to->format), *from_format = mip_format(from->format);
    if (!have_same_components(to_format, from_format) || to->depth != from->depth ||
        to->width != from->width || to->height != from->height)
        return mip_fail(
            context, MOTIONINTERP_ERR_FORMAT,
            "the destination is %ux%u %s at %u bits, which has not the samples of %ux%u %s at %u bits",
            to->width, to->height, to_format->name, to->depth, from->width, from->height, from_format->name,
            from->depth);
    if ((to->memory == MOTIONINTERP_MEMORY_DEVICE) != (from->memory == MOTIONINTERP_MEMORY_DEVICE))
        return mip_fail(
            context, MOTIONINTERP_ERR_ARGUMENT,
            "only one of the pictures is in device memory; move it with motioninterp_picture_copy()");
    return MOTIONINTERP_OK;
}

static MipRepackSide side_of(const MotioninterpPicture *picture, int index)
{
    const MipFormat *format = mip_format(picture->format);
    const MotioninterpComponent component = format->components[index];
    const int bytes = mip_sample_bytes(picture->depth);
    const MipPlane plane = {(uint8_t *)picture->data[component.plane] + (size_t)component.offset * bytes,
                            picture->stride[component.plane]};
    return (MipRepackSide){plane, (int)component.step * bytes, mip_sample_shift(format, picture->depth)};
}

/* Those that the format lacks have no rows. */
static void repack_row(const void *opaque, int y, int worker)
{
    (void)worker;
    const MipRepackArgs args = *(const MipRepackArgs *)opaque;
    for (size_t i = 0; i < MIP_COUNT(args.components); i++) {
        for (int x = 0; y < args.components[i].height && x < args.components[i].width; x++)
            mip_repack_sample(&args.components[i], args.depth, x, y);
    }
}

static void repack(MotioninterpContext *context, const MotioninterpPicture *to,
                   const MotioninterpPicture *from)
{
    const MipFormat *format = mip_format(from->format);
    MipRepackArgs args = {.depth = (int)from->depth};
    for (int i = 0; i < format->component_count; i++) {
        const MotioninterpComponent *component = &format->components[i];
        args.components[i] = (MipRepackComponent){side_of(to, i), side_of(from, i),
                                                  mip_subsampled((int)from->width, (int)component->shift_x),
                                                  mip_subsampled((int)from->height, (int)component->shift_y)};
    }
    if (from->memory == MOTIONINTERP_MEMORY_DEVICE) {
        mip_cuda_repack(context->cuda, &args, format->component_count);
        return;
    }
    const MipRegion to_region = mip_picture_region(to), from_region = mip_picture_region(from);
    mip_region_wait_if_pinned(context, &to_region);
    mip_region_wait_if_pinned(context, &from_region);
    mip_pool_run(context->pool, repack_row, &args, (int)from->height);
}

MotioninterpStatus motioninterp_picture_repack(MotioninterpContext *context,
                                               const MotioninterpPicture *destination,
                                               const MotioninterpPicture *source)
{
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpPicture from, to;
    MotioninterpStatus status = mip_picture_import(context, "the source", source, NULL, &from);
    if (status == MOTIONINTERP_OK)
        status = mip_picture_import(context, "the destination", destination, NULL, &to);
    if (status == MOTIONINTERP_OK)
        status = check_pair(context, &to, &from);
    if (status != MOTIONINTERP_OK)
        return status;
    status = mip_enter_for(context, mip_work_between(&to, &from));
    if (status == MOTIONINTERP_OK)
        repack(context, &to, &from);
    return mip_leave(context, status);
}
