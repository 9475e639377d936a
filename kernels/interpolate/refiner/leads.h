/* Leads: the paths through time t among which the network chooses. A cell of 4x4 pixels has those of the nine
 * windows over it, no motion, the motion around it, and up to four strays. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_LEADS_H
#define MIP_KERNELS_INTERPOLATE_REFINER_LEADS_H

#include "kernels/interpolate/predict.h"
#include "kernels/interpolate/refiner/strays.h"

/* Each side has two layers of strays, so that a body which the blocks follow cannot outbid a lost limb. */
enum {
    MIP_WINDOW_LEADS = MIP_MAX_OVERLAP * MIP_MAX_OVERLAP,
    MIP_STILL_LEAD = MIP_WINDOW_LEADS,
    MIP_AROUND_LEAD,
    MIP_FIRST_STRAY_LEAD,
    MIP_STRAY_LAYERS = 4,
    MIP_LEADS = MIP_FIRST_STRAY_LEAD + MIP_STRAY_LAYERS,
};

typedef struct __attribute__((aligned(16))) MipLead {
    MipShortVector offsets[2]; /* as in MipPrediction */
    int8_t turns[2][2]; /* side, then x and y: pixels by which the outer frame is off the straight line */
    uint8_t cost;       /* in 1/4 level */
    bool claimed;
} MipLead;

typedef struct MipLeads {
    MipLayerSet windows; /* of compensation */
    MipLead *of_blocks;  /* on their grid: each block's own, and then the motion around it */
    MipLead *still;
    MipGrid stray_grid;
    MipLead *of_strays; /* for each side */
    uint32_t *bids;     /* for each layer of strays; zero before a draw */
} MipLeads;

typedef struct MipLeadArgs {
    MipStrayScene scene;
    MipLeads leads;
    const MipStray *strays;
    MipForeground foreground;
    int t;
} MipLeadArgs;

MIP_SHARED MipVector mip_lead_offset(MipLead lead, int side)
{
    return side ? mip_vector(lead.offsets[1].x, lead.offsets[1].y)
                : mip_vector(lead.offsets[0].x, lead.offsets[0].y);
}

MIP_SHARED MipVector mip_lead_motion(MipLead lead)
{
    return mip_subtract(mip_lead_offset(lead, 1), mip_lead_offset(lead, 0));
}

MIP_SHARED MipVector mip_predicted_motion(MipPrediction prediction)
{
    return mip_vector(prediction.later_x - prediction.earlier_x, prediction.later_y - prediction.earlier_y);
}

/* What a motion comes to over the pair before (side 0) or after, in pixels. */
MIP_SHARED MipVector mip_carried_on(const MipStrayScene *scene, int side, MipVector v)
{
    return mip_scale(v, scene->adjacent[side].span, MIP_SPAN_BITS + 4);
}

/* A lead turns in the next pair as the motion around it does, or as the blocks there if they are near that.
 */
MIP_SHARED MipLead mip_make_lead(const MipLeadArgs *args, MipVector centre, MipVector offset, MipVector v,
                                 const MipVector turns[2], int reach)
{
    const MipStrayScene *scene = &args->scene;
    MipLead lead = {{mip_shorten(offset), mip_shorten(mip_add(offset, v))}, {{0, 0}, {0, 0}}, 0, false};
    MIP_FLATTEN
    for (int side = 0; side < 2; side++) {
        lead.claimed |= mip_touches_claims(&args->foreground, centre, mip_lead_offset(lead, side), reach);
        if (!mip_has_outer_frame(scene, side))
            continue;
        const MipMotion next = mip_adjacent_motion(
            scene->adjacent[side], side, mip_add(centre, mip_whole_pixels(mip_lead_offset(lead, side))));
        const MipVector seen =
            mip_subtract(mip_whole_pixels(mip_vector_of(next)), mip_carried_on(scene, side, v));
        const MipVector turn = mip_limit(
            mip_distance(seen, turns[side]) <= MIP_SAME_COURSE << scene->grid.level ? seen : turns[side],
            INT8_MAX);
        lead.turns[side][0] = (int8_t)turn.x;
        lead.turns[side][1] = (int8_t)turn.y;
    }
    return lead;
}

/* An item is a block of the windows' grid. */
MIP_SHARED void mip_pass_block_leads(const MipLeadArgs *args, MipItem item)
{
    const MipStrayScene *scene = &args->scene;
    const MipLayerSet *windows = &args->leads.windows;
    const MipVector centre = mip_block_centre(windows->grid, item.x, item.y);
    MipVector offsets[9], motions[9], turns[2];
    MIP_FLATTEN
    for (int i = 0; i < 9; i++) {
        const MipPrediction prediction = mip_prediction_at(windows, mip_place_around(scene, centre, i));
        offsets[i] = mip_vector(prediction.earlier_x, prediction.earlier_y);
        motions[i] = mip_predicted_motion(prediction);
    }
    const MipVector offset = mip_median_of_nine(offsets), v = mip_median_of_nine(motions);
    MIP_FLATTEN
    for (int side = 0; side < 2; side++) {
        turns[side] = mip_vector(0, 0);
        if (!mip_has_outer_frame(scene, side))
            continue;
        const MipVector place = mip_add(centre, mip_whole_pixels(mip_add(offset, mip_times(v, side))));
        turns[side] = mip_subtract(
            mip_whole_pixels(mip_motion_around(scene, scene->adjacent[side].field, !side, place)),
            mip_carried_on(scene, side, v));
    }
    const int side = 1 << mip_picture_shift(windows->grid);
    MipLead own = mip_make_lead(args, centre, offsets[4], motions[4], turns, MIP_MAX_OVERLAP * side / 2);
    own.cost =
        (uint8_t)mip_min((mip_prediction_at(windows, centre).bias - (MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT)) *
                             4 / (MIP_DOUBT_PER_LEVEL << MIP_DOUBT_SHIFT),
                         UINT8_MAX);
    args->leads.of_blocks[mip_block_index(windows->grid, 0, item.x, item.y)] = own;
    args->leads.of_blocks[mip_block_index(windows->grid, 1, item.x, item.y)] =
        mip_make_lead(args, centre, offset, v, turns, side / 2);
}

