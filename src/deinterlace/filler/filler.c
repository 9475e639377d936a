#include "deinterlace/filler/filler.h"

#include "deinterlace/filler/state.h"
#include "network/network.h"

extern const MipImage mip_image_filler;
extern const uint64_t mip_table_fill_fast[], mip_table_fill_best[];
extern const size_t mip_table_fill_fast_size, mip_table_fill_best_size;

static const MipPassKind pass_kinds[] = {MIP_FILLER_PASSES(MIP_PASS_KIND)};

/* Missing rows need exact vectors, so on large pictures `best` searches one level finer than is usual. */
static MipMotionSettings search_for(bool best, MipShape shape)
{
    MipMotionSettings search = {.cut_rule = MIP_CUT_BY_MOTION};
    MipMotionPlan usual;
    mip_motion_plan(&usual, &search, mip_vector((int)shape.width, (int)shape.height));
    if (!best)
        search.thrift = (MipMotionThrift)MIP_FAST_THRIFT;
    else if (usual.base_level > 0)
        search.block_size = MIP_TRACK_SIDE << (usual.base_level - 1);
    return search;
}

static void lay_out(void *owner, MipCarver *carver)
{
    MipFiller *filler = owner;
    MipFillScene *scene = &filler->args.scene;
    for (int other = 0; other < scene->reach; other++)
        scene->warped[other] = mip_carve(carver, filler->ring.sheet_size);
    for (int c = 0; c < scene->layout.sampling.components; c++) {
        const MipVector count = mip_track_count(scene->layout.planes[c]);
        scene->tracks[c] = mip_carve(carver, (size_t)count.x * (size_t)count.y * sizeof(MipTrack));
    }
    scene->changed = mip_carve(carver, 2 * sizeof *scene->changed);
    filler->motion.blocks =
        mip_carve(carver, (size_t)scene->reach * mip_grid_blocks(filler->motion.grid) * sizeof(MipMotion));
}

static MotioninterpStatus load_network(MipFiller *filler)
{
    const bool best = filler->best;
    const MotioninterpStatus status =
        mip_buffer_copy_of(filler->context, best ? mip_table_fill_best : mip_table_fill_fast,
                           best ? mip_table_fill_best_size : mip_table_fill_fast_size, &filler->weights);
    MipCarver weights = {filler->weights.data};
    for (int i = 0; i < MIP_FILL_LAYERS; i++)
        filler->args.layers[i] = mip_carve_layer(
            &weights, (MipLayerShape){mip_fill_groups(best, i), mip_fill_groups(best, i + 1), 1, 1});
    return status;
}

static MotioninterpStatus init(MipFiller *filler, const MipFrameStore *sources)
{
    MotioninterpContext *context = filler->context;
    filler->dsp = mip_filler_dsp(context->cpu_level);
    mip_passes_bind(context, &mip_image_filler, pass_kinds, filler->dsp.passes, filler->passes,
                    MIP_FILLER_PASS_COUNT);
    const MipMotionSettings search = search_for(filler->best, sources->shape);
    MotioninterpStatus status = mip_field_ring_init(&filler->ring, sources, filler->passes, &search);
    if (status != MOTIONINTERP_OK)
        return status;
    filler->motion.grid = mip_grid_on(&filler->ring.plan.pyramid, 0, MIP_TRACK_SHIFT);
    filler->args = (MipFillArgs){
        .scene = {.layout = filler->ring.layout, .reach = filler->best ? MIP_OTHER_FIELDS : MIP_FAR_BEFORE},
        .dsp = &filler->dsp,
    };
    status = mip_buffer_carve(context, lay_out, filler, &filler->memory);
    return status == MOTIONINTERP_OK ? load_network(filler) : status;
}

MotioninterpStatus mip_filler_create(const MipFrameStore *sources, MotioninterpPreset preset,
                                     MipFiller **filler)
{
    *filler = mip_alloc(sources->context, sizeof **filler);
    if (!*filler)
        return MOTIONINTERP_ERR_MEMORY;
    (*filler)->context = sources->context;
    (*filler)->best = preset != MOTIONINTERP_PRESET_FAST;
    const MotioninterpStatus status = init(*filler, sources);
    if (status != MOTIONINTERP_OK) {
        mip_filler_destroy(*filler);
        *filler = NULL;
    }
    return status;
}

void mip_filler_destroy(MipFiller *filler)
{
    if (!filler)
        return;
    mip_field_ring_free(&filler->ring);
    mip_buffer_free(filler->context, &filler->memory);
    mip_buffer_free(filler->context, &filler->weights);
    mip_free(filler);
}

void mip_filler_reset(MipFiller *filler)
{
    mip_field_ring_reset(&filler->ring);
}

void mip_filler_foresee(MipFiller *filler, const MipFillRequest *request)
{
    mip_field_ring_prepare(&filler->ring, request);
}

/* Enters the request's fields in the scene, and their pairs in `follow`. */
static void set_scene(MipFiller *filler, const MipFillRequest *request, MipFollowArgs *follow)
{
    MipFillScene *scene = &filler->args.scene;
    const MipFieldPlace *own = &request->fields[MIP_FIELD_RADIUS];
    scene->parity = own->parity;
    scene->own = mip_field_ring_sheet(&filler->ring, *own);
    for (int other = 0; other < MIP_OTHER_FIELDS; other++) {
        const bool is_before = other % 2 == MIP_FIELD_BEFORE;
        const MipFieldPlace *place = own + (is_before ? -1 : 1) * (other / 2 + 1), *later = place + is_before;
        scene->bobbed[other] = NULL;
        scene->facts[other] = NULL;
        if (place->slot == MIP_NO_SLOT)
            continue;
        const MipPairAnalysis *pair = mip_field_ring_follow(&filler->ring, *later);
        scene->bobbed[other] = mip_field_ring_sheet(&filler->ring, *place);
        scene->facts[other] = later->continues ? NULL : pair->facts;
        follow->pairs[other] = pair->fields[filler->ring.plan.finest];
    }
}

static void run(const MipFiller *filler, int pass, const void *args, MipExtent extent)
{
    mip_pass_run(&filler->passes[pass], MIP_STREAM_COMPUTE, args, extent);
}

void mip_filler_fill(MipFiller *filler, const MipFillRequest *request, MipPictureView picture)
{
    const MipFillScene *scene = &filler->args.scene;
    const MipSheetPlane luma = scene->layout.planes[0];
    const MipGrid grid = filler->motion.grid;
    const int components = scene->layout.sampling.components;
    MipFollowArgs follow = {.out = filler->motion, .changed = scene->changed};
    mip_field_ring_prepare(&filler->ring, request);
    set_scene(filler, request, &follow);
    filler->args.picture = picture;
    run(filler, MIP_PASS_follow_field, &follow, mip_block_extent(grid, scene->reach));
    run(filler, MIP_PASS_track_field, &(MipTrackArgs){*scene, filler->motion},
        mip_block_extent(grid, components));
    run(filler, MIP_PASS_warp_field, &filler->args,
        (MipExtent){mip_ceil_div(grid.columns + 1, MIP_SPAN_TILES), grid.rows + 1,
                    components * scene->reach});
    run(filler, filler->best ? MIP_PASS_fill_best : MIP_PASS_fill_fast, &filler->args,
        (MipExtent){mip_ceil_div(luma.width, MIP_FILL_SPAN), mip_ceil_div(luma.height, 2), components});
}
