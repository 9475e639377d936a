#include "interpolate/foreground.h"

#include <string.h>

#include "motion/schedule.h"

void mip_carve_foregrounds(MipCarver *carver, MipDrawing *drawing)
{
    const MipInterpolatePlan *plan = drawing->plan;
    const MipVector *sizes = plan->motion.pyramid.sizes;
    MipForeground foreground = {.grid = plan->foreground_grid};
    const size_t blocks = mip_grid_blocks(foreground.grid);
    for (int slot = 0; slot < drawing->frames->slot_count; slot++) {
        foreground.notes = mip_carve(carver, 2 * blocks * sizeof(MipNote));
        for (int i = 0; i < 2 && plan->finds_objects; i++)
            foreground.marks[i] = mip_carve_surface(carver, sizes[foreground.grid.level], 1);
        foreground.overlays = mip_carve(carver, blocks * sizeof(MipOverlayNote));
        foreground.poll = mip_carve(carver, sizeof(MipPoll));
        drawing->foregrounds[slot] = foreground;
    }
}

MipForeground mip_carve_claims(MipCarver *carver, const MipDrawing *drawing)
{
    const MipInterpolatePlan *plan = drawing->plan;
    MipForeground foreground = {.grid = plan->foreground_grid};
    foreground.covers = mip_carve(carver, mip_grid_blocks(foreground.grid) * sizeof(MipCover));
    foreground.claims = mip_carve_surface(carver, plan->motion.pyramid.sizes[0], 1);
    foreground.mattes[0] = mip_carve_surface(carver, plan->motion.pyramid.sizes[0], 1);
    const MipSurface chroma = drawing->frames->slots[0].frame.planes[1];
    if (plan->finds_all_overlays && drawing->frames->sampling.components >= 3)
        foreground.mattes[1] = mip_carve_surface(carver, mip_vector(chroma.width, chroma.height), 1);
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
        .frames = {slots[pair.earlier].mixable, slots[pair.later].mixable},
        .sampling = drawing->frames->sampling,
        .motion = drawing->analyser->pairs[pair.later].fields[MIP_KEPT_BASE],
        .split = drawing->analyser->pairs[pair.later].fields[MIP_KEPT_SPLIT],
        .finds_objects = plan->finds_objects,
        .finds_all_overlays = plan->finds_all_overlays,
    };
    mip_pass_run(&drawing->passes[MIP_PASS_mark], stream, &args,
                 mip_block_extent(grid, args.finds_objects ? 2 : 1));
    const int searches = 2 * args.finds_objects + args.finds_all_overlays;
    if (searches)
        mip_pass_run(&drawing->passes[MIP_PASS_track], stream, &args, mip_block_extent(grid, searches));
    if (args.finds_all_overlays)
        mip_pass_run(&drawing->passes[MIP_PASS_settle], stream, &args, mip_block_extent(grid, 1));
}

MipPairSequel mip_foreground_sequel(const MipDrawing *drawing)
{
    return (MipPairSequel){drawing->plan->mode == MOTIONINTERP_MI_MCI ? find_foreground : NULL, drawing};
}

/* NULL if there is none. */
static const MipPair *seen_pair(const MipDrawRequest *request, int first_frame)
{
    if (first_frame == MIP_BEFORE)
        return request->before_count ? &request->before[0].pair : NULL;
    if (first_frame == MIP_LATER)
        return request->after_count ? &request->after[0].pair : NULL;
    return &request->pair;
}

MipClaimArgs mip_claim_args(const MipDrawing *drawing, const MipDrawRequest *request,
                            const MipDrawSpace *space)
{
    MipClaimArgs args = {.foreground = drawing->foregrounds[request->pair.later],
                         .sampling = drawing->frames->sampling,
                         .finds_all_overlays = drawing->plan->finds_all_overlays};
    args.foreground.covers = space->claiming.covers;
    args.foreground.claims = space->claiming.claims;
    memcpy(args.foreground.mattes, space->claiming.mattes, sizeof args.foreground.mattes);
    for (int i = 0; i < MIP_SEEN_FRAMES - 1; i++) {
        const MipPair *pair = seen_pair(request, i);
        if (!pair)
            continue;
        const MipForeground *foreground = &drawing->foregrounds[pair->later];
        args.pairs[i] = (MipSeenPair){drawing->analyser->pairs[pair->later].facts, foreground->overlays,
                                      foreground->poll};
        args.frames[i] = drawing->frames->slots[pair->earlier].mixable;
        args.frames[i + 1] = drawing->frames->slots[pair->later].mixable;
    }
    return args;
}

void mip_claim_foreground(const MipDrawing *drawing, const MipDrawRequest *request, MipDrawSpace *space)
{
    bool is_new = false;
    for (int i = 0; i < MIP_SEEN_FRAMES - 1; i++) {
        const MipPair *pair = seen_pair(request, i);
        const uint64_t serial = pair ? drawing->analyser->pairs[pair->later].serial : 0;
        is_new |= serial != space->claimed_from[i];
        space->claimed_from[i] = serial;
    }
    if (!is_new)
        return;
    const MipClaimArgs args = mip_claim_args(drawing, request, space);
    const MipExtent blocks = mip_block_extent(args.foreground.grid, 1);
    if (args.finds_all_overlays)
        mip_pass_run(&drawing->passes[MIP_PASS_try_inks], MIP_STREAM_AHEAD, &args, blocks);
    mip_pass_run(&drawing->passes[MIP_PASS_claim], MIP_STREAM_AHEAD, &args, blocks);
}
