#include "interpolate/drawing.h"

#include "interpolate/dsp.h"
#include "interpolate/foreground.h"

extern const MipImage mip_image_interpolate;

static const MipPassKind pass_kinds[] = {MIP_INTERPOLATE_PASSES(MIP_PASS_KIND)};

static const MipSampling luma_sampling = {.components = 1, .depth = 8};

/* All but the field, which is each pair's own. */
static MipProjection carve_projection(MipCarver *carver, MipDrawnField drawn, MipGrid grid)
{
    const size_t blocks = mip_grid_blocks(grid);
    MipProjection projection = {
        .reach = mip_max(drawn.overlap, drawn.outer_overlap) << mip_picture_shift(grid) >> 1};
    projection.winners = mip_carve(carver, 2 * blocks * sizeof(uint32_t));
    projection.courses = mip_carve(carver, blocks * sizeof(MipCourse));
    projection.inner = mip_carve(carver, blocks * sizeof(MipPrediction));
    if (drawn.overlap < MIP_MAX_OVERLAP)
        projection.wide = mip_carve(carver, blocks * sizeof(MipPrediction));
    if (drawn.outer_overlap)
        projection.outer = mip_carve(carver, blocks * sizeof(MipPrediction));
    return projection;
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipDrawing *drawing = owner;
    const MipInterpolatePlan *plan = drawing->plan;
    mip_carve_foregrounds(carver, drawing);
    for (MipDrawSpace *space = drawing->spaces; space < drawing->spaces + drawing->space_count; space++) {
        space->claiming = mip_carve_claims(carver, drawing);
        for (int i = 0; i < plan->drawn_count; i++)
            space->projections[i] =
                carve_projection(carver, plan->drawn[i], plan->motion.kept_grids[plan->drawn[i].field]);
        space->objects = mip_carve(carver, mip_grid_blocks(plan->foreground_grid) * sizeof(uint32_t));
        space->outer = mip_carve(carver, sizeof *space->outer);
        space->units_taken = mip_carve(carver, 2 * sizeof *space->units_taken);
    }
    drawing->grain = mip_carve(carver, MIP_COLOURS * sizeof *drawing->grain);
}

MotioninterpStatus mip_drawing_init(MipDrawing *drawing, const MipInterpolatePlan *plan,
                                    MipFrameStore *frames, const MipAnalyser *analyser)
{
    MotioninterpContext *context = frames->context;
    *drawing = (MipDrawing){.plan = plan, .frames = frames, .analyser = analyser};
    const MipInterpolateDsp dsp = mip_interpolate_dsp(context->cpu_level);
    if (plan->mode == MOTIONINTERP_MI_MCI || plan->shutter > 0)
        mip_passes_bind(context, &mip_image_interpolate, pass_kinds, dsp.passes, drawing->passes,
                        MIP_INTERPOLATE_PASS_COUNT);
    if (plan->mode != MOTIONINTERP_MI_MCI)
        return MOTIONINTERP_OK;
    drawing->foregrounds = mip_alloc(context, (size_t)frames->slot_count * sizeof *drawing->foregrounds);
    if (!drawing->foregrounds)
        return MOTIONINTERP_ERR_MEMORY;
    drawing->space_count = context->cuda ? MIP_DRAW_SPACES : 1;
    for (int i = 0; i < drawing->space_count; i++) {
        drawing->spaces[i].filled = mip_fence_create(context);
        drawing->spaces[i].used = mip_fence_create(context);
    }
    drawing->backend = context->cuda ? &mip_interpolate_cuda : &mip_interpolate_cpu;
    MotioninterpStatus status = drawing->backend->create(context, frames->sampling, &drawing->backend_state);
    if (status == MOTIONINTERP_OK && plan->refines)
        status = mip_refiner_init(&drawing->refiner, frames, &plan->motion, plan->pairs_in_turn);
    if (status == MOTIONINTERP_OK &&
        drawing->refiner.draft_luma.data != drawing->refiner.draft.planes[0].data)
        status = drawing->backend->create(context, luma_sampling, &drawing->luma_backend_state);
    return status == MOTIONINTERP_OK ? mip_buffer_carve(context, lay_out, drawing, &drawing->memory) : status;
}

