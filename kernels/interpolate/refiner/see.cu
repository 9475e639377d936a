#include "kernels/network/slab.cuh"

#include "kernels/interpolate/refiner/votes.h"
#include "kernels/warp/patch.cuh"

struct Tables {
    uint32_t taps[MIP_PIXEL];
    uint8_t squeezed[256];
};

/* On its way from a lane for each cell to the lanes of a slab. */
struct Exchange {
    MipSquare groups[MIP_EVIDENCE_GROUPS][MIP_WARP];

    __device__ __forceinline__ Slab squeezed(int group, const Tables &tables) const
    {
        Slab slab;
        MIP_UNROLL
        for (int y = 0; y < MIP_STRIPE_ROWS; y++) {
            const uint32_t word = groups[group][y * MIP_STRIPE + slab_column()].rows[slab_word()];
            slab.rows[y] = tables.squeezed[word & 255] | tables.squeezed[word >> 8 & 255] << 8 |
                           tables.squeezed[word >> 16 & 255] << 16 | tables.squeezed[word >> 24] << 24;
        }
        return slab;
    }
};

MIP_SHARED MipEvidence describe(const MipEvidenceArgs &args, const Tables &tables, const MipCell &cell,
                                MipOffer offer)
{
    const MipLead lead = *offer.lead;
    const Footprint at[2] = {footprint_at(cell.corner, mip_lead_offset(lead, 0), tables.taps),
                             footprint_at(cell.corner, mip_lead_offset(lead, 1), tables.taps)};
    Patch<uint8_t, MIP_PATCH> patches[2];
    sample_both(patches, args.luma[1], args.luma[2], args.scene.facts->active, at, 8);
    MipSquare samples[2];
    MIP_UNROLL
    for (int i = 0; i < 2 * MIP_PATCH; i++)
        samples[i / MIP_PATCH].rows[i % MIP_PATCH] = patches[i / MIP_PATCH].rows[i % MIP_PATCH];
    return mip_lead_evidence(&args, &cell, offer, samples);
}

MIP_SHARED Slab features_of(const MipSeeArgs &args, int k, const Exchange &exchange, const Tables &tables)
{
    Slab evidence[MIP_EVIDENCE_GROUPS];
    MIP_UNROLL
    for (int group = 0; group < MIP_EVIDENCE_GROUPS; group++)
        evidence[group] = exchange.squeezed(group, tables);
    const MipFilter *last = mip_filter(args.layers[1], 0);
    SlabSums features(last);
    MIP_UNROLL
    for (int seen = 0; seen < MIP_SEEN_GROUPS; seen++) {
        const MipFilter *filter = mip_filter(args.layers[0], seen);
        SlabSums sums(filter, mip_lead_biases(&args, k, seen));
        MIP_UNROLL
        for (int group = 0; group < MIP_EVIDENCE_GROUPS; group++)
            sums.add(evidence[group], mip_filter_weights(filter) + group);
        features.add(sums.activations(), mip_filter_weights(last) + seen);
    }
    return features.activations();
}

MIP_SHARED void store(MipTensor tensor, int group, MipVector origin, const Slab &slab)
{
    MIP_UNROLL
    for (int y = 0; y < MIP_STRIPE_ROWS && origin.x + slab_column() < tensor.columns; y++)
        *slab_word_at(mip_tensor_at(tensor, group, origin.x + slab_column(), origin.y + y)) = slab.rows[y];
}

/* The features of all leads, and their summary. Reference: mip_see_stripe().
 * Mapping: a warp takes a slab through each lead in turn. A lane samples and describes one cell, and then the
 *          warp runs both layers on the tensor cores.
 * Traffic: samples and evidence stay on the multiprocessor. A lead leaves 16 bytes a cell, which judging
 * reads with a border, mostly from the L2 cache. Edges:   rows of cells come in whole slabs. Lanes beyond the
 * last column describe nothing. Exact:   integer sums in any order. */
MIP_KERNEL(see, MipSeeArgs, MIP_NETWORK_THREADS, 4)
{
    __shared__ Tables tables;
    __shared__ Exchange exchanges[MIP_NETWORK_WARPS];
    for (int value = threadIdx.x; value < 256; value += MIP_NETWORK_THREADS)
        tables.squeezed[value] = mip_squeeze(value);
    if (threadIdx.x < MIP_PIXEL)
        tables.taps[threadIdx.x] = mip_taps[threadIdx.x];
    __syncthreads();
    const MipVector size = mip_vector(args.summary.columns, args.summary.rows), origin = slab_origin(size);
    if (origin.y >= size.y || args.evidence.scene.facts->cut)
        return;

    const int lane = threadIdx.x % MIP_WARP;
    const MipVector own = mip_add(origin, mip_vector(lane % MIP_STRIPE, lane / MIP_STRIPE));
    const MipCell cell = mip_cell(&args.evidence, mip_times(own, MIP_PATCH));
    if (own.x < size.x)
        *reinterpret_cast<MipSquare *>(mip_tensor_at(args.summary, MIP_SUMMARY_DRAFT, own.x, own.y)) =
            mip_square_halved(cell.draft);

    Exchange &exchange = exchanges[threadIdx.x / MIP_WARP];
    Slab even_sums = {}, odd_sums = {}, greatest = {};
#pragma unroll 1
    for (int k = 0; k < MIP_LEADS; k++) {
        const MipOffer offer = mip_offer(&args.evidence.leads, k, cell.corner);
        const unsigned present = __ballot_sync(MIP_ALL_LANES, offer.standing);
        Slab features = {};
        if (present) {
            const MipEvidence evidence = describe(args.evidence, tables, cell, offer);
            MIP_UNROLL
            for (int group = 0; group < MIP_EVIDENCE_GROUPS; group++)
                exchange.groups[group][lane] = evidence.groups[group];
            __syncwarp();
            features = features_of(args, k, exchange, tables);
            __syncwarp();
        }
        MIP_UNROLL
        for (int y = 0; y < MIP_STRIPE_ROWS; y++) {
            features.rows[y] = present >> (y * MIP_STRIPE + slab_column()) & 1 ? features.rows[y] : 0;
            even_sums.rows[y] += features.rows[y] & 0x00ff00ff;
            odd_sums.rows[y] += features.rows[y] >> 8 & 0x00ff00ff;
            greatest.rows[y] += mip_held_back(features.rows[y], greatest.rows[y]);
        }
        store(args.features, k, origin, features);
    }
    Slab means;
    MIP_UNROLL
    for (int y = 0; y < MIP_STRIPE_ROWS; y++)
        means.rows[y] = __byte_perm(even_sums.rows[y] >> 4, odd_sums.rows[y] >> 4, 0x6240);
    store(args.summary, MIP_SUMMARY_MEAN, origin, means);
    store(args.summary, MIP_SUMMARY_GREATEST, origin, greatest);
}
