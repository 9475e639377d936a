#include "kernels/common/device.cuh"
#include "kernels/interpolate/draw.h"
#include "kernels/warp/patch.cuh"

constexpr int PATCHES_ACROSS_WARP = MIP_DRAW_UNIT_WIDTH / MIP_PATCH,
              PATCHES_ACROSS_TILE = MIP_TILE / MIP_PATCH;

struct Tables {
    uint32_t trust[MIP_DOUBTS];
    uint32_t taps[MIP_PIXEL];
};

/* What flaws change in a patch, row by row. */
struct Remedies {
    MipPackedRemedy rows[MIP_PATCH];
};

MIP_SHARED_CALL Remedies find_remedies(MipRect active, MipSurface claims, MipVector earlier, MipVector later,
                                       bool outer)
{
    Remedies remedies;
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++)
        remedies.rows[y] =
            mip_packed_remedy(mip_packed_flaws(active, claims, 0, earlier.x, earlier.y + y),
                              mip_packed_flaws(active, claims, 1, later.x, later.y + y), outer);
    return remedies;
}

/* A subsampled sample does as the first pixel that it covers. */
template <class Sample, int SIDE>
MIP_SHARED void use_alone(Patch<Sample, SIDE> (&patches)[2], const Remedies &remedies, MipVector shift)
{
    MIP_UNROLL
    for (int i = 0; i < 2 * SIDE; i++) {
        const int y = i / 2, kept = i % 2;
        const uint32_t alone =
            shift.y ? remedies.rows[2 * y % MIP_PATCH].alone[kept] : remedies.rows[y].alone[kept];
        patches[!kept].take(patches[kept], y, shift.x ? __byte_perm(alone, 0, 0x4420) : alone);
    }
}

/* The 3x3 sums of a patch's differences, plus `bias`. The ring comes from the neighbouring lanes. */
MIP_SHARED void sum_boxes(const uint32_t (&differences)[MIP_PATCH], uint32_t bias,
                          uint32_t (&sums)[MIP_PATCH][MIP_PATCH])
{
    const unsigned column = threadIdx.x % PATCHES_ACROSS_TILE,
                   row = threadIdx.x % MIP_WARP / PATCHES_ACROSS_WARP;
    const uint32_t above = __shfl_up_sync(MIP_ALL_LANES, differences[3], PATCHES_ACROSS_WARP);
    const uint32_t below = __shfl_down_sync(MIP_ALL_LANES, differences[0], PATCHES_ACROSS_WARP);
    const uint32_t rows[MIP_PATCH + 2] = {row ? above : differences[0],
                                          differences[0],
                                          differences[1],
                                          differences[2],
                                          differences[3],
                                          row < PATCHES_ACROSS_TILE - 1 ? below : differences[3]};
    uint32_t across[MIP_PATCH + 2][MIP_PATCH];
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH + 2; y++) {
        const uint32_t left = __shfl_up_sync(MIP_ALL_LANES, rows[y], 1),
                       right = __shfl_down_sync(MIP_ALL_LANES, rows[y], 1);
        /* Every three rows in succession hold one of these two, so the bias gets in once. */
        const uint32_t start = y % 3 == 1 ? bias : 0;
        across[y][0] = __dp4a(__byte_perm(rows[y], left, column ? 0x0107 : 0x0100), 0x00010101u, start);
        across[y][1] = __dp4a(rows[y], 0x00010101u, start);
        across[y][2] = __dp4a(rows[y], 0x01010100u, start);
        across[y][3] = __dp4a(__byte_perm(rows[y], right, column < PATCHES_ACROSS_TILE - 1 ? 0x0432 : 0x0332),
                              0x00010101u, start);
    }
    MIP_UNROLL
    for (int i = 0; i < MIP_PATCH * MIP_PATCH; i++)
        sums[i / 4][i % 4] = across[i / 4][i % 4] + across[i / 4 + 1][i % 4] + across[i / 4 + 2][i % 4];
}

template <class Sample, int N> struct alignas(N * sizeof(Sample)) Row {
    Sample at[N];
};

template <class Sample> struct SumFor {
    using Type = uint32_t;
};
template <> struct SumFor<uint16_t> {
    using Type = uint64_t;
};

