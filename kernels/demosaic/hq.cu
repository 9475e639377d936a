#include "kernels/demosaic/load.cuh"
#include "kernels/demosaic/store.cuh"

enum { HQ_PITCH = MIP_HQ_TILE_WIDTH + 2 * MIP_HQ_HALO + 1 };
#include "kernels/demosaic/hq.h"

namespace
{

constexpr int WIDTH = MIP_HQ_TILE_WIDTH, HEIGHT = MIP_HQ_TILE_HEIGHT, HALO = MIP_HQ_HALO;
constexpr int THREADS = MIP_HQ_THREADS;
[[maybe_unused]] constexpr int RESIDENT_BLOCKS = mip_blocks_that_fit(3, MIP_HQ_SHARED_BYTES);
constexpr int MARGIN_GREEN_COST = 2;
static_assert(THREADS * QUAD * 2 == WIDTH * HEIGHT, "each thread makes two quads");

/* The sample at (x, y) of the tile; half of it is the number of its pair. */
MIP_SHARED int site_at(int x, int y)
{
    return (y + HALO) * HQ_PITCH + x + HALO;
}

/* A value for each pair in the rows up to MARGIN, which is even, beyond the tile. */
template <int MARGIN> struct Plane {
    int32_t values[(HEIGHT + 2 * MARGIN) * HQ_PITCH / 2];

    __device__ int32_t *at(int pair)
    {
        return values + (pair - (HALO - MARGIN) * HQ_PITCH / 2);
    }
};

template <int MARGIN> struct TermPlanes {
    Plane<MARGIN> colour, brightness;

    __device__ void set(int pair, HqTerms terms)
    {
        *colour.at(pair) = terms.colour;
        *brightness.at(pair) = terms.brightness;
    }
};

/* Planes that are never alive together share their memory. */
struct HqShared {
    uint16_t samples[(HEIGHT + 2 * HALO) * HQ_PITCH];
    union {
        struct {
            Plane<MARGIN_GREEN_COST> green[2]; /* along rows, along columns */
            Plane<HQ_MARGIN_COST> colour[2];
        } costs;
        struct {
            union {
                Plane<HQ_MARGIN_DIFFERENCE> difference; /* written while costs.colour is still read */
                Plane<HQ_MARGIN_SLOPE> slopes;
            };
            union {
                TermPlanes<HQ_MARGIN_ROUGHNESS> roughness;
                TermPlanes<HQ_MARGIN_DETAIL> detail;
                Plane<HQ_MARGIN_OPPOSITE + 1> opposite8;
            };
            Plane<HQ_MARGIN_GREEN> green8;
        } steps;
    };
};
static_assert(sizeof(HqShared) <= MIP_HQ_SHARED_BYTES, "fits every GPU");
static_assert(sizeof(Plane<HQ_MARGIN_DIFFERENCE>) <= 2 * sizeof(Plane<MARGIN_GREEN_COST>),
              "the differences replace the costs of the green sites only");

template <int MARGIN> constexpr int BEGIN_PAIR = (HALO - MARGIN) * (HQ_PITCH + 1) / 2;
template <int MARGIN> constexpr int END_PAIR = (HEIGHT + 2 * HALO) * HQ_PITCH / 2 - BEGIN_PAIR<MARGIN>;

/* Deals the pairs out to the threads in rounds, from the first that lies up to MARGIN beyond the tile to the
 * last. Like the CPU it runs through the ends of the rows: that wastes some lanes, but a warp reads without
 * bank conflicts, and from round to round every address moves by a constant. */
template <int MARGIN> struct Pairs {
    static constexpr int ROUNDS = (END_PAIR<MARGIN> - BEGIN_PAIR<MARGIN> + THREADS - 1) / THREADS;

    /* Calls visit(round, pair) for those that the margin WITHIN has too, then waits for the block. */
    template <int WITHIN = MARGIN, class Visit> static __device__ __forceinline__ void each(Visit visit)
    {
        MIP_UNROLL
        for (int round = 0; round < ROUNDS; round++) {
            const int first = BEGIN_PAIR<MARGIN> + round * THREADS, pair = first + threadIdx.x;
            if ((first >= BEGIN_PAIR<WITHIN> || pair >= BEGIN_PAIR<WITHIN>)&&(
                    first + THREADS <= END_PAIR<WITHIN> || pair < END_PAIR<WITHIN>))
                visit(round, pair);
        }
        __syncthreads();
    }
};

template <int MARGIN, class Visit> MIP_SHARED void run_step(Visit visit)
{
    Pairs<MARGIN>::each([&](int, int pair) { visit(pair); });
}

template <bool EXTRAS>
MIP_SHARED void load_mosaic(const MipDemosaicArgs &args, HqShared &shared, int left, int top)
{
    load_tile<EXTRAS, (WIDTH + 2 * HALO) / RUN, HEIGHT + 2 * HALO, THREADS>(
        args, left - HALO, top - HALO, [&](int column, int row, uint4 run) {
            const uint32_t pairs[] = {run.x, run.y, run.z, run.w};
            MIP_UNROLL
            for (int i = 0; i < RUN; i++)
                shared.samples[row * HQ_PITCH + column + i] = uint16_t(pairs[i / 2] >> i % 2 * 16);
        });
    if (threadIdx.x < HEIGHT + 2 * HALO)
        shared.samples[threadIdx.x * HQ_PITCH + HQ_PITCH - 1] = 0;
    __syncthreads();
}

/* Steps 1 to 3 go in square patches, within which neighbouring sites share their estimates and sums. */
constexpr int PATCH = 6;
constexpr int PATCH_COLUMNS = (WIDTH + 2 * HQ_MARGIN_COST + PATCH - 1) / PATCH;
constexpr int PATCH_ROWS = (HEIGHT + 2 * HQ_MARGIN_COST) / PATCH;
constexpr int PATCH_LANES = MIP_WARP / 2; /* a warp on three rows of patches would meet more bank conflicts */
static_assert(PATCH * PATCH_ROWS == HEIGHT + 2 * HQ_MARGIN_COST && PATCH_COLUMNS <= PATCH_LANES &&
                  PATCH_LANES * PATCH_ROWS == THREADS / 2,
              "half of the threads cover the costs of one axis");

/* For each site of one line of a patch, the activity of it and its two neighbours along the axis. */
template <int ALONG> MIP_SHARED void sum_line(const uint16_t *m, int (&sums)[PATCH])
{
    int activity[PATCH + 2];
    MIP_UNROLL
    for (int i = 0; i < PATCH + 2; i++)
        activity[i] = hq_activity(m + (i - 1) * ALONG, ALONG);
    MIP_UNROLL
    for (int i = 0; i < PATCH; i++)
        sums[i] = activity[i] + activity[i + 1] + activity[i + 2];
}

template <int AXIS> MIP_SHARED void patch_costs(HqShared &shared, int left, int top, int unit)
{
    constexpr int ALONG = AXIS ? HQ_ALONG_COLUMN : HQ_ALONG_ROW,
                  ACROSS = AXIS ? HQ_ALONG_ROW : HQ_ALONG_COLUMN;
    const int first_pair = site_at(left, top) >> 1;
    const uint16_t *m = shared.samples + 2 * first_pair;
    int sums[PATCH + 2][PATCH];
    sum_line<ALONG>(m - ACROSS, sums[0]);
    sum_line<ALONG>(m, sums[1]);
    MIP_UNROLL
    for (int line = 0; line < PATCH; line++) {
        sum_line<ALONG>(m + (line + 1) * ACROSS, sums[line + 2]);
        MIP_UNROLL
        for (int i = 0; i < PATCH; i++) {
            const int cost = hq_cost(sums[line][i] + sums[line + 1][i] + sums[line + 2][i], unit);
            const int pair = first_pair + (line * ACROSS + i * ALONG) / 2, y = top + (AXIS ? i : line);
            if ((line + i) % 2 == 0)
                *shared.costs.colour[AXIS].at(pair) = cost;
            else if (y >= -MARGIN_GREEN_COST && y < HEIGHT + MARGIN_GREEN_COST)
                *shared.costs.green[AXIS].at(pair) = cost;
        }
    }
}

MIP_SHARED void find_costs(HqShared &shared, int unit)
{
    const int column = threadIdx.x % PATCH_LANES, row = threadIdx.x / PATCH_LANES % PATCH_ROWS;
    const int left = column * PATCH - HQ_MARGIN_COST, top = row * PATCH - HQ_MARGIN_COST;
    if (column < PATCH_COLUMNS)
        threadIdx.x < THREADS / 2 ? patch_costs<0>(shared, left, top, unit)
                                  : patch_costs<1>(shared, left, top, unit);
    __syncthreads();
}

/* The 4x2 pixels that a thread makes in the end, and the weights of their green sites. */
struct OwnPixels {
    int x, y, first_pair;
    int weights[2][QUAD / 2];

