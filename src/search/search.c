/* The block search's public calls. */
#include "search/schedule.h"

#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpSearchOptions, height)
#define GRID_TYPE MIP_STRUCT_TYPE(MotioninterpSearchGrid, blocks)

static MotioninterpStatus init(void *job, const void *options)
{
    MotioninterpSearch *search = job;
    MotioninterpContext *context = search->job.context;
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, &search->options, options);
    MipShape shape = {MOTIONINTERP_FORMAT_GRAY, 8, search->options.width, search->options.height};
    if (status == MOTIONINTERP_OK)
        status = mip_shape_check(context, "the search", &shape);
    return status == MOTIONINTERP_OK ? mip_search_acquire(search) : status;
}

static void release(void *job)
{
    mip_search_release(job);
}

static const MipJobType job_type = {"search job", sizeof(MotioninterpSearch), init, release};

MotioninterpStatus motioninterp_search_create(MotioninterpContext *context,
                                              const MotioninterpSearchOptions *options,
                                              MotioninterpSearch **search)
{
    return mip_job_create(&job_type, context, options, search);
}

void motioninterp_search_destroy(MotioninterpSearch *search)
{
    mip_job_destroy(&job_type, search);
}

MotioninterpStatus motioninterp_search_grid(MotioninterpSearch *search,
                                            const MotioninterpSearchRequest *request,
                                            MotioninterpSearchGrid *grid)
{
    if (!search)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipSearchPlan plan;
    MotioninterpStatus status = mip_struct_check_output(search->job.context, GRID_TYPE, grid);
    if (status == MOTIONINTERP_OK)
        status = mip_search_plan_grid(search->job.context, &search->options, request, &plan);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(GRID_TYPE, grid, &plan.grid);
    return status;
}

MotioninterpStatus motioninterp_search_run(MotioninterpSearch *search,
                                           const MotioninterpSearchRequest *request)
{
    if (!search)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpContext *context = search->job.context;
    MipSearchPlan plan;
    MotioninterpStatus status = mip_search_plan(context, &search->options, request, &plan);
    if (status != MOTIONINTERP_OK)
        return status;
    status = mip_enter_for(context, mip_search_stays_on_device(&plan) ? MIP_CAPTURABLE_WORK : MIP_LIVE_WORK);
    if (status == MOTIONINTERP_OK)
        mip_search_execute(search, &plan);
    return mip_leave(context, status);
}
