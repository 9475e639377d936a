/* The denoiser's passes. */
#ifndef MIP_KERNELS_DENOISE_PASSES_H
#define MIP_KERNELS_DENOISE_PASSES_H

#include "kernels/denoise/align.h"
#include "kernels/denoise/merge.h"
#include "kernels/denoise/probe.h"
#include "kernels/denoise/profile.h"

#define MIP_DENOISE_PASSES(X)                                                 \
    X(rank_probes, mip_pass_rank_probes, MipNoiseProbeArgs, MIP_DCT_SIDE)     \
    X(tally_probes, mip_pass_tally_probes, MipNoiseProbeArgs, MIP_DCT_SIDE)   \
    X(profile_noise, mip_pass_profile_noise, MipProfileArgs, 32)              \
    X(align, mip_pass_align, MipAlignArgs, 1)                                 \
    X(shrink_alone, mip_pass_shrink_alone, MipShrinkArgs, MIP_DCT_SIDE)       \
    X(shrink_by_pilot, mip_pass_shrink_by_pilot, MipShrinkArgs, MIP_DCT_SIDE) \
    X(merge_layers, mip_pass_merge_layers, MipMergeArgs, 64)

enum { MIP_DENOISE_PASSES(MIP_PASS_NAME) MIP_DENOISE_PASS_COUNT };

#endif
