#include "denoise/stages.h"

#include <math.h>

extern const MipImage mip_image_denoise;

static const MipPassKind pass_kinds[] = {MIP_DENOISE_PASSES(MIP_PASS_KIND)};

/* Memory. */

/* Enough for any layer. */
static int blocks_along(int samples)
{
    return mip_ceil_div(samples + MIP_DCT_SIDE - 1, MIP_DCT_SIDE);
}

static int stack_side(int samples)
{
    return MIP_STACK_MARGIN + blocks_along(samples) * MIP_DCT_SIDE;
}

static MipStack carve_stack(MipCarver *carver, MipVector size, int planes)
{
    const size_t stride = MIP_STACK_MARGIN + mip_align((size_t)stack_side(size.x), MIP_MERGED);
    const int rows = stack_side(size.y);
    return (MipStack){mip_carve(carver, stride * (size_t)rows * (size_t)planes * sizeof(int16_t)),
                      (int)stride, rows};
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipStages *stages = owner;
    const MipDenoisePlan *plan = stages->plan;
    for (int i = 0; i < stages->frames->slot_count; i++) {
        MipDenoiseSlot *slot = &stages->slots[i];
        slot->survey = mip_carve(carver, sizeof *slot->survey);
        slot->profile = mip_carve(carver, sizeof *slot->profile);
        for (int c = 0; c < stages->colours && plan->second.radius; c++) {
            const MipSurface plane = stages->frames->slots[i].frame.planes[c];
            slot->pilot.planes[c] =
                mip_carve_surface(carver, mip_vector(plane.width, plane.height), sizeof(int16_t));
        }
    }
    const MipVector size = plan->motion.pyramid.sizes[0];
    stages->stacks[MIP_NOISY] =
        carve_stack(carver, size, 2 * mip_max(plan->first.radius, plan->second.radius) + 1);
    if (plan->second.radius)
        stages->stacks[MIP_PILOT] = carve_stack(carver, size, 2 * plan->second.radius + 1);
    const int layers = mip_max(plan->first.layers, plan->second.layers);
    stages->layers.noise = carve_stack(carver, size, layers);
    stages->layers.weights = carve_stack(carver, mip_vector(size.x, blocks_along(size.y)), layers);
}

MotioninterpStatus mip_stages_init(MipStages *stages, const MipDenoisePlan *plan, const MipFrameStore *frames,
                                   const MipAnalyser *analyser)
{
    MotioninterpContext *context = frames->context;
    *stages = (MipStages){plan, frames, analyser, mip_min(frames->sampling.components, MIP_DENOISED),
                          mip_alloc(context, (size_t)frames->slot_count * sizeof *stages->slots)};
    if (!stages->slots)
        return MOTIONINTERP_ERR_MEMORY;
    const MipDenoiseDsp dsp = mip_denoise_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_denoise, pass_kinds, dsp.passes, stages->passes,
                    MIP_DENOISE_PASS_COUNT);
    return mip_buffer_carve(context, lay_out, stages, &stages->memory);
}

void mip_stages_free(MipStages *stages)
{
    if (!stages->slots)
        return;
    mip_buffer_free(stages->frames->context, &stages->memory);
    mip_free(stages->slots);
}

/* The noise. */

static MipShading shading_of(const MipStages *stages, int slot)
{
    const int level = mip_min(MIP_SHADE_LEVEL, stages->frames->pyramid.level_count - 1);
    return (MipShading){stages->frames->slots[slot].luma[level], level};
}

static void survey_noise(const void *owner, MipPair pair, MipStream stream)
{
    const MipStages *stages = owner;
    const MipStoredFrame *stored = stages->frames->slots;
    MipNoiseProbeArgs args = {.frame = stored[pair.later].frame,
                              .sampling = stages->frames->sampling,
                              .shading = shading_of(stages, pair.later),
                              .survey = stages->slots[pair.later].survey};
    if (pair.earlier != MIP_NO_SLOT) {
        const MipPairAnalysis *analysis = &stages->analyser->pairs[pair.later];
        args.earlier = stored[pair.earlier].frame;
        args.facts = analysis->facts;
        args.field = analysis->fields[MIP_KEPT_BASE];
    }
    const MipExtent extent = {mip_max(mip_probes_along(args.frame.planes[0].width), 1),
                              mip_max(mip_probes_along(args.frame.planes[0].height), 1), stages->colours};
    mip_clear(stages->frames->context, stream, args.survey, sizeof *args.survey);
    mip_pass_run(&stages->passes[MIP_PASS_rank_probes], stream, &args, extent);
    mip_pass_run(&stages->passes[MIP_PASS_tally_probes], stream, &args, extent);
}

MipPairSequel mip_stages_sequel(const MipStages *stages)
{
    return (MipPairSequel){stages->plan->given_sigma ? NULL : survey_noise, stages};
}

static MipSurroundings surroundings_of(const MipStages *stages, const MipNeighbourhood *near)
{
    MipSurroundings around = {0};
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < near->counts[side]; i++)
            around.pairs[side][i] = stages->analyser->pairs[near->pairs[side][i].later].facts;
    }
    return around;
}

static void profile_noise(const MipStages *stages, const MipNeighbourhood *near)
{
    const MipDenoiseSlot *own = &stages->slots[near->slot];
    if (!near->counts[MIP_SIDE_BEFORE] && !stages->plan->given_sigma)
        survey_noise(stages, (MipPair){MIP_NO_SLOT, near->slot}, MIP_STREAM_COMPUTE);
    MipProfileArgs args = {.around = surroundings_of(stages, near),
                           .own = own->survey,
                           .given_sigma = stages->plan->given_sigma,
                           .strength = stages->plan->strength,
                           .profile = own->profile};
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < near->counts[side]; i++)
            args.surveys[side][i] = stages->slots[near->pairs[side][i].later].survey;
    }
    mip_pass_run(&stages->passes[MIP_PASS_profile_noise], MIP_STREAM_COMPUTE, &args,
                 (MipExtent){MIP_SHADES, 1, stages->colours});
}

