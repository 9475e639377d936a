#include "interpolate/foreground.h"

#include "motion/schedule.h"

MipForeground mip_carve_foreground(MipCarver *carver, const MipInterpolatePlan *plan)
{
    const MipVector *sizes = plan->motion.pyramid.sizes;
    MipForeground foreground = {.grid = plan->foreground_grid};
    foreground.notes = mip_carve(carver, 2 * mip_grid_blocks(foreground.grid) * sizeof(MipNote));
    for (int i = 0; i < 2 && plan->finds_objects; i++)
        foreground.marks[i] = mip_carve_surface(carver, sizes[foreground.grid.level], 1);
    foreground.claims = mip_carve_surface(carver, sizes[0], 1);
    return foreground;
}

static void find_foreground(const void *owner, MipPair pair, MipStream stream)
{
    const MipDrawing *drawing = owner;
    const MipInterpolatePlan *plan = drawing->plan;
    const MipStoredFrame *slots = drawing->frames->slots;
    const MipGrid grid = plan->foreground_grid;
    const int surroundings =
        mip_min(grid.level + MIP_SURROUNDINGS_LEVELS, plan->motion.pyramid.level_count - 1);
    const MipForegroundArgs args = {
        .foreground = drawing->foregrounds[pair.later],
        .pair = mip_level_pair(drawing->analyser, pair, grid.level),
        .luma = {slots[pair.earlier].luma[0], slots[pair.later].luma[0]},
        .surroundings = slots[pair.earlier].luma[surroundings],
        .surroundings_level = surroundings,
        .motion = drawing->analyser->pairs[pair.later].fields[MIP_KEPT_BASE],
        .finds_objects = plan->finds_objects,
    };
    mip_pass_run(&drawing->passes[MIP_PASS_mark], stream, &args,
                 mip_block_extent(grid, args.finds_objects ? 2 : 1));
    if (args.finds_objects)
        mip_pass_run(&drawing->passes[MIP_PASS_track], stream, &args, mip_block_extent(grid, 2));
    mip_pass_run(&drawing->passes[MIP_PASS_claim], stream, &args, mip_block_extent(grid, 1));
}

MipPairSequel mip_foreground_sequel(const MipDrawing *drawing)
{
    return (MipPairSequel){drawing->plan->mode == MOTIONINTERP_MI_MCI ? find_foreground : NULL, drawing};
}
