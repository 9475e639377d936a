/* The public functions of ADM, and its queue. */
#include "adm/backend.h"
#include "core/abi.h"
#include "core/transfer.h"

#define SCORES_TYPE MIP_STRUCT_TYPE(MotioninterpAdmScores, adm3)

/* The backend's slots 0 .. queue_length - 1 are a ring. One more serves the pairs that are scored at once. */
struct MotioninterpAdm {
    MotioninterpContext *context;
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

static MotioninterpStatus acquire(MotioninterpAdm *adm)
{
    MotioninterpContext *context = adm->context;
    for (int i = 0; i < MIP_ADM_PICTURES; i++) {
        const MotioninterpStatus status =
            mip_staging_init(&adm->inputs[i], context, luma_only(mip_shape_region(adm->plan.shape)));
        if (status != MOTIONINTERP_OK)
            return status;
    }
    adm->backend = context->cuda ? &mip_adm_cuda_backend : &mip_adm_cpu_backend;
    adm->state = mip_alloc(context, adm->backend->state_size);
    if (!adm->state)
        return MOTIONINTERP_ERR_MEMORY;
    return adm->backend->init(adm->state, context, &adm->plan, queue_length(adm) + 1);
}

MotioninterpStatus motioninterp_adm_create(MotioninterpContext *context,
                                           const MotioninterpAdmOptions *options, MotioninterpAdm **adm)
{
    if (adm)
        *adm = NULL;
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    if (!adm)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "ADM: the place for the new scorer is NULL");
    MipAdmPlan plan;
    MotioninterpStatus status = mip_adm_plan(context, options, &plan);
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpAdm *created = mip_alloc(context, sizeof *created);
    if (!created)
        return MOTIONINTERP_ERR_MEMORY;
    created->context = context;
    created->plan = plan;
    mip_context_retain(context);

    status = mip_enter(context);
    if (status == MOTIONINTERP_OK)
        status = acquire(created);
    status = mip_leave(context, status);
    if (status == MOTIONINTERP_OK)
        *adm = created;
    else
        motioninterp_adm_destroy(created);
    return status;
}

void motioninterp_adm_destroy(MotioninterpAdm *adm)
{
    if (!adm)
        return;
    MotioninterpContext *context = adm->context;
    (void)mip_enter(context);
    if (adm->state)
        adm->backend->release(adm->state);
    for (int i = 0; i < MIP_ADM_PICTURES; i++)
        mip_staging_free(&adm->inputs[i]);
    (void)mip_leave(context, MOTIONINTERP_OK);
    mip_free(adm->state);
    mip_free(adm);
    mip_context_release(context);
}

static MotioninterpStatus import_pair(MotioninterpAdm *adm, const MotioninterpPicture *reference,
                                      const MotioninterpPicture *distorted,
                                      MotioninterpPicture pair[MIP_ADM_PICTURES])
{
    const MotioninterpStatus status = mip_picture_import(adm->context, "the reference picture", reference,
                                                         &adm->plan.shape, &pair[MIP_ADM_REFERENCE]);
    if (status != MOTIONINTERP_OK)
        return status;
    return mip_picture_import(adm->context, "the distorted picture", distorted, &adm->plan.shape,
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
    status = mip_enter(adm->context);
    if (status == MOTIONINTERP_OK) {
        start_pair(adm, queue_length(adm), pair);
        *sums = *adm->backend->finish(adm->state, queue_length(adm));
    }
    return mip_leave(adm->context, status);
}

MotioninterpStatus motioninterp_adm_score(MotioninterpAdm *adm, const MotioninterpPicture *reference,
                                          const MotioninterpPicture *distorted, MotioninterpAdmScores *scores)
{
    if (!adm)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipAdmPairSums sums;
    MotioninterpStatus status = mip_struct_check_output(adm->context, SCORES_TYPE, scores);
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
    status = mip_enter(adm->context);
    if (status == MOTIONINTERP_OK && adm->queued == queue_length(adm))
        status = MOTIONINTERP_AGAIN;
    if (status == MOTIONINTERP_OK)
        start_pair(adm, (adm->oldest + adm->queued++) % queue_length(adm), pair);
    return mip_leave(adm->context, status);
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
    MotioninterpStatus status = mip_struct_check_output(adm->context, SCORES_TYPE, scores);
    if (status != MOTIONINTERP_OK)
        return status;
    MipAdmPairSums sums;
    status = mip_enter(adm->context);
    if (status == MOTIONINTERP_OK)
        status = finish_oldest(adm, &sums);
    status = mip_leave(adm->context, status);
    if (status == MOTIONINTERP_OK)
        write_scores(adm, &sums, scores);
    return status;
}
