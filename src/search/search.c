/* The search job: its memory, and the order of the passes of a run. */
#include <assert.h>

#include "core/abi.h"
#include "kernels/search/distortion.h"
#include "search/job.h"

#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpSearchOptions, height)
#define GRID_TYPE MIP_STRUCT_TYPE(MotioninterpSearchGrid, blocks)

static_assert(sizeof(MotioninterpVector) == sizeof(MipVector) &&
                  sizeof(MotioninterpIntraModes) == MIP_INTRA_BLOCKS &&
                  sizeof(MotioninterpIntraDistortions) == MIP_INTRA_SUMS * sizeof(uint16_t) &&
                  MOTIONINTERP_SEARCH_SLOTS == MIP_SLOTS &&
                  2 * MOTIONINTERP_SEARCH_MAX_RANGE + 1 == MIP_MAX_WINDOW &&
                  (int)MOTIONINTERP_SEARCH_HAAR == (int)MIP_METRIC_HAAR &&
                  (int)MOTIONINTERP_SEARCH_HADAMARD == (int)MIP_METRIC_HADAMARD,
              "the passes use the public arrays and values as they are");

/* Bytes before each row of a grid and after it, for the taps that reach beyond its margin. */
enum { GRID_GUARD = 8, GRID_SPAN_MULTIPLE = 32 };

/* One run: the plan's pictures and arrays, as the backend sees them. */
typedef struct Run {
    MotioninterpSearch *search;
    const MipSearchPlan *plan;
    MipRegion pictures[MIP_SEARCH_PICTURES];
    MipRegion callers_arrays[MIP_SEARCH_ARRAYS], arrays[MIP_SEARCH_ARRAYS];
} Run;

/* Bytes for each macroblock. */
static size_t array_bytes(MipSearchArray array, int block_size, int skip_block_size, bool pairs)
{
    const size_t blocks = (size_t)mip_block_count(block_size);
    const size_t skip_blocks = MIP_SLOTS * (size_t)mip_block_count(skip_block_size);
    const size_t bytes[MIP_SEARCH_ARRAYS] = {
        [MIP_ARRAY_PREDICTORS] = MIP_SLOTS * sizeof(MipVector),
        [MIP_ARRAY_COUNTS] = sizeof(MotioninterpSearchCounts),
        [MIP_ARRAY_SKIP_VECTORS] = skip_blocks * (pairs ? 2 : 1) * sizeof(MipVector),
        [MIP_ARRAY_SKIP_DIRECTIONS] = 1,
        [MIP_ARRAY_VECTORS] = blocks * sizeof(MipVector),
        [MIP_ARRAY_DISTORTIONS] = blocks * sizeof(uint16_t),
        [MIP_ARRAY_COSTS] = blocks * sizeof(uint16_t),
        [MIP_ARRAY_SKIP_DISTORTIONS] = skip_blocks * sizeof(uint16_t),
        [MIP_ARRAY_INTRA_MODES] = sizeof(MotioninterpIntraModes),
        [MIP_ARRAY_INTRA_DISTORTIONS] = sizeof(MotioninterpIntraDistortions),
    };
    return bytes[array];
}

static MotioninterpStatus create_grid(MotioninterpSearch *search, int index)
{
    MipGrid *grid = &search->grids[index];
    grid->width = (int)search->options.width;
    grid->height = (int)search->options.height;
    grid->span = (int)mip_align((size_t)grid->width + 2 * MIP_GRID_MARGIN, GRID_SPAN_MULTIPLE);
    grid->stride = grid->span + 2 * GRID_GUARD;
    grid->plane_size = grid->stride * (grid->height + 2 * MIP_GRID_MARGIN);
    MipBuffer *memory = &search->grid_memory[index];
    const MotioninterpStatus status =
        mip_buffer_alloc(search->context, (size_t)grid->plane_size * MIP_GRID_PLANES, memory);
    if (status == MOTIONINTERP_OK)
        grid->origin = memory->data + MIP_GRID_MARGIN * grid->stride + GRID_GUARD + MIP_GRID_MARGIN;
    return status;
}

