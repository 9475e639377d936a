#include "kernels/interpolate/canvas.cuh"

constexpr int PATCHES_ACROSS_WARP = MIP_DRAW_UNIT_WIDTH / MIP_PATCH,
              PATCHES_ACROSS_TILE = MIP_TILE / MIP_PATCH;

struct Tables {
    uint32_t trust[MIP_DOUBTS];
    uint32_t taps[MIP_PIXEL];
};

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

template <class Sample, int SIDE> struct Layers : Canvas<Sample, SIDE> {
    using Base = Canvas<Sample, SIDE>;
    using Base::args, Base::corner, Base::covered, Base::first, Base::others, Base::OTHERS, Base::sampling,
        Base::totals;
    using typename Base::Samples, typename Base::Sum;

    const Tables &tables;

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

        Samples samples = this->sample(earlier, later, offsets);
        const auto &rest = samples.others;
        uint32_t differences[MIP_PATCH];
        MIP_UNROLL
        for (int y = 0; y < MIP_PATCH; y++) {
            differences[y] =
                mip_compared_components(&args) ? samples.first[0].differences(samples.first[1], y, depth) : 0;
            if constexpr (SIDE == MIP_PATCH) {
                if (mip_compared_components(&args) > 1)
                    differences[y] =
                        __vmaxu4(differences[y], __vmaxu4(rest[0][0].differences(rest[0][1], y, depth),
                                                          rest[1][0].differences(rest[1][1], y, depth)));
            }
        }
        this->remedy_flaws(offsets, prediction.claimed, set.outer, samples, differences);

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

        accumulate(first, samples.first, weights, 0, sources.mix);
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++) {
            if (c + 1 >= args.sampling.components)
                break;
            accumulate(others[c], rest[c], weights, c + 1, sources.mix);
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
        this->write(mip_fraction_bits(sampling().depth));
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
        Layers<Sample, SIDE>{{args, tables.taps, corner, {args.facts->active, mip_subsampled_area(&args)}},
                             tables}
            .draw();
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
