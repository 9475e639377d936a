/* Measures a frame's noise on probes: blocks, each with its match in the frame before. Noise is all that
 * differs between the two where the picture is flat. Flatness is judged on their sum, whose noise is
 * independent of that of their difference, so the choice does not favour quiet noise. The first frame of a
 * shot matches each block with the one beside it. An item is a probe; z: the component. */
#ifndef MIP_KERNELS_DENOISE_PROBE_H
#define MIP_KERNELS_DENOISE_PROBE_H

#include "kernels/denoise/noise.h"

enum {
    MIP_PROBE_GRID = 64, /* the most probes each way */
    MIP_RANKS = 96,      /* of activity, four to an octave */
    MIP_UNCHANGING = MIP_RANKS,
};

/* It starts as zero. */
typedef struct MipNoiseSurvey {
    MipNoiseTally tallies[MIP_DENOISED];
    /* How many probes have each rank: by their sums, with all shades together last, and by their differences.
     */
    uint64_t ranks[MIP_DENOISED][MIP_SHADES + 1][MIP_RANKS],
        change_ranks[MIP_DENOISED][MIP_SHADES][MIP_RANKS];
    uint8_t probe_ranks[MIP_DENOISED][MIP_PROBE_GRID][MIP_PROBE_GRID];
} MipNoiseSurvey;

typedef struct MipNoiseProbeArgs {
    MipFrame frame, earlier;
    MipSampling sampling;
    MipShading shading;
    const MipPairFacts *facts; /* NULL without an earlier frame */
    MipField field;
    MipNoiseSurvey *survey;
} MipNoiseProbeArgs;

/* What the sampler reads of a probe, from one sample before it. */
enum { MIP_PROBE_FOOTPRINT = MIP_DCT_SIDE + 4 };

MIP_SHARED int mip_probes_along(int samples)
{
    return mip_min((samples - MIP_PROBE_FOOTPRINT + MIP_DCT_SIDE) / MIP_DCT_SIDE, MIP_PROBE_GRID);
}

/* Each of the two blocks moves by half of the vector's fraction, so that the sampler softens them alike. */
typedef struct MipNoiseProbe {
    MipSurface planes[2];
    MipVector corners[2];
    MipVector half_fraction; /* in 1/16 sample, up to 4 either way */
    int shade;
} MipNoiseProbe;

/* Undoes that softening, in 1/256, for each half fraction and frequency: the length of the transform's basis
 * vector over its length once the taps are applied. */
MIP_TABLE int mip_unsoftening[MIP_PIXEL / 4 + 1][MIP_DCT_SIDE] = {
    {256, 256, 256, 256, 256, 256, 256, 256}, {256, 256, 255, 255, 257, 261, 266, 271},
    {257, 257, 256, 259, 265, 276, 293, 308}, {257, 258, 257, 261, 270, 289, 322, 356},
    {257, 259, 258, 263, 274, 296, 338, 385},
};

/* False if there is no such probe, if it lies in black bars, or if its match is not in the picture or the
 * shot. */
MIP_SHARED bool mip_place_probe(const MipNoiseProbeArgs *args, MipItem item, MipNoiseProbe *probe)
{
    const MipSurface plane = args->frame.planes[item.z];
    const int columns = mip_probes_along(plane.width), rows = mip_probes_along(plane.height);
    if (item.x >= columns || item.y >= rows)
        return false;
    const MipRect inner = {2, 2, plane.width - 2, plane.height - 2};
    const MipVector shift = mip_subsampling(args->sampling, item.z);
    const MipVector corner = mip_vector(inner.left + item.x * (inner.right - inner.left) / columns,
                                        inner.top + item.y * (inner.bottom - inner.top) / rows);
    const MipVector centre =
        mip_pixel_of_sample(mip_add(corner, mip_vector(MIP_DCT_SIDE / 2, MIP_DCT_SIDE / 2)), shift);
    const bool has_earlier = args->facts && !args->facts->cut;
    if (has_earlier &&
        (mip_contains(args->facts->cut_inset, centre.x, centre.y) ||
         !mip_holds_square(mip_area_in_component(args->facts->active, &args->frame, args->sampling, item.z),
                           corner, MIP_DCT_SIDE)))
        return false;
    const MipVector motion =
        has_earlier ? mip_subsample_offset(mip_vector_of(mip_motion_at(args->field, 1, centre)), shift)
                    : mip_vector(MIP_DCT_SIDE * MIP_PIXEL, 0);
    const MipVector whole = mip_whole_pixels(motion);
    probe->planes[0] = plane;
    probe->planes[1] = has_earlier ? args->earlier.planes[item.z] : plane;
    probe->corners[0] = corner;
    probe->corners[1] = mip_subtract(corner, whole);
    probe->half_fraction = mip_scale(mip_subtract(motion, mip_times(whole, MIP_PIXEL)), 1, 1);
    probe->shade = mip_shade_at(args->shading, centre);
    return mip_holds_square(inner, probe->corners[1], MIP_DCT_SIDE);
}

