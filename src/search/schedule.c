#include "search/schedule.h"

#include <assert.h>

#include "kernels/search/distortion.h"

static_assert(sizeof(MotioninterpVector) == sizeof(MipSearchVector) &&
                  sizeof(MotioninterpIntraModes) == MIP_INTRA_BLOCKS &&
                  sizeof(MotioninterpIntraDistortions) == MIP_INTRA_SUMS * sizeof(uint16_t) &&
                  MOTIONINTERP_SEARCH_SLOTS == MIP_SEARCH_SLOTS &&
                  2 * MOTIONINTERP_SEARCH_MAX_RANGE + 1 == MIP_SEARCH_MAX_WINDOW &&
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
    const size_t blocks = (size_t)mip_search_block_count(block_size);
    const size_t skip_blocks = MIP_SEARCH_SLOTS * (size_t)mip_search_block_count(skip_block_size);
    const size_t bytes[MIP_SEARCH_ARRAYS] = {
        [MIP_ARRAY_PREDICTORS] = MIP_SEARCH_SLOTS * sizeof(MipSearchVector),
        [MIP_ARRAY_COUNTS] = sizeof(MotioninterpSearchCounts),
        [MIP_ARRAY_SKIP_VECTORS] = skip_blocks * (pairs ? 2 : 1) * sizeof(MipSearchVector),
        [MIP_ARRAY_SKIP_DIRECTIONS] = 1,
        [MIP_ARRAY_VECTORS] = blocks * sizeof(MipSearchVector),
        [MIP_ARRAY_DISTORTIONS] = blocks * sizeof(uint16_t),
        [MIP_ARRAY_COSTS] = blocks * sizeof(uint16_t),
        [MIP_ARRAY_SKIP_DISTORTIONS] = skip_blocks * sizeof(uint16_t),
        [MIP_ARRAY_INTRA_MODES] = sizeof(MotioninterpIntraModes),
        [MIP_ARRAY_INTRA_DISTORTIONS] = sizeof(MotioninterpIntraDistortions),
    };
    return bytes[array];
}

static MotioninterpStatus create_reference(MotioninterpSearch *search, int index)
{
    MipSearchReference *grid = &search->references[index];
    grid->width = (int)search->options.width;
    grid->height = (int)search->options.height;
    grid->span = (int)mip_align((size_t)grid->width + 2 * MIP_REFERENCE_MARGIN, GRID_SPAN_MULTIPLE);
    grid->stride = grid->span + 2 * GRID_GUARD;
    grid->plane_size = grid->stride * (grid->height + 2 * MIP_REFERENCE_MARGIN);
    MipBuffer *memory = &search->reference_memory[index];
    const MotioninterpStatus status =
        mip_buffer_alloc(search->job.context, (size_t)grid->plane_size * MIP_REFERENCE_PLANES, memory);
    if (status == MOTIONINTERP_OK)
        grid->origin = memory->data + MIP_REFERENCE_MARGIN * grid->stride + GRID_GUARD + MIP_REFERENCE_MARGIN;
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
        status = mip_staging_init(&search->pictures[i], search->job.context, mip_shape_region(shape));
    }
    for (int i = 0; i < MIP_SEARCH_ARRAYS && status == MOTIONINTERP_OK; i++) {
        const size_t largest = macroblocks * array_bytes((MipSearchArray)i, 4, 8, true);
        status = mip_staging_init(&search->arrays[i], search->job.context,
                                  mip_array_region(NULL, largest, MOTIONINTERP_MEMORY_HOST));
    }
    return status;
}

MotioninterpStatus mip_search_acquire(MotioninterpSearch *search)
{
    MotioninterpContext *context = search->job.context;
    search->backend = context->cuda ? &mip_search_cuda : &mip_search_cpu;
    MotioninterpStatus status = search->backend->create(context, &search->state);
    if (status == MOTIONINTERP_OK)
        status = create_gates(search);
    for (int i = 0; i < 2 && status == MOTIONINTERP_OK; i++)
        status = create_reference(search, i);
    return status;
}

void mip_search_release(MotioninterpSearch *search)
{
    for (int i = 0; i < 2; i++)
        mip_buffer_free(search->job.context, &search->reference_memory[i]);
    for (int i = 0; i < MIP_SEARCH_PICTURES; i++)
        mip_staging_free(&search->pictures[i]);
    for (int i = 0; i < MIP_SEARCH_ARRAYS; i++)
        mip_staging_free(&search->arrays[i]);
    mip_free(search->state);
}

static void open_pictures(Run *run)
{
    const MipSearchPlan *plan = run->plan;
    for (int i = 0; i < MIP_SEARCH_PICTURES; i++) {
        if (!plan->pictures[i].data[0])
            continue;
        MipRegion region = mip_picture_region(&plan->pictures[i]);
        const bool with_chroma = i == MIP_PICTURE_SOURCE && plan->intra && plan->request.intra_chroma;
        region.plane_count = with_chroma ? mip_min(region.plane_count, 3) : 1; /* never alpha */
        run->pictures[i] = mip_staging_read(&run->search->pictures[i], &region);
    }
}

