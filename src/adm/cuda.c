/* ADM on CUDA: pairs move through the pipeline that kernels/adm/step.h describes. */
#include <string.h>

#include "adm/backend.h"
#include "cuda/dispatch.h"
#include "kernels/adm/step.h"

extern const MipImage mip_image_adm;

/* In stage s a pair's scale s is summed, and its scale s - 1 totalled. */
enum { STAGES = MIP_ADM_SCALES + 1, NO_PAIR = -1 };

/* What one step leaves for the next. */
typedef struct Handover {
    MipAdmPyramid pyramid;
    MipAdmSums *rows[MIP_ADM_SCALES];
} Handover;

typedef struct Gpu {
    MotioninterpContext *context;
    const MipAdmPlan *plan;
    CUfunction kernel;
    MipBuffer memory;
    Handover handovers[2];
    int turn;
    int stages[STAGES]; /* the slot of the pair that the latest step had in each stage */

    int slots;
    MipBuffer results;   /* MipAdmPairSums for each slot, pinned */
    CUevent completed[]; /* for each slot */
} Gpu;

static MipAdmPairSums *result(const Gpu *gpu, int slot)
{
    return (MipAdmPairSums *)(void *)gpu->results.data + slot;
}

static void plan_tiles(MipAdmScaleWork *pass, int per_lane)
{
    const MipAdmSpan x = pass->scale.x.needed, y = pass->scale.y.needed;
    pass->first_column = (x.first - MIP_ADM_TILE_MARGIN) & -per_lane;
    pass->tiles_across = mip_ceil_div(x.end - pass->first_column - MIP_ADM_TILE_MARGIN,
                                      32 * per_lane - 2 * MIP_ADM_TILE_MARGIN);
    pass->tiles = pass->tiles_across * mip_ceil_div(y.end - y.first, MIP_ADM_OWNED_ROWS);
}

static MipAdmScaleWork plan_pass(const Gpu *gpu, int index, const MipPlane *luma)
{
    const Handover *written = &gpu->handovers[gpu->turn], *read = &gpu->handovers[!gpu->turn];
    MipAdmScaleWork pass = {
        .scale = gpu->plan->scales[index], .rows = written->rows[index], .previous_rows = read->rows[index]};
    if (gpu->stages[index + 1] != NO_PAIR)
        pass.total = &result(gpu, gpu->stages[index + 1])->scales[index];
    if (gpu->stages[index] != NO_PAIR) {
        memcpy(pass.inputs, index ? read->pyramid.planes[index - 1] : luma, sizeof pass.inputs);
        memcpy(pass.approximations, written->pyramid.planes[index], sizeof pass.approximations);
        plan_tiles(&pass, index ? MIP_ADM_COARSE_PER_LANE : MIP_ADM_FINEST_PER_LANE);
    }
    return pass;
}

/* Moves every pair on by one stage, and takes in a new one unless `slot` is NO_PAIR. */
static void step(void *state, int slot, const MipPlane luma[MIP_ADM_PICTURES])
{
    Gpu *gpu = state;
    memmove(gpu->stages + 1, gpu->stages, (STAGES - 1) * sizeof *gpu->stages);
    gpu->stages[0] = slot;
    gpu->turn = !gpu->turn;

    MipAdmStepArgs args;
    MipLaunch launch = {
        .kernel = gpu->kernel, .grid = {.x = MIP_ADM_SCALES}, .block = {.x = MIP_ADM_THREADS}};
    for (int i = 0; i < MIP_ADM_SCALES; i++) {
        args.passes[i] = plan_pass(gpu, i, luma);
        launch.grid.x += args.passes[i].tiles;
    }
    mip_cuda_launch(gpu->context->cuda, launch, &args);
    if (gpu->stages[STAGES - 1] != NO_PAIR)
        mip_cuda_event_record(gpu->context->cuda, gpu->completed[gpu->stages[STAGES - 1]],
                              MIP_STREAM_COMPUTE);
}

static const MipAdmPairSums *finish(void *state, int slot)
{
    Gpu *gpu = state;
    const MipPlane no_luma[MIP_ADM_PICTURES] = {0};
    for (int stage = 0; stage < STAGES - 1; stage++) {
        if (gpu->stages[stage] == slot)
            step(gpu, NO_PAIR, no_luma);
    }
    mip_cuda_event_wait(gpu->context->cuda, gpu->completed[slot]);
    return result(gpu, slot);
}

static void lay_out_handovers(void *owner, MipCarver *carver)
{
    Gpu *gpu = owner;
    for (size_t turn = 0; turn < MIP_COUNT(gpu->handovers); turn++) {
        Handover *handover = &gpu->handovers[turn];
        handover->pyramid = mip_adm_carve_pyramid(carver, gpu->plan);
        for (int i = 0; i < MIP_ADM_SCALES; i++)
            handover->rows[i] = mip_carve(carver, (size_t)gpu->plan->scales[i].y.size * sizeof(MipAdmSums));
    }
}

static MotioninterpStatus create(MotioninterpContext *context, const MipAdmPlan *plan, int slots,
                                 void **state)
{
    static const char *const kernels[2][2] = {{"adm_step_8", "adm_step_8_aim"},
                                              {"adm_step_16", "adm_step_16_aim"}};
    Gpu *gpu = *state = mip_alloc(context, sizeof *gpu + (size_t)slots * sizeof(CUevent));
    if (!gpu)
        return MOTIONINTERP_ERR_MEMORY;
    gpu->context = context;
    gpu->plan = plan;
    gpu->kernel =
        mip_cuda_kernel(context->cuda, &mip_image_adm, kernels[plan->shape.depth > 8][plan->options.aim]);
    for (int stage = 0; stage < STAGES; stage++)
        gpu->stages[stage] = NO_PAIR;

    for (; gpu->slots < slots; gpu->slots++)
        gpu->completed[gpu->slots] = mip_cuda_event_create(context->cuda);
    const MotioninterpStatus status =
        mip_buffer_alloc_pinned(context, (size_t)slots * sizeof(MipAdmPairSums), &gpu->results);
    /* The rows must start at zero. Tiles also load, and discard, parts of the bands that no pass writes. */
    return status == MOTIONINTERP_OK ? mip_buffer_carve(context, lay_out_handovers, gpu, &gpu->memory)
                                     : status;
}

static void destroy(void *state)
{
    Gpu *gpu = state;
    mip_buffer_free(gpu->context, &gpu->memory);
    mip_buffer_free(gpu->context, &gpu->results);
    for (int i = 0; i < gpu->slots; i++)
        mip_cuda_event_destroy(gpu->context->cuda, gpu->completed[i]);
    mip_free(gpu);
}

const MipAdmBackend mip_adm_cuda = {create, destroy, step, finish};
