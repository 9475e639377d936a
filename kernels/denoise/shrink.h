/* Finds the noise in a block. Each coefficient is averaged with those of the aligned frames as far as they
 * agree, and then shrunk as far as the noise that is left can explain it. So where motion fails, the block is
 * filtered within its frame. The first stage judges both on the noisy frames; the second has their pilots for
 * that.
 *
 * Blocks lie in layers, each of which tiles the picture from an origin of its own. An item is a block; y
 * counts the layers of each row of blocks, so that neighbours in time share their samples in the cache. */
#ifndef MIP_KERNELS_DENOISE_SHRINK_H
#define MIP_KERNELS_DENOISE_SHRINK_H

#include "kernels/denoise/align.h"

enum {
    MIP_FULL_WEIGHT = 256, /* of a frame's coefficient; a block's own has it */
    MIP_SHARE_BITS = 10,
    MIP_RECIPROCAL_BITS = 20,
    MIP_MOST_NOISE = (1 << MIP_WORK_DEPTH) - 1,
};

typedef struct MipLayers {
    int count; /* 4 or 8 */
    int phase; /* moves them all, so that the second stage's blocks are not the first's */
    MipStack noise;
    MipStack weights; /* a row for each row of blocks, with the window across applied */
} MipLayers;

/* How far a layer begins before the picture. No two layers have a block edge in common, and they spread
 * evenly. */
MIP_SHARED MipVector mip_layer_overhang(MipLayers layers, int layer)
{
    const bool dense = layers.count == MIP_DCT_SIDE;
    const int across = dense ? layer : 2 * layer, down = dense ? 3 * layer : 4 * (layer & 1) + (layer & 2);
    return mip_vector((across + layers.phase) & 7, (down + layers.phase) & 7);
}

/* A block counts for more towards its middle: 6, 11, 14, 16 and back. */
MIP_SHARED_INLINE int mip_block_window(int place)
{
    const int inward = mip_min(place, MIP_DCT_SIDE - 1 - place);
    return 6 + (inward * (21 - 3 * inward) + 5) / 4;
}

typedef struct MipShrinkArgs {
    MipSurroundings around;
    MipStack stacks[2];
    MipVector subsampling;
    MipShading shading;
    const MipNoiseScale *scales; /* for each shade */
    MipLayers layers;
} MipShrinkArgs;

/* A block on its way through the frames. */
typedef struct MipBlockMean {
    MipVector corner;
    const MipNoiseScale *scale;
    MipBlock own[2];       /* coefficients: noisy, and the pilot's */
    MipBlock sums, totals; /* of the neighbours' weighted differences, and of all weights */
} MipBlockMean;

MIP_SHARED_INLINE int mip_in_sigmas(int coefficient, const MipNoiseScale *scale, int place)
{
    return mip_round_shift(mip_clamp(coefficient, -scale->limit[place], scale->limit[place]) *
                               scale->inverse[place],
                           MIP_INVERSE_BITS);
}

MIP_SHARED_INLINE void mip_load_coefficients(MipBlock *block, MipStack stack, int index, MipVector corner,
                                             MipItem item)
{
    mip_load_block(block, mip_stack_at(stack, index, corner), stack.stride, item);
    mip_transform(block, item);
}

/* How a neighbour differs, in sigmas. Returns the mean power, without the block's mean: a change of light
 * should not keep the rest from being averaged. */
MIP_SHARED_INLINE int mip_mismatch(MipBlock *difference, const MipShrinkArgs *args, const MipBlockMean *mean,
                                   int kind, int index, MipItem item)
{
    mip_load_coefficients(difference, args->stacks[kind], index, mean->corner, item);
    int power = 0;
    MIP_EACH_HELD (i) {
        difference->at[i] = mip_in_sigmas(difference->at[i] - mean->own[kind].at[i], mean->scale,
                                          mip_place_in_block(i, item));
        power += difference->at[i] * difference->at[i];
    }
    power -= item.lane == 0 ? difference->at[0] * difference->at[0] : 0;
    return mip_team_sum(item, power) / MIP_DCT_AREA;
}

MIP_SHARED_INLINE void mip_add_neighbour(MipBlockMean *mean, const MipShrinkArgs *args, bool has_pilot,
                                         int index, MipItem item)
{
    MipBlock noisy, pilot;
    const int power = mip_mismatch(&noisy, args, mean, MIP_NOISY, index, item);
    if (power < MIP_REPEAT_POWER || power > MIP_HOPELESS_POWER)
        return;
    const int block_doubt =
        has_pilot ? MIP_PILOT_BLOCK_DOUBT * mip_mismatch(&pilot, args, mean, MIP_PILOT, index, item)
                  : MIP_NOISY_BLOCK_DOUBT * mip_max(power - MIP_NOISY_BLOCK_EXCUSE, 0);
    MIP_EACH_HELD (i) {
        const int doubt = has_pilot
                              ? MIP_PILOT_DOUBT * pilot.at[i] * pilot.at[i]
                              : MIP_NOISY_DOUBT * mip_max(noisy.at[i] * noisy.at[i] - MIP_NOISY_EXCUSE, 0);
        const int weight =
            mip_quick_quotient(MIP_FULL_WEIGHT * 4 * MIP_POWER_ONE, 4 * MIP_POWER_ONE + block_doubt + doubt);
        mean->sums.at[i] += weight * noisy.at[i];
        mean->totals.at[i] += weight;
    }
}

