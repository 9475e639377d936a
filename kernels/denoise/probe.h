/* Measures a frame's noise on probes: blocks, each with its match in the frame before. Noise is all that
 * differs between the two where the picture is flat. Flatness is judged on their sum, whose noise is
 * independent of that of their difference, so the choice does not favour quiet noise. Matches are taken at
 * whole pixels, since sampling between them would smooth the noise. The first frame of a shot matches each
 * block with the one beside it. An item is a probe; z: the component. */
#ifndef MIP_KERNELS_DENOISE_PROBE_H
#define MIP_KERNELS_DENOISE_PROBE_H

#include "kernels/denoise/noise.h"
#include "kernels/warp/sampler.h"

enum {
    MIP_PROBE_GRID = 64, /* the most probes each way */
    MIP_RANKS = 96,      /* of activity, four to an octave */
    MIP_UNCHANGING = MIP_RANKS,
};

/* It starts as zero. */
typedef struct MipNoiseSurvey {
    MipNoiseTally tallies[MIP_COLOURS];
    uint64_t ranks[MIP_COLOURS][MIP_SHADES + 1]
                  [MIP_RANKS]; /* how many probes; the last shade is all of them */
    uint8_t probe_ranks[MIP_COLOURS][MIP_PROBE_GRID][MIP_PROBE_GRID];
} MipNoiseSurvey;

typedef struct MipNoiseProbeArgs {
    MipFrame frame, earlier;
    MipSampling sampling;
    MipShading shading;
    const MipPairFacts *facts; /* NULL without an earlier frame */
    MipField field;
    MipNoiseSurvey *survey;
} MipNoiseProbeArgs;

MIP_SHARED int mip_probes_along(int samples)
{
    return mip_min(samples / MIP_DCT_SIDE, MIP_PROBE_GRID);
}

typedef struct MipNoiseProbe {
    MipSurface planes[2];
    MipVector corners[2];
    int shade;
} MipNoiseProbe;

/* False if there is no such probe, or its match is not in the picture or not in the shot. */
MIP_SHARED bool mip_place_probe(const MipNoiseProbeArgs *args, MipItem item, MipNoiseProbe *probe)
{
    const MipSurface plane = args->frame.planes[item.z];
    const int columns = mip_probes_along(plane.width), rows = mip_probes_along(plane.height);
    if (item.x >= columns || item.y >= rows)
        return false;
    const MipVector shift = mip_subsampling(args->sampling, item.z);
    const MipVector corner = mip_vector(item.x * plane.width / columns, item.y * plane.height / rows);
    const MipVector centre =
        mip_pixel_of_sample(mip_add(corner, mip_vector(MIP_DCT_SIDE / 2, MIP_DCT_SIDE / 2)), shift);
    probe->planes[0] = probe->planes[1] = plane;
    probe->corners[0] = corner;
    probe->corners[1] = mip_vector(corner.x + MIP_DCT_SIDE, corner.y);
    probe->shade = mip_shade_at(args->shading, centre);
    if (args->facts && !args->facts->cut) {
        if (mip_contains(args->facts->cut_inset, centre.x, centre.y))
            return false;
        const MipMotion motion = mip_motion_at(args->field, 1, centre);
        probe->planes[1] = args->earlier.planes[item.z];
        probe->corners[1] =
            mip_subtract(corner, mip_whole_pixels(mip_subsample_offset(mip_vector_of(motion), shift)));
    }
    const MipRect whole = {0, 0, plane.width, plane.height};
    return mip_holds_square(whole, probe->corners[1], MIP_DCT_SIDE);
}

/* The sum of the probe's blocks for a `sign` of 1, and their difference for -1. */
MIP_SHARED_INLINE void mip_combine_probe(MipBlock *block, const MipNoiseProbe *probe, int depth, int sign,
                                         MipItem item)
{
    MIP_EACH_HELD (i) {
        const int place = mip_place_in_block(i, item), x = place % MIP_DCT_SIDE, y = place / MIP_DCT_SIDE;
        const int own =
            mip_stored_sample(probe->planes[0], depth, probe->corners[0].x + x, probe->corners[0].y + y);
        const int match =
            mip_stored_sample(probe->planes[1], depth, probe->corners[1].x + x, probe->corners[1].y + y);
        block->at[i] = mip_to_work_depth(own, depth) + sign * mip_to_work_depth(match, depth);
    }
}

/* The sizes of a block's coefficients together, apart from its mean. */
MIP_SHARED_INLINE int mip_activity(MipBlock *block, MipItem item)
{
    mip_transform(block, item);
    int sum = 0;
    MIP_EACH_HELD (i)
        sum += mip_place_in_block(i, item) ? mip_abs(block->at[i]) : 0;
    return mip_team_sum(item, sum);
}

MIP_SHARED int mip_rank_of(int activity)
{
    int octaves = 0;
    for (; activity >= 8; activity >>= 1)
        octaves++;
    return mip_min(4 * octaves + activity, MIP_RANKS - 1);
}

/* What does not change at all says nothing of the noise elsewhere: bars, graphics, clipped lights, repeats.
 */
MIP_SHARED void mip_pass_rank_probes(const MipNoiseProbeArgs *args, MipItem item)
{
    MipNoiseProbe probe;
    if (!mip_place_probe(args, item, &probe))
        return;
    MipBlock block;
    mip_combine_probe(&block, &probe, args->sampling.depth, -1, item);
    const bool changes = mip_activity(&block, item) > 0;
    mip_combine_probe(&block, &probe, args->sampling.depth, 1, item);
    const int rank = mip_rank_of(mip_activity(&block, item));
    if (item.lane != 0)
        return;
    args->survey->probe_ranks[item.z][item.y][item.x] = (uint8_t)(changes ? rank : MIP_UNCHANGING);
    if (changes) {
        mip_atomic_add(&args->survey->ranks[item.z][probe.shade][rank], 1);
        mip_atomic_add(&args->survey->ranks[item.z][MIP_SHADES][rank], 1);
    }
}

/* Whether the probes below a rank are too few to fill the share that is measured. */
MIP_SHARED bool mip_is_among_flattest(const uint64_t *ranks, int rank, MipItem item)
{
    int lack = 0;
    MIP_SHARE (i, item, 0, MIP_RANKS)
        lack += (int)ranks[i] * (i < rank ? 1 - MIP_PROBED_SHARE : 1);
    return mip_team_sum(item, lack) > 0;
}

MIP_SHARED void mip_pass_tally_probes(const MipNoiseProbeArgs *args, MipItem item)
{
    MipNoiseProbe probe;
    if (!mip_place_probe(args, item, &probe))
        return;
    MipNoiseSurvey *survey = args->survey;
    const int rank = survey->probe_ranks[item.z][item.y][item.x];
    if (rank == MIP_UNCHANGING || !mip_is_among_flattest(survey->ranks[item.z][probe.shade], rank, item) ||
        !mip_is_among_flattest(survey->ranks[item.z][MIP_SHADES], rank - MIP_MOST_EXTRA_RANKS, item))
        return;
    MipBlock block;
    mip_combine_probe(&block, &probe, args->sampling.depth, -1, item);
    mip_transform(&block, item);
    MipNoiseTally *tally = &survey->tallies[item.z];
    MIP_EACH_HELD (i)
        mip_atomic_add(&tally->sums[probe.shade][mip_place_in_block(i, item)],
                       (uint64_t)mip_abs(block.at[i]));
    if (item.lane == 0)
        mip_atomic_add(&tally->probes[probe.shade], 1);
}

#endif
