/* Checking the caller's options and filling in their defaults. */
#include "adm/plan.h"

static void fill_defaults(MotioninterpAdmOptions *options)
{
    if (options->queue_length == 0)
        options->queue_length = 16;
    if (options->display_height == 0)
        options->display_height = 1080;
    if (options->view_distance == 0)
        options->view_distance = 3;
    if (options->gain_limit == 0)
        options->gain_limit = 100;
    if (options->noise_weight == 0 && !options->literal_weights)
        options->noise_weight = 0.03125;
    if (options->detail_weight == 0 && !options->literal_weights)
        options->detail_weight = 0.5;
}

static MotioninterpStatus check_shape(MotioninterpContext *context, MipShape *shape)
{
    const MotioninterpStatus status = mip_shape_check(context, "ADM", shape);
    if (status != MOTIONINTERP_OK)
        return status;
    if (mip_format(shape->format)->rgb)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "ADM reads luma, which format %s does not have; use a YUV or grey format",
                        mip_format(shape->format)->name);
    if (shape->width < MOTIONINTERP_ADM_MIN_SIDE || shape->height < MOTIONINTERP_ADM_MIN_SIDE)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "ADM needs at least %dx%d pixels, not %ux%u",
                        MOTIONINTERP_ADM_MIN_SIDE, MOTIONINTERP_ADM_MIN_SIDE, shape->width, shape->height);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_ranges(MotioninterpContext *context, const MotioninterpAdmOptions *options)
{
    const struct {
        const char *name;
        double value, least, greatest;
    } ranges[] = {
        {"aim", options->aim, 0, 1},
        {"literal_weights", options->literal_weights, 0, 1},
        {"queue length", options->queue_length, 1, 4096},
        {"display height", options->display_height, 1, 4320},
        {"view distance", options->view_distance, 0.75, 24},
        {"gain limit", options->gain_limit, 1, 100},
        {"noise weight", options->noise_weight, 0, 1500},
        {"detail weight", options->detail_weight, 0, 1},
        {"adm3 floor", options->adm3_floor, 0, 1},
    };
    for (size_t i = 0; i < MIP_COUNT(ranges); i++) {
        if (!(ranges[i].value >= ranges[i].least && ranges[i].value <= ranges[i].greatest))
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "ADM: %s %.10g is outside %g..%g",
                            ranges[i].name, ranges[i].value, ranges[i].least, ranges[i].greatest);
    }
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_choices(MotioninterpContext *context, const MotioninterpAdmOptions *options)
{
    if (options->csf_mode != MOTIONINTERP_ADM_CSF_FORMULA &&
        options->csf_mode != MOTIONINTERP_ADM_CSF_TABLE_2 &&
        options->csf_mode != MOTIONINTERP_ADM_CSF_TABLE_3)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "ADM: CSF mode %u is not 0, 2 or 3",
                        options->csf_mode);
    if (options->view_distance * options->display_height < MIP_ADM_DEFAULT_VIEW)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "ADM: view distance %.10g times display height %u must be at least %d",
                        options->view_distance, options->display_height, MIP_ADM_DEFAULT_VIEW);
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_adm_import_options(MotioninterpContext *context, const MotioninterpAdmOptions *options,
                                          MipAdmPlan *plan)
{
    MotioninterpAdmOptions *ours = &plan->options;
    MotioninterpStatus status =
        mip_struct_import(context, MIP_STRUCT_TYPE(MotioninterpAdmOptions, adm3_floor), ours, options);
    if (status != MOTIONINTERP_OK)
        return status;
    fill_defaults(ours);
    plan->shape = (MipShape){ours->format, ours->depth, ours->width, ours->height};
    status = check_shape(context, &plan->shape);
    if (status == MOTIONINTERP_OK)
        status = check_ranges(context, ours);
    return status == MOTIONINTERP_OK ? check_choices(context, ours) : status;
}
