#include "interpolate/schedule.h"

/* A greater change of speed from pair to pair, in pixels of the base level, is taken for a mismatch. */
enum { SHAKE_LIMIT = 48 };

static void run(const MipPipeline *pipeline, MipPass pass, const void *args, MipExtent extent)
{
    pipeline->backend->run(pipeline->backend, MIP_STREAM_COMPUTE, pass, args, extent);
}

static MipPicture picture_of(const MipPlan *plan, const MipRegion *view)
{
    const MipFormat *format = mip_format(plan->shape.format);
    MipPicture picture = {.shift = mip_sample_shift(format, plan->shape.depth)};
    for (int c = 0; c < format->component_count; c++) {
        const MipComponent component = format->components[format->rgb && c < 2 ? !c : c];
        picture.planes[c] = view->planes[component.plane];
        picture.planes[c].data += component.offset * mip_sample_bytes(plan->shape.depth);
        picture.steps[c] = component.step;
    }
    return picture;
}

void mip_schedule_import(const MipPipeline *pipeline, int slot_index, const MipRegion *view)
{
    const MipPlan *plan = &pipeline->plan;
    const MipSlot *slot = &pipeline->store.slots[slot_index];
    const MipImportArgs args = {picture_of(plan, view), slot->frame, plan->sampling.depth, slot->frame_facts};
    run(pipeline, MIP_PASS_import, &args, mip_pixel_extent(slot->frame.planes[0], plan->sampling.components));
}

static void export(const MipPipeline *pipeline, MipExportArgs args, const MipRegion *view)
{
    const MipPlan *plan = &pipeline->plan;
    args.picture = picture_of(plan, view);
    args.depth = plan->sampling.depth;
    run(pipeline, MIP_PASS_export, &args,
        mip_pixel_extent(args.earlier.planes[0], plan->sampling.components));
}

void mip_schedule_copy(const MipPipeline *pipeline, int slot, const MipRegion *view)
{
    const MipFrame frame = pipeline->store.slots[slot].frame;
    export(pipeline, (MipExportArgs){.earlier = frame, .later = frame}, view);
}

/* The slots of a draw. Where there is no outer frame, the inner one stands in for it. */
typedef struct Scene {
    const MipSlot *before, *earlier, *later, *after;
    MipAdjacent adjacent[2][MIP_MAX_NEIGHBOURS];
    int t, t_at_cut;
} Scene;

static Scene scene_of(const MipPipeline *pipeline, const MipDraw *draw)
{
    const MipSlot *slots = pipeline->store.slots;
    Scene scene = {
        .before = &slots[draw->before_count ? draw->before[0].pair.earlier : draw->pair.earlier],
        .earlier = &slots[draw->pair.earlier],
        .later = &slots[draw->pair.later],
        .after = &slots[draw->after_count ? draw->after[0].pair.later : draw->pair.later],
        .t = draw->t,
        .t_at_cut = draw->later_at_cut ? MIP_T_ONE : 0,
    };
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < (side ? draw->after_count : draw->before_count); i++) {
            const MipNeighbour neighbour = (side ? draw->after : draw->before)[i];
            const MipSlot *slot = &slots[neighbour.pair.later];
            scene.adjacent[side][i] =
                (MipAdjacent){slot->fields[pipeline->plan.finest], slot->facts, neighbour.span};
        }
    }
    return scene;
}

static void project(const MipPipeline *pipeline, const Scene *scene)
{
    const MipPlan *plan = &pipeline->plan;
    MipProjectArgs args = {
        .projection_count = plan->drawing_count,
        .adjacent = {{scene->adjacent[0][0], scene->adjacent[0][1]},
                     {scene->adjacent[1][0], scene->adjacent[1][1]}},
        .facts = scene->later->facts,
        .foreground = scene->later->foreground,
        .objects = pipeline->store.objects,
        .outer = pipeline->store.outer,
        .units_taken = pipeline->store.units_taken,
        .t = scene->t,
        .shake_limit = SHAKE_LIMIT * MIP_PIXEL << plan->base_level,
        .adaptive = plan->adaptive,
    };
    for (int i = 0; i < plan->drawing_count; i++) {
        args.projections[i] = pipeline->store.projections[i];
        args.projections[i].field = scene->later->fields[plan->drawings[i].field];
    }
    const MipGrid finest = plan->kept_grids[plan->finest];
    const MipGrid widest =
        plan->foreground_grid.columns > finest.columns || plan->foreground_grid.rows > finest.rows
            ? plan->foreground_grid
            : finest;
    run(pipeline, MIP_PASS_scatter, &args,
        mip_block_extent(widest, 2 * (plan->drawing_count + plan->finds_objects)));
    run(pipeline, MIP_PASS_course, &args, mip_block_extent(finest, plan->drawing_count));
    run(pipeline, MIP_PASS_predict, &args, mip_block_extent(finest, plan->drawing_count));
}

