/* The CPU backend: cuts the picture into tiles, and has the threads read, interpolate and write each. */
#include "demosaic/backend.h"
#include "demosaic/dsp.h"

/* Sized so that what a thread works on stays in its L2 cache. Widths and heights are even. */
enum { LINEAR_WIDTH = 4096, LINEAR_HEIGHT = 24, HQ_HEIGHT = 96 };

/* Bilinear and MHC wait for memory as long as they compute. Taking turns in runs this short overlaps the two.
 */
enum { LINEAR_RUN = 512 };

typedef struct Tiling {
    int width, height, halo, pitch;
    int plane_count;
    size_t array_bytes; /* of each array of a MipDemosaicTile */
} Tiling;

typedef struct Cpu {
    MipPool *pool;
    MotioninterpDemosaicMethod method;
    Tiling tiling;
    MipDemosaicDsp dsp;
    _Alignas(MIP_ALIGNMENT) uint8_t scratch[]; /* a tile's worth for each thread */
} Cpu;

typedef struct Frame {
    Cpu *cpu;
    const MipDemosaicArgs *args;
    int columns;
} Frame;

/* The pixels of one tile, cut off at the picture's right and lower edges. */
typedef struct Area {
    int left, top, width, height;
} Area;

static Tiling choose_tiling(const MipDemosaicPlan *plan)
{
    Tiling tiling = {MIP_HQ_CPU_PITCH - 1 - 2 * MIP_HQ_HALO, HQ_HEIGHT, MIP_HQ_HALO, MIP_HQ_CPU_PITCH,
                     MIP_HQ_CPU_PLANES};
    if (plan->method != MOTIONINTERP_DEMOSAIC_HQ) {
        const int columns = mip_ceil_div(plan->args.width, LINEAR_WIDTH);
        const int width = (int)mip_align((size_t)mip_ceil_div(plan->args.width, columns), MIP_DEMOSAIC_STEP);
        tiling = (Tiling){width, LINEAR_HEIGHT, MIP_LINEAR_HALO, width + 2 * MIP_LINEAR_HALO + 1};
    }
    const int samples = tiling.pitch * (tiling.height + 2 * tiling.halo) + 2 * MIP_DEMOSAIC_STEP;
    tiling.array_bytes = mip_align((size_t)samples * sizeof(uint16_t), 64);
    return tiling;
}

static size_t tile_bytes(Tiling tiling)
{
    return (size_t)(4 + tiling.plane_count) * tiling.array_bytes;
}

static MipDemosaicTile lay_out_tile(const Frame *frame, int worker, int height)
{
    const Tiling tiling = frame->cpu->tiling;
    uint8_t *memory = frame->cpu->scratch + (size_t)worker * tile_bytes(tiling);
    MipDemosaicTile tile = {.pitch = tiling.pitch,
                            .rows = height + 2 * tiling.halo,
                            .depth = frame->args->depth,
                            .maximum = frame->args->maximum};
    uint16_t **arrays[] = {&tile.samples, &tile.own, &tile.green, &tile.other};
    for (size_t i = 0; i < MIP_COUNT(arrays); i++, memory += tiling.array_bytes)
        *arrays[i] = (uint16_t *)memory;
    for (int i = 0; i < tiling.plane_count; i++, memory += tiling.array_bytes)
        tile.planes[i] = (int32_t *)memory;
    return tile;
}

static void read_tile(const Frame *frame, const MipDemosaicTile *tile, Area area)
{
    const MipDemosaicArgs *args = frame->args;
    const MipDemosaicDsp *dsp = &frame->cpu->dsp;
    const int halo = frame->cpu->tiling.halo, from = area.left - halo, to = area.left + area.width + halo;
    const int first = mip_max(from, 0), end = mip_min(to, args->width);
    for (int row = 0; row < tile->rows; row++) {
        const uint8_t *source = mip_row(args->mosaic, mip_bayer_mirror(area.top - halo + row, args->height));
        uint16_t *samples = tile->samples + row * tile->pitch;
        if (args->mipi)
            dsp->unpack(samples + (first - from), source, first, end - first, args->depth);
        else
            dsp->read(samples + (first - from), source + first * mip_sample_bytes((uint32_t)args->depth),
                      end - first, args);
        /* A mirrored sample is no further inside the picture than the halo, so it has just been read. */
        for (int x = from; x < first; x++)
            samples[x - from] = samples[mip_bayer_mirror(x, args->width) - from];
        for (int x = end; x < to; x++)
            samples[x - from] = samples[mip_bayer_mirror(x, args->width) - from];
        if (args->levels.active)
            dsp->apply_levels(samples, to - from, row, args);
    }
}

