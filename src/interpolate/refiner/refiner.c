#include "interpolate/refiner/refiner.h"

extern const MipImage mip_image_refiner;

static const MipPassKind pass_kinds[] = {MIP_REFINER_PASSES(MIP_PASS_KIND)};

static MipVector size_of(MipSurface surface)
{
    return mip_vector(surface.width, surface.height);
}

static size_t bid_bytes(const MipRefiner *refiner)
{
    return MIP_STRAY_LAYERS * mip_grid_blocks(refiner->leads.stray_grid) * sizeof(uint32_t);
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipRefiner *refiner = owner;
    const MipStoredFrame *stored = refiner->frames->slots;
    refiner->draft = mip_carve_frame(carver, refiner->frames);
    refiner->draft_luma = stored->luma[0].data == stored->mixable.planes[0].data
                              ? refiner->draft.planes[0]
                              : mip_carve_surface(carver, size_of(stored->luma[0]), 1);
    const MipVector size = size_of(stored->luma[refiner->grid.level]);
    for (int i = 0; i < 4 * MIP_TINTS; i++)
        refiner->tints[i / MIP_TINTS][i % MIP_TINTS] = mip_carve_surface(carver, size, 1);
    const size_t strays = 2 * mip_grid_blocks(refiner->leads.stray_grid);
    refiner->found = mip_carve(carver, 2 * mip_grid_blocks(refiner->grid) * sizeof *refiner->found);
    for (int i = 0; i < refiner->searched_count; i++) {
        MipSearchedPair *pair = &refiner->searched[i];
        for (int side = 0; side < 2; side++)
            pair->marked[side] = mip_carve_surface(carver, size, sizeof(uint32_t));
        pair->strays = mip_carve(carver, strays * sizeof *pair->strays);
    }
    refiner->leads.of_blocks = mip_carve(carver, 2 * mip_grid_blocks(refiner->window_grid) * sizeof(MipLead));
    refiner->leads.still = mip_carve(carver, sizeof(MipLead));
    refiner->leads.of_strays = mip_carve(carver, strays * sizeof(MipLead));
    refiner->leads.bids = mip_carve(carver, bid_bytes(refiner));
}

MotioninterpStatus mip_refiner_init(MipRefiner *refiner, const MipFrameStore *frames,
                                    const MipMotionPlan *motion, int pairs)
{
    MotioninterpContext *context = frames->context;
    const MipPyramid *pyramid = &motion->pyramid;
    const int level = mip_natural_level(pyramid), shift = mip_lowest_bit(MIP_SPOT);
    *refiner = (MipRefiner){frames, mip_grid_on(pyramid, level, shift), motion->kept_grids[MIP_KEPT_BASE],
                            .leads.stray_grid = mip_grid_on(pyramid, level, shift - 1)};
    refiner->searched = mip_alloc(context, (size_t)pairs * sizeof *refiner->searched);
    if (!refiner->searched)
        return MOTIONINTERP_ERR_MEMORY;
    refiner->searched_count = pairs;
    const MotioninterpStatus status =
        mip_chooser_init(&refiner->chooser, context, frames->sampling, pyramid->sizes[0]);
    if (status != MOTIONINTERP_OK)
        return status;
    mip_passes_bind(context, &mip_image_refiner, pass_kinds, refiner->chooser.dsp.passes, refiner->passes,
                    MIP_REFINER_PASS_COUNT);
    return mip_buffer_carve(context, lay_out, refiner, &refiner->memory);
}

void mip_refiner_free(MipRefiner *refiner)
{
    if (!refiner->frames)
        return;
    mip_buffer_free(refiner->frames->context, &refiner->memory);
    mip_chooser_free(&refiner->chooser);
    mip_free(refiner->searched);
}

static void run(const MipRefiner *refiner, int pass, const void *args, MipExtent extent)
{
    mip_pass_run(&refiner->passes[pass], MIP_STREAM_COMPUTE, args, extent);
}

/* Misfits depend on the pairs before and after, so this cannot be part of a pair's own analysis. */
static void find_strays(const MipRefiner *refiner, const MipRefineRequest *request, MipStrayScene scene,
                        MipStray *strays)
{
    MipTintArgs tint = {.sampling = refiner->frames->sampling, .level = scene.grid.level};
    MipMisfitArgs misfit = {scene};
    for (int i = 0; i < 4; i++) {
        tint.frames[i] = request->frames[i]->mixable;
        misfit.colours[i][0] = request->frames[i]->luma[scene.grid.level];
        for (int c = 0; c < MIP_TINTS; c++)
            misfit.colours[i][1 + c] = tint.tints[i][c] = refiner->tints[i][c];
    }
    if (tint.sampling.components > 1)
        run(refiner, MIP_PASS_tint, &tint,
            (MipExtent){mip_ceil_div(scene.marked[0].width, MIP_STRETCH), scene.marked[0].height,
                        4 * MIP_TINTS});
    run(refiner, MIP_PASS_misfit, &misfit, mip_block_extent(scene.grid, 2));
    const MipStrayArgs args = {scene, refiner->found, refiner->leads.stray_grid, strays};
    run(refiner, MIP_PASS_hunt, &args, mip_block_extent(scene.grid, 2));
    run(refiner, MIP_PASS_pick_strays, &args, mip_block_extent(args.stray_grid, 2));
}

/* The pair's own, or else the one that has been unused for longest. */
static MipSearchedPair *place_for(const MipRefiner *refiner, uint64_t serial)
{
    MipSearchedPair *oldest = refiner->searched;
    for (MipSearchedPair *pair = oldest; pair < refiner->searched + refiner->searched_count; pair++) {
        if (pair->serial == serial)
            return pair;
        oldest = pair->used < oldest->used ? pair : oldest;
    }
    return oldest;
}

void mip_refine(MipRefiner *refiner, const MipRefineRequest *request)
{
    MipSearchedPair *searched = place_for(refiner, request->serial);
    const MipDrawArgs *draw = request->draw;
    const MipStrayScene scene = {
        .grid = refiner->grid,
        .full_size = size_of(refiner->draft_luma),
        .facts = draw->facts,
        .motion = request->motion,
        .adjacent = {request->adjacent[0], request->adjacent[1]},
        .outer = draw->outer,
        .marked = {searched->marked[0], searched->marked[1]},
    };
    if (searched->serial != request->serial)
        find_strays(refiner, request, scene, searched->strays);
    searched->serial = request->serial;
    searched->used = ++refiner->draws;

    refiner->leads.windows = draw->sets[0];
    const MipLeadArgs leads = {scene, refiner->leads, searched->strays, request->foreground, request->t};
    mip_clear(refiner->frames->context, MIP_STREAM_COMPUTE, refiner->leads.bids, bid_bytes(refiner));
    run(refiner, MIP_PASS_block_leads, &leads, mip_block_extent(refiner->window_grid, 1));
    run(refiner, MIP_PASS_stray_leads, &leads, mip_block_extent(refiner->leads.stray_grid, 2));

    refiner->evidence =
        (MipEvidenceArgs){scene, refiner->leads, .draft = refiner->draft_luma, draw->claims, request->t};
    for (int i = 0; i < 4; i++)
        refiner->evidence.luma[i] = request->frames[i]->luma[0];
    mip_choose(&refiner->chooser, &refiner->evidence, draw, refiner->draft);
}