void mip_drawing_free(MipDrawing *drawing)
{
    if (!drawing->foregrounds)
        return;
    mip_buffer_free(drawing->frames->context, &drawing->memory);
    for (int i = 0; i < drawing->space_count; i++) {
        mip_fence_destroy(drawing->frames->context, drawing->spaces[i].filled);
        mip_fence_destroy(drawing->frames->context, drawing->spaces[i].used);
    }
    mip_refiner_free(&drawing->refiner);
    mip_free(drawing->backend_state);
    mip_free(drawing->luma_backend_state);
    mip_free(drawing->foregrounds);
}

static void run(const MipDrawing *drawing, int pass, const void *args, MipExtent extent)
{
    mip_pass_run(&drawing->passes[pass], MIP_STREAM_COMPUTE, args, extent);
}

/* What a draw reads. Where there is no outer frame, the inner one stands in for it. */
typedef struct Scene {
    const MipStoredFrame *before, *earlier, *later, *after;
    const MipPairAnalysis *analysis;
    const MipDrawSpace *space;
    MipClaimArgs claiming;
    MipAdjacent adjacent[2][MIP_MAX_ADJACENT];
    int t, t_at_cut;
} Scene;

static int t_at_cut(const MipDrawRequest *request)
{
    return request->later_at_cut ? MIP_T_ONE : 0;
}

static Scene scene_of(const MipDrawing *drawing, const MipDrawRequest *request, const MipDrawSpace *space)
{
    const MipStoredFrame *slots = drawing->frames->slots;
    const MipPair pair = request->pair;
    Scene scene = {
        .before = &slots[request->before_count ? request->before[0].pair.earlier : pair.earlier],
        .earlier = &slots[pair.earlier],
        .later = &slots[pair.later],
        .after = &slots[request->after_count ? request->after[0].pair.later : pair.later],
        .analysis = &drawing->analyser->pairs[pair.later],
        .space = space,
        .claiming = mip_claim_args(drawing, request, space),
        .t = request->t,
        .t_at_cut = t_at_cut(request),
    };
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < (side ? request->after_count : request->before_count); i++) {
            const MipAdjacentPair adjacent = (side ? request->after : request->before)[i];
            const MipPairAnalysis *analysis = &drawing->analyser->pairs[adjacent.pair.later];
            scene.adjacent[side][i] =
                (MipAdjacent){analysis->fields[drawing->plan->motion.finest], analysis->facts, adjacent.span};
        }
    }
    return scene;
}

static void project(const MipDrawing *drawing, const Scene *scene)
{
    const MipInterpolatePlan *plan = drawing->plan;
    MipProjectArgs args = {
        .projection_count = plan->drawn_count,
        .adjacent = {{scene->adjacent[0][0], scene->adjacent[0][1]},
                     {scene->adjacent[1][0], scene->adjacent[1][1]}},
        .facts = scene->analysis->facts,
        .foreground = scene->claiming.foreground,
        .objects = scene->space->objects,
        .outer = scene->space->outer,
        .units_taken = scene->space->units_taken,
        .t = scene->t,
        .shake_limit = MIP_SHAKE_LIMIT * MIP_PIXEL << plan->motion.base_level,
        .adaptive = plan->adaptive,
    };
    for (int i = 0; i < plan->drawn_count; i++) {
        args.projections[i] = scene->space->projections[i];
        args.projections[i].field = scene->analysis->fields[plan->drawn[i].field];
    }
    const MipGrid finest = plan->motion.kept_grids[plan->motion.finest];
    const MipGrid widest =
        plan->foreground_grid.columns > finest.columns || plan->foreground_grid.rows > finest.rows
            ? plan->foreground_grid
            : finest;
    const MipPass *passes = drawing->passes;
    mip_pass_run(&passes[MIP_PASS_scatter], MIP_STREAM_AHEAD, &args,
                 mip_block_extent(widest, 2 * (plan->drawn_count + plan->finds_objects)));
    mip_pass_run(&passes[MIP_PASS_course], MIP_STREAM_AHEAD, &args,
                 mip_block_extent(finest, plan->drawn_count));
    mip_pass_run(&passes[MIP_PASS_predict], MIP_STREAM_AHEAD, &args,
                 mip_block_extent(finest, plan->drawn_count));
}