/* One thread's 4x4 pixels. With SIDE 2 the other components are the chroma of 4:2:0. With SIDE 4 chroma has
 * any subsampling, whose surplus samples are computed and dropped, and alpha may follow. */
template <class Sample, int SIDE> struct Canvas {
    using Sum = typename SumFor<Sample>::Type;
    static constexpr int OTHERS = SIDE == 2 ? 2 : 3;

    const MipDrawArgs &args;
    const Tables &tables;
    MipVector corner;
    MipRect areas[2];
    uint32_t totals[MIP_PATCH][MIP_PATCH] = {};
    Sum first[MIP_PATCH][MIP_PATCH] = {};
    Sum others[OTHERS][SIDE][SIDE] = {};

    __device__ __forceinline__ MipSampling sampling() const
    {
        MipSampling known = args.sampling;
        known.depth = sizeof(Sample) == 1 ? 8 : known.depth;
        known.shift_x = SIDE == 2 ? 1 : known.shift_x;
        known.shift_y = SIDE == 2 ? 1 : known.shift_y;
        return known;
    }

    __device__ __forceinline__ MipVector corner_of(int component) const
    {
        const MipVector shift = mip_subsampling(sampling(), component);
        return mip_vector(corner.x >> shift.x, corner.y >> shift.y);
    }

    __device__ __forceinline__ Footprint footprint(int component, MipVector full_offset) const
    {
        const MipVector at = corner_of(component),
                        offset = mip_subsample_offset(full_offset, mip_subsampling(sampling(), component));
        return {at.x + (offset.x >> 4) - 1, at.y + (offset.y >> 4) - 1, tables.taps[offset.x & 15],
                tables.taps[offset.y & 15]};
    }

    /* The value of the first pixel that subsampled sample (x, y) covers. */
    __device__ __forceinline__ uint32_t covered(const uint32_t (&values)[MIP_PATCH][MIP_PATCH], int x,
                                                int y) const
    {
        const int wide = 2 * x % MIP_PATCH, tall = 2 * y % MIP_PATCH;
        if (sampling().shift_y)
            return sampling().shift_x ? values[tall][wide] : values[tall][x];
        return sampling().shift_x ? values[y][wide] : values[y][x];
    }

    template <int N>
    __device__ __forceinline__ void accumulate(Sum (&sums)[N][N], const Patch<Sample, N> (&patches)[2],
                                               const uint32_t (&weights)[MIP_PATCH][MIP_PATCH], int component,
                                               int mix) const
    {
        MIP_UNROLL
        for (int i = 0; i < N * N; i++) {
            const int x = i % N, y = i / N;
            sums[y][x] += Sum(mip_is_chroma(component) ? covered(weights, x, y) : weights[y][x]) *
                          patches[0].mixed(patches[1], x, y, mix, sampling().depth);
        }
    }

    /* Deals with samples that are outside or claimed, if the warp has any. */
    __device__ __forceinline__ void remedy_flaws(MipPrediction prediction, bool outer,
                                                 Patch<Sample, MIP_PATCH> (&lead)[2],
                                                 Patch<Sample, SIDE> (&rest)[OTHERS][2],
                                                 uint32_t (&differences)[MIP_PATCH]) const
    {
        const MipRect area = areas[0], corners = {area.left, area.top, area.right - MIP_PATCH + 1,
                                                  area.bottom - MIP_PATCH + 1};
        const MipVector earlier =
            mip_add(corner, mip_whole_pixels({prediction.earlier_x, prediction.earlier_y}));
        const MipVector later = mip_add(corner, mip_whole_pixels({prediction.later_x, prediction.later_y}));
        if (__all_sync(MIP_ALL_LANES, !prediction.claimed & mip_contains(corners, earlier.x, earlier.y) &
                                          mip_contains(corners, later.x, later.y)))
            return;
        const Remedies remedies =
            find_remedies(area, prediction.claimed ? args.claims : MipSurface{}, earlier, later, outer);
        MIP_UNROLL
        for (int y = 0; y < MIP_PATCH; y++)
            differences[y] = mip_remedied_differences(differences[y], remedies.rows[y].differences);
        use_alone(lead, remedies, mip_vector(0, 0));
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++)
            use_alone(rest[c], remedies, mip_subsampling(sampling(), c + 1));
    }

    __device__ __forceinline__ void add_layer(const MipLayerSet &set, MipSources sources,
                                              MipOverlapPlace across, MipOverlapPlace down)
    {
        const int depth = sampling().depth;
        const MipFrame &earlier = args.frames[sources.earlier], &later = args.frames[sources.later];
        const MipPrediction prediction =
            set.predictions[mip_block_index(set.grid, 0, across.block, down.block)];
        if (__all_sync(MIP_ALL_LANES, prediction.gain == 0))
            return;
        const MipVector offsets[2] = {{prediction.earlier_x, prediction.earlier_y},
                                      {prediction.later_x, prediction.later_y}};

        const Footprint full[2] = {footprint(0, offsets[0]), footprint(0, offsets[1])};
        Patch<Sample, MIP_PATCH> lead[2];
        sample_both(lead, earlier.planes[0], later.planes[0], areas[0], full, depth);
        Patch<Sample, SIDE> rest[OTHERS][2] = {};
        const Footprint chroma[2] = {footprint(1, offsets[0]), footprint(1, offsets[1])};
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++) {
            if (c + 1 < args.sampling.components)
                sample_both(rest[c], earlier.planes[c + 1], later.planes[c + 1], areas[mip_is_chroma(c + 1)],
                            mip_is_chroma(c + 1) ? chroma : full, depth);
        }

        uint32_t differences[MIP_PATCH];
        MIP_UNROLL
        for (int y = 0; y < MIP_PATCH; y++) {
            differences[y] = mip_compared_components(&args) ? lead[0].differences(lead[1], y, depth) : 0;
            if constexpr (SIDE == MIP_PATCH) {
                if (mip_compared_components(&args) > 1)
                    differences[y] =
                        __vmaxu4(differences[y], __vmaxu4(rest[0][0].differences(rest[0][1], y, depth),
                                                          rest[1][0].differences(rest[1][1], y, depth)));
            }
        }
        remedy_flaws(prediction, set.outer, lead, rest, differences);

        uint32_t weights[MIP_PATCH][MIP_PATCH];
        sum_boxes(differences, prediction.bias, weights);
        const int side = set.overlap << mip_picture_shift(set.grid);
        MIP_UNROLL
        for (int i = 0; i < MIP_PATCH * MIP_PATCH; i++) {
            const int x = i % MIP_PATCH, y = i / MIP_PATCH;
            weights[y][x] =
                mip_weight(mip_overlap_weight(across.offset + x, side, set.window_scale) * prediction.gain >>
                               MIP_GAIN_BITS,
                           mip_overlap_weight(down.offset + y, side, set.window_scale),
                           tables.trust[weights[y][x] >> MIP_DOUBT_SHIFT], !set.sparse);
            totals[y][x] += weights[y][x];
        }

        accumulate(first, lead, weights, 0, sources.mix);
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++) {
            if (c + 1 >= args.sampling.components)
                break;
            accumulate(others[c], rest[c], weights, c + 1, sources.mix);
        }
    }

    template <int N> __device__ __forceinline__ void write(int component, const Sum (&sums)[N][N]) const
    {
        const MipSurface plane = args.frames[1].planes[component];
        const MipVector at = corner_of(component), shift = mip_subsampling(sampling(), component);
        const int columns = mip_min(MIP_PATCH >> shift.x, plane.width - at.x);
        const int rows = mip_min(MIP_PATCH >> shift.y, plane.height - at.y);
        const int step = args.picture.steps[component];
        MIP_UNROLL
        for (int y = 0; y < N; y++) {
            Row<Sample, N> means;
            MIP_UNROLL
            for (int x = 0; x < N; x++) {
                const Sum total = (mip_is_chroma(component) ? covered(totals, x, y) : totals[y][x])
                                  << mip_fraction_bits(sampling().depth);
                means.at[x] = Sample((sums[y][x] + total / 2) / total << args.picture.shift);
            }
            if (y >= rows)
                break;
            Sample *to =
                reinterpret_cast<Sample *>(mip_row(args.picture.planes[component], at.y + y)) + at.x * step;
            if (step == 1 && columns == N) {
                *reinterpret_cast<Row<Sample, N> *>(to) = means;
                continue;
            }
            MIP_UNROLL
            for (int x = 0; x < N; x++) {
                if (x < columns)
                    to[x * step] = means.at[x];
            }
        }
    }

    /* Whether no window of the set has any weight in the warp's pixels. */
    __device__ __forceinline__ bool is_idle(const MipLayerSet &set) const
    {
        return __all_sync(MIP_ALL_LANES, mip_is_idle(&set, corner, corner));
    }

    __device__ __forceinline__ void draw()
    {
        for (int s = 0; s < args.set_count; s++) {
            const MipLayerSet &set = args.sets[s];
            const MipSources sources = mip_sources(&args, set.outer);
            const int shift = mip_picture_shift(set.grid);
            if (!sources.usable || (set.sparse && is_idle(set)))
                continue;
#pragma unroll 1
            for (int j = 0; j < set.overlap; j++) {
                const MipOverlapPlace down = mip_overlap_place(shift, set.overlap, j, corner.y);
#pragma unroll 1
                for (int i = 0; i < set.overlap; i++)
                    add_layer(set, sources, mip_overlap_place(shift, set.overlap, i, corner.x), down);
            }
        }
        write(0, first);
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++) {
            if (c + 1 < args.sampling.components)
                write(c + 1, others[c]);
        }
    }
};

