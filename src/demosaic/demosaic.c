/* The demosaic's public calls. */
#include "core/job.h"
#include "core/staging.h"
#include "demosaic/backend.h"
#include "demosaic/colour.h"

struct MotioninterpDemosaic {
    MipJob job;
    MipDemosaicPlan plan;
    MipStaging input, output;
    MipBuffer curve;
    const MipDemosaicBackend *backend;
    void *state;
};

static MotioninterpStatus init(void *job, const void *options)
{
    MotioninterpDemosaic *demosaic = job;
    MotioninterpContext *context = demosaic->job.context;
    MotioninterpStatus status = mip_demosaic_plan(context, options, &demosaic->plan);
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&demosaic->input, context, mip_shape_region(demosaic->plan.mosaic_shape));
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&demosaic->output, context, mip_shape_region(demosaic->plan.result_shape));
    if (status == MOTIONINTERP_OK)
        status = mip_demosaic_make_curve(context, &demosaic->plan, &demosaic->curve);
    if (status != MOTIONINTERP_OK)
        return status;
    demosaic->backend = context->cuda ? &mip_demosaic_cuda : &mip_demosaic_cpu;
    return demosaic->backend->create(context, &demosaic->plan, &demosaic->state);
}

static void release(void *job)
{
    MotioninterpDemosaic *demosaic = job;
    mip_staging_free(&demosaic->input);
    mip_staging_free(&demosaic->output);
    mip_buffer_free(demosaic->job.context, &demosaic->curve);
    mip_free(demosaic->state);
}

static const MipJobType job_type = {"demosaic", sizeof(MotioninterpDemosaic), init, release};

MotioninterpStatus motioninterp_demosaic_create(MotioninterpContext *context,
                                                const MotioninterpDemosaicOptions *options,
                                                MotioninterpDemosaic **demosaic)
{
    return mip_job_create(&job_type, context, options, demosaic);
}

void motioninterp_demosaic_destroy(MotioninterpDemosaic *demosaic)
{
    mip_job_destroy(&job_type, demosaic);
}

MotioninterpStatus motioninterp_demosaic_set_levels(MotioninterpDemosaic *demosaic,
                                                    const MotioninterpSensorLevels *levels)
{
    return demosaic ? mip_demosaic_plan_levels(demosaic->job.context, levels, &demosaic->plan)
                    : MOTIONINTERP_ERR_ARGUMENT;
}

MotioninterpStatus motioninterp_demosaic_set_matrix(MotioninterpDemosaic *demosaic, const float *matrix)
{
    return demosaic ? mip_demosaic_plan_matrix(demosaic->job.context, matrix, &demosaic->plan)
                    : MOTIONINTERP_ERR_ARGUMENT;
}

static void run_frame(MotioninterpDemosaic *demosaic, MipRegion mosaic, MipRegion result)
{
    MipDemosaicArgs args = demosaic->plan.args;
    args.curve = (const uint16_t *)demosaic->curve.data;
    args.mosaic = mip_staging_read(&demosaic->input, &mosaic).planes[0];
    const MipRegion view = mip_staging_write(&demosaic->output, &result);
    for (int i = 0; i < view.plane_count; i++)
        args.result[i] = view.planes[i];
    demosaic->backend->run(demosaic->state, &args);
    mip_staging_deliver(&demosaic->output, &result, &view);
}

MotioninterpStatus motioninterp_demosaic_run(MotioninterpDemosaic *demosaic,
                                             const MotioninterpPicture *mosaic,
                                             const MotioninterpPicture *result)
{
    if (!demosaic)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpContext *context = demosaic->job.context;
    MotioninterpPicture from, to;
    MotioninterpStatus status =
        mip_picture_import(context, "the mosaic", mosaic, &demosaic->plan.mosaic_shape, &from);
    if (status == MOTIONINTERP_OK)
        status = mip_picture_import(context, "the result", result, &demosaic->plan.result_shape, &to);
    if (status != MOTIONINTERP_OK)
        return status;
    status = mip_enter_for(context, mip_work_between(&from, &to));
    if (status == MOTIONINTERP_OK)
        run_frame(demosaic, mip_picture_region(&from), mip_picture_region(&to));
    return mip_leave(context, status);
}
