/* The flow's public calls, and its queue of pairs. */
#include "core/job.h"
#include "flow/dense.h"

#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpFlowOptions, height)

struct MotioninterpFlow {
    MipJob job;
    MipMotionPlan plan;
    MipFrameStore frames;
    MipAnalyser analyser;
    MipDense dense;
    int oldest, held; /* the slot of the first picture that is still needed, and how many there are */
};

static MotioninterpStatus init(void *job, const void *theirs)
{
    MotioninterpFlow *self = job;
    MotioninterpContext *context = self->job.context;
    MotioninterpFlowOptions options;
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, &options, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    MipShape shape = {options.format, options.depth, options.width, options.height};
    status = mip_shape_check(context, "the flow", &shape);
    if (status != MOTIONINTERP_OK)
        return status;
    mip_motion_plan(&self->plan, &(MipMotionSettings){.far_pans = true},
                    mip_vector((int)shape.width, (int)shape.height));
    /* The CPU gains nothing from more than the least that lets a caller push one picture ahead. */
    const int slots = context->cuda ? MIP_FLOW_SLOTS : 3;
    status = mip_frames_init(&self->frames, context, shape, &self->plan.pyramid, slots);
    self->frames.prepares_on_strands = true;
    if (status == MOTIONINTERP_OK)
        status = mip_dense_init(&self->dense, &self->plan, &self->frames, &self->analyser);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&self->analyser, &self->plan, &self->frames, slots,
                                   mip_dense_sequel(&self->dense));
    return status;
}

static void release(void *job)
{
    MotioninterpFlow *self = job;
    mip_dense_free(&self->dense);
    mip_analyser_free(&self->analyser);
    mip_frames_free(&self->frames);
}

static const MipJobType job_type = {"flow job", sizeof(MotioninterpFlow), init, release};

MotioninterpStatus motioninterp_flow_create(MotioninterpContext *context,
                                            const MotioninterpFlowOptions *options, MotioninterpFlow **flow)
{
    return mip_job_create(&job_type, context, options, flow);
}

void motioninterp_flow_destroy(MotioninterpFlow *flow)
{
    mip_job_destroy(&job_type, flow);
}

static MotioninterpStatus import_picture(const MotioninterpFlow *self, const char *what,
                                         const MotioninterpPicture *theirs, MotioninterpPicture *picture)
{
    return mip_picture_import(self->job.context, what, theirs, &self->frames.shape, picture);
}

static MotioninterpStatus import_targets(const MotioninterpFlow *self, const MotioninterpFlowField *forward,
                                         const MotioninterpFlowField *backward, MipFlowTarget targets[2])
{
    const MotioninterpFlowField *const fields[] = {forward, backward};
    return mip_flow_targets_import(self->job.context, self->plan.pyramid.sizes[0], fields, targets);
}

static MipPair pair_ending_with(const MotioninterpFlow *self, int later)
{
    const int slots = self->frames.slot_count;
    return (MipPair){(later + slots - 1) % slots, later, false, MOTIONINTERP_CUT_DETECT};
}

static MotioninterpStatus push(MotioninterpFlow *self, const MotioninterpPicture *picture)
{
    if (self->held == self->frames.slot_count)
        return MOTIONINTERP_AGAIN;
    const int slot = (self->oldest + self->held++) % self->frames.slot_count;
    mip_frames_load(&self->frames, slot, picture);
    if (self->held > 1)
        mip_analyse(&self->analyser, pair_ending_with(self, slot));
    return MOTIONINTERP_OK;
}

static MotioninterpStatus pull(MotioninterpFlow *self, const MipFlowTarget targets[2])
{
    if (self->held < 2)
        return MOTIONINTERP_AGAIN;
    self->oldest = (self->oldest + 1) % self->frames.slot_count;
    self->held--;
    mip_dense_write(&self->dense, pair_ending_with(self, self->oldest), targets);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus run(MotioninterpFlow *self, const MotioninterpPicture pictures[2],
                              const MipFlowTarget targets[2])
{
    if (self->held > 1)
        return mip_fail(self->job.context, MOTIONINTERP_ERR_STATE,
                        "a pushed pair has not been pulled; pull it or reset the flow job first");
    self->held = 0;
    for (int i = 0; i < 2; i++)
        push(self, &pictures[i]);
    return pull(self, targets);
}

MotioninterpStatus motioninterp_flow_run(MotioninterpFlow *flow, const MotioninterpPicture *earlier,
                                         const MotioninterpPicture *later,
                                         const MotioninterpFlowField *forward,
                                         const MotioninterpFlowField *backward)
{
    if (!flow)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpPicture pictures[2];
    MipFlowTarget targets[2];
    MotioninterpStatus status = mip_enter(flow->job.context);
    if (status == MOTIONINTERP_OK)
        status = import_picture(flow, "the earlier picture", earlier, &pictures[0]);
    if (status == MOTIONINTERP_OK)
        status = import_picture(flow, "the later picture", later, &pictures[1]);
    if (status == MOTIONINTERP_OK)
        status = import_targets(flow, forward, backward, targets);
    if (status == MOTIONINTERP_OK)
        status = run(flow, pictures, targets);
    return mip_leave(flow->job.context, status);
}

MotioninterpStatus motioninterp_flow_push(MotioninterpFlow *flow, const MotioninterpPicture *picture)
{
    if (!flow)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpPicture ours;
    MotioninterpStatus status = mip_enter(flow->job.context);
    if (status == MOTIONINTERP_OK)
        status = import_picture(flow, "the picture", picture, &ours);
    if (status == MOTIONINTERP_OK)
        status = push(flow, &ours);
    return mip_leave(flow->job.context, status);
}

MotioninterpStatus motioninterp_flow_pull(MotioninterpFlow *flow, const MotioninterpFlowField *forward,
                                          const MotioninterpFlowField *backward)
{
    if (!flow)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipFlowTarget targets[2];
    MotioninterpStatus status = mip_enter(flow->job.context);
    if (status == MOTIONINTERP_OK)
        status = import_targets(flow, forward, backward, targets);
    if (status == MOTIONINTERP_OK)
        status = pull(flow, targets);
    return mip_leave(flow->job.context, status);
}

MotioninterpStatus motioninterp_flow_reset(MotioninterpFlow *flow)
{
    if (!flow)
        return MOTIONINTERP_ERR_ARGUMENT;
    flow->held = 0;
    return mip_leave(flow->job.context, mip_enter_for(flow->job.context, MIP_NO_STREAM_WORK));
}
