/* What the network sees of a lead at a cell. It is taken from the 8-bit luma of motion estimation and from
 * the marked frames, so it is the same for every format. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_EVIDENCE_H
#define MIP_KERNELS_INTERPOLATE_REFINER_EVIDENCE_H

#include "kernels/interpolate/refiner/leads.h"
#include "kernels/interpolate/refiner/square.h"

#ifndef MIP_QUARTER_DISTANCES
#define MIP_QUARTER_DISTANCES mip_quarter_distances
#define MIP_SQUARE_TRANSPOSED mip_square_transposed
#define MIP_DEPARTURE mip_departure
#endif

typedef struct MipEvidenceArgs {
    MipStrayScene scene;
    MipLeads leads;
    MipSurface luma[4]; /* before, earlier, later, after */
    MipSurface draft;   /* the luma of what compensation drew */
    MipSurface claims;
    int t;
} MipEvidenceArgs;

/* What all leads of a cell share. */
typedef struct MipCell {
    MipSquare draft;
    MipVector corner;
    MipVector own, around; /* the motion of its block, and around that */
    /* Bytes of evidence: t, the level, and whether there is each outer frame. */
    uint32_t circumstances;
} MipCell;

MIP_SHARED MipCell mip_cell(const MipEvidenceArgs *args, MipVector corner)
{
    const MipCell cell = {mip_square_at(args->draft, corner), corner,
                          mip_lead_motion(*mip_block_lead(&args->leads, 0, corner)),
                          mip_lead_motion(*mip_block_lead(&args->leads, 1, corner)),
                          mip_four_bytes(args->t >> (MIP_T_BITS - 7), 16 * args->scene.grid.level,
                                         16 * args->scene.outer->before, 16 * args->scene.outer->after)};
    return cell;
}

typedef enum MipEvidenceGroup {
    MIP_EVIDENCE_DIFFERENCES, /* between the two samples, of each pixel */
    MIP_EVIDENCE_BRIGHTER,    /* by how much their mean is so than the draft */
    MIP_EVIDENCE_DARKER,
    MIP_EVIDENCE_OTHERS,  /* how each differs from the draft and from its outer frame, by quarters */
    MIP_EVIDENCE_CONTENT, /* misfits, colour, texture, and the lead's own credentials */
    MIP_EVIDENCE_MOTION,  /* the lead against other vectors nearby, and the cell's circumstances */
    MIP_EVIDENCE_GROUPS,
} MipEvidenceGroup;

typedef struct MipEvidence {
    MipSquare groups[MIP_EVIDENCE_GROUPS];
} MipEvidence;

/* Takes a byte of evidence to the network's seven bits, with the finest steps for the smallest values. */
MIP_SHARED uint8_t mip_squeeze(uint8_t value)
{
    return (uint8_t)mip_min(mip_min(4 * value, value + 24), value / 4 + 64);
}

/* As in compensation, a flawed sample gives way to the other one. Returns the differences. */
MIP_SHARED_INLINE MipSquare mip_remedy_squares(const MipEvidenceArgs *args, MipLead lead,
                                               const MipVector at[2], MipSquare samples[2])
{
    MipSquare differences = mip_square_distances(samples[0], samples[1]);
    const MipRect active = args->scene.facts->active;
    if (!lead.claimed & mip_holds_square(active, at[0], MIP_PATCH) &
        mip_holds_square(active, at[1], MIP_PATCH))
        return differences;
    MipSurface claims = args->claims;
    claims.data = lead.claimed ? claims.data : NULL;
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++) {
        const MipPackedRemedy remedy =
            mip_packed_remedy(mip_packed_flaws(active, claims, 0, at[0].x, at[0].y + y),
                              mip_packed_flaws(active, claims, 1, at[1].x, at[1].y + y), false);
        const uint32_t unlike = samples[0].rows[y] ^ samples[1].rows[y];
        samples[0].rows[y] ^= unlike & remedy.alone[1] * 255;
        samples[1].rows[y] ^= unlike & remedy.alone[0] * 255;
        differences.rows[y] = mip_remedied_differences(differences.rows[y], remedy.differences);
    }
    return differences;
}

/* How a sample differs from the outer frame on its side, by quarters. A pixel that the other frame of the
 * pair hides still shows there. */