    __device__ int pair(int column, int row) const
    {
        return first_pair + (row * HQ_PITCH + column) / 2;
    }
};

MIP_SHARED OwnPixels weigh_green_sites(HqShared &shared)
{
    OwnPixels own;
    own.x = threadIdx.x % (WIDTH / QUAD) * QUAD;
    own.y = threadIdx.x / (WIDTH / QUAD) * 2;
    own.first_pair = site_at(own.x, own.y) >> 1;
    MIP_UNROLL
    for (int i = 0; i < QUAD; i++) {
        const int row = (i + 1) % 2, pair = own.pair(i, row);
        own.weights[row][i / 2] = hq_weights(shared.costs.green[0].at(pair), shared.costs.green[1].at(pair));
    }
    __syncthreads();
    return own;
}

/* Steps 4 and 5. A thread visits the same sites in both, so their weights stay in its registers. */
MIP_SHARED void find_green(HqShared &shared, int unit, int maximum)
{
    using Sites = Pairs<HQ_MARGIN_DIFFERENCE>;
    auto &steps = shared.steps;
    int weights[Sites::ROUNDS] = {};
    Sites::each([&](int round, int pair) {
        /* Further out there are no costs, and any weights will do. */
        if (unsigned(2 * (pair - BEGIN_PAIR<HQ_MARGIN_DIFFERENCE>)) % HQ_PITCH <
            WIDTH + 2 * HQ_MARGIN_DIFFERENCE)
            weights[round] = hq_weights(shared.costs.colour[0].at(pair), shared.costs.colour[1].at(pair));
        *steps.difference.at(pair) = hq_difference(shared.samples + 2 * pair, weights[round]);
    });
    run_step<HQ_MARGIN_ROUGHNESS>([&](int pair) {
        steps.roughness.set(pair, hq_roughness(shared.samples + 2 * pair, steps.difference.at(pair)));
    });
    Sites::each<HQ_MARGIN_GREEN>([&](int round, int pair) {
        const int smoothing =
            hq_smoothing(steps.roughness.colour.at(pair), steps.roughness.brightness.at(pair), unit);
        *steps.green8.at(pair) = hq_green8(shared.samples + 2 * pair, steps.difference.at(pair),
                                           weights[round], smoothing, maximum);
    });
}

/* Steps 6 and 7. */
MIP_SHARED void find_opposite_colour(HqShared &shared, int unit, int maximum)
{
    auto &steps = shared.steps;
    run_step<HQ_MARGIN_DETAIL>([&](int pair) {
        steps.detail.set(pair, hq_detail(shared.samples + 2 * pair, steps.green8.at(pair)));
    });
    run_step<HQ_MARGIN_SLOPE>([&](int pair) {
        *steps.slopes.at(pair) =
            hq_slope(steps.detail.colour.at(pair), steps.detail.brightness.at(pair), unit);
    });
    run_step<HQ_MARGIN_OPPOSITE>([&](int pair) {
        *steps.opposite8.at(pair) =
            hq_opposite8(shared.samples + 2 * pair, steps.green8.at(pair), steps.slopes.at(pair), maximum);
    });
}

template <bool EXTRAS>
MIP_SHARED Quad finish_quad(const MipDemosaicArgs &args, HqShared &shared, const OwnPixels &own, int row)
{
    MipSitePixel pixels[QUAD];
    MIP_UNROLL
    for (int i = 0; i < QUAD; i++) {
        const int pair = own.pair(i, row);
        const uint16_t *m = shared.samples + 2 * pair;
        const HqResults results = {shared.steps.green8.at(pair), shared.steps.slopes.at(pair),
                                   shared.steps.opposite8.at(pair)};
        pixels[i] = (i + row) % 2 ? hq_pixel_at_green(m + 1, results, own.weights[row][i / 2], args.maximum)
                                  : hq_pixel_at_colour(m, results);
    }
    return make_quad<EXTRAS>(args, pixels, row);
}

template <bool EXTRAS> MIP_SHARED void demosaic_tile(const MipDemosaicArgs &args)
{
    HqShared &shared = *MIP_DYNAMIC_SHARED(HqShared);
    const int left = blockIdx.x * WIDTH, top = args.first_row + int(blockIdx.y) * HEIGHT;
    const int unit = 1 << (args.depth - 8);
    load_mosaic<EXTRAS>(args, shared, left, top);
    find_costs(shared, unit);
    const OwnPixels own = weigh_green_sites(shared);
    find_green(shared, unit, args.maximum);
    find_opposite_colour(shared, unit, args.maximum);
    const Quad upper = finish_quad<EXTRAS>(args, shared, own, 0),
               lower = finish_quad<EXTRAS>(args, shared, own, 1);
    with_layout(args, [&](auto layout) {
        store_quad<decltype(layout)>(args, upper, left + own.x, top + own.y);
        store_quad<decltype(layout)>(args, lower, left + own.x, top + own.y + 1);
    });
}

} // namespace

/* HQ, every depth and layout, in one pass. Reference: the steps of hq.h.
 * Mapping: a thread block takes a tile of 64x48 with a halo of 16. Each step fills a plane in shared memory
 *          that reaches a little less far than the one before; in the last, a thread makes 4x2 pixels.
 * Traffic: reads 96x80 samples and writes each pixel once. Shared memory and integer instructions are the
 *          limit.
 * Edges:   the mosaic is mirrored while loading; only the stores test bounds.
 * Exact:   integers only. A quotient is estimated in floating point and put right by its remainder. */
MIP_KERNEL(demosaic_hq, MipDemosaicArgs, THREADS, RESIDENT_BLOCKS)
{
    demosaic_tile<false>(args);
}

/* The same with packed samples, a matrix or a curve. */
MIP_KERNEL(demosaic_hq_extras, MipDemosaicArgs, THREADS, RESIDENT_BLOCKS)
{
    demosaic_tile<true>(args);
}
