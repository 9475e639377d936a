/* Bilinear, and the filters of Malvar, He and Cutler. Needs MipLanes (lanes.h).
 * No intermediate value exceeds 28 times the greatest sample, plus 8. */
#ifndef MIP_KERNELS_DEMOSAIC_LINEAR_H
#define MIP_KERNELS_DEMOSAIC_LINEAR_H

#include "kernels/demosaic/pixel.h"

/* A site's sample, and the sums of the samples around it. */
typedef struct MipSurround {
    MipLanes centre;
    MipLanes row1, row2;       /* one and two columns away */
    MipLanes column1, column2; /* one and two rows away */
    MipLanes diagonal;
} MipSurround;

MIP_SHARED MipLanes mip_both_sides(const uint16_t *site, int distance)
{
    return lanes_samples(site - distance) + lanes_samples(site + distance);
}

MIP_SHARED MipSurround mip_surround(const uint16_t *site, int pitch)
{
    const MipSurround around = {
        lanes_samples(site),
        mip_both_sides(site, 1),
        mip_both_sides(site, 2),
        mip_both_sides(site, pitch),
        mip_both_sides(site, 2 * pitch),
        mip_both_sides(site - pitch, 1) + mip_both_sides(site + pitch, 1),
    };
    return around;
}

MIP_SHARED MipSitePixel mip_bilinear_at_colour(MipSurround s)
{
    const MipSitePixel pixel = {s.centre, (s.row1 + s.column1 + 2) >> 2, (s.diagonal + 2) >> 2};
    return pixel;
}

MIP_SHARED MipSitePixel mip_bilinear_at_green(MipSurround s)
{
    const MipSitePixel pixel = {(s.row1 + 1) >> 1, s.centre, (s.column1 + 1) >> 1};
    return pixel;
}

MIP_SHARED MipLanes mip_mhc_round(MipLanes sixteenths, MipLanes maximum)
{
    return lanes_clip((sixteenths + 8) >> 4, maximum);
}

MIP_SHARED MipSitePixel mip_mhc_at_colour(MipSurround s, MipLanes maximum)
{
    const MipLanes curvature = 4 * s.centre - s.row2 - s.column2;
    const MipSitePixel pixel = {s.centre, mip_mhc_round(4 * (s.row1 + s.column1) + 2 * curvature, maximum),
                                mip_mhc_round(4 * s.diagonal + 3 * curvature, maximum)};
    return pixel;
}

MIP_SHARED MipSitePixel mip_mhc_at_green(MipSurround s, MipLanes maximum)
{
    const MipLanes common = 10 * s.centre - 2 * s.diagonal;
    const MipSitePixel pixel = {mip_mhc_round(common + 8 * s.row1 - 2 * s.row2 + s.column2, maximum),
                                s.centre,
                                mip_mhc_round(common + 8 * s.column1 - 2 * s.column2 + s.row2, maximum)};
    return pixel;
}

MIP_SHARED MipSitePixel mip_linear_pixel(bool mhc, bool green, MipSurround around, MipLanes maximum)
{
    if (mhc)
        return green ? mip_mhc_at_green(around, maximum) : mip_mhc_at_colour(around, maximum);
    return green ? mip_bilinear_at_green(around) : mip_bilinear_at_colour(around);
}

#endif
