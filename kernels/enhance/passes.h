/* The passes of automatic contrast. */
#ifndef MIP_KERNELS_ENHANCE_PASSES_H
#define MIP_KERNELS_ENHANCE_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/enhance/spans.h"

#define MIP_ENHANCE_PASSES(X)                                 \
    X(shrink_luma, mip_pass_shrink_luma, MipThumbnailArgs, 4) \
    X(count_luma, mip_pass_count_luma, MipThumbnailArgs, 1)   \
    X(find_span, mip_pass_find_span, MipSpanArgs, 32)         \
    X(steady_span, mip_pass_steady_span, MipSteadyArgs, 32)   \
    X(stretch_curve, mip_pass_stretch_curve, MipStretchArgs, 128)

enum { MIP_ENHANCE_PASSES(MIP_PASS_NAME) MIP_ENHANCE_PASS_COUNT };

#endif