static MotioninterpStatus create_gates(MotioninterpSearch *search)
{
    const uint32_t width = search->options.width, height = search->options.height;
    const size_t macroblocks =
        (size_t)mip_ceil_div((int)width, MIP_MACROBLOCK) * (size_t)mip_ceil_div((int)height, MIP_MACROBLOCK);
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (int i = 0; i < MIP_SEARCH_PICTURES && status == MOTIONINTERP_OK; i++) {
        /* With its two aligned chroma rows, YUV420 takes at least the room of NV12. */
        const MipShape shape = {i == MIP_PICTURE_SOURCE ? MOTIONINTERP_FORMAT_YUV420
                                                        : MOTIONINTERP_FORMAT_GRAY,
                                8, width, height};
        status = mip_staging_init(&search->pictures[i], search->context, mip_shape_region(shape));
    }
    for (int i = 0; i < MIP_SEARCH_ARRAYS && status == MOTIONINTERP_OK; i++) {
        const size_t largest = macroblocks * array_bytes((MipSearchArray)i, 4, 8, true);
        status = mip_staging_init(&search->arrays[i], search->context,
                                  mip_array_region(NULL, largest, MOTIONINTERP_MEMORY_HOST));
    }
    return status;
}

static MotioninterpStatus create_parts(MotioninterpSearch *search)
{
    MotioninterpContext *context = search->context;
    search->backend = context->cuda ? mip_search_cuda_create(context) : mip_search_cpu_create(context);
    MotioninterpStatus status = search->backend ? create_gates(search) : MOTIONINTERP_ERR_MEMORY;
    for (int i = 0; i < 2 && status == MOTIONINTERP_OK; i++)
        status = create_grid(search, i);
    return status;
}

MotioninterpStatus motioninterp_search_create(MotioninterpContext *context,
                                              const MotioninterpSearchOptions *options,
                                              MotioninterpSearch **search)
{
    if (search)
        *search = NULL;
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    if (!search)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the place for the search job is NULL");
    MotioninterpSearchOptions ours;
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, &ours, options);
    if (status == MOTIONINTERP_OK)
        status = mip_shape_check(context, "the search",
                                 &(MipShape){MOTIONINTERP_FORMAT_GRAY, 8, ours.width, ours.height});
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpSearch *job = mip_alloc(context, sizeof *job);
    if (!job)
        return MOTIONINTERP_ERR_MEMORY;
    job->context = context;
    job->options = ours;
    mip_context_retain(context);

    status = mip_enter(context);
    if (status == MOTIONINTERP_OK)
        status = create_parts(job);
    status = mip_leave(context, status);
    if (status == MOTIONINTERP_OK)
        *search = job;
    else
        motioninterp_search_destroy(job);
    return status;
}

void motioninterp_search_destroy(MotioninterpSearch *search)
{
    if (!search)
        return;
    MotioninterpContext *context = search->context;
    (void)mip_enter(context);
    for (int i = 0; i < 2; i++)
        mip_buffer_free(context, &search->grid_memory[i]);
    for (int i = 0; i < MIP_SEARCH_PICTURES; i++)
        mip_staging_free(&search->pictures[i]);
    for (int i = 0; i < MIP_SEARCH_ARRAYS; i++)
        mip_staging_free(&search->arrays[i]);
    (void)mip_leave(context, MOTIONINTERP_OK);
    mip_free(search->backend);
    mip_free(search);
    mip_context_release(context);
}

MotioninterpStatus motioninterp_search_grid(MotioninterpSearch *search,
                                            const MotioninterpSearchRequest *request,
                                            MotioninterpSearchGrid *grid)
{
    if (!search)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipSearchPlan plan;
    MotioninterpStatus status = mip_struct_check_output(search->context, GRID_TYPE, grid);
    if (status == MOTIONINTERP_OK)
        status = mip_search_plan_grid(search->context, &search->options, request, &plan);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(GRID_TYPE, grid, &plan.grid);
    return status;
}

