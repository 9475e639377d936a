#include "interpolate/refiner/chooser.h"

#include "interpolate/backend.h"

extern const MipImage mip_image_see, mip_image_judge;
/* weights.bin, which tools/training/ writes in the order of carve_weights(). */
extern const uint64_t mip_table_refiner[];
extern const size_t mip_table_refiner_size;

typedef enum Tensor { SUMMARY, FINE, MIDDLE_A, MIDDLE_B, COARSE_A, COARSE_B } Tensor;

static const struct {
    int groups, halvings;
} tensor_shapes[MIP_CHOOSER_TENSORS] = {{MIP_SUMMARY_GROUPS, 0}, {2, 0}, {3, 1}, {3, 1}, {4, 2}, {4, 2}};

/* A U-Net from the summary to what is held back. Its last two layers reuse the first two tensors. */
static const struct {
    Tensor from, to;
    MipLayerShape shape;
} body[MIP_CHOOSER_BODY_LAYERS] = {
    {SUMMARY, FINE, {3, 2, 3, 1}},
    {FINE, MIDDLE_A, {2, 3, 3, 2}},
    {MIDDLE_A, MIDDLE_B, {3, 3, 3, 1}},
    {MIDDLE_B, COARSE_A, {3, 4, 3, 2}},
    {COARSE_A, COARSE_B, {4, 4, 3, 1}},
    {COARSE_B, COARSE_A, {4, 4, 3, 1, .adds = true}},
    {COARSE_A, MIDDLE_B, {4, 3, 1, 1, .spreads = true, .adds = true}},
    {MIDDLE_B, MIDDLE_A, {3, 3, 3, 1}},
    {MIDDLE_A, FINE, {3, 2, 1, 1, .spreads = true, .adds = true}},
    {FINE, SUMMARY, {2, 2, 3, 1}},
    {SUMMARY, FINE, {2, 1, 1, 1}},
};

static void carve_weights(MipChooser *chooser)
{
    MipCarver carver = {.base = chooser->weights.data};
    chooser->lead_biases = mip_carve(&carver, sizeof(int32_t[MIP_LEADS][MIP_SEEN_GROUPS][MIP_GROUP]));
    chooser->seeing[0] =
        mip_carve_layer(&carver, (MipLayerShape){MIP_EVIDENCE_GROUPS, MIP_SEEN_GROUPS, 1, 1});
    chooser->seeing[1] = mip_carve_layer(&carver, (MipLayerShape){MIP_SEEN_GROUPS, 1, 1, 1});
    for (int i = 0; i < MIP_CHOOSER_BODY_LAYERS; i++)
        chooser->body[i] = mip_carve_layer(&carver, body[i].shape);
    chooser->judging[0] = mip_carve_layer(&carver, (MipLayerShape){1, 1, 3, 1});
    chooser->judging[1] = mip_carve_layer(&carver, (MipLayerShape){1, 2, 1, 1});
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipChooser *chooser = owner;
    chooser->features = mip_carve_tensor(carver, chooser->cells, MIP_LEADS);
    for (int i = 0; i < MIP_CHOOSER_TENSORS; i++)
        chooser->tensors[i] = mip_carve_tensor(
            carver, mip_scale(chooser->cells, 1, tensor_shapes[i].halvings), tensor_shapes[i].groups);
}

MotioninterpStatus mip_chooser_init(MipChooser *chooser, MotioninterpContext *context, MipSampling sampling,
                                    MipVector size)
{
    const MipVector tiles = mip_vector(mip_ceil_div(size.x, MIP_TILE), mip_ceil_div(size.y, MIP_TILE));
    *chooser =
        (MipChooser){mip_convolver(context), mip_refiner_dsp(context->cpu_level),
                     mip_warp_dsp(context->cpu_level), .cells = mip_times(tiles, MIP_TILE / MIP_PATCH)};
    if (context->cuda) {
        chooser->see = mip_cuda_kernel(context->cuda, &mip_image_see, "see");
        chooser->judge = mip_canvas_kernel(context->cuda, &mip_image_judge, "judge", sampling);
    }
    const MotioninterpStatus status =
        mip_buffer_copy_of(context, mip_table_refiner, mip_table_refiner_size, &chooser->weights);
    if (status != MOTIONINTERP_OK)
        return status;
    carve_weights(chooser);
    return mip_buffer_carve(context, lay_out, chooser, &chooser->memory);
}

void mip_chooser_free(MipChooser *chooser)
{
    if (!chooser->convolver.context)
        return;
    mip_buffer_free(chooser->convolver.context, &chooser->memory);
    mip_buffer_free(chooser->convolver.context, &chooser->weights);
}

typedef struct Sweep {
    const MipChooser *chooser;
    const void *args;
} Sweep;

static void see_row(const void *opaque, int y, int worker)
{
    (void)worker;
    const Sweep *sweep = opaque;
    const MipChooser *chooser = sweep->chooser;
    for (int x = 0; x < chooser->cells.x; x += MIP_STRIPE)
        chooser->dsp.see_stripe(sweep->args, chooser->convolver.dsp, mip_vector(x, y));
}

static void judge_row(const void *opaque, int row, int worker)
{
    (void)worker;
    const Sweep *sweep = opaque;
    const MipChooser *chooser = sweep->chooser;
    for (int x = 0; x < chooser->cells.x; x += MIP_STRIPE)
        chooser->dsp.judge_slab(sweep->args, chooser->convolver.dsp, chooser->warp,
                                mip_vector(x, row * MIP_STRIPE_ROWS));
}

static void run(const MipChooser *chooser, CUfunction kernel, MipTask task, int tasks, const void *args,
                const bool *cut)
{
    MotioninterpContext *context = chooser->convolver.context;
    if (context->cuda)
        mip_cuda_launch(context->cuda, mip_slab_launch(kernel, chooser->cells, 1), args);
    else if (!*cut)
        mip_pool_run(context->pool, task, &(Sweep){chooser, args}, tasks);
}

void mip_choose(const MipChooser *chooser, const MipEvidenceArgs *evidence, const MipDrawArgs *draw,
                MipFrame draft)
{
    const bool *cut = &draw->facts->cut;
    const MipSeeArgs see = {*evidence,
                            {chooser->seeing[0], chooser->seeing[1]},
                            chooser->lead_biases,
                            chooser->features,
                            chooser->tensors[SUMMARY]};
    run(chooser, chooser->see, see_row, chooser->cells.y, &see, cut);
    for (int i = 0; i < MIP_CHOOSER_BODY_LAYERS; i++)
        mip_convolve(&chooser->convolver, &(MipConvolveArgs){chooser->body[i], chooser->tensors[body[i].from],
                                                             chooser->tensors[body[i].to], cut});
    const MipJudgeLeadsArgs judge = {
        .draw = *draw,
        .draft = draft,
        .leads = evidence->leads,
        .layers = {chooser->judging[0], chooser->judging[1]},
        .features = chooser->features,
        .held_back = chooser->tensors[body[MIP_CHOOSER_BODY_LAYERS - 1].to],
        .priors = {mip_vote_prior(MIP_T_ONE - evidence->t), mip_vote_prior(evidence->t)},
    };
    run(chooser, chooser->judge, judge_row, chooser->cells.y / MIP_STRIPE_ROWS, &judge, cut);
}