MIP_SHARED_INLINE void mip_sample_block(MipBlock *block, MipSurface plane, int depth, MipVector position,
                                        MipItem item)
{
    const uint32_t taps_x = mip_taps[position.x & 15], taps_y = mip_taps[position.y & 15];
    int across[(MIP_DCT_SIDE + 3) * MIP_HELD_COLUMNS];
    MIP_UNROLL
    for (int row = 0; row < MIP_DCT_SIDE + 3; row++) {
        MIP_EACH_HELD_COLUMN (column) {
            const int x = (position.x >> 4) + column + item.lane, y = (position.y >> 4) + row - 1;
            across[row * MIP_HELD_COLUMNS + column] = mip_apply_taps(
                taps_x, mip_stored_sample(plane, depth, x - 1, y), mip_stored_sample(plane, depth, x, y),
                mip_stored_sample(plane, depth, x + 1, y), mip_stored_sample(plane, depth, x + 2, y));
        }
    }
    MIP_EACH_HELD (i) {
        const int *at = across + i;
        block->at[i] =
            mip_filtered_to_work_depth(mip_apply_taps(taps_y, at[0], at[MIP_HELD_COLUMNS],
                                                      at[2 * MIP_HELD_COLUMNS], at[3 * MIP_HELD_COLUMNS]),
                                       depth);
    }
}

MIP_SHARED_INLINE void mip_sample_probe(MipBlock *sum, MipBlock *difference, const MipNoiseProbe *probe,
                                        int depth, MipItem item)
{
    MipBlock own, match;
    mip_sample_block(&own, probe->planes[0], depth,
                     mip_add(mip_times(probe->corners[0], MIP_PIXEL), probe->half_fraction), item);
    mip_sample_block(&match, probe->planes[1], depth,
                     mip_subtract(mip_times(probe->corners[1], MIP_PIXEL), probe->half_fraction), item);
    MIP_EACH_HELD (i) {
        sum->at[i] = own.at[i] + match.at[i];
        difference->at[i] = own.at[i] - match.at[i];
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

/* What does not change at all says nothing of the noise elsewhere: graphics, clipped lights, repeats.
 */
MIP_SHARED void mip_pass_rank_probes(const MipNoiseProbeArgs *args, MipItem item)
{
    MipNoiseProbe probe;
    if (!mip_place_probe(args, item, &probe))
        return;
    MipBlock sum, difference;
    mip_sample_probe(&sum, &difference, &probe, args->sampling.depth, item);
    const int change = mip_activity(&difference, item);
    const int rank = mip_rank_of(mip_activity(&sum, item));
    if (item.lane != 0)
        return;
    args->survey->probe_ranks[item.z][item.y][item.x] = (uint8_t)(change ? rank : MIP_UNCHANGING);
    if (change) {
        mip_atomic_add(&args->survey->change_ranks[item.z][probe.shade][mip_rank_of(change)], 1);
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

/* The flattest probes of a shade may all show texture. They count only if they are as flat as any in the
 * picture, or hardly busier than the shade's noise. */
MIP_SHARED bool mip_shows_noise(const MipNoiseSurvey *survey, int shade, MipItem item)
{
    const int rank = survey->probe_ranks[item.z][item.y][item.x];
    return rank != MIP_UNCHANGING && mip_is_among_flattest(survey->ranks[item.z][shade], rank, item) &&
           (mip_is_among_flattest(survey->ranks[item.z][MIP_SHADES], rank, item) ||
            mip_is_among_flattest(survey->change_ranks[item.z][shade], rank - MIP_RANKS_OVER_NOISE, item));
}

MIP_SHARED void mip_pass_tally_probes(const MipNoiseProbeArgs *args, MipItem item)
{
    MipNoiseProbe probe;
    if (!mip_place_probe(args, item, &probe) || !mip_shows_noise(args->survey, probe.shade, item))
        return;
    MipBlock sum, difference;
    mip_sample_probe(&sum, &difference, &probe, args->sampling.depth, item);
    mip_transform(&difference, item);
    MipNoiseTally *tally = &args->survey->tallies[item.z];
    MIP_EACH_HELD (i) {
        const int place = mip_place_in_block(i, item);
        const int across = mip_unsoftening[mip_abs(probe.half_fraction.x)][place / MIP_DCT_SIDE];
        const int down = mip_unsoftening[mip_abs(probe.half_fraction.y)][place % MIP_DCT_SIDE];
        mip_atomic_add(&tally->sums[probe.shade][place],
                       (uint64_t)mip_round_shift(mip_abs(difference.at[i]) * (across * down >> 8), 8));
    }
    if (item.lane == 0)
        mip_atomic_add(&tally->probes[probe.shade], 1);
}

#endif
