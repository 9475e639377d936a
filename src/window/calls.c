#include "window/calls.h"

#include <inttypes.h>

#define HINTS_TYPE MIP_STRUCT_TYPE(MotioninterpFrameHints, tag)
#define INFO_TYPE MIP_STRUCT_TYPE(MotioninterpFrameInfo, position)
#define RANGE_TYPE MIP_STRUCT_TYPE(MotioninterpRange, start_timestamp)

static MotioninterpStatus check_hints(MotioninterpContext *context, const MotioninterpFrameHints *hints)
{
    if (hints->cut > MOTIONINTERP_CUT_FORBID)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the hint cut is %u, not detect (0), force (1) or forbid (2)", hints->cut);
    if (hints->fields < 0 || hints->fields > INT32_MAX)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the hint fields is %" PRId64 "; it must be 0 to %d", hints->fields, INT32_MAX);
    if (hints->field_order > MOTIONINTERP_FIELDS_PROGRESSIVE)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the hint field_order is %" PRIu64
                        ", not unknown (0), top first (1), bottom first (2) or progressive (3)",
                        hints->field_order);
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_import_pushed(MotioninterpContext *context, const MipShape *shape,
                                     const MotioninterpPicture *picture, const MotioninterpFrameHints *hints,
                                     MipPushed *pushed)
{
    *pushed = (MipPushed){0};
    MotioninterpStatus status =
        mip_picture_import(context, "the pushed picture", picture, shape, &pushed->picture);
    if (status == MOTIONINTERP_OK && hints)
        status = mip_struct_import(context, HINTS_TYPE, &pushed->hints, hints);
    return status == MOTIONINTERP_OK ? check_hints(context, &pushed->hints) : status;
}

MotioninterpStatus mip_import_target(MotioninterpContext *context, const MipShape *shape,
                                     const MotioninterpPicture *picture, MotioninterpFrameInfo *info,
                                     MipTarget *target)
{
    const MotioninterpStatus status =
        mip_picture_import(context, "the pulled picture", picture, shape, &target->picture);
    target->info = info;
    return status == MOTIONINTERP_OK && info ? mip_struct_check_output(context, INFO_TYPE, info) : status;
}

MotioninterpStatus mip_import_info(MotioninterpContext *context, MotioninterpFrameInfo *info,
                                   MipTarget *target)
{
    *target = (MipTarget){.info = info};
    return mip_struct_check_output(context, INFO_TYPE, info);
}

void mip_write_info(const MipTarget *target, MotioninterpFrameInfo info)
{
    if (target->info)
        mip_struct_write(INFO_TYPE, target->info, &info);
}

MotioninterpStatus mip_import_range(MotioninterpContext *context, const MotioninterpRange *theirs,
                                    MotioninterpRange *ours)
{
    const MotioninterpStatus status = mip_struct_import(context, RANGE_TYPE, ours, theirs);
    if (status == MOTIONINTERP_OK && (ours->first < 0 || ours->count < 0))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the range has first %" PRId64 " and count %" PRId64 "; neither may be negative",
                        ours->first, ours->count);
    return status;
}

void mip_write_range(MotioninterpRange *theirs, MotioninterpRange ours)
{
    mip_struct_write(RANGE_TYPE, theirs, &ours);
}

MotioninterpStatus mip_write_latency(MotioninterpContext *context, uint32_t *theirs, int frames)
{
    if (!theirs)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "frames is NULL");
    *theirs = (uint32_t)frames;
    return MOTIONINTERP_OK;
}
