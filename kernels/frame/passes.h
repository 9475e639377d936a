/* The passes over stored frames. */
#ifndef MIP_KERNELS_FRAME_PASSES_H
#define MIP_KERNELS_FRAME_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/frame/alpha.h"
#include "kernels/frame/compare.h"
#include "kernels/frame/measure.h"
#include "kernels/frame/pyramid.h"
#include "kernels/frame/transfer.h"

#define MIP_FRAME_PASSES(X)                                            \
    X(import, mip_pass_import, MipImportArgs, 8)                       \
    X(export, mip_pass_export, MipExportArgs, 8)                       \
    X(gauge_alpha, mip_pass_gauge_alpha, MipGaugeAlphaArgs, 32)        \
    X(premultiply, mip_pass_premultiply, MipPremultiplyArgs, 32)       \
    X(unpremultiply, mip_pass_unpremultiply, MipUnpremultiplyArgs, 32) \
    X(luma, mip_pass_luma, MipLumaArgs, 32)                            \
    X(halve, mip_pass_halve, MipHalveArgs, 32)                         \
    X(measure, mip_pass_measure, MipMeasureArgs, 32)                   \
    X(compare, mip_pass_compare, MipCompareArgs, 32)                   \
    X(creep, mip_pass_creep, MipCompareArgs, 32)                       \
    X(find_drawings, mip_pass_find_drawings, MipDrawingsArgs, 32)

enum { MIP_FRAME_PASSES(MIP_PASS_NAME) MIP_FRAME_PASS_COUNT };

#endif
