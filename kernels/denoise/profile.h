/* Turns the measurements around a frame into its noise: one spectrum for each component, times a gain for
 * each shade. An item is a shade; z: the component. */
#ifndef MIP_KERNELS_DENOISE_PROFILE_H
#define MIP_KERNELS_DENOISE_PROFILE_H

#include "kernels/denoise/probe.h"

enum {
    MIP_GAIN_ONE = 256,
    MIP_GREATEST_SIGMA = 128 * MIP_WORK_LEVEL, /* after `strength`; the filter's products then fit 32 bits */
    /* The RMS of noise over the mean size of two such values' difference: half the root of pi, in 1/256. */
    MIP_SIGMA_OF_DIFFERENCE = 227,
};

typedef struct MipProfileArgs {
    MipSurroundings around;
    const MipNoiseSurvey *surveys[2][MIP_MOST_NEIGHBOURS]; /* of each pair's later frame */
    const MipNoiseSurvey *own;
    int given_sigma; /* at the working depth; 0 if it is measured */
    int strength;    /* of MIP_GAIN_ONE */
    MipNoiseProfile *profile;
} MipProfileArgs;

typedef struct MipTallies {
    const MipNoiseTally *list[2 * MIP_MOST_NEIGHBOURS];
    int count;
} MipTallies;

/* Those of the pairs within the shot. */
MIP_SHARED MipTallies mip_tallies_around(const MipProfileArgs *args, int component)
{
    MipTallies tallies = {{NULL}, 0};
    for (int side = 0; side < 2; side++) {
        for (int i = mip_neighbours_before_cut(&args->around, side); i-- > 0;)
            tallies.list[tallies.count++] = &args->surveys[side][i]->tallies[component];
    }
    return tallies;
}

/* A shade's own probes count twice, and those of the shades beside it once. */
MIP_SHARED int mip_shade_weight(int shade, int other)
{
    return mip_max(2 - mip_abs(shade - other), 0);
}

typedef struct MipPooled {
    int64_t all, near; /* over all shades, and weighted for one */
} MipPooled;

/* The sums at a place, or for a negative one the numbers of probes. */
MIP_SHARED MipPooled mip_pool(const MipTallies *tallies, int shade, int place)
{
    MipPooled pooled = {0, 0};
    for (int i = 0; i < tallies->count; i++) {
        MIP_UNROLL
        for (int other = 0; other < MIP_SHADES; other++) {
            const int64_t value =
                (int64_t)(place < 0 ? tallies->list[i]->probes[other] : tallies->list[i]->sums[other][place]);
            pooled.all += value;
            pooled.near += value * mip_shade_weight(shade, other);
        }
    }
    return pooled;
}

/* The noise of a member's share of the coefficients, and the shade's gain. */
typedef struct MipSpectrum {
    int sigmas[MIP_DCT_AREA];
    int gain;
} MipSpectrum;

MIP_SHARED void mip_make_white(MipSpectrum *spectrum, int sigma, MipItem item)
{
    MIP_SHARE (place, item, 0, MIP_DCT_AREA)
        spectrum->sigmas[place] = mip_round_shift(sigma * mip_transform_gain(place), 8);
}

/* Within one frame the picture passes for noise, least so in the finer half of the frequencies. */
MIP_SHARED void mip_whiten_by_finest(MipSpectrum *spectrum, MipItem item)
{
    int sigmas = 0, gains = 0;
    MIP_SHARE (place, item, 0, MIP_DCT_AREA) {
        const bool fine = place / MIP_DCT_SIDE + place % MIP_DCT_SIDE >= MIP_DCT_SIDE;
        sigmas += fine ? spectrum->sigmas[place] : 0;
        gains += fine ? mip_transform_gain(place) : 0;
    }
    sigmas = mip_team_sum(item, sigmas);
    mip_make_white(spectrum, (int)mip_round_divide((int64_t)sigmas * 256, mip_team_sum(item, gains)), item);
}

MIP_SHARED void mip_measure_spectrum(MipSpectrum *spectrum, const MipTallies *tallies, MipItem item)
{
    const MipPooled probes = mip_pool(tallies, item.x, -1);
    int overall = 0, in_shade = 0;
    MIP_SHARE (place, item, 0, MIP_DCT_AREA) {
        /* A block's mean changes with the light, so the lowest frequency stands in for it. */
        const MipPooled sums = mip_pool(tallies, item.x, mip_max(place, 1));
        const int mean = (int)mip_round_divide(sums.all, probes.all + !probes.all);
        spectrum->sigmas[place] = mip_round_shift(mean * MIP_SIGMA_OF_DIFFERENCE, 8);
        overall += mean;
        in_shade += (int)mip_round_divide(sums.near + (int64_t)MIP_PRIOR_PROBES * mean,
                                          probes.near + MIP_PRIOR_PROBES);
    }
    overall = mip_team_sum(item, overall);
    spectrum->gain =
        (int)mip_round_divide((int64_t)mip_team_sum(item, in_shade) * MIP_GAIN_ONE, overall + !overall);
}

MIP_SHARED void mip_set_scale(MipNoiseScale *scale, int place, int64_t wanted)
{
    const int gain = mip_transform_gain(place), most = MIP_GREATEST_SIGMA * gain >> 8;
    const int sigma = wanted < most ? (int)wanted : most;
    scale->limit[place] = MIP_FAR_SIGMAS * sigma;
    scale->inverse[place] = sigma ? (1 << (MIP_INVERSE_BITS + MIP_SIGMA_BITS)) / sigma : 0;
    scale->restore[place] =
        (int)mip_round_divide((int64_t)sigma << (16 + MIP_RESTORE_BITS), (int64_t)gain * gain);
}

MIP_SHARED void mip_pass_profile_noise(const MipProfileArgs *args, MipItem item)
{
    MipSpectrum spectrum = {{0}, MIP_GAIN_ONE};
    if (args->given_sigma) {
        mip_make_white(&spectrum, args->given_sigma, item);
    } else {
        MipTallies tallies = mip_tallies_around(args, item.z);
        const bool alone = tallies.count == 0;
        if (alone)
            tallies.list[tallies.count++] = &args->own->tallies[item.z];
        mip_measure_spectrum(&spectrum, &tallies, item);
        if (alone)
            mip_whiten_by_finest(&spectrum, item);
    }
    int variance = 0;
    MIP_SHARE (place, item, 0, MIP_DCT_AREA) {
        const int64_t sigma = spectrum.sigmas[place], gain = mip_transform_gain(place);
        mip_set_scale(&args->profile->scales[item.z][item.x], place,
                      sigma * spectrum.gain * args->strength >> 16);
        variance += (int)mip_round_divide(sigma * sigma << 16, gain * gain * MIP_DCT_AREA);
    }
    variance = mip_team_sum(item, variance);
    if (item.x + item.lane == 0)
        args->profile->variances[item.z] = variance;
}

#endif
