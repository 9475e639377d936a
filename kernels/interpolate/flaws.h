/* Samples that would serve badly as background, because they are claimed or beyond the active area, and what
 * compensation does about them. */
#ifndef MIP_KERNELS_INTERPOLATE_FLAWS_H
#define MIP_KERNELS_INTERPOLATE_FLAWS_H

#include "kernels/frame/frame.h"
#include "kernels/interpolate/tuning.h"

/* Claims are one byte a pixel. A frame's two bits say how badly its pixel would serve as background. */
enum {
    MIP_CLAIM_FULL = 2,
    MIP_FLAW_OUTSIDE = 3,
    MIP_CLAIM_BITS = 2,
    MIP_CLAIM_MASK = 3,
};

/* Of a pixel of the earlier (0) or later frame: 0, a claim or MIP_FLAW_OUTSIDE. `claims` has no data where
 * nothing is claimed. */
MIP_SHARED int mip_flaw(MipRect active, MipSurface claims, int frame, int x, int y)
{
    if (!mip_contains(active, x, y))
        return MIP_FLAW_OUTSIDE;
    return claims.data ? mip_surface_row(claims, y)[x] >> frame * MIP_CLAIM_BITS & MIP_CLAIM_MASK : 0;
}

typedef struct MipRemedy {
    bool alone[2];  /* whether that frame's sample is used for both */
    int difference; /* what the samples count as differing; 0 if it stays as measured */
} MipRemedy;

/* The better sample is used alone. In an outer layer any flaw gets the greatest difference. */
MIP_SHARED MipRemedy mip_remedy(int earlier_flaw, int later_flaw, bool outer)
{
    MipRemedy remedy = {{earlier_flaw < later_flaw, later_flaw < earlier_flaw}, 0};
    if (outer)
        remedy.difference = earlier_flaw || later_flaw ? UINT8_MAX : 0;
    else if (earlier_flaw >= MIP_CLAIM_FULL && later_flaw >= MIP_CLAIM_FULL)
        remedy.difference = MIP_FLAWED_DIFFERENCE;
    else if (earlier_flaw != later_flaw)
        remedy.difference = MIP_LONE_DIFFERENCE;
    return remedy;
}

#endif
