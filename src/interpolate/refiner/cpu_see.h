/* Seeing on the CPU. The file of each instruction set compiles it, and may define MIP_FILTER_SQUARES first.
 */
#ifndef MIP_INTERPOLATE_REFINER_CPU_SEE_H
#define MIP_INTERPOLATE_REFINER_CPU_SEE_H

#include <string.h>

#include "interpolate/refiner/dsp.h"

enum { MIP_FOOTPRINT = MIP_PATCH + 3 };

/* mip_filtered_square() for each of two frames. It may read eight bytes of each row. */
MIP_SHARED void mip_filter_squares(const MipStripSource sources[2], MipSquare squares[2])
{
    for (int side = 0; side < 2; side++) {
        const MipStripSource source = sources[side];
        int across[MIP_FOOTPRINT * MIP_PATCH] = {0};
        for (int i = 0; i < MIP_FOOTPRINT * MIP_PATCH; i++) {
            MIP_FLATTEN
            for (int tap = 0; tap < 4; tap++)
                across[i] += mip_tap(source.taps_x, tap) * source.first[i / 4 * source.stride + i % 4 + tap];
        }
        for (int i = 0; i < MIP_CELL_AREA; i++) {
            int sum = 0;
            MIP_FLATTEN
            for (int tap = 0; tap < 4; tap++)
                sum += mip_tap(source.taps_y, tap) * across[i + tap * MIP_PATCH];
            squares[side].at[i] = (uint8_t)mip_clamp(mip_round_shift(sum, 2 * MIP_TAP_BITS), 0, UINT8_MAX);
        }
    }
}

#ifndef MIP_FILTER_SQUARES
#define MIP_FILTER_SQUARES mip_filter_squares
#endif

MIP_SHARED_INLINE void mip_sample_cell(const MipEvidenceArgs *args, MipVector corner, const MipLead *lead,
                                       MipSquare samples[2])
{
    const MipRect area = args->scene.facts->active;
    MipStripSource sources[2];
    MipClampedCopy copies[2];
    MIP_FLATTEN
    for (int side = 0; side < 2; side++) {
        const MipSurface *plane = &args->luma[1 + side];
        const MipVector offset = mip_lead_offset(*lead, side),
                        first = mip_add(corner, mip_vector((offset.x >> 4) - 1, (offset.y >> 4) - 1));
        const bool inside = first.x >= area.left && first.y >= area.top &&
                            first.x + MIP_FOOTPRINT <= area.right && first.y + MIP_FOOTPRINT <= area.bottom;
        if (!inside)
            mip_copy_clamped(*plane, 8, area, first, MIP_FOOTPRINT, &copies[side]);
        sources[side].first =
            inside ? mip_surface_row(*plane, first.y) + first.x : (const uint8_t *)copies[side].rows;
        sources[side].stride = inside ? plane->stride : (ptrdiff_t)sizeof copies[side].rows[0];
        sources[side].taps_x = mip_taps[offset.x & 15];
        sources[side].taps_y = mip_taps[offset.y & 15];
    }
    MIP_FILTER_SQUARES(sources, samples);
}

/* One group of a stripe of cells. */
typedef union MipStripeGroup {
    MipSquare cells[MIP_STRIPE];
    uint8_t at[MIP_STRIPE * MIP_GROUP];
} MipStripeGroup;

MIP_SHARED MipTensor mip_stripe_tensor(MipStripeGroup *groups)
{
    return (MipTensor){groups->at, sizeof *groups, 0, MIP_STRIPE, 1};
}

/* mip_squeeze() within bytes. */
MIP_SHARED void mip_squeeze_stripe(MipStripeGroup *group)
{
    MIP_KEEP_LOOP
    for (int i = 0; i < MIP_STRIPE * MIP_GROUP; i++) {
        const uint8_t value = group->at[i];
        const uint8_t steep = (uint8_t)(mip_lesser_byte(value, 231) + 3 * mip_lesser_byte(value, 8));
        group->at[i] = mip_lesser_byte(steep, (uint8_t)(value / 4 + 64));
    }
}

/* Of lead `k`, for the first `count` cells. Returns a bit for each cell that has the lead. Sampling and
 * describing are loops of their own, since together they would not fit the registers. */