MotioninterpNoise mip_stages_noise(const MipStages *stages, int slot)
{
    MotioninterpContext *context = stages->frames->context;
    int variances[MIP_DENOISED] = {0};
    const MipRegion from =
        mip_array_region(stages->slots[slot].profile->variances, sizeof variances,
                         context->cuda ? MOTIONINTERP_MEMORY_DEVICE : MOTIONINTERP_MEMORY_HOST);
    const MipRegion to = mip_array_region(variances, sizeof variances, MOTIONINTERP_MEMORY_HOST);
    mip_region_copy(context, &to, &from);
    MotioninterpNoise noise = {0};
    /* Stored RGB has green first. */
    for (int c = 0; c < MIP_DENOISED; c++)
        noise.sigma[stages->frames->sampling.rgb && c < 2 ? !c : c] =
            sqrtf((float)variances[c]) / MIP_WORK_LEVEL;
    return noise;
}

/* Filtering. */

typedef struct Stage {
    const MipStages *stages;
    const MipNeighbourhood *near;
    bool has_pilots;
    MipLayers layers;
    MipPictureView picture;
    int depth; /* of the picture */
} Stage;

static void set_sources(MipAlignArgs *args, const Stage *stage, int component, int index, int slot)
{
    args->sources[MIP_NOISY][index] = stage->stages->frames->slots[slot].frame.planes[component];
    if (stage->has_pilots)
        args->sources[MIP_PILOT][index] = stage->stages->slots[slot].pilot.planes[component];
}

static void align(const Stage *stage, int component)
{
    const MipStages *stages = stage->stages;
    const MipNeighbourhood *near = stage->near;
    MipAlignArgs args = {.around = surroundings_of(stages, near),
                         .stacks = {stages->stacks[0], stages->stacks[1]},
                         .subsampling = mip_subsampling(stages->frames->sampling, component),
                         .depth = stages->frames->sampling.depth};
    set_sources(&args, stage, component, 0, near->slot);
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < near->counts[side]; i++) {
            const MipPair pair = near->pairs[side][i];
            args.fields[side][i] = stages->analyser->pairs[pair.later].fields[MIP_KEPT_BASE];
            set_sources(&args, stage, component, mip_neighbour_index(side, i),
                        side == MIP_SIDE_BEFORE ? pair.earlier : pair.later);
        }
    }
    const MipSurface plane = args.sources[MIP_NOISY][0];
    mip_pass_run(&stages->passes[MIP_PASS_align], MIP_STREAM_COMPUTE, &args,
                 (MipExtent){stack_side(plane.width) / MIP_PATCH, stack_side(plane.height) / MIP_PATCH,
                             MIP_OWN_FRAME + 1});
}

static void filter(const Stage *stage, int component)
{
    const MipStages *stages = stage->stages;
    const MipSampling sampling = stages->frames->sampling;
    const int slot = stage->near->slot;
    const MipSurface plane = stages->frames->slots[slot].frame.planes[component];
    const MipShrinkArgs shrink = {
        .around = surroundings_of(stages, stage->near),
        .stacks = {stages->stacks[0], stages->stacks[1]},
        .subsampling = mip_subsampling(sampling, component),
        .shading = shading_of(stages, slot),
        .scales = stages->slots[slot].profile->scales[component],
        .layers = stage->layers,
    };
    mip_pass_run(&stages->passes[stage->has_pilots ? MIP_PASS_shrink_by_pilot : MIP_PASS_shrink_alone],
                 MIP_STREAM_COMPUTE, &shrink,
                 (MipExtent){blocks_along(plane.width), blocks_along(plane.height) * stage->layers.count, 1});
    const MipMergeArgs merge = {stage->layers,  plane,     sampling.depth,
                                stage->picture, component, stage->depth};
    mip_pass_run(&stages->passes[MIP_PASS_merge_layers], MIP_STREAM_COMPUTE, &merge,
                 (MipExtent){mip_ceil_div(plane.width, MIP_STRETCH), plane.height, 1});
}

static void run_stage(const MipStages *stages, const MipNeighbourhood *near, bool has_pilots,
                      const MipPictureView *picture)
{
    Stage stage = {stages,
                   near,
                   has_pilots,
                   stages->layers,
                   picture ? *picture : mip_frame_view(stages->slots[near->slot].pilot),
                   picture ? stages->frames->sampling.depth : MIP_WORK_DEPTH};
    stage.layers.count = has_pilots ? stages->plan->second.layers : stages->plan->first.layers;
    stage.layers.phase = has_pilots;
    for (int component = 0; component < stages->colours; component++) {
        align(&stage, component);
        filter(&stage, component);
    }
}

void mip_run_first_stage(const MipStages *stages, const MipNeighbourhood *near, const MipPictureView *picture)
{
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < near->counts[side]; i++)
            mip_analyser_follow(stages->analyser, near->pairs[side][i]);
    }
    profile_noise(stages, near);
    run_stage(stages, near, false, picture);
}

void mip_run_second_stage(const MipStages *stages, const MipNeighbourhood *near,
                          const MipPictureView *picture)
{
    run_stage(stages, near, true, picture);
}
