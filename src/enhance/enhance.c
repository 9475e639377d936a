/* The enhancer's public calls. */
#include "core/job.h"
#include "enhance/auto_contrast.h"
#include "enhance/backend.h"
#include "enhance/options.h"
#include "enhance/queue.h"
#include "window/calls.h"

_Static_assert(MIP_CONTRAST_BEFORE + MIP_CONTRAST_AFTER + MIP_QUEUE_SLOTS_BEYOND_LATENCY <= MIP_SPAN_HISTORY,
               "no push overwrites a span that a waiting frame needs");

struct MotioninterpEnhancer {
    MipJob job;
    MipEnhancePlan plan;
    MipBuffer curve;
    MipStaging input, output;
    MipEnhanceBackend backend;
    MipAutoContrast contrast;
    MipQueue queue;
};

static MotioninterpStatus make_curve(MotioninterpEnhancer *enhancer,
                                     const MotioninterpEnhancerOptions *options)
{
    const size_t size = sizeof(uint16_t) << options->depth;
    uint16_t *curve = mip_alloc(enhancer->job.context, size);
    if (!curve)
        return MOTIONINTERP_ERR_MEMORY;
    mip_enhance_curve(options, curve);
    const MotioninterpStatus status =
        mip_buffer_copy_of(enhancer->job.context, curve, size, &enhancer->curve);
    mip_free(curve);
    enhancer->plan.args.curve = (const uint16_t *)enhancer->curve.data;
    return status;
}

static MotioninterpStatus init(void *job, const void *theirs)
{
    MotioninterpEnhancer *enhancer = job;
    MotioninterpContext *context = enhancer->job.context;
    const MipEnhancePlan *plan = &enhancer->plan;
    MotioninterpEnhancerOptions options;
    MotioninterpStatus status = mip_enhance_options(context, theirs, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    enhancer->plan = mip_enhance_plan(&options);
    enhancer->backend = context->cuda ? mip_enhance_cuda(context, plan) : mip_enhance_cpu(context);
    status = make_curve(enhancer, &options);
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&enhancer->input, context, mip_shape_region(plan->shape));
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&enhancer->output, context, mip_shape_region(plan->shape));
    if (status == MOTIONINTERP_OK)
        status = mip_queue_init(&enhancer->queue, context, plan->shape,
                                plan->auto_contrast ? MIP_CONTRAST_AFTER : 0);
    if (status == MOTIONINTERP_OK && plan->auto_contrast)
        status = mip_auto_contrast_init(&enhancer->contrast, context, plan);
    return status;
}

static void release(void *job)
{
    MotioninterpEnhancer *enhancer = job;
    mip_auto_contrast_free(&enhancer->contrast);
    mip_queue_free(&enhancer->queue);
    mip_staging_free(&enhancer->input);
    mip_staging_free(&enhancer->output);
    mip_buffer_free(enhancer->job.context, &enhancer->curve);
}

static const MipJobType job_type = {"enhancer", sizeof(MotioninterpEnhancer), init, release};

MotioninterpStatus motioninterp_enhancer_create(MotioninterpContext *context,
                                                const MotioninterpEnhancerOptions *options,
                                                MotioninterpEnhancer **enhancer)
{
    return mip_job_create(&job_type, context, options, enhancer);
}

void motioninterp_enhancer_destroy(MotioninterpEnhancer *enhancer)
{
    mip_job_destroy(&job_type, enhancer);
}

static MipRegion stage(MotioninterpEnhancer *enhancer, const MotioninterpPicture *picture)
{
    const MipRegion region = mip_picture_region(picture);
    return mip_staging_read(&enhancer->input, &region);
}

/* `source` is where the backend computes. */
static void deliver(MotioninterpEnhancer *enhancer, const MipRegion *source, const uint16_t *curve,
                    const MotioninterpPicture *result)
{
    const MipRegion destination = mip_picture_region(result),
                    staged = mip_staging_write(&enhancer->output, &destination);
    MipEnhanceArgs args = enhancer->plan.args;
    args.source = mip_enhance_view(&enhancer->plan, source);
    args.result = mip_enhance_view(&enhancer->plan, &staged);
    args.curve = curve;
    if (enhancer->plan.neutral)
        mip_region_copy(enhancer->job.context, &staged, source);
    else
        enhancer->backend.run(&enhancer->backend, &args);
    mip_staging_deliver(&enhancer->output, &destination, &staged);
}

static void run(MotioninterpEnhancer *enhancer, const MotioninterpPicture *source,
                const MotioninterpPicture *result)
{
    const MipEnhancePlan *plan = &enhancer->plan;
    const MipRegion staged = stage(enhancer, source);
    const uint16_t *curve = plan->args.curve;
    if (plan->auto_contrast)
        curve = mip_auto_contrast_lone_curve(&enhancer->contrast, curve, mip_enhance_view(plan, &staged));
    deliver(enhancer, &staged, curve, result);
}

