/* The public functions of ADM, and its queue. */
#include "adm/backend.h"
#include "core/job.h"
#include "core/staging.h"

#define SCORES_TYPE MIP_STRUCT_TYPE(MotioninterpAdmScores, adm3)

/* The backend's slots 0 .. queue_length - 1 are a ring. One more serves the pairs that are scored at once. */
struct MotioninterpAdm {
    MipJob job;
    MipAdmPlan plan;
    MipStaging inputs[MIP_ADM_PICTURES];
    const MipAdmBackend *backend;
    void *state;
    int oldest, queued;
};

static int queue_length(const MotioninterpAdm *adm)
{
    return (int)adm->plan.options.queue_length;
}

static MipRegion luma_only(MipRegion region)
{
    region.plane_count = 1;
    return region;
}

static MotioninterpStatus init(void *job, const void *options)
{
    MotioninterpAdm *adm = job;
    MotioninterpContext *context = adm->job.context;
    MotioninterpStatus status = mip_adm_plan(context, options, &adm->plan);
    for (int i = 0; i < MIP_ADM_PICTURES && status == MOTIONINTERP_OK; i++)
        status = mip_staging_init(&adm->inputs[i], context, luma_only(mip_shape_region(adm->plan.shape)));
    if (status != MOTIONINTERP_OK)
        return status;
    adm->backend = context->cuda ? &mip_adm_cuda : &mip_adm_cpu;
    return adm->backend->create(context, &adm->plan, queue_length(adm) + 1, &adm->state);
}

static void release(void *job)
{
    MotioninterpAdm *adm = job;
    if (adm->state)
        adm->backend->destroy(adm->state);
    for (int i = 0; i < MIP_ADM_PICTURES; i++)
        mip_staging_free(&adm->inputs[i]);
}

static const MipJobType job_type = {"ADM scorer", sizeof(MotioninterpAdm), init, release};

MotioninterpStatus motioninterp_adm_create(MotioninterpContext *context,
                                           const MotioninterpAdmOptions *options, MotioninterpAdm **adm)
{
    return mip_job_create(&job_type, context, options, adm);
}

void motioninterp_adm_destroy(MotioninterpAdm *adm)
{
    mip_job_destroy(&job_type, adm);
}

static MotioninterpStatus import_pair(MotioninterpAdm *adm, const MotioninterpPicture *reference,
                                      const MotioninterpPicture *distorted,
                                      MotioninterpPicture pair[MIP_ADM_PICTURES])
{
    const MotioninterpStatus status = mip_picture_import(adm->job.context, "the reference picture", reference,
                                                         &adm->plan.shape, &pair[MIP_ADM_REFERENCE]);
    if (status != MOTIONINTERP_OK)
        return status;
    return mip_picture_import(adm->job.context, "the distorted picture", distorted, &adm->plan.shape,
                              &pair[MIP_ADM_DISTORTED]);
}

static void start_pair(MotioninterpAdm *adm, int slot, const MotioninterpPicture pair[MIP_ADM_PICTURES])
{
    MipPlane luma[MIP_ADM_PICTURES];
    for (int i = 0; i < MIP_ADM_PICTURES; i++) {
        const MipRegion source = luma_only(mip_picture_region(&pair[i]));
        luma[i] = mip_staging_read(&adm->inputs[i], &source).planes[0];
    }
    adm->backend->start(adm->state, slot, luma);
}

static void write_scores(const MotioninterpAdm *adm, const MipAdmPairSums *sums,
                         MotioninterpAdmScores *scores)
{
    const MotioninterpAdmScores ours = mip_adm_pool(&adm->plan, sums);
    mip_struct_write(SCORES_TYPE, scores, &ours);
}

MotioninterpStatus mip_adm_measure(MotioninterpAdm *adm, const MotioninterpPicture *reference,
                                   const MotioninterpPicture *distorted, MipAdmPairSums *sums)
{
    MotioninterpPicture pair[MIP_ADM_PICTURES];
    MotioninterpStatus status = import_pair(adm, reference, distorted, pair);
    if (status != MOTIONINTERP_OK)
        return status;
    status = mip_enter(adm->job.context);
    if (status == MOTIONINTERP_OK) {
        start_pair(adm, queue_length(adm), pair);
        *sums = *adm->backend->finish(adm->state, queue_length(adm));
    }
    return mip_leave(adm->job.context, status);
}

MotioninterpStatus motioninterp_adm_score(MotioninterpAdm *adm, const MotioninterpPicture *reference,
                                          const MotioninterpPicture *distorted, MotioninterpAdmScores *scores)
{
    if (!adm)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipAdmPairSums sums;
    MotioninterpStatus status = mip_struct_check_output(adm->job.context, SCORES_TYPE, scores);
    if (status == MOTIONINTERP_OK)
        status = mip_adm_measure(adm, reference, distorted, &sums);
    if (status == MOTIONINTERP_OK)
        write_scores(adm, &sums, scores);
    return status;
}

MotioninterpStatus motioninterp_adm_push(MotioninterpAdm *adm, const MotioninterpPicture *reference,
                                         const MotioninterpPicture *distorted)
{
    if (!adm)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpPicture pair[MIP_ADM_PICTURES];
    MotioninterpStatus status = import_pair(adm, reference, distorted, pair);
    if (status != MOTIONINTERP_OK)
        return status;
    status = mip_enter(adm->job.context);
    if (status == MOTIONINTERP_OK && adm->queued == queue_length(adm))
        status = MOTIONINTERP_AGAIN;
    if (status == MOTIONINTERP_OK)
        start_pair(adm, (adm->oldest + adm->queued++) % queue_length(adm), pair);
    return mip_leave(adm->job.context, status);
}

static MotioninterpStatus finish_oldest(MotioninterpAdm *adm, MipAdmPairSums *sums)
{
    if (adm->queued == 0)
        return MOTIONINTERP_AGAIN;
    *sums = *adm->backend->finish(adm->state, adm->oldest);
    adm->oldest = (adm->oldest + 1) % queue_length(adm);
    adm->queued--;
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_adm_pull(MotioninterpAdm *adm, MotioninterpAdmScores *scores)
{
    if (!adm)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_struct_check_output(adm->job.context, SCORES_TYPE, scores);
    if (status != MOTIONINTERP_OK)
        return status;
    MipAdmPairSums sums;
    status = mip_enter(adm->job.context);
    if (status == MOTIONINTERP_OK)
        status = finish_oldest(adm, &sums);
    status = mip_leave(adm->job.context, status);
    if (status == MOTIONINTERP_OK)
        write_scores(adm, &sums, scores);
    return status;
}
