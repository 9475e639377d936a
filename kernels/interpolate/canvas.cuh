/* A thread's pixels of the new frame: sampling both frames for them, and writing their weighted means. How
 * samples are weighed is left to the kernel. */
#ifndef MIP_KERNELS_INTERPOLATE_CANVAS_CUH
#define MIP_KERNELS_INTERPOLATE_CANVAS_CUH

#include "kernels/common/device.cuh"
#include "kernels/interpolate/draw.h"
#include "kernels/warp/patch.cuh"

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

template <class Sample, int N> struct alignas(N * sizeof(Sample)) Row {
    Sample at[N];
};

template <class Sample> struct SumFor {
    using Type = uint32_t;
};
template <> struct SumFor<uint16_t> {
    using Type = uint64_t;
};

/* sum / (total << fraction_bits), with halves rounded up. The total is below 2^20. */
MIP_SHARED uint32_t rounded_mean(uint32_t sum, uint32_t total, int fraction_bits)
{
    return mip_small_quotient((sum + (total << fraction_bits) / 2) >> fraction_bits, total);
}

MIP_SHARED uint32_t rounded_mean(uint64_t sum, uint32_t total, int fraction_bits)
{
    return uint32_t((sum + (total << fraction_bits) / 2) / (total << fraction_bits));
}

/* One thread's 4x4 pixels. With SIDE 2 the other components are the chroma of 4:2:0. With SIDE 4 chroma has
 * any subsampling, whose surplus samples are computed and dropped, and alpha may follow. */
template <class Sample, int SIDE> struct Canvas {
    using Sum = typename SumFor<Sample>::Type;
    static constexpr int OTHERS = SIDE == 2 ? 2 : 3;

    /* Of the earlier and the later frame. */
    struct Samples {
        Patch<Sample, MIP_PATCH> first[2];
        Patch<Sample, SIDE> others[OTHERS][2];
    };

    const MipDrawArgs &args;
    const uint32_t *taps; /* a copy of mip_taps */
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
        return footprint_at(corner_of(component),
                            mip_subsample_offset(full_offset, mip_subsampling(sampling(), component)), taps);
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

    __device__ __forceinline__ Samples sample(const MipFrame &earlier, const MipFrame &later,
                                              const MipVector (&offsets)[2]) const
    {
        const int depth = sampling().depth;
        Samples samples = {};
        const Footprint full[2] = {footprint(0, offsets[0]), footprint(0, offsets[1])};
        sample_both(samples.first, earlier.planes[0], later.planes[0], areas[0], full, depth);
        const Footprint chroma[2] = {footprint(1, offsets[0]), footprint(1, offsets[1])};
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++) {
            if (c + 1 < args.sampling.components)
                sample_both(samples.others[c], earlier.planes[c + 1], later.planes[c + 1],
                            areas[mip_is_chroma(c + 1)], mip_is_chroma(c + 1) ? chroma : full, depth);
        }
        return samples;
    }

    /* Deals with samples that are outside or claimed, if the warp has any. */
    __device__ __forceinline__ void remedy_flaws(const MipVector (&offsets)[2], bool claimed, bool outer,
                                                 Samples &samples, uint32_t (&differences)[MIP_PATCH]) const
    {
        const MipRect area = areas[0], corners = {area.left, area.top, area.right - MIP_PATCH + 1,
                                                  area.bottom - MIP_PATCH + 1};
        const MipVector earlier = mip_add(corner, mip_whole_pixels(offsets[0]));
        const MipVector later = mip_add(corner, mip_whole_pixels(offsets[1]));
        if (__all_sync(MIP_ALL_LANES, !claimed & mip_contains(corners, earlier.x, earlier.y) &
                                          mip_contains(corners, later.x, later.y)))
            return;
        const Remedies remedies =
            find_remedies(area, claimed ? args.claims : MipSurface{}, earlier, later, outer);
        MIP_UNROLL
        for (int y = 0; y < MIP_PATCH; y++)
            differences[y] = mip_remedied_differences(differences[y], remedies.rows[y].differences);
        use_alone(samples.first, remedies, mip_vector(0, 0));
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++)
            use_alone(samples.others[c], remedies, mip_subsampling(sampling(), c + 1));
    }

    template <int N>
    __device__ __forceinline__ void write(int component, const Sum (&sums)[N][N], int fraction_bits) const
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
                const uint32_t total = mip_is_chroma(component) ? covered(totals, x, y) : totals[y][x];
                means.at[x] = Sample(rounded_mean(sums[y][x], total, fraction_bits) << args.picture.shift);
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

    /* The sums have this many bits more than the samples. */
    __device__ __forceinline__ void write(int fraction_bits) const
    {
        write(0, first, fraction_bits);
        MIP_UNROLL
        for (int c = 0; c < OTHERS; c++) {
            if (c + 1 < args.sampling.components)
                write(c + 1, others[c], fraction_bits);
        }
    }
};

#endif