/* Overlapped compensation of all components. Reference: mip_compensated_sample().
 * Mapping: a thread draws 4x4 pixels, and a warp two tiles side by side at a time. Every layer is
 *          filtered, weighed and summed in registers; only the ring of each 3x3 box crosses lanes.
 * Traffic: a layer reads 7x7 samples of each frame for 4x4, from the L1 cache, since the layers of a pixel
 *          mostly read the same lines. Each output sample is written once.
 * Edges:   lanes beyond the picture run too, because their neighbours' boxes need them.
 * Exact:   integer sums in any order. */
template <class Sample, int SIDE> MIP_SHARED void compensate(const MipDrawArgs &args)
{
    __shared__ Tables tables;
    if (args.facts->cut)
        return;
    for (int doubt = threadIdx.x; doubt < MIP_DOUBTS; doubt += MIP_DRAW_THREADS)
        tables.trust[doubt] = mip_trust(mip_max(doubt, MIP_LEAST_DOUBT));
    if (threadIdx.x < MIP_PIXEL)
        tables.taps[threadIdx.x] = mip_taps[threadIdx.x];
    __syncthreads();

    const int lane = threadIdx.x % MIP_WARP;
    const MipVector count = mip_draw_units(args.frames[1].planes[0]);
    /* Units differ severalfold in their work, so a warp takes the next one when it is free. */
    for (;;) {
        const int unit = __shfl_sync(MIP_ALL_LANES, lane ? 0 : atomicAdd(args.units_taken, 1), 0);
        if (unit >= count.x * count.y)
            return;
        /* The bottom row is slow like the top one, so it goes first and not last. */
        const MipVector origin = {unit % count.x * MIP_DRAW_UNIT_WIDTH,
                                  (unit < count.x ? count.y - 1 : unit / count.x - 1) * MIP_TILE};
        const MipVector corner =
            mip_add(origin, mip_times({lane % PATCHES_ACROSS_WARP, lane / PATCHES_ACROSS_WARP}, MIP_PATCH));
        Canvas<Sample, SIDE>{args, tables, corner, {args.facts->active, mip_subsampled_area(&args)}}.draw();
    }
}

MIP_KERNEL(compensate_420_bytes, MipDrawArgs, MIP_DRAW_THREADS, 4)
{
    compensate<uint8_t, 2>(args);
}

MIP_KERNEL(compensate_420_words, MipDrawArgs, MIP_DRAW_THREADS, 3)
{
    compensate<uint16_t, 2>(args);
}

MIP_KERNEL(compensate_any_bytes, MipDrawArgs, MIP_DRAW_THREADS, 2)
{
    compensate<uint8_t, MIP_PATCH>(args);
}

MIP_KERNEL(compensate_any_words, MipDrawArgs, MIP_DRAW_THREADS, 2)
{
    compensate<uint16_t, MIP_PATCH>(args);
}
