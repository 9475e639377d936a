/* The passes of field matching. */
#ifndef MIP_KERNELS_DEINTERLACE_PASSES_H
#define MIP_KERNELS_DEINTERLACE_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/deinterlace/combs.h"
#include "kernels/deinterlace/weave.h"

#define MIP_MATCHER_PASSES(X)                                      \
    X(sketch, mip_pass_sketch, MipSketchArgs, 128)                 \
    X(field_change, mip_pass_field_change, MipFieldChangeArgs, 32) \
    X(vote, mip_pass_vote, MipVoteArgs, 32)                        \
    X(count_combs, mip_pass_count_combs, MipCountCombsArgs, 16)    \
    X(mark_combs, mip_pass_mark_combs, MipMaskArgs, 16)            \
    X(mask_video, mip_pass_mask_video, MipMaskArgs, 128)           \
    X(weave, mip_pass_weave, MipWeaveArgs, 16)

enum { MIP_MATCHER_PASSES(MIP_PASS_NAME) MIP_MATCHER_PASS_COUNT };

#endif
