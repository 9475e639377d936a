#include "kernels/network/slab.cuh"

#include "kernels/interpolate/canvas.cuh"
#include "kernels/interpolate/refiner/votes.h"

struct Tables {
    uint32_t taps[MIP_PIXEL];
    uint16_t weights[256];
};

/* The weights of both samples of a pixel as a word, on their way from the lanes of a slab to a lane for each
 * cell. The two spare entries keep a cell's four rows in different banks. */
struct Exchange {
    uint4 rows[MIP_PATCH][MIP_WARP + 2];
};

/* Returns whether any of this lane's weights is not zero. */
MIP_SHARED bool vote(const MipJudgeLeadsArgs &args, int k, MipVector origin, unsigned present,
                     const Tables &tables, Exchange &exchange)
{
    const MipFilter *first = mip_filter(args.layers[0], 0);
    SlabSums sums(first);
    MIP_UNROLL
    for (int i = 0; i < 3; i++) {
        uint32_t rows[MIP_STRIPE_ROWS + 2];
        MIP_UNROLL
        for (int y = 0; y < MIP_STRIPE_ROWS + 2; y++) {
            const MipVector at = mip_add(origin, mip_vector(slab_column() + i - 1, y - 1));
            rows[y] = mip_held_back(__ldg(slab_word_at(mip_tensor_at(args.features, k, at.x, at.y))),
                                    __ldg(slab_word_at(mip_tensor_at(args.held_back, 0, at.x, at.y))));
        }
        MIP_UNROLL
        for (int j = 0; j < 3; j++)
            sums.add({{rows[j], rows[j + 1], rows[j + 2], rows[j + 3]}},
                     mip_filter_weights(first) + 3 * j + i);
    }
    const Slab judged = sums.activations();
    uint32_t pairs[MIP_STRIPE_ROWS][4] = {}, any = 0;
    MIP_UNROLL
    for (int side = 0; side < 2; side++) {
        const MipFilter *filter = mip_filter(args.layers[1], side);
        SlabSums votes(filter);
        votes.add(judged, mip_filter_weights(filter));
        MIP_UNROLL
        for (int i = 0; i < MIP_STRIPE_ROWS * 4; i++)
            pairs[i / 4][i % 4] |=
                uint32_t(
                    tables.weights[mip_clamp(votes.shifted(i / 4, i % 4) + args.priors[side], 0, UINT8_MAX)])
                << 16 * side;
    }
    MIP_UNROLL
    for (int y = 0; y < MIP_STRIPE_ROWS; y++) {
        const int cell = y * MIP_STRIPE + slab_column();
        const uint4 row = present >> cell & 1 ? make_uint4(pairs[y][0], pairs[y][1], pairs[y][2], pairs[y][3])
                                              : make_uint4(0, 0, 0, 0);
        exchange.rows[slab_word()][cell] = row;
        any |= row.x | row.y | row.z | row.w;
    }
    return any;
}

template <class Sample, int SIDE> struct Jury : Canvas<Sample, SIDE> {
    using Base = Canvas<Sample, SIDE>;
    using Sum = typename Base::Sum;

    template <int N>
    __device__ __forceinline__ void add_draft(Sum (&sums)[N][N], MipSurface plane, int component) const
    {
        const MipVector at = this->corner_of(component);
        MIP_UNROLL
        for (int i = 0; i < N * N; i++)
            sums[i / N][i % N] =
                MIP_DRAFT_WEIGHT * mip_stored_sample(plane, this->sampling().depth,
                                                     mip_min(at.x + i % N, plane.width - 1),
                                                     mip_min(at.y + i / N, plane.height - 1));
    }

    __device__ __forceinline__ void add_draft(const MipFrame &draft)
    {
        MIP_UNROLL
        for (int i = 0; i < MIP_CELL_AREA; i++)
            this->totals[i / MIP_PATCH][i % MIP_PATCH] = MIP_DRAFT_WEIGHT;
        add_draft(this->first, draft.planes[0], 0);
        MIP_UNROLL
        for (int c = 0; c < Base::OTHERS; c++) {
            if (c + 1 < this->args.sampling.components)
                add_draft(this->others[c], draft.planes[c + 1], c + 1);
        }
    }

    template <int N>
    __device__ __forceinline__ void accumulate(Sum (&sums)[N][N], const Patch<Sample, N> (&patches)[2],
                                               const uint32_t (&pairs)[MIP_PATCH][MIP_PATCH],
                                               int component) const
    {
        MIP_UNROLL
        for (int i = 0; i < N * N; i++) {
            const int x = i % N, y = i / N;
            sums[y][x] += patches[0].weighed(
                patches[1], x, y, mip_is_chroma(component) ? this->covered(pairs, x, y) : pairs[y][x]);
        }
    }

    __device__ __forceinline__ void add_lead(MipLead lead, const Exchange &exchange)
    {
        const MipVector offsets[2] = {mip_lead_offset(lead, 0), mip_lead_offset(lead, 1)};
        typename Base::Samples samples = this->sample(this->args.frames[1], this->args.frames[2], offsets);
        uint32_t unused_differences[MIP_PATCH] = {}, pairs[MIP_PATCH][MIP_PATCH];
        this->remedy_flaws(offsets, lead.claimed, false, samples, unused_differences);
        MIP_UNROLL
        for (int y = 0; y < MIP_PATCH; y++) {
            const uint4 row = exchange.rows[y][threadIdx.x % MIP_WARP];
            pairs[y][0] = row.x, pairs[y][1] = row.y, pairs[y][2] = row.z, pairs[y][3] = row.w;
            MIP_UNROLL
            for (int x = 0; x < MIP_PATCH; x++)
                this->totals[y][x] += (pairs[y][x] & 0xffff) + (pairs[y][x] >> 16);
        }
        accumulate(this->first, samples.first, pairs, 0);
        MIP_UNROLL
        for (int c = 0; c < Base::OTHERS; c++) {
            if (c + 1 < this->args.sampling.components)
                accumulate(this->others[c], samples.others[c], pairs, c + 1);
        }
    }
};