static MipLayerSet layer_set(const MipPrediction *predictions, MipGrid grid, int overlap, bool outer,
                             bool sparse)
{
    const int side = overlap << mip_picture_shift(grid);
    return (MipLayerSet){predictions, grid, overlap, (255 << 16) / (side * side), outer, sparse};
}

static int mix_at(int t)
{
    return mip_round_shift(t * MIP_MIX_ONE, MIP_T_BITS);
}

static void compensate(const MipPipeline *pipeline, const Scene *scene, MipPicture picture)
{
    const MipPlan *plan = &pipeline->plan;
    MipDrawArgs args = {
        .picture = picture,
        .sampling = plan->sampling,
        .frames = {scene->before->frame, scene->earlier->frame, scene->later->frame, scene->after->frame},
        .claims = scene->later->foreground.claims,
        .facts = scene->later->facts,
        .outer = pipeline->store.outer,
        .units_taken = pipeline->store.units_taken,
        .mix = mix_at(scene->t),
        .adaptive = plan->adaptive,
    };
    for (int i = 0; i < plan->drawing_count; i++) {
        const MipDrawing drawing = plan->drawings[i];
        const MipProjection *projection = &pipeline->store.projections[i];
        const MipGrid grid = plan->kept_grids[drawing.field];
        args.sets[args.set_count++] = layer_set(projection->inner, grid, drawing.overlap, false, false);
        if (projection->wide)
            args.sets[args.set_count++] = layer_set(projection->wide, grid, MIP_MAX_OVERLAP, false, true);
        if (drawing.outer_overlap)
            args.sets[args.set_count++] =
                layer_set(projection->outer, grid, drawing.outer_overlap, true, true);
    }
    pipeline->backend->draw(pipeline->backend, &args);
}

static void finish(const MipPipeline *pipeline, const Scene *scene, MipPicture picture)
{
    const MipFinishArgs args = {
        .picture = picture,
        .sampling = pipeline->plan.sampling,
        .frames = {scene->earlier->frame, scene->later->frame},
        .luma = {scene->before->luma[0], scene->earlier->luma[0], scene->later->luma[0],
                 scene->after->luma[0]},
        .facts = scene->later->facts,
        .adjacent = {scene->adjacent[0][0].facts, scene->adjacent[1][0].facts},
        .foreground = scene->later->foreground,
        .objects = pipeline->store.objects,
        .background = {pipeline->store.projections[0].inner, pipeline->plan.kept_grids[MIP_KEPT_BASE]},
        .t = scene->t,
        .t_at_cut = scene->t_at_cut,
    };
    run(pipeline, MIP_PASS_finish, &args, mip_block_extent(args.foreground.grid, 1));
}

void mip_schedule_draw(const MipPipeline *pipeline, const MipDraw *draw, const MipRegion *view)
{
    const MotioninterpMiMode mode = pipeline->plan.mode;
    const Scene scene = scene_of(pipeline, draw);
    if (mode == MOTIONINTERP_MI_MCI && scene.t > 0 && scene.t < MIP_T_ONE) {
        const MipPicture picture = picture_of(&pipeline->plan, view);
        project(pipeline, &scene);
        compensate(pipeline, &scene, picture);
        finish(pipeline, &scene, picture);
        return;
    }
    const int nearer = scene.t > MIP_T_ONE / 2 ? MIP_T_ONE : 0;
    export(pipeline,
           (MipExportArgs){.earlier = scene.earlier->frame,
                           .later = scene.later->frame,
                           .t = mode == MOTIONINTERP_MI_DUP ? nearer : scene.t,
                           .facts = scene.later->facts,
                           .t_at_cut = scene.t_at_cut},
           view);
}