MIP_SHARED_INLINE uint32_t mip_outer_evidence(const MipEvidenceArgs *args, MipLead lead, int side,
                                              MipVector at, MipSquare sample)
{
    const MipVector onward = mip_add(mip_carried_on(&args->scene, side, mip_lead_motion(lead)),
                                     mip_vector(lead.turns[side][0], lead.turns[side][1]));
    const MipVector corner = mip_add(at, mip_times(onward, side ? 1 : -1));
    if (!mip_has_outer_frame(&args->scene, side) ||
        !mip_holds_square(args->scene.facts->active, corner, MIP_PATCH))
        return UINT32_MAX;
    return MIP_QUARTER_DISTANCES(sample, mip_load_square(args->luma[3 * side], corner));
}

/* One marked pixel for each quarter. */
MIP_SHARED_INLINE MipSquare mip_marked_quarters(const MipStrayScene *scene, int side, MipVector corner)
{
    const MipSurface marked = scene->marked[side];
    const int level = scene->grid.level;
    uint32_t quarters[4];
    MIP_FLATTEN
    for (int i = 0; i < 4; i++) {
        const int x = mip_clamp((corner.x + 1 + i % 2 * 2) >> level, 0, marked.width - 1),
                  y = mip_clamp((corner.y + 1 + i / 2 * 2) >> level, 0, marked.height - 1);
        quarters[i] = mip_marked_row(scene, side, y)[x];
    }
    return mip_square_of(quarters);
}

/* Before mip_squeeze(). `samples` are the lead's filtered luma, and get their remedies. */
MIP_SHARED_INLINE MipEvidence mip_lead_evidence(const MipEvidenceArgs *args, const MipCell *cell,
                                                MipOffer offer, MipSquare samples[2])
{
    const MipStrayScene *scene = &args->scene;
    const MipLead lead = *offer.lead;
    const int level = scene->grid.level;
    const MipVector v = mip_lead_motion(lead),
                    at[2] = {mip_add(cell->corner, mip_whole_pixels(mip_lead_offset(lead, 0))),
                             mip_add(cell->corner, mip_whole_pixels(mip_lead_offset(lead, 1)))};
    MipEvidence evidence;
    evidence.groups[MIP_EVIDENCE_DIFFERENCES] = mip_remedy_squares(args, lead, at, samples);
    const MipSquare mean = mip_square_mean(samples[0], samples[1]);
    evidence.groups[MIP_EVIDENCE_BRIGHTER] = mip_square_excess(mean, cell->draft);
    evidence.groups[MIP_EVIDENCE_DARKER] = mip_square_excess(cell->draft, mean);

    MipSquare marked[2]; /* rows of luma, the two tints and the misfit */
    MipMotion blocks[2];
    uint32_t from_others[4];
    MIP_FLATTEN
    for (int side = 0; side < 2; side++) {
        from_others[side] = MIP_QUARTER_DISTANCES(samples[side], cell->draft);
        from_others[2 + side] = mip_outer_evidence(args, lead, side, at[side], samples[side]);
        marked[side] = MIP_SQUARE_TRANSPOSED(mip_marked_quarters(scene, side, at[side]));
        blocks[side] = mip_motion_at(scene->motion, side, mip_add(at[side], mip_vector(2, 2)));
    }
    evidence.groups[MIP_EVIDENCE_OTHERS] = mip_square_of(from_others);

    const MipSquare colours = mip_square_distances(marked[0], marked[1]);
    const int texture = (mip_square_texture(samples[0]) + mip_square_texture(samples[1])) >> 4;
    const uint32_t of_content[4] = {
        8 * marked[0].rows[3],
        8 * marked[1].rows[3],
        mip_mean_bytes(colours.rows[1], colours.rows[2]),
        mip_four_bytes(texture, lead.cost, offer.standing, mip_length(v) >> (3 + level)),
    };
    evidence.groups[MIP_EVIDENCE_CONTENT] = mip_square_of(of_content);

    const uint32_t of_motion[4] = {
        MIP_DEPARTURE(v, cell->own, level),
        MIP_DEPARTURE(v, cell->around, level),
        mip_four_bytes(mip_distance(v, mip_vector_of(blocks[0])) >> (2 + level),
                       mip_distance(v, mip_vector_of(blocks[1])) >> (2 + level),
                       mip_max(blocks[0].cost, 0) / (MIP_COST_ONE / 4),
                       mip_max(blocks[1].cost, 0) / (MIP_COST_ONE / 4)),
        cell->circumstances,
    };
    evidence.groups[MIP_EVIDENCE_MOTION] = mip_square_of(of_motion);
    return evidence;
}

#endif
