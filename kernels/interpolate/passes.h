/* The interpolator's own passes: finding a pair's foreground, all of a draw but compensation, and the
 * shutter. */
#ifndef MIP_KERNELS_INTERPOLATE_PASSES_H
#define MIP_KERNELS_INTERPOLATE_PASSES_H

#include "kernels/common/pass.h"
#include "kernels/interpolate/backdrop.h"
#include "kernels/interpolate/claims.h"
#include "kernels/interpolate/finish.h"
#include "kernels/interpolate/grain.h"
#include "kernels/interpolate/notes.h"
#include "kernels/interpolate/pace.h"
#include "kernels/interpolate/predict.h"
#include "kernels/interpolate/shutter.h"

/* See MIP_DEFINE_SPARSE_PASS_KERNEL. */
#define MIP_SPARSE_INTERPOLATE_PASSES(X)             \
    X(track, mip_pass_track, MipForegroundArgs, 8)   \
    X(settle, mip_pass_settle, MipForegroundArgs, 8) \
    X(try_inks, mip_pass_try_inks, MipClaimArgs, 8)  \
    X(claim, mip_pass_claim, MipClaimArgs, 8)        \
    X(finish, mip_pass_finish, MipFinishArgs, 8)

#define MIP_DENSE_INTERPOLATE_PASSES(X)                       \
    X(mark, mip_pass_mark, MipForegroundArgs, 8)              \
    X(scatter, mip_pass_scatter, MipProjectArgs, 1)           \
    X(course, mip_pass_course, MipProjectArgs, 1)             \
    X(predict, mip_pass_predict, MipProjectArgs, 1)           \
    X(probe_grain, mip_pass_probe_grain, MipGrainArgs, 8)     \
    X(gauge_grain, mip_pass_gauge_grain, MipGrainArgs, 32)    \
    X(restore_grain, mip_pass_restore_grain, MipGrainArgs, 8) \
    X(gauge_pace, mip_pass_gauge_pace, MipPaceArgs, 32)       \
    X(expose, mip_pass_expose, MipExposeArgs, 128)            \
    X(develop, mip_pass_develop, MipDevelopArgs, 128)

#define MIP_INTERPOLATE_PASSES(X) MIP_SPARSE_INTERPOLATE_PASSES(X) MIP_DENSE_INTERPOLATE_PASSES(X)

enum { MIP_INTERPOLATE_PASSES(MIP_PASS_NAME) MIP_INTERPOLATE_PASS_COUNT };

#endif