static MipLayerSet layer_set(const MipPrediction *predictions, MipGrid grid, int overlap, bool outer,
                             bool sparse)
{
    const int side = overlap << mip_picture_shift(grid);
    return (MipLayerSet){predictions, grid, overlap, mip_overlap_scale(side), outer, sparse};
}

static int mix_at(int t)
{
    return mip_round_shift(t * MIP_MIX_ONE, MIP_T_BITS);
}

static MipDrawArgs draw_args(const MipDrawing *drawing, const Scene *scene, MipPictureView picture)
{
    const MipInterpolatePlan *plan = drawing->plan;
    MipDrawArgs args = {
        .picture = picture,
        .sampling = drawing->frames->sampling,
        .frames = {scene->before->mixable, scene->earlier->mixable, scene->later->mixable,
                   scene->after->mixable},
        .claims = scene->claiming.foreground.claims,
        .facts = scene->analysis->facts,
        .outer = scene->space->outer,
        .units_taken = scene->space->units_taken,
        .mix = mix_at(scene->t),
        .adaptive = plan->adaptive,
    };
    for (int i = 0; i < plan->drawn_count; i++) {
        const MipDrawnField drawn = plan->drawn[i];
        const MipProjection *projection = &scene->space->projections[i];
        const MipGrid grid = plan->motion.kept_grids[drawn.field];
        args.sets[args.set_count++] = layer_set(projection->inner, grid, drawn.overlap, false, false);
        if (projection->wide)
            args.sets[args.set_count++] = layer_set(projection->wide, grid, MIP_MAX_OVERLAP, false, true);
        if (drawn.outer_overlap)
            args.sets[args.set_count++] = layer_set(projection->outer, grid, drawn.outer_overlap, true, true);
    }
    return args;
}

static void draft(const MipDrawing *drawing, const MipRefineRequest *request)
{
    MipDrawArgs args = *request->draw;
    args.picture = mip_frame_view(drawing->refiner.draft);
    drawing->backend->compensate(drawing->backend_state, &args);
    if (drawing->refiner.draft_luma.data == drawing->refiner.draft.planes[0].data)
        return;
    args.picture = mip_frame_view((MipFrame){{drawing->refiner.draft_luma}});
    args.sampling = luma_sampling;
    args.units_taken++;
    for (size_t i = 0; i < MIP_COUNT(args.frames); i++)
        args.frames[i] = (MipFrame){{request->frames[i]->luma[0]}};
    drawing->backend->compensate(drawing->luma_backend_state, &args);
}

static void refine(MipDrawing *drawing, const Scene *scene, const MipDrawArgs *args)
{
    const MipRefineRequest request = {
        .draw = args,
        .frames = {scene->before, scene->earlier, scene->later, scene->after},
        .motion = scene->analysis->fields[drawing->plan->motion.finest],
        .adjacent = {scene->adjacent[0][0], scene->adjacent[1][0]},
        .foreground = scene->claiming.foreground,
        .t = scene->t,
        .serial = scene->analysis->serial,
    };
    draft(drawing, &request);
    mip_refine(&drawing->refiner, &request);
}

static void keep_grain(const MipDrawing *drawing, const MipDrawArgs *draw, int t)
{
    const MipGrainArgs args = {draw->picture,
                               draw->sampling,
                               {draw->frames[1], draw->frames[2]},
                               draw->facts,
                               draw->sets[0],
                               drawing->grain,
                               t};
    const MipSurface first = args.frames[0].planes[0];
    const int colours = mip_min(args.sampling.components, MIP_COLOURS);
    run(drawing, MIP_PASS_probe_grain, &args, (MipExtent){MIP_GRAIN_PROBES, MIP_GRAIN_PROBES, colours});
    run(drawing, MIP_PASS_gauge_grain, &args, (MipExtent){1, 1, colours});
    run(drawing, MIP_PASS_restore_grain, &args,
        (MipExtent){mip_ceil_div(first.width, MIP_GRAIN_BLOCK), mip_ceil_div(first.height, MIP_GRAIN_BLOCK),
                    colours});
}