static void open_pictures(Run *run)
{
    const MipSearchPlan *plan = run->plan;
    for (int i = 0; i < MIP_SEARCH_PICTURES; i++) {
        if (!plan->pictures[i].data[0])
            continue;
        MipRegion region = mip_picture_region(&plan->pictures[i]);
        if (i != MIP_PICTURE_SOURCE || !plan->intra || !plan->request.intra_chroma)
            region.plane_count = 1;
        run->pictures[i] = mip_staging_read(&run->search->pictures[i], &region);
    }
}

static void open_arrays(Run *run)
{
    const MipSearchPlan *plan = run->plan;
    const MotioninterpSearchRequest *request = &plan->request;
    const void *used[MIP_SEARCH_ARRAYS] = {
        [MIP_ARRAY_PREDICTORS] = plan->motion ? request->predictors : NULL,
        [MIP_ARRAY_COUNTS] = plan->motion || plan->skip ? request->counts : NULL,
        [MIP_ARRAY_SKIP_VECTORS] = plan->skip ? request->skip_vectors : NULL,
        [MIP_ARRAY_SKIP_DIRECTIONS] = plan->skip ? request->skip_directions : NULL,
        [MIP_ARRAY_VECTORS] = request->vectors,
        [MIP_ARRAY_DISTORTIONS] = request->distortions,
        [MIP_ARRAY_COSTS] = request->costs,
        [MIP_ARRAY_SKIP_DISTORTIONS] = request->skip_distortions,
        [MIP_ARRAY_INTRA_MODES] = request->intra_modes,
        [MIP_ARRAY_INTRA_DISTORTIONS] = request->intra_distortions,
    };
    for (int i = 0; i < MIP_SEARCH_ARRAYS; i++) {
        if (!used[i])
            continue;
        const bool output = i >= MIP_FIRST_OUTPUT;
        const size_t bytes = array_bytes((MipSearchArray)i, (int)request->block_size,
                                         (int)request->skip_block_size, request->skip_backward != NULL);
        MipRegion *callers = &run->callers_arrays[i];
        *callers =
            mip_array_region((void *)used[i], plan->grid.macroblocks * bytes,
                             (MotioninterpMemory)(output ? request->output_memory : request->input_memory));
        run->arrays[i] = output ? mip_staging_write(&run->search->arrays[i], callers)
                                : mip_staging_read(&run->search->arrays[i], callers);
    }
}

/* NULL for an array that the run does not use. */
static void *array_view(const Run *run, MipSearchArray array)
{
    return run->arrays[array].planes[0].data;
}

static MipSamples samples_of(const Run *run, MipSearchPicture picture, int component_index)
{
    const MotioninterpPicture *shape = &run->plan->pictures[picture];
    const MipComponent component = mip_format(shape->format)->components[component_index];
    const MipPlane plane = run->pictures[picture].planes[component.plane];
    return (MipSamples){{plane.data + component.offset, plane.stride},
                        mip_subsampled((int)shape->width, component.shift_x),
                        mip_subsampled((int)shape->height, component.shift_y),
                        component.step};
}

static MipSearchArea area_of(const Run *run, MipSearchPicture source)
{
    const MipSearchPlan *plan = run->plan;
    return (MipSearchArea){.source = samples_of(run, source, 0),
                           .x = (int)plan->request.region_x,
                           .y = (int)plan->request.region_y,
                           .columns = (int)plan->grid.macroblock_columns,
                           .rows = (int)plan->grid.macroblock_rows,
                           .metric = (int)plan->request.metric};
}

/* `member` is 0 for predictors and 1 for skip candidates. */
static MipSlotCount slot_count(const Run *run, uint32_t count, int member)
{
    if (count != MOTIONINTERP_SEARCH_PER_MACROBLOCK)
        return (MipSlotCount){.all = (int)count};
    return (MipSlotCount){.each = (const int16_t *)array_view(run, MIP_ARRAY_COUNTS) + member};
}

static void prepare(const Run *run, MipSearchPicture picture, int grid, bool whole_only)
{
    const MipPrepareArgs args = {samples_of(run, picture, 0), run->search->grids[grid], whole_only};
    run->search->backend->prepare(run->search->backend, &args);
}

