/* The block search on CUDA: each pass is one launch. */
#include "cuda/dispatch.h"
#include "kernels/search/distortion.h"
#include "search/backend.h"

extern const MipImage mip_image_search;

enum { BANKS = 32, WARP = 32 };

/* Every warp of a macroblock repeats some set-up and waits for the others, so fewer is faster, until the
 * tiles use up shared memory before there are enough warps to keep a multiprocessor busy. */
enum { TILE_BYTES_PER_WARP = 8 << 10 };

typedef struct Gpu {
    MipCuda *cuda;
    CUfunction prepare, skip, intra;
    CUfunction sad[3]; /* by mip_search_block_split() */
    CUfunction haar, hadamard;
} Gpu;

static void launch_per_macroblock(const Gpu *gpu, CUfunction kernel, int threads, unsigned shared_bytes,
                                  const MipSearchArea *area, const void *args)
{
    const MipLaunch launch = {.kernel = kernel,
                              .grid = {.x = area->columns, .y = area->rows},
                              .block = {.x = threads},
                              .shared_bytes = shared_bytes};
    mip_cuda_launch(gpu->cuda, launch, args);
}

static void prepare(const void *state, const MipSearchPrepareArgs *args)
{
    const Gpu *gpu = state;
    const MipLaunch launch = {
        .kernel = gpu->prepare,
        .grid = {.x = mip_ceil_div(args->grid.span, 4 * MIP_PREPARE_THREADS),
                 .y = mip_ceil_div(args->grid.height + 2 * MIP_REFERENCE_MARGIN, MIP_PREPARE_ROWS)},
        .block = {.x = MIP_PREPARE_THREADS}};
    mip_cuda_launch(gpu->cuda, launch, args);
}

/* With SAD, lanes follow each other along a band of strips and go on in the next band, which must therefore
 * begin in the next bank. With a transform, a warp reads 4x4 cells at two neighbouring candidates, and no
 * pitch keeps those apart entirely. At most 35 kB, which needs no special permission. */
static MipSearchTileShape tile_shape(const MipSearchMotionArgs *args)
{
    int pitch = args->window_columns + MIP_MACROBLOCK - 4;
    while (args->area.metric == MIP_METRIC_SAD && (MIP_SEARCH_STRIP * pitch - args->window_columns) % BANKS)
        pitch++;
    const int rows =
        mip_ceil_div(args->window_rows, MIP_SEARCH_STRIP) * MIP_SEARCH_STRIP + MIP_MACROBLOCK - 1;
    return (MipSearchTileShape){
        .pitch = pitch,
        .rows = mip_ceil_div(rows, MIP_SEARCH_TILE_ROWS) * MIP_SEARCH_TILE_ROWS,
        .reciprocal = (1u << 20) / (uint32_t)args->window_columns + 1,
    };
}

static void motion(const void *state, const MipSearchMotionArgs *args)
{
    const Gpu *gpu = state;
    const CUfunction by_metric[MIP_METRICS] = {gpu->sad[mip_search_block_split(args->block_size)], gpu->haar,
                                               gpu->hadamard};
    MipSearchMotionArgs tiled = *args;
    tiled.tile = tile_shape(args);
    const int tile_bytes = tiled.tile.pitch * tiled.tile.rows * (int)sizeof(uint32_t);
    const int threads = mip_min(WARP * mip_ceil_div(tile_bytes, TILE_BYTES_PER_WARP), MIP_SEARCH_THREADS);
    launch_per_macroblock(gpu, by_metric[args->area.metric], threads, (unsigned)tile_bytes, &args->area,
                          &tiled);
}

static void skip(const void *state, const MipSkipArgs *args)
{
    const Gpu *gpu = state;
    launch_per_macroblock(gpu, gpu->skip, MIP_SEARCH_THREADS, 0, &args->area, args);
}

static void intra(const void *state, const MipIntraArgs *args)
{
    const Gpu *gpu = state;
    launch_per_macroblock(gpu, gpu->intra, MIP_INTRA_THREADS, 0, &args->area, args);
}

static MotioninterpStatus create(MotioninterpContext *context, void **state)
{
    Gpu *gpu = *state = mip_alloc(context, sizeof *gpu);
    if (!gpu)
        return MOTIONINTERP_ERR_MEMORY;
    gpu->cuda = context->cuda;
    const struct {
        CUfunction *kernel;
        const char *name;
    } kernels[] = {
        {&gpu->prepare, "search_prepare"}, {&gpu->skip, "search_skip"},         {&gpu->intra, "search_intra"},
        {&gpu->sad[0], "search_sad16"},    {&gpu->sad[1], "search_sad8"},       {&gpu->sad[2], "search_sad4"},
        {&gpu->haar, "search_haar"},       {&gpu->hadamard, "search_hadamard"},
    };
    for (size_t i = 0; i < MIP_COUNT(kernels); i++)
        *kernels[i].kernel = mip_cuda_kernel(context->cuda, &mip_image_search, kernels[i].name);
    return MOTIONINTERP_OK;
}

const MipSearchBackend mip_search_cuda = {create, prepare, motion, skip, intra};