/* The votes of all leads, and the picture that they give. Reference: mip_judge_slab().
 * Mapping: a warp takes a slab through each lead in turn. It runs both layers on the tensor cores, and then a
 *          lane samples one cell of every component and adds it to its sums.
 * Traffic: reads the features and what is held back, with a border of one cell. Votes and samples stay on the
 *          multiprocessor, and a lead without any weight is not sampled.
 * Edges:   lanes beyond the picture run too, and write nothing.
 * Exact:   integer sums in any order. */
template <class Sample, int SIDE> MIP_SHARED void judge(const MipJudgeLeadsArgs &args)
{
    __shared__ Tables tables;
    __shared__ Exchange exchanges[MIP_NETWORK_WARPS];
    for (int value = threadIdx.x; value < 256; value += MIP_NETWORK_THREADS)
        tables.weights[value] = mip_vote_weight(value);
    if (threadIdx.x < MIP_PIXEL)
        tables.taps[threadIdx.x] = mip_taps[threadIdx.x];
    __syncthreads();
    const MipVector size = mip_vector(args.features.columns, args.features.rows), origin = slab_origin(size);
    if (origin.y >= size.y)
        return;

    const int lane = threadIdx.x % MIP_WARP;
    const MipVector corner =
        mip_times(mip_add(origin, mip_vector(lane % MIP_STRIPE, lane / MIP_STRIPE)), MIP_PATCH);
    Jury<Sample, SIDE> jury = {
        {args.draw, tables.taps, corner, {args.draw.facts->active, mip_subsampled_area(&args.draw)}}};
    jury.add_draft(args.draft);
    Exchange &exchange = exchanges[threadIdx.x / MIP_WARP];
#pragma unroll 1
    for (int k = 0, leads = mip_judged_leads(&args); k < leads; k++) {
        const MipOffer offer = mip_offer(&args.leads, k, corner);
        const unsigned present = __ballot_sync(MIP_ALL_LANES, offer.standing);
        if (!present)
            continue;
        const bool counts = __any_sync(MIP_ALL_LANES, vote(args, k, origin, present, tables, exchange));
        __syncwarp();
        if (counts)
            jury.add_lead(*offer.lead, exchange);
        __syncwarp();
    }
    jury.write(0);
}

#define JUDGE_KERNEL(name, Sample, side, blocks)                     \
    MIP_KERNEL(name, MipJudgeLeadsArgs, MIP_NETWORK_THREADS, blocks) \
    {                                                                \
        if (!args.draw.facts->cut)                                   \
            judge<Sample, side>(args);                               \
    }

JUDGE_KERNEL(judge_420_bytes, uint8_t, 2, 4)
JUDGE_KERNEL(judge_420_words, uint16_t, 2, 3)
JUDGE_KERNEL(judge_any_bytes, uint8_t, MIP_PATCH, 2)
JUDGE_KERNEL(judge_any_words, uint16_t, MIP_PATCH, 2)
