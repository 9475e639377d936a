#include "core/picture.h"

#include <inttypes.h>

#include "core/staging.h"
#include "cuda/dispatch.h"

#define PICTURE_TYPE MIP_STRUCT_TYPE(MotioninterpPicture, allocation)

/* Keeps stride * rows far inside 64 bits. */
static const int64_t greatest_stride = INT32_MAX;

MotioninterpStatus mip_shape_check(MotioninterpContext *context, const char *what, MipShape *shape)
{
    MotioninterpMessage error;
    const MotioninterpStatus status = mip_shape_validate(what, shape, &error);
    return status == MOTIONINTERP_OK ? status : mip_fail(context, status, "%s", error.text);
}

MipShape mip_picture_shape(const MotioninterpPicture *picture)
{
    return (MipShape){picture->format, picture->depth, picture->width, picture->height};
}

MipStreamWork mip_work_between(const MotioninterpPicture *a, const MotioninterpPicture *b)
{
    return a->memory == MOTIONINTERP_MEMORY_DEVICE && b->memory == MOTIONINTERP_MEMORY_DEVICE
               ? MIP_CAPTURABLE_WORK
               : MIP_LIVE_WORK;
}

MipRegion mip_picture_region(const MotioninterpPicture *picture)
{
    MipRegion region = mip_shape_region(mip_picture_shape(picture));
    region.memory = (MotioninterpMemory)picture->memory;
    if (region.memory == MOTIONINTERP_MEMORY_PINNED)
        region.copied = picture->allocation->copied;
    for (int i = 0; i < region.plane_count; i++)
        region.planes[i] = (MipPlane){picture->data[i], picture->stride[i]};
    return region;
}

static MotioninterpStatus import_description(MotioninterpContext *context, const char *what,
                                             const MotioninterpPicture *theirs, MotioninterpPicture *ours)
{
    MotioninterpMessage error;
    MotioninterpStatus status = mip_struct_read(PICTURE_TYPE, ours, theirs, &error);
    if (status != MOTIONINTERP_OK)
        return mip_fail(context, status, "%s: %s", what, error.text);
    MipShape shape = mip_picture_shape(ours);
    status = mip_shape_check(context, what, &shape);
    if (status != MOTIONINTERP_OK)
        return status;
    ours->depth = shape.depth;
    if (ours->memory > MOTIONINTERP_MEMORY_PINNED)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "%s: memory %u is not host (0), device (1) or pinned (2)", what, ours->memory);
    if (ours->memory == MOTIONINTERP_MEMORY_DEVICE && !context->cuda)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "%s: device memory needs a CUDA context, and this one runs on the CPU (%s)", what,
                        context->reason.text);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_planes(MotioninterpContext *context, const char *what,
                                       MotioninterpPicture *picture)
{
    const MipRegion region = mip_shape_region(mip_picture_shape(picture));
    for (int i = 0; i < region.plane_count; i++) {
        const int64_t least = (int64_t)region.row_bytes[i];
        const int64_t stride = picture->stride[i] ? picture->stride[i] : least;
        if (!picture->data[i])
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s: plane %d is NULL", what, i);
        if ((stride < least && stride > -least) || stride > greatest_stride || stride < -greatest_stride)
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                            "%s: stride %" PRId64 " of plane %d must be %" PRId64 " to %" PRId64
                            " bytes in size",
                            what, stride, i, least, greatest_stride);
        picture->stride[i] = stride;
    }
    const struct MotioninterpAllocation *allocation = picture->allocation;
    if (picture->memory == MOTIONINTERP_MEMORY_PINNED &&
        (!allocation || allocation->context != context || allocation->memory != MOTIONINTERP_MEMORY_PINNED))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "%s: pinned pictures come from motioninterp_picture_alloc() on the same context; "
                        "mark other memory as MOTIONINTERP_MEMORY_HOST",
                        what);
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_picture_import(MotioninterpContext *context, const char *what,
                                      const MotioninterpPicture *theirs, const MipShape *shape,
                                      MotioninterpPicture *ours)
{
    const MotioninterpStatus status = import_description(context, what, theirs, ours);
    if (status != MOTIONINTERP_OK)
        return status;
    if (shape && (ours->format != shape->format || ours->depth != shape->depth ||
                  ours->width != shape->width || ours->height != shape->height))
        return mip_fail(context, MOTIONINTERP_ERR_FORMAT,
                        "%s is %ux%u %s at %u bits, but must be %ux%u %s at %u bits", what, ours->width,
                        ours->height, mip_format(ours->format)->name, ours->depth, shape->width,
                        shape->height, mip_format(shape->format)->name, shape->depth);
    return check_planes(context, what, ours);
}

uint32_t motioninterp_picture_plane_size(const MotioninterpPicture *picture, uint32_t plane,
                                         size_t *row_bytes)
{
    if (row_bytes)
        *row_bytes = 0;
    MotioninterpPicture ours;
    if (plane >= MOTIONINTERP_MAX_PLANES ||
        mip_struct_read(PICTURE_TYPE, &ours, picture, NULL) != MOTIONINTERP_OK)
        return 0;
    MipShape shape = mip_picture_shape(&ours);
    if (mip_shape_validate("picture", &shape, NULL) != MOTIONINTERP_OK)
        return 0;
    const MipRegion region = mip_shape_region(shape);
    if (row_bytes)
        *row_bytes = region.row_bytes[plane];
    return (uint32_t)region.rows[plane];
}