static void finish(const MipDrawing *drawing, const Scene *scene, MipPictureView picture)
{
    const MipFinishArgs args = {
        .picture = picture,
        .claiming = scene->claiming,
        .objects = scene->space->objects,
        .background = {scene->space->projections[0].inner, drawing->plan->motion.kept_grids[MIP_KEPT_BASE]},
        .t = scene->t,
        .t_at_cut = scene->t_at_cut,
    };
    run(drawing, MIP_PASS_finish, &args, mip_block_extent(scene->claiming.foreground.grid, 1));
}

/* Of the pairs that a draw reads, the one that was queued last. */
static MipPair last_analysed(const MipDrawing *drawing, const MipDrawRequest *request)
{
    const MipPairAnalysis *pairs = drawing->analyser->pairs;
    MipPair last = request->pair;
    for (int i = 0; i < request->before_count + request->after_count; i++) {
        const MipPair pair = i < request->before_count ? request->before[i].pair
                                                       : request->after[i - request->before_count].pair;
        last = pairs[pair.later].serial > pairs[last.later].serial ? pair : last;
    }
    return last;
}

static void draw_by_motion(MipDrawing *drawing, const MipDrawRequest *request, MipPictureView picture)
{
    MotioninterpContext *context = drawing->frames->context;
    MipDrawSpace *space = &drawing->spaces[drawing->next_space];
    drawing->next_space = (drawing->next_space + 1) % drawing->space_count;
    const Scene scene = scene_of(drawing, request, space);
    mip_fence_follow(context, drawing->analyser->pairs[last_analysed(drawing, request).later].done,
                     MIP_STREAM_AHEAD);
    mip_fence_follow(context, space->used, MIP_STREAM_AHEAD);
    mip_claim_foreground(drawing, request, space);
    project(drawing, &scene);
    mip_fence_set(context, space->filled, MIP_STREAM_AHEAD);

    mip_fence_follow(context, space->filled, MIP_STREAM_COMPUTE);
    const MipDrawArgs args = draw_args(drawing, &scene, picture);
    if (drawing->plan->refines)
        refine(drawing, &scene, &args);
    else
        drawing->backend->compensate(drawing->backend_state, &args);
    if (drawing->plan->keeps_grain)
        keep_grain(drawing, &args, scene.t);
    finish(drawing, &scene, picture);
    mip_fence_set(context, space->used, MIP_STREAM_COMPUTE);
    const MipBlend blend = {request->pair.earlier, request->pair.later, scene.t, &scene.analysis->facts->cut,
                            scene.t_at_cut};
    mip_frames_unpremultiply(drawing->frames, blend, &scene.analysis->facts->cut_inset, picture);
}

void mip_draw_into(MipDrawing *drawing, const MipDrawRequest *request, MipPictureView picture)
{
    const MotioninterpMiMode mode = drawing->plan->mode;
    const MipPair pair = request->pair;
    if (mode == MOTIONINTERP_MI_MCI && request->t > 0 && request->t < MIP_T_ONE) {
        draw_by_motion(drawing, request, picture);
        return;
    }
    mip_analyser_follow(drawing->analyser, pair);
    const int nearer = request->t > MIP_T_ONE / 2 ? MIP_T_ONE : 0;
    const MipBlend blend = {pair.earlier, pair.later, mode == MOTIONINTERP_MI_DUP ? nearer : request->t,
                            &drawing->analyser->pairs[pair.later].facts->cut, t_at_cut(request)};
    mip_frames_blend(drawing->frames, blend, picture);
}

void mip_draw(MipDrawing *drawing, const MipDrawRequest *request, const MotioninterpPicture *picture)
{
    const MipFrameOutput output = mip_frames_open_output(drawing->frames, picture);
    mip_draw_into(drawing, request, output.view);
    mip_frames_deliver(drawing->frames, &output);
}