static void search_motion(const Run *run)
{
    const MotioninterpSearchRequest *request = &run->plan->request;
    const MipMotionArgs args = {
        .area = area_of(run, MIP_PICTURE_SOURCE),
        .reference = run->search->grids[0],
        .predictors = array_view(run, MIP_ARRAY_PREDICTORS),
        .count = slot_count(run, request->predictor_count, 0),
        .window_columns = 2 * (int)request->range_x + 1,
        .window_rows = 2 * (int)request->range_y + 1,
        .block_size = (int)request->block_size,
        .finest_step = 1 << request->precision,
        .penalty = (int)request->penalty,
        .penalty_shift = (int)request->cost_precision,
        .raster = request->layout == MOTIONINTERP_SEARCH_RASTER,
        .vectors = array_view(run, MIP_ARRAY_VECTORS),
        .distortions = array_view(run, MIP_ARRAY_DISTORTIONS),
        .costs = array_view(run, MIP_ARRAY_COSTS),
    };
    run->search->backend->motion(run->search->backend, &args);
}

static void check_skips(const Run *run)
{
    const MotioninterpSearchRequest *request = &run->plan->request;
    const MipSkipArgs args = {
        .area = area_of(run, run->plan->skip_source),
        .forward = run->search->grids[0],
        .backward = run->search->grids[1],
        .vectors = array_view(run, MIP_ARRAY_SKIP_VECTORS),
        .directions = array_view(run, MIP_ARRAY_SKIP_DIRECTIONS),
        .count = slot_count(run, request->skip_count, 1),
        .block_size = (int)request->skip_block_size,
        .weight = (int)request->skip_weight,
        .distortions = array_view(run, MIP_ARRAY_SKIP_DISTORTIONS),
    };
    run->search->backend->skip(run->search->backend, &args);
}

static void search_intra(const Run *run)
{
    MipIntraArgs args = {
        .area = area_of(run, MIP_PICTURE_SOURCE),
        .with_chroma = run->plan->request.intra_chroma,
        .modes = array_view(run, MIP_ARRAY_INTRA_MODES),
        .distortions = array_view(run, MIP_ARRAY_INTRA_DISTORTIONS),
    };
    for (int i = 0; i < 2 && args.with_chroma; i++)
        args.chroma[i] = samples_of(run, MIP_PICTURE_SOURCE, 1 + i);
    run->search->backend->intra(run->search->backend, &args);
}

static void run_passes(const Run *run)
{
    const MipSearchPlan *plan = run->plan;
    const bool one_forward_grid = plan->motion && plan->skip && plan->skip_forward == MIP_PICTURE_REFERENCE;
    if (plan->motion) {
        prepare(run, MIP_PICTURE_REFERENCE, 0,
                plan->request.precision == MOTIONINTERP_SEARCH_WHOLE_PIXEL && !one_forward_grid);
        search_motion(run);
    }
    if (plan->skip) {
        if (!one_forward_grid)
            prepare(run, plan->skip_forward, 0, false);
        if (plan->request.skip_backward)
            prepare(run, MIP_PICTURE_SKIP_BACKWARD, 1, false);
        check_skips(run);
    }
    if (plan->intra)
        search_intra(run);
}

static void execute(MotioninterpSearch *search, const MipSearchPlan *plan)
{
    Run run = {.search = search, .plan = plan};
    open_pictures(&run);
    open_arrays(&run);
    run_passes(&run);
    for (int i = MIP_FIRST_OUTPUT; i < MIP_SEARCH_ARRAYS; i++) {
        if (run.callers_arrays[i].plane_count)
            mip_staging_deliver(&search->arrays[i], &run.callers_arrays[i], &run.arrays[i]);
    }
}

MotioninterpStatus motioninterp_search_run(MotioninterpSearch *search,
                                           const MotioninterpSearchRequest *request)
{
    if (!search)
        return MOTIONINTERP_ERR_ARGUMENT;
    MipSearchPlan plan;
    MotioninterpStatus status = mip_enter(search->context);
    if (status == MOTIONINTERP_OK)
        status = mip_search_plan(search->context, &search->options, request, &plan);
    if (status == MOTIONINTERP_OK)
        execute(search, &plan);
    return mip_leave(search->context, status);
}