/* How much of a coefficient is noise, from the power of what is known of it, below 2^23. With a pilot this is
 * Wiener's rule. Without, it is steeper, since noise alone often reaches a power of several. */
MIP_SHARED_INLINE int mip_noise_share(int power, bool has_pilot)
{
    if (has_pilot)
        return mip_quick_quotient(MIP_PILOT_HALF_POWER << MIP_SHARE_BITS, MIP_PILOT_HALF_POWER + power);
    const int half = MIP_NOISY_HALF_POWER / 16, coarse = mip_min(power >> 4, 1 << 15);
    return mip_quick_quotient(half * half << MIP_SHARE_BITS, half * half + coarse * coarse);
}

/* Gives the noise's coefficients, ready for the inverse transform, with MIP_SIGMA_BITS more than the working
 * depth. Returns how much noise stays in the block, in 1/1024 of a coefficient's. */
MIP_SHARED_INLINE int mip_find_noise(MipBlock *noise, const MipBlockMean *mean, bool has_pilot, MipItem item)
{
    int staying = 0;
    MIP_EACH_HELD (i) {
        const int place = mip_place_in_block(i, item), total = mean->totals.at[i];
        const int reciprocal = mip_quick_quotient(1 << MIP_RECIPROCAL_BITS, total);
        const int step = mip_round_shift(mean->sums.at[i] * reciprocal, MIP_RECIPROCAL_BITS);
        const int averaged = mip_in_sigmas(mean->own[MIP_NOISY].at[i], mean->scale, place) + step;
        const int known =
            has_pilot ? mip_in_sigmas(mean->own[MIP_PILOT].at[i], mean->scale, place) : averaged;
        const int share = mip_noise_share(known * known * total >> 8, has_pilot) & -(place != 0);
        const int kept = (1 << MIP_SHARE_BITS) - share;
        staying += (kept * kept >> MIP_SHARE_BITS) * reciprocal;
        noise->at[i] = mip_round_shift((mip_round_shift(averaged * share, MIP_SHARE_BITS) - step) *
                                           mean->scale->restore[place],
                                       MIP_RESTORE_BITS);
    }
    return mip_team_sum(item, staying) / ((1 << MIP_RECIPROCAL_BITS) / MIP_FULL_WEIGHT);
}

MIP_SHARED_INLINE void mip_shrink(const MipShrinkArgs *args, bool has_pilot, MipItem item)
{
    const int layer = item.y % args->layers.count, row = item.y / args->layers.count;
    MipBlockMean mean;
    mean.corner = mip_subtract(mip_times(mip_vector(item.x, row), MIP_DCT_SIDE),
                               mip_layer_overhang(args->layers, layer));
    const MipVector first = mip_pixel_of_sample(mean.corner, args->subsampling);
    const MipVector size = mip_pixel_of_sample(mip_vector(MIP_DCT_SIDE, MIP_DCT_SIDE), args->subsampling);
    const MipRect pixels = {first.x, first.y, first.x + size.x, first.y + size.y};
    mean.scale = &args->scales[mip_shade_at(args->shading, mip_add(first, mip_scale(size, 1, 1)))];
    mip_load_coefficients(&mean.own[MIP_NOISY], args->stacks[MIP_NOISY], 0, mean.corner, item);
    if (has_pilot)
        mip_load_coefficients(&mean.own[MIP_PILOT], args->stacks[MIP_PILOT], 0, mean.corner, item);
    MIP_EACH_HELD (i) {
        mean.sums.at[i] = 0;
        mean.totals.at[i] = MIP_FULL_WEIGHT;
    }
    for (int side = 0; side < 2; side++) {
        for (int i = mip_neighbours_in_shot(&args->around, side, pixels); i-- > 0;)
            mip_add_neighbour(&mean, args, has_pilot, mip_neighbour_index(side, i), item);
    }

    MipBlock noise;
    const int staying = mip_find_noise(&noise, &mean, has_pilot, item);
    mip_untransform(&noise, item);
    MIP_EACH_HELD (i)
        noise.at[i] =
            mip_clamp(mip_round_shift(noise.at[i], MIP_SIGMA_BITS), -MIP_MOST_NOISE, MIP_MOST_NOISE);
    mip_store_block(mip_stack_at(args->layers.noise, layer, mean.corner), args->layers.noise.stride, &noise,
                    item);
    /* The less noise stays, the more the block counts. Its mean always stays, so this is 1 to 448. */
    const int weight = (MIP_DCT_AREA << MIP_SHARE_BITS) / staying;
    int16_t *weights = mip_stack_at(args->layers.weights, layer, mip_vector(mean.corner.x + item.lane, row));
    MIP_EACH_HELD_COLUMN (column)
        weights[column] = (int16_t)(weight * mip_block_window(column + item.lane));
}

MIP_SHARED void mip_pass_shrink_alone(const MipShrinkArgs *args, MipItem item)
{
    mip_shrink(args, false, item);
}

MIP_SHARED void mip_pass_shrink_by_pilot(const MipShrinkArgs *args, MipItem item)
{
    mip_shrink(args, true, item);
}

#endif
