/* The block search on CUDA: each pass is one launch. */
#include "cuda/dispatch.h"
#include "kernels/search/distortion.h"
#include "search/backend.h"

extern const MipImage mip_image_search;

enum { BANKS = 32, WARP = 32 };

/* Every warp of a macroblock repeats some set-up and waits for the others, so fewer is faster, until the
 * tiles use up shared memory before there are enough warps to keep a multiprocessor busy. */
enum { TILE_BYTES_PER_WARP = 8 << 10 };

typedef struct CudaSearch {
    MipSearchBackend backend;
    MipCuda *cuda;
    CUfunction prepare, skip, intra;
    CUfunction sad[3]; /* by mip_block_split() */
    CUfunction haar, hadamard;
} CudaSearch;

static void launch_per_macroblock(const CudaSearch *search, CUfunction kernel, int threads,
                                  unsigned shared_bytes, const MipSearchArea *area, const void *args)
{
    const MipLaunch launch = {.kernel = kernel,
                              .grid = {.x = area->columns, .y = area->rows},
                              .block = {.x = threads},
                              .shared_bytes = shared_bytes};
    mip_cuda_launch(search->cuda, launch, args);
}

static void prepare(const MipSearchBackend *backend, const MipPrepareArgs *args)
{
    const CudaSearch *search = (const CudaSearch *)backend;
    const MipLaunch launch = {
        .kernel = search->prepare,
        .grid = {.x = mip_ceil_div(args->grid.span, 4 * MIP_PREPARE_THREADS),
                 .y = mip_ceil_div(args->grid.height + 2 * MIP_GRID_MARGIN, MIP_PREPARE_ROWS)},
        .block = {.x = MIP_PREPARE_THREADS}};
    mip_cuda_launch(search->cuda, launch, args);
}

/* With SAD, lanes follow each other along a band of strips and go on in the next band, which must therefore
 * begin in the next bank. With a transform, a warp reads 4x4 cells at two neighbouring candidates, and no
 * pitch keeps those apart entirely. At most 35 kB, which needs no special permission. */
static MipTileShape tile_shape(const MipMotionArgs *args)
{
    int pitch = args->window_columns + MIP_MACROBLOCK - 4;
    while (args->area.metric == MIP_METRIC_SAD && (MIP_STRIP * pitch - args->window_columns) % BANKS)
        pitch++;
    const int rows = mip_ceil_div(args->window_rows, MIP_STRIP) * MIP_STRIP + MIP_MACROBLOCK - 1;
    return (MipTileShape){
        .pitch = pitch,
        .rows = mip_ceil_div(rows, MIP_TILE_ROWS_AT_ONCE) * MIP_TILE_ROWS_AT_ONCE,
        .reciprocal = (1u << 20) / (uint32_t)args->window_columns + 1,
    };
}

static void motion(const MipSearchBackend *backend, const MipMotionArgs *args)
{
    const CudaSearch *search = (const CudaSearch *)backend;
    const CUfunction by_metric[MIP_METRICS] = {search->sad[mip_block_split(args->block_size)], search->haar,
                                               search->hadamard};
    MipMotionArgs tiled = *args;
    tiled.tile = tile_shape(args);
    const int tile_bytes = tiled.tile.pitch * tiled.tile.rows * (int)sizeof(uint32_t);
    const int threads = mip_min(WARP * mip_ceil_div(tile_bytes, TILE_BYTES_PER_WARP), MIP_SEARCH_THREADS);
    launch_per_macroblock(search, by_metric[args->area.metric], threads, (unsigned)tile_bytes, &args->area,
                          &tiled);
}

static void skip(const MipSearchBackend *backend, const MipSkipArgs *args)
{
    const CudaSearch *search = (const CudaSearch *)backend;
    launch_per_macroblock(search, search->skip, MIP_SEARCH_THREADS, 0, &args->area, args);
}

static void intra(const MipSearchBackend *backend, const MipIntraArgs *args)
{
    const CudaSearch *search = (const CudaSearch *)backend;
    launch_per_macroblock(search, search->intra, MIP_INTRA_THREADS, 0, &args->area, args);
}

MipSearchBackend *mip_search_cuda_create(MotioninterpContext *context)
{
    CudaSearch *search = mip_alloc(context, sizeof *search);
    if (!search)
        return NULL;
    search->backend = (MipSearchBackend){prepare, motion, skip, intra};
    search->cuda = context->cuda;
    const struct {
        CUfunction *kernel;
        const char *name;
    } kernels[] = {
        {&search->prepare, "search_prepare"}, {&search->skip, "search_skip"},
        {&search->intra, "search_intra"},     {&search->sad[0], "search_sad16"},
        {&search->sad[1], "search_sad8"},     {&search->sad[2], "search_sad4"},
        {&search->haar, "search_haar"},       {&search->hadamard, "search_hadamard"},
    };
    for (size_t i = 0; i < MIP_COUNT(kernels); i++)
        *kernels[i].kernel = mip_cuda_kernel(context->cuda, &mip_image_search, kernels[i].name);
    return &search->backend;
}