MIP_SHARED unsigned mip_describe_stripe(const MipEvidenceArgs *args, const MipCell *cells, int count, int k,
                                        MipStripeGroup evidence[MIP_EVIDENCE_GROUPS])
{
    MipOffer offers[MIP_STRIPE];
    MipSquare samples[MIP_STRIPE][2];
    unsigned present = 0;
    for (int i = 0; i < count; i++) {
        offers[i] = mip_offer(&args->leads, k, mip_vector(cells[i].corner.x, cells->corner.y));
        present |= (unsigned)(offers[i].standing != 0) << i;
    }
    for (unsigned left = present; left; left &= left - 1) {
        const int i = mip_lowest_bit(left);
        mip_sample_cell(args, cells[i].corner, offers[i].lead, samples[i]);
    }
    for (unsigned left = present; left; left &= left - 1) {
        const int i = mip_lowest_bit(left);
        const MipEvidence found = mip_lead_evidence(args, &cells[i], offers[i], samples[i]);
        MIP_FLATTEN
        for (int group = 0; group < MIP_EVIDENCE_GROUPS; group++)
            evidence[group].cells[i] = found.groups[group];
    }
    return present;
}

/* Cells that are not `present` may hold any evidence. */
MIP_SHARED void mip_stripe_features(const MipSeeArgs *args, MipNetworkDsp network, int k, unsigned present,
                                    MipStripeGroup evidence[MIP_EVIDENCE_GROUPS], MipStripeGroup *features)
{
    MipStripeGroup seen[MIP_SEEN_GROUPS];
    MipStripe stripe = {args->layers[0].shape, .in = mip_stripe_tensor(evidence), .count = MIP_STRIPE,
                        .ceiling = MIP_MOST_ACTIVE};
    for (int group = 0; group < MIP_EVIDENCE_GROUPS; group++)
        mip_squeeze_stripe(&evidence[group]);
    for (int group = 0; group < MIP_SEEN_GROUPS; group++) {
        stripe.filter = mip_filter(args->layers[0], group);
        stripe.biases = mip_lead_biases(args, k, group);
        stripe.out = seen[group].at;
        network.convolve(&stripe);
    }
    const MipFilter *last = mip_filter(args->layers[1], 0);
    network.convolve(&(MipStripe){args->layers[1].shape,
                                  last,
                                  last->biases,
                                  mip_stripe_tensor(seen),
                                  {0, 0},
                                  features->at,
                                  MIP_STRIPE,
                                  MIP_MOST_ACTIVE});
    for (unsigned absent = ~present & ((1u << MIP_STRIPE) - 1); absent; absent &= absent - 1)
        features->cells[mip_lowest_bit(absent)] = (MipSquare){{0}};
}

/* The cells of a stripe beyond the last column get zeros, as tensors have there. */
__attribute__((flatten)) static void mip_see_stripe(const MipSeeArgs *their_args, MipNetworkDsp network,
                                                    MipVector first)
{
    /* The compiler can tell that no store of a byte changes a copy. */
    const MipSeeArgs copy = *their_args, *args = &copy;
    const int count = mip_min(args->summary.columns - first.x, MIP_STRIPE);
    MipCell cells[MIP_STRIPE];
    MipStripeGroup summary[MIP_SUMMARY_GROUPS] = {0}, evidence[MIP_EVIDENCE_GROUPS] = {0};
    uint16_t sums[MIP_STRIPE * MIP_GROUP] = {0};
    for (int i = 0; i < count; i++) {
        cells[i] = mip_cell(&args->evidence, mip_times(mip_vector(first.x + i, first.y), MIP_PATCH));
        summary[MIP_SUMMARY_DRAFT].cells[i] = mip_square_halved(cells[i].draft);
    }
    for (int k = 0; k < MIP_LEADS; k++) {
        MipStripeGroup features = {0};
        const unsigned present = mip_describe_stripe(&args->evidence, cells, count, k, evidence);
        if (present)
            mip_stripe_features(args, network, k, present, evidence, &features);
        MIP_KEEP_LOOP
        for (int i = 0; i < MIP_STRIPE * MIP_GROUP; i++) {
            sums[i] += features.at[i];
            summary[MIP_SUMMARY_GREATEST].at[i] =
                mip_greater_byte(summary[MIP_SUMMARY_GREATEST].at[i], features.at[i]);
        }
        memcpy(mip_tensor_at(args->features, k, first.x, first.y), &features, sizeof features);
    }
    for (int i = 0; i < MIP_STRIPE * MIP_GROUP; i++)
        summary[MIP_SUMMARY_MEAN].at[i] = (uint8_t)(sums[i] >> 4);
    for (int group = 0; group < MIP_SUMMARY_GROUPS; group++)
        memcpy(mip_tensor_at(args->summary, group, first.x, first.y), &summary[group], sizeof summary[group]);
}

#endif