/* NULL for an array that the run does not use. */
static const void *callers_array(const MipSearchPlan *plan, int array)
{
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
    return used[array];
}

static MotioninterpMemory array_memory(const MipSearchPlan *plan, int array)
{
    return (MotioninterpMemory)(array >= MIP_FIRST_OUTPUT ? plan->request.output_memory
                                                          : plan->request.input_memory);
}

bool mip_search_stays_on_device(const MipSearchPlan *plan)
{
    bool stays = true;
    for (int i = 0; i < MIP_SEARCH_PICTURES; i++)
        stays &= !plan->pictures[i].data[0] || plan->pictures[i].memory == MOTIONINTERP_MEMORY_DEVICE;
    for (int i = 0; i < MIP_SEARCH_ARRAYS; i++)
        stays &= !callers_array(plan, i) || array_memory(plan, i) == MOTIONINTERP_MEMORY_DEVICE;
    return stays;
}

static void open_arrays(Run *run)
{
    const MipSearchPlan *plan = run->plan;
    const MotioninterpSearchRequest *request = &plan->request;
    for (int i = 0; i < MIP_SEARCH_ARRAYS; i++) {
        const void *data = callers_array(plan, i);
        if (!data)
            continue;
        const bool output = i >= MIP_FIRST_OUTPUT;
        const size_t bytes = array_bytes((MipSearchArray)i, (int)request->block_size,
                                         (int)request->skip_block_size, request->skip_backward != NULL);
        MipRegion *callers = &run->callers_arrays[i];
        *callers = mip_array_region((void *)data, plan->grid.macroblocks * bytes, array_memory(plan, i));
        run->arrays[i] = output ? mip_staging_write(&run->search->arrays[i], callers)
                                : mip_staging_read(&run->search->arrays[i], callers);
    }
}

/* NULL for an array that the run does not use. */
static void *array_view(const Run *run, MipSearchArray array)
{
    return run->arrays[array].planes[0].data;
}

static MipSearchSamples samples_of(const Run *run, MipSearchPicture picture, int component_index)
{
    const MotioninterpPicture *shape = &run->plan->pictures[picture];
    const MotioninterpComponent component = mip_format(shape->format)->components[component_index];
    const MipPlane plane = run->pictures[picture].planes[component.plane];
    return (MipSearchSamples){{plane.data + component.offset, plane.stride},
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
static MipSearchSlotCount slot_count(const Run *run, uint32_t count, int member)
{
    if (count != MOTIONINTERP_SEARCH_PER_MACROBLOCK)
        return (MipSearchSlotCount){.all = (int)count};
    return (MipSearchSlotCount){.each = (const int16_t *)array_view(run, MIP_ARRAY_COUNTS) + member};
}

static void prepare(const Run *run, MipSearchPicture picture, int reference, bool whole_only)
{
    const MipSearchPrepareArgs args = {samples_of(run, picture, 0), run->search->references[reference],
                                       whole_only};
    run->search->backend->prepare(run->search->state, &args);
}

static void search_motion(const Run *run)
{
    const MotioninterpSearchRequest *request = &run->plan->request;
    const MipSearchMotionArgs args = {
        .area = area_of(run, MIP_PICTURE_SOURCE),
        .reference = run->search->references[0],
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
    run->search->backend->motion(run->search->state, &args);
}

static void check_skips(const Run *run)
{
    const MotioninterpSearchRequest *request = &run->plan->request;
    const MipSkipArgs args = {
        .area = area_of(run, run->plan->skip_source),
        .forward = run->search->references[0],
        .backward = run->search->references[1],
        .vectors = array_view(run, MIP_ARRAY_SKIP_VECTORS),
        .directions = array_view(run, MIP_ARRAY_SKIP_DIRECTIONS),
        .count = slot_count(run, request->skip_count, 1),
        .block_size = (int)request->skip_block_size,
        .weight = (int)request->skip_weight,
        .distortions = array_view(run, MIP_ARRAY_SKIP_DISTORTIONS),
    };
    run->search->backend->skip(run->search->state, &args);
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
    run->search->backend->intra(run->search->state, &args);
}

static void run_passes(const Run *run)
{
    const MipSearchPlan *plan = run->plan;
    const bool shares_reference = plan->motion && plan->skip && plan->skip_forward == MIP_PICTURE_REFERENCE;
    if (plan->motion) {
        prepare(run, MIP_PICTURE_REFERENCE, 0,
                plan->request.precision == MOTIONINTERP_SEARCH_WHOLE_PIXEL && !shares_reference);
        search_motion(run);
    }
    if (plan->skip) {
        if (!shares_reference)
            prepare(run, plan->skip_forward, 0, false);
        if (plan->request.skip_backward)
            prepare(run, MIP_PICTURE_SKIP_BACKWARD, 1, false);
        check_skips(run);
    }
    if (plan->intra)
        search_intra(run);
}

void mip_search_execute(MotioninterpSearch *search, const MipSearchPlan *plan)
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
