/* The denoiser's constants that were chosen by trial. A power is a coefficient's square over that of its
 * noise; two noisy frames that match differ by a power of 2. */
#ifndef MIP_KERNELS_DENOISE_TUNING_H
#define MIP_KERNELS_DENOISE_TUNING_H

enum {
    MIP_POWER_ONE = 256,

    /* A neighbour's coefficient counts for 1 / (1 + doubt). The doubt grows, in quarters, with the power of
     * its own mismatch and with the mean over its block. Without a pilot, what noise explains is excused. */
    MIP_NOISY_EXCUSE = 5 * MIP_POWER_ONE,
    MIP_NOISY_DOUBT = 2,
    MIP_NOISY_BLOCK_EXCUSE = 2 * MIP_POWER_ONE,
    MIP_NOISY_BLOCK_DOUBT = 6,
    MIP_PILOT_DOUBT = 8,
    MIP_PILOT_BLOCK_DOUBT = 10,
    /* A block that mismatches more than this shows something else, and would leave a ghost. */
    MIP_HOPELESS_POWER = 16 * MIP_POWER_ONE,
    /* One that differs less than this repeats the frame, noise and all. The greatest strength stays above it.
     */
    MIP_REPEAT_POWER = MIP_POWER_ONE / 16,

    /* The powers, after averaging over time, at which half of a coefficient is kept. */
    MIP_NOISY_HALF_POWER = 7 * MIP_POWER_ONE,
    MIP_PILOT_HALF_POWER = 3 * MIP_POWER_ONE / 4,

    /* Vectors further apart than this, in 1/16 pixel of their level, belong to different things. */
    MIP_SAME_MOTION = 64,

    /* Noise is measured on the flattest of so many blocks, where wrong motion leaves the least. */
    MIP_PROBED_SHARE = 12,
    /* A flat block's sum may be this many ranks busier than its noise, each about a fifth. */
    MIP_RANKS_OVER_NOISE = 1,
    /* A brightness needs this many blocks before they count as much as the rest of the picture. */
    MIP_PRIOR_PROBES = 16,
};

#endif
