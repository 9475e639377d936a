/* What two successive frames tell of the instants that their four fields show. */
#ifndef MIP_KERNELS_DEINTERLACE_EVIDENCE_H
#define MIP_KERNELS_DEINTERLACE_EVIDENCE_H

#include "kernels/deinterlace/sketch.h"
#include "kernels/deinterlace/tuning.h"

/* What a cell can say of a field: that the field before it, or the one after it, shows another instant. */
typedef enum MipFieldVote {
    MIP_DIFFERS_BEFORE,
    MIP_DIFFERS_AFTER,
    MIP_FAINTLY_DIFFERS_BEFORE, /* or clearly */
    MIP_FAINTLY_DIFFERS_AFTER,

    MIP_VOTE_COUNT,
} MipFieldVote;

/* After the two in which the later frame's even or odd rows go with the earlier frame's other rows. */
enum { MIP_EARLIER_WEAVE = 2, MIP_LATER_WEAVE, MIP_WEAVES };

typedef struct MipFieldEvidence {
    uint64_t change[2];   /* by parity: the sum of absolute differences of all components */
    uint64_t is_first[2]; /* by parity: the cells in which that field of a frame seems the earlier one */
    /* Cells, by the parity that is taken to come first; then for the second and the third of the fields. */
    uint64_t votes[2][2][MIP_VOTE_COUNT];
    uint64_t combed[MIP_WEAVES]; /* cells */
} MipFieldEvidence;

/* A field between its neighbours, in one cell. */
typedef struct MipFieldTriple {
    int before, after; /* its mismatch with each */
    int across;        /* theirs with each other */
    int detail;        /* its own */
} MipFieldTriple;

MIP_SHARED int mip_cell_energy(int rms)
{
    return rms * rms * MIP_SKETCH_CELL * MIP_SKETCH_CELL;
}

/* Slow motion puts a field halfway between its neighbours. Fast motion combs, beyond what detail and noise
 * explain; so do still stripes, but they leave the neighbours alike. */
MIP_SHARED bool mip_shows_video(MipFieldTriple field, int least_mismatch)
{
    const int least = mip_min(field.before, field.after);
    const bool lies_between = 2 * field.across > 3 * (field.before + field.after);
    const bool combs = least > MIP_MISMATCH_RATIO * field.detail && MIP_MISMATCH_RATIO * field.across > least;
    return least > mip_cell_energy(least_mismatch) && (lies_between || combs);
}

MIP_SHARED bool mip_differs_more(int mismatch, int other, int least_mismatch)
{
    return mismatch > MIP_MISMATCH_RATIO * other + mip_cell_energy(least_mismatch);
}

/* A codec blurs slight differences between the fields of a frame, and keeps strong ones. */
MIP_SHARED int mip_weight_of(int mismatch)
{
    return mismatch > mip_cell_energy(MIP_STRONG_MISMATCH) ? MIP_STRONG_VOTES : 1;
}

MIP_SHARED void mip_cast_field_votes(MipFieldTriple field, int *votes)
{
    const bool video = mip_shows_video(field, MIP_CLEAR_MISMATCH),
               faint_video = mip_shows_video(field, MIP_FAINT_MISMATCH);
    if (video || mip_differs_more(field.before, field.after, MIP_CLEAR_MISMATCH))
        votes[MIP_DIFFERS_BEFORE] += mip_weight_of(field.before);
    if (video || mip_differs_more(field.after, field.before, MIP_CLEAR_MISMATCH))
        votes[MIP_DIFFERS_AFTER] += mip_weight_of(field.after);
    votes[MIP_FAINTLY_DIFFERS_BEFORE] +=
        faint_video || mip_differs_more(field.before, field.after, MIP_FAINT_MISMATCH);
    votes[MIP_FAINTLY_DIFFERS_AFTER] +=
        faint_video || mip_differs_more(field.after, field.before, MIP_FAINT_MISMATCH);
}

MIP_SHARED void mip_add_up(MipItem item, uint64_t *total, int share)
{
    const int sum = mip_team_sum(item, share);
    if (item.lane == 0 && sum)
        mip_atomic_add(total, (uint64_t)sum);
}

typedef struct MipVoteArgs {
    MipSurface earlier[2], later[2]; /* sketches, by parity */
    MipFieldEvidence *evidence;      /* zero beforehand */
} MipVoteArgs;

/* An item is a row of cells, z the parity that is taken to come first. */
MIP_SHARED void mip_pass_vote(const MipVoteArgs *args, MipItem item)
{
    const MipSurface a = args->earlier[item.z], b = args->earlier[!item.z], c = args->later[item.z],
                     d = args->later[!item.z];
    int votes[2][MIP_VOTE_COUNT] = {{0}}, in_order = 0;
    MIP_SHARE (x, item, 0, a.width / MIP_SKETCH_CELL) {
        const MipVector cell = mip_vector(x, item.y);
        const int middle = mip_cell_mismatch(b, c, cell);
        const MipFieldTriple second = {mip_cell_mismatch(a, b, cell), middle, mip_cell_mismatch(a, c, cell),
                                       mip_cell_detail(b, cell)};
        const MipFieldTriple third = {middle, mip_cell_mismatch(c, d, cell), mip_cell_mismatch(b, d, cell),
                                      mip_cell_detail(c, cell)};
        mip_cast_field_votes(second, votes[0]);
        mip_cast_field_votes(third, votes[1]);
        in_order += mip_cell_mismatch(a, d, cell) > 2 * middle + mip_cell_energy(MIP_CLEAR_MISMATCH);
    }
    mip_add_up(item, &args->evidence->is_first[item.z], in_order);
    for (int field = 0; field < 2; field++) {
        for (int vote = 0; vote < MIP_VOTE_COUNT; vote++)
            mip_add_up(item, &args->evidence->votes[item.z][field][vote], votes[field][vote]);
    }
}

typedef struct MipFieldChangeArgs {
    MipFrame earlier, later;
    int depth;
    MipFieldEvidence *evidence; /* zero beforehand */
} MipFieldChangeArgs;

/* An item is a row, whose sum is below 2^30; z its component. */
MIP_SHARED void mip_pass_field_change(const MipFieldChangeArgs *args, MipItem item)
{
    const MipSurface plane = args->earlier.planes[item.z];
    if (item.y >= plane.height)
        return;
    const uint8_t *a = mip_surface_row(plane, item.y),
                  *b = mip_surface_row(args->later.planes[item.z], item.y);
    int sum = 0;
    if (args->depth > 8) {
        MIP_SHARE (x, item, 0, plane.width)
            sum += mip_abs(((const uint16_t *)a)[x] - ((const uint16_t *)b)[x]);
    } else {
        MIP_SHARE (x, item, 0, plane.width)
            sum += mip_abs(a[x] - b[x]);
    }
    mip_add_up(item, &args->evidence->change[item.y & 1], sum);
}

#endif
