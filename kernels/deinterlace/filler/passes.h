/* The filler's passes. Each backend has its own functions for the last three. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_PASSES_H
#define MIP_KERNELS_DEINTERLACE_FILLER_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/deinterlace/filler/bob.h"
#include "kernels/deinterlace/filler/fill.h"
#include "kernels/deinterlace/filler/follow.h"

#define MIP_FILLER_PASSES(X)                               \
    X(bob_field, mip_pass_bob, MipBobArgs, 32)             \
    X(soften_field, mip_pass_soften, MipSoftenArgs, 32)    \
    X(follow_field, mip_pass_follow, MipFollowArgs, 1)     \
    X(track_field, mip_pass_track_fields, MipTrackArgs, 1) \
    X(warp_field, mip_pass_warp, MipFillArgs, 32)          \
    X(fill_fast, mip_pass_fill_fast, MipFillArgs, 32)      \
    X(fill_best, mip_pass_fill_best, MipFillArgs, 32)

enum { MIP_FILLER_PASSES(MIP_PASS_NAME) MIP_FILLER_PASS_COUNT };

#endif