static MotioninterpStatus allocate(struct MotioninterpAllocation *allocation, size_t size)
{
    MotioninterpContext *context = allocation->context;
    if (allocation->memory == MOTIONINTERP_MEMORY_DEVICE)
        return mip_buffer_alloc(context, size, &allocation->buffer);
    if (allocation->memory == MOTIONINTERP_MEMORY_HOST) {
        allocation->buffer.data = mip_alloc(context, size);
        return allocation->buffer.data ? MOTIONINTERP_OK : MOTIONINTERP_ERR_MEMORY;
    }
    if (context->cuda)
        allocation->copied = mip_cuda_event_create(context->cuda);
    return mip_buffer_alloc_pinned(context, size, &allocation->buffer);
}

static void release(struct MotioninterpAllocation *allocation)
{
    MotioninterpContext *context = allocation->context;
    (void)mip_enter_for(context, MIP_NO_STREAM_WORK);
    if (allocation->memory == MOTIONINTERP_MEMORY_HOST)
        mip_free(allocation->buffer.data);
    else
        mip_buffer_free(context, &allocation->buffer);
    mip_cuda_event_destroy(context->cuda, allocation->copied);
    (void)mip_leave(context, MOTIONINTERP_OK);
    mip_free(allocation);
    mip_context_release(context);
}

MotioninterpStatus motioninterp_picture_alloc(MotioninterpContext *context, MotioninterpPicture *picture)
{
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpPicture ours;
    MotioninterpStatus status = import_description(context, "the picture", picture, &ours);
    if (status != MOTIONINTERP_OK)
        return status;
    struct MotioninterpAllocation *allocation = mip_alloc(context, sizeof *allocation);
    if (!allocation)
        return MOTIONINTERP_ERR_MEMORY;
    *allocation =
        (struct MotioninterpAllocation){.context = context, .memory = (MotioninterpMemory)ours.memory};
    mip_context_retain(context);

    MipRegion region = mip_shape_region(mip_picture_shape(&ours));
    status = mip_enter_for(context, MIP_NO_STREAM_WORK);
    if (status == MOTIONINTERP_OK)
        status = allocate(allocation, mip_region_lay_out(&region, NULL));
    status = mip_leave(context, status);
    if (status != MOTIONINTERP_OK) {
        release(allocation);
        return status;
    }
    mip_region_lay_out(&region, allocation->buffer.data);
    for (int i = 0; i < MOTIONINTERP_MAX_PLANES; i++) {
        ours.data[i] = region.planes[i].data;
        ours.stride[i] = region.planes[i].stride;
    }
    ours.allocation = allocation;
    mip_struct_write(PICTURE_TYPE, picture, &ours);
    return MOTIONINTERP_OK;
}

void motioninterp_picture_free(MotioninterpPicture *picture)
{
    if (mip_struct_check(PICTURE_TYPE, picture, NULL) != MOTIONINTERP_OK || !picture->allocation)
        return;
    release(picture->allocation);
    picture->allocation = NULL;
    for (int i = 0; i < MOTIONINTERP_MAX_PLANES; i++) {
        picture->data[i] = NULL;
        picture->stride[i] = 0;
    }
}

MotioninterpStatus motioninterp_picture_wait(MotioninterpContext *context, const MotioninterpPicture *picture)
{
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpPicture ours;
    MotioninterpStatus status = mip_picture_import(context, "the picture", picture, NULL, &ours);
    if (status != MOTIONINTERP_OK || !context->cuda)
        return status;
    status =
        mip_enter_for(context, ours.memory == MOTIONINTERP_MEMORY_HOST ? MIP_NO_STREAM_WORK : MIP_LIVE_WORK);
    if (status == MOTIONINTERP_OK && ours.memory == MOTIONINTERP_MEMORY_PINNED)
        mip_cuda_event_wait(context->cuda, ours.allocation->copied);
    else if (status == MOTIONINTERP_OK && ours.memory == MOTIONINTERP_MEMORY_DEVICE)
        mip_cuda_wait(context->cuda, MIP_STREAM_COMPUTE);
    return mip_leave(context, status);
}

MotioninterpStatus motioninterp_picture_copy(MotioninterpContext *context,
                                             const MotioninterpPicture *destination,
                                             const MotioninterpPicture *source)
{
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpPicture from, to;
    MotioninterpStatus status = mip_picture_import(context, "the source", source, NULL, &from);
    if (status != MOTIONINTERP_OK)
        return status;
    const MipShape shape = mip_picture_shape(&from);
    status = mip_picture_import(context, "the destination", destination, &shape, &to);
    if (status != MOTIONINTERP_OK)
        return status;
    const MipRegion to_region = mip_picture_region(&to), from_region = mip_picture_region(&from);
    status = mip_enter_for(context, mip_work_between(&to, &from));
    if (status == MOTIONINTERP_OK)
        mip_region_copy(context, &to_region, &from_region);
    return mip_leave(context, status);
}