MotioninterpStatus motioninterp_enhancer_run(MotioninterpEnhancer *enhancer,
                                             const MotioninterpPicture *source,
                                             const MotioninterpPicture *result)
{
    if (!enhancer)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpContext *context = enhancer->job.context;
    MotioninterpPicture from, to;
    MotioninterpStatus status =
        mip_picture_import(context, "the source", source, &enhancer->plan.shape, &from);
    if (status == MOTIONINTERP_OK)
        status = mip_picture_import(context, "the result", result, &enhancer->plan.shape, &to);
    if (status != MOTIONINTERP_OK)
        return status;
    if (from.data[0] == to.data[0])
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the source and the result are the same picture");
    status =
        mip_enter_for(context, enhancer->plan.auto_contrast ? MIP_LIVE_WORK : mip_work_between(&from, &to));
    if (status == MOTIONINTERP_OK)
        run(enhancer, &from, &to);
    return mip_leave(context, status);
}

static MotioninterpStatus push(MotioninterpEnhancer *enhancer, const MotioninterpPicture *picture,
                               int64_t timestamp, const MotioninterpFrameHints *hints)
{
    MipPushed pushed;
    MotioninterpStatus status =
        mip_import_pushed(enhancer->job.context, &enhancer->plan.shape, picture, hints, &pushed);
    if (status == MOTIONINTERP_OK)
        status = mip_queue_admits(&enhancer->queue, timestamp);
    if (status != MOTIONINTERP_OK)
        return status;
    const MipRegion staged = stage(enhancer, &pushed.picture);
    if (enhancer->plan.auto_contrast)
        mip_auto_contrast_measure(&enhancer->contrast, enhancer->queue.state.pushed,
                                  mip_enhance_view(&enhancer->plan, &staged),
                                  (MotioninterpCut)pushed.hints.cut);
    mip_queue_add(&enhancer->queue, &staged, timestamp, pushed.hints.tag);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus pull(MotioninterpEnhancer *enhancer, const MotioninterpPicture *picture,
                               MotioninterpFrameInfo *info)
{
    MipQueue *queue = &enhancer->queue;
    MipTarget target;
    MotioninterpStatus status =
        mip_import_target(enhancer->job.context, &enhancer->plan.shape, picture, info, &target);
    if (status == MOTIONINTERP_OK)
        status = mip_queue_offers(queue);
    if (status != MOTIONINTERP_OK)
        return status;
    const uint16_t *curve = enhancer->plan.args.curve;
    if (enhancer->plan.auto_contrast)
        curve = mip_auto_contrast_curve(&enhancer->contrast, curve, queue->state.next, queue->state.pushed);
    const MipQueued *frame = mip_queue_take(queue);
    deliver(enhancer, &frame->picture, curve, &target.picture);
    mip_write_info(&target, frame->info);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus seek(MotioninterpEnhancer *enhancer, MotioninterpRange *theirs)
{
    MotioninterpRange range;
    const MotioninterpStatus status = mip_import_range(enhancer->job.context, theirs, &range);
    if (status != MOTIONINTERP_OK)
        return status;
    range.start_timestamp = mip_queue_seek(&enhancer->queue, &range);
    range.preroll = enhancer->plan.auto_contrast ? MIP_CONTRAST_BEFORE : 0;
    mip_write_range(theirs, range);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus flush(MotioninterpEnhancer *enhancer)
{
    enhancer->queue.state.flushed = true;
    return MOTIONINTERP_OK;
}

/* The whole of a public call that does `work` inside the bracket. */
#define RETURN_ENTERED(enhancer, work)                                     \
    if (!(enhancer))                                                       \
        return MOTIONINTERP_ERR_ARGUMENT;                                  \
    const MotioninterpStatus entered = mip_enter((enhancer)->job.context); \
    return mip_leave((enhancer)->job.context, entered == MOTIONINTERP_OK ? (work) : entered)

MotioninterpStatus motioninterp_enhancer_push(MotioninterpEnhancer *enhancer,
                                              const MotioninterpPicture *picture, int64_t timestamp,
                                              const MotioninterpFrameHints *hints)
{
    RETURN_ENTERED(enhancer, push(enhancer, picture, timestamp, hints));
}

MotioninterpStatus motioninterp_enhancer_pull(MotioninterpEnhancer *enhancer,
                                              const MotioninterpPicture *picture, MotioninterpFrameInfo *info)
{
    RETURN_ENTERED(enhancer, pull(enhancer, picture, info));
}

MotioninterpStatus motioninterp_enhancer_latency(MotioninterpEnhancer *enhancer, uint32_t *frames)
{
    RETURN_ENTERED(enhancer, mip_write_latency(enhancer->job.context, frames, enhancer->queue.latency));
}

MotioninterpStatus motioninterp_enhancer_flush(MotioninterpEnhancer *enhancer)
{
    RETURN_ENTERED(enhancer, flush(enhancer));
}

MotioninterpStatus motioninterp_enhancer_reset(MotioninterpEnhancer *enhancer)
{
    if (!enhancer)
        return MOTIONINTERP_ERR_ARGUMENT;
    mip_queue_reset(&enhancer->queue);
    return mip_leave(enhancer->job.context, mip_enter_for(enhancer->job.context, MIP_NO_STREAM_WORK));
}

MotioninterpStatus motioninterp_enhancer_seek(MotioninterpEnhancer *enhancer, MotioninterpRange *range)
{
    RETURN_ENTERED(enhancer, seek(enhancer, range));
}