MIP_SHARED const MipLead *mip_block_lead(const MipLeads *leads, int layer, MipVector place)
{
    const int shift = mip_picture_shift(leads->windows.grid);
    return &leads->of_blocks[mip_block_index(leads->windows.grid, layer, place.x >> shift, place.y >> shift)];
}

/* Of the blocks near a place and the motion around them, the lead that moves most like `v`. */
MIP_SHARED MipLead mip_lead_like(const MipLeads *leads, MipVector place, MipVector v)
{
    MipLead nearest = *mip_block_lead(leads, 1, place);
    for (int i = 0; i < 9; i++) {
        const MipVector step =
            mip_times(mip_vector(i % 3 - 1, i / 3 - 1), 1 << mip_picture_shift(leads->windows.grid));
        const MipLead lead = *mip_block_lead(leads, 0, mip_add(place, step));
        if (mip_distance(mip_lead_motion(lead), v) < mip_distance(mip_lead_motion(nearest), v))
            nearest = lead;
    }
    return nearest;
}

/* A stray bids for the cells around its place at time t, the nearer the higher. It curves as the lead most
 * like it does. An item is a cell of the strays' grid, z its side. */
MIP_SHARED void mip_pass_stray_leads(const MipLeadArgs *args, MipItem item)
{
    const MipGrid grid = args->leads.stray_grid;
    const int index = mip_block_index(grid, item.z, item.x, item.y), shift = mip_picture_shift(grid);
    const MipStray stray = args->strays[index];
    if (!stray.strength)
        return;
    const MipVector v = mip_vector(stray.x, stray.y), origin = mip_block_centre(grid, item.x, item.y);
    const MipLead like =
        mip_lead_like(&args->leads, mip_travel(origin, v, args->t - (item.z << MIP_T_BITS)), v);
    const MipVector offset = mip_subtract(
        mip_lead_offset(like, 0), mip_scale(mip_subtract(v, mip_lead_motion(like)), args->t, MIP_T_BITS));
    const MipVector centre = mip_subtract(origin, mip_whole_pixels(mip_add(offset, mip_times(v, item.z))));
    const int radius = MIP_STRAY_RADIUS << grid.level, cells = MIP_STRAY_RADIUS >> grid.block_shift;
    if (item.lane == 0) {
        const MipVector turns[2] = {mip_vector(like.turns[0][0], like.turns[0][1]),
                                    mip_vector(like.turns[1][0], like.turns[1][1])};
        MipLead lead = mip_make_lead(args, centre, offset, v, turns, radius + (1 << shift) / 2);
        lead.cost = stray.cost;
        args->leads.of_strays[index] = lead;
    }
    MIP_SHARE (i, item, 0, (2 * cells + 1) * (2 * cells + 1)) {
        const MipVector cell = mip_vector((centre.x >> shift) + i % (2 * cells + 1) - cells,
                                          (centre.y >> shift) + i / (2 * cells + 1) - cells);
        const MipVector apart = mip_subtract(mip_block_centre(grid, cell.x, cell.y), centre);
        const int nearness = radius * radius - apart.x * apart.x - apart.y * apart.y;
        if (nearness > 0)
            mip_bid_for_cell(
                args->leads.bids, grid, 2 * item.z + stray.is_lost, cell,
                mip_bid(1 + stray.strength * nearness / radius * nearness / (radius * radius * radius),
                        index));
    }
}

/* A lead, as a cell has it. */
typedef struct MipOffer {
    const MipLead *lead;
    int standing; /* its window's weight or its stray's bid; 0 if the cell has no such lead */
} MipOffer;

MIP_SHARED_INLINE MipOffer mip_offer(const MipLeads *leads, int k, MipVector corner)
{
    MipOffer offer = {leads->still, 1};
    if (k < MIP_WINDOW_LEADS) {
        const MipGrid grid = leads->windows.grid;
        const int shift = mip_picture_shift(grid), side = MIP_MAX_OVERLAP << shift,
                  scale = leads->windows.window_scale;
        const MipOverlapPlace across =
                                  mip_overlap_place(shift, MIP_MAX_OVERLAP, k % MIP_MAX_OVERLAP, corner.x),
                              down = mip_overlap_place(shift, MIP_MAX_OVERLAP, k / MIP_MAX_OVERLAP, corner.y);
        offer.lead = &leads->of_blocks[mip_block_index(grid, 0, across.block, down.block)];
        offer.standing += mip_overlap_weight(across.offset + MIP_PATCH / 2, side, scale) *
                              mip_overlap_weight(down.offset + MIP_PATCH / 2, side, scale) >>
                          8;
    } else if (k == MIP_AROUND_LEAD) {
        offer.lead = mip_block_lead(leads, 1, corner);
    } else if (k >= MIP_FIRST_STRAY_LEAD) {
        const int shift = mip_picture_shift(leads->stray_grid);
        const uint32_t bid = leads->bids[mip_block_index(leads->stray_grid, k - MIP_FIRST_STRAY_LEAD,
                                                         corner.x >> shift, corner.y >> shift)];
        offer.lead = bid ? &leads->of_strays[mip_bidder(bid)] : offer.lead;
        offer.standing = (int)(bid >> MIP_INDEX_BITS);
    }
    return offer;
}

#endif