static void apply_curve(uint16_t *restrict values, int count, const uint16_t *restrict curve)
{
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
        values[i] = curve[values[i]];
}

/* Writes the pixels of `run`, one row high, from index `first` of the tile's pixel arrays. */
static void write_run(const Frame *frame, const MipDemosaicTile *tile, int first, Area run)
{
    const MipDemosaicArgs *args = frame->args;
    const MipDemosaicDsp *dsp = &frame->cpu->dsp;
    uint16_t *const arrays[] = {tile->own + first, tile->green + first, tile->other + first};
    const int lead = args->swapped != ((run.top - args->first_row) & 1) ? 2 : 0;
    uint16_t *const components[] = {arrays[lead], arrays[1], arrays[2 - lead]};
    if (args->matrix.active)
        dsp->mix_colours(components, run.width, args);
    for (int c = 0; c < 3; c++) {
        if (args->curve)
            apply_curve(components[c], run.width, args->curve);
        else if (args->result_depth != args->depth)
            dsp->change_depth(components[c], run.width, args);
    }

    const int offset = run.left * args->channels * mip_sample_bytes((uint32_t)args->result_depth);
    uint8_t *to[3] = {NULL};
    for (int plane = 0; plane < (args->channels == 1 ? 3 : 1); plane++)
        to[plane] = mip_row(args->result[plane], run.top) + offset;
    dsp->write(to, (MipPixelRun){{components[0], components[1], components[2]}, run.width}, args);
}

static void filter_row(const Frame *frame, const MipDemosaicTile *tile, int first, Area row)
{
    const MipDemosaicDsp *dsp = &frame->cpu->dsp;
    const MipDemosaicFilter filter =
        frame->cpu->method == MOTIONINTERP_DEMOSAIC_MHC ? dsp->mhc : dsp->bilinear;
    /* A row that starts with green is filtered from the site before it. */
    const int lead = first & 1;
    for (int x = 0; x < row.width; x += LINEAR_RUN) {
        const Area run = {row.left + x, row.top, mip_min(LINEAR_RUN, row.width - x), 1};
        filter(tile, first + x - lead, run.width + lead);
        write_run(frame, tile, lead, run);
    }
}

static void demosaic_tile(const void *opaque, int index, int worker)
{
    const Frame *frame = opaque;
    Area area = {.left = index % frame->columns * frame->cpu->tiling.width,
                 .top = frame->args->first_row + index / frame->columns * frame->cpu->tiling.height};
    area.width = mip_min(frame->cpu->tiling.width, frame->args->width - area.left);
    area.height = mip_min(frame->cpu->tiling.height, frame->args->height - area.top);
    const MipDemosaicTile tile = lay_out_tile(frame, worker, area.height);
    read_tile(frame, &tile, area);
    const bool hq = frame->cpu->method == MOTIONINTERP_DEMOSAIC_HQ;
    if (hq)
        frame->cpu->dsp.hq(&tile);
    for (int y = area.top < 0 ? 1 : 0; y < area.height; y++) {
        const int first = (y + frame->cpu->tiling.halo) * tile.pitch + frame->cpu->tiling.halo;
        (hq ? write_run : filter_row)(frame, &tile, first, (Area){area.left, area.top + y, area.width, 1});
    }
}

static MotioninterpStatus create(MotioninterpContext *context, const MipDemosaicPlan *plan, void **state)
{
    const Tiling tiling = choose_tiling(plan);
    Cpu *cpu = *state =
        mip_alloc(context, sizeof *cpu + (size_t)mip_pool_threads(context->pool) * tile_bytes(tiling));
    if (!cpu)
        return MOTIONINTERP_ERR_MEMORY;
    *cpu = (Cpu){context->pool, plan->method, tiling, mip_demosaic_dsp(context->cpu_level)};
    return MOTIONINTERP_OK;
}

static void run(void *state, const MipDemosaicArgs *args)
{
    Cpu *cpu = state;
    const Frame frame = {cpu, args, mip_ceil_div(args->width, cpu->tiling.width)};
    const int rows = mip_ceil_div(args->height - args->first_row, cpu->tiling.height);
    mip_pool_run(cpu->pool, demosaic_tile, &frame, frame.columns * rows);
}

const MipDemosaicBackend mip_demosaic_cpu = {create, run};
