#include "flow/targets.h"

#include <inttypes.h>

#define FIELD_TYPE MIP_STRUCT_TYPE(MotioninterpFlowField, confidence_stride)
#define refuse(context, ...) mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, __VA_ARGS__)

MipRegion mip_flow_region(MipVector size)
{
    return (MipRegion){.plane_count = 2,
                       .row_bytes = {2 * sizeof(float) * (size_t)size.x, (size_t)size.x},
                       .rows = {size.y, size.y}};
}

static MotioninterpStatus add_array(MotioninterpContext *context, const char *what, const char *stride_name,
                                    MipPlane array, size_t row_bytes, MipRegion *region)
{
    if (!array.data)
        return MOTIONINTERP_OK;
    const int64_t least = (int64_t)row_bytes, stride = array.stride ? array.stride : least;
    if ((stride < least && stride > -least) || stride > INT32_MAX || stride < -INT32_MAX)
        return refuse(context, "%s: %s %" PRId64 " must be %" PRId64 " to %d bytes in size", what,
                      stride_name, stride, least, INT32_MAX);
    region->planes[region->plane_count] = (MipPlane){array.data, stride};
    region->row_bytes[region->plane_count++] = row_bytes;
    return MOTIONINTERP_OK;
}

static MotioninterpStatus import(MotioninterpContext *context, const char *what, MipVector size,
                                 const MotioninterpFlowField *theirs, MipFlowTarget *target)
{
    *target = (MipFlowTarget){0};
    if (!theirs)
        return MOTIONINTERP_OK;
    MotioninterpFlowField field;
    MotioninterpMessage error;
    MotioninterpStatus status = mip_struct_read(FIELD_TYPE, &field, theirs, &error);
    if (status != MOTIONINTERP_OK)
        return mip_fail(context, status, "%s: %s", what, error.text);
    if (field.memory > MOTIONINTERP_MEMORY_DEVICE)
        return refuse(context, "%s: memory %u is not host (0) or device (1)", what, field.memory);
    if (field.memory == MOTIONINTERP_MEMORY_DEVICE && !context->cuda)
        return refuse(context, "%s: device memory needs a CUDA context, and this one runs on the CPU (%s)",
                      what, context->reason.text);
    if (!field.vectors && !field.confidence)
        return refuse(context,
                      "%s: vectors and confidence are both NULL; pass NULL for a field that is not wanted",
                      what);
    if (field.vectors && ((uintptr_t)field.vectors | (uint64_t)field.vector_stride) % sizeof(float))
        return refuse(context, "%s: vectors %p and vector_stride %" PRId64 " must be multiples of 4 bytes",
                      what, (void *)field.vectors, field.vector_stride);
    const MipRegion whole = mip_flow_region(size);
    *target = (MipFlowTarget){{.memory = (MotioninterpMemory)field.memory, .rows = {size.y, size.y}},
                              field.vectors != NULL,
                              field.confidence != NULL};
    status =
        add_array(context, what, "vector_stride", (MipPlane){(uint8_t *)field.vectors, field.vector_stride},
                  whole.row_bytes[0], &target->region);
    if (status == MOTIONINTERP_OK)
        status = add_array(context, what, "confidence_stride",
                           (MipPlane){field.confidence, field.confidence_stride}, whole.row_bytes[1],
                           &target->region);
    return status;
}

MotioninterpStatus mip_flow_targets_import(MotioninterpContext *context, MipVector size,
                                           const MotioninterpFlowField *const theirs[2],
                                           MipFlowTarget targets[2])
{
    const MotioninterpStatus status = import(context, "the forward field", size, theirs[0], &targets[0]);
    return status == MOTIONINTERP_OK ? import(context, "the backward field", size, theirs[1], &targets[1])
                                     : status;
}
