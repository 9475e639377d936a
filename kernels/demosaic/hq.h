/* The HQ method, one site at a time; docs/demosaic-definition.md defines the steps and their letters. Needs
 * MipLanes (lanes.h) and the constant HQ_PITCH, the samples from one row of a tile to the next.
 *
 * The pitch is odd. So the tile, read as one long row, is a strict alternation of colour and green sites:
 * pair n is the colour site at sample 2n and the green site after it. A plane holds one value for each pair,
 * and every neighbour lies at a fixed distance, whatever the row. Each pointer passed here stands at the
 * site's own pair; `m` stands at the site's own sample.
 *
 * With M the greatest sample, |d| <= 4M, c <= 81M + 4u, |D| <= 8M, and C and E - 64u <= 832M. The largest
 * products, 256c and 24E, stay below 2^31 at 16 bits. */
#ifndef MIP_KERNELS_DEMOSAIC_HQ_H
#define MIP_KERNELS_DEMOSAIC_HQ_H

#include "kernels/demosaic/pixel.h"

enum { HQ_ALONG_ROW = 1, HQ_ALONG_COLUMN = HQ_PITCH };

/* How far beyond the tile each result is needed, in samples. */
enum {
    HQ_MARGIN_ACTIVITY = 13,
    HQ_MARGIN_COST = 12,
    HQ_MARGIN_DIFFERENCE = 10,
    HQ_MARGIN_ROUGHNESS = 8,
    HQ_MARGIN_GREEN = 6,
    HQ_MARGIN_DETAIL = 4,
    HQ_MARGIN_SLOPE = 2,
    HQ_MARGIN_OPPOSITE = 1,
};

/* A value for each direction. */
typedef struct HqCross {
    MipLanes right, left, down, up;
} HqCross;

/* Two values that one step makes and the next one sums. */
typedef struct HqTerms {
    MipLanes colour, brightness;
} HqTerms;

/* The value of the site of the same kind at (x, y) from here; x + y is even. */
MIP_SHARED MipLanes hq_at(const int32_t *plane, int x, int y)
{
    return lanes_load(plane + (y * HQ_PITCH + x) / 2);
}

MIP_SHARED MipLanes hq_sample(const uint16_t *m, int x, int y)
{
    return lanes_samples(m + (y * HQ_PITCH + x));
}

/* The four nearest sites of the same colour. */
MIP_SHARED HqCross hq_cross(const int32_t *plane)
{
    const HqCross cross = {hq_at(plane, 2, 0), hq_at(plane, -2, 0), hq_at(plane, 0, 2), hq_at(plane, 0, -2)};
    return cross;
}

MIP_SHARED HqCross hq_sample_cross(const uint16_t *m, int distance)
{
    const HqCross cross = {hq_sample(m, distance, 0), hq_sample(m, -distance, 0), hq_sample(m, 0, distance),
                           hq_sample(m, 0, -distance)};
    return cross;
}

/* The four colour sites next to a pair's green site. */
MIP_SHARED HqCross hq_around_green(const int32_t *plane)
{
    const HqCross cross = {hq_at(plane, 2, 0), hq_at(plane, 0, 0), hq_at(plane, 1, 1), hq_at(plane, 1, -1)};
    return cross;
}

MIP_SHARED MipLanes hq_cross_sum(HqCross cross)
{
    return cross.right + cross.left + cross.down + cross.up;
}

MIP_SHARED MipLanes hq_laplacian(MipLanes centre, HqCross around)
{
    return 4 * centre - hq_cross_sum(around);
}

/* The sum over (+-x, +-y). */
MIP_SHARED MipLanes hq_corners(const int32_t *plane, int x, int y)
{
    return hq_at(plane, -x, -y) + hq_at(plane, x, -y) + hq_at(plane, -x, y) + hq_at(plane, x, y);
}

MIP_SHARED MipLanes hq_sample_corners(const uint16_t *m, int x, int y)
{
    return hq_sample(m, -x, -y) + hq_sample(m, x, -y) + hq_sample(m, -x, y) + hq_sample(m, x, y);
}

/* The sum over the nine sites of the same colour in the 5x5. */
MIP_SHARED MipLanes hq_same_colour_sum(const int32_t *plane)
{
    return lanes_load(plane) + hq_cross_sum(hq_cross(plane)) + hq_corners(plane, 2, 2);
}

/* Weights are one word: right, left and down in 10 bits each. Up has the rest of 256. */
MIP_SHARED MipLanes hq_mix(MipLanes weights, HqCross f)
{
    return f.up + (((weights & 1023) * (f.right - f.up) + (weights >> 10 & 1023) * (f.left - f.up) +
                    (weights >> 20) * (f.down - f.up) + 128) >>
                   8);
}

/* Step 1, d, without the negation at green sites. */
MIP_SHARED MipLanes hq_estimate(const uint16_t *m, int axis)
{
    return 2 * (lanes_samples(m + axis) + lanes_samples(m - axis) - lanes_samples(m)) -
           lanes_samples(m + 2 * axis) - lanes_samples(m - 2 * axis);
}

/* Step 2, g. Both estimates are of one kind of site, so their sign does not matter. */
MIP_SHARED MipLanes hq_activity(const uint16_t *m, int axis)
{
    return lanes_abs(hq_estimate(m + axis, axis) - hq_estimate(m - axis, axis)) +
           lanes_abs(lanes_samples(m + axis) - lanes_samples(m - axis));
}

/* Step 3, c, from the sum of the activity over a 3x3. `unit` is u. */
MIP_SHARED MipLanes hq_cost(MipLanes activity, int unit)
{
    return activity + 4 * unit;
}

MIP_SHARED MipLanes hq_merit(MipLanes least, MipLanes cost)
{
    const MipLanes ratio = lanes_quotient(256 * least, cost);
    return ratio * ratio;
}

/* Step 3, w, from the costs of the sites of this one's kind. */
MIP_SHARED MipLanes hq_weights(const int32_t *row_costs, const int32_t *column_costs)
{
    const HqCross c = {hq_at(row_costs, 2, 0), hq_at(row_costs, -2, 0), hq_at(column_costs, 0, 2),
                       hq_at(column_costs, 0, -2)};
    const MipLanes least = lanes_min(lanes_min(c.right, c.left), lanes_min(c.down, c.up));
    const HqCross q = {hq_merit(least, c.right), hq_merit(least, c.left), hq_merit(least, c.down),
                       hq_merit(least, c.up)};
    const MipLanes total = hq_cross_sum(q);
    const HqCross w = {lanes_quotient(256 * q.right, total), lanes_quotient(256 * q.left, total),
                       lanes_quotient(256 * q.down, total), lanes_quotient(256 * q.up, total)};
    const MipLanes lack = 256 - hq_cross_sum(w);
    MipLanes bonus = lanes_if_equal(c.down, least, lack << 20, lanes_of(0));
    bonus = lanes_if_equal(c.left, least, lack << 10, bonus);
    bonus = lanes_if_equal(c.right, least, lack, bonus);
    return w.right + (w.left << 10) + (w.down << 20) + bonus;
}

/* Step 4, D. */
MIP_SHARED MipLanes hq_difference(const uint16_t *m, MipLanes weights)
{
    const MipLanes row = hq_estimate(m, HQ_ALONG_ROW), column = hq_estimate(m, HQ_ALONG_COLUMN);
    const HqCross sums = {row - hq_estimate(m + HQ_ALONG_ROW, HQ_ALONG_ROW),
                          row - hq_estimate(m - HQ_ALONG_ROW, HQ_ALONG_ROW),
                          column - hq_estimate(m + HQ_ALONG_COLUMN, HQ_ALONG_COLUMN),
                          column - hq_estimate(m - HQ_ALONG_COLUMN, HQ_ALONG_COLUMN)};
    return hq_mix(weights, sums);
}

MIP_SHARED MipLanes hq_sample_laplacian(const uint16_t *m)
{
    return hq_laplacian(lanes_samples(m), hq_sample_cross(m, 2));
}

/* Step 5, the terms of C and E. L(Y) is 8 L(m) + L(D). */
MIP_SHARED HqTerms hq_roughness(const uint16_t *m, const int32_t *difference)
{
    const MipLanes colour = hq_laplacian(lanes_load(difference), hq_cross(difference));
    const HqTerms terms = {lanes_abs(colour), lanes_abs(8 * hq_sample_laplacian(m) + colour)};
    return terms;
}

/* Step 5, t. From C = E / 2 on it is 0, so C may stop there, which keeps 48C within 31 bits. */
MIP_SHARED MipLanes hq_smoothing(const int32_t *colour_terms, const int32_t *brightness_terms, int unit)
{
    const MipLanes colour = hq_same_colour_sum(colour_terms) + hq_corners(colour_terms, 1, 1);
    const MipLanes brightness =
        64 * unit + hq_same_colour_sum(brightness_terms) + hq_corners(brightness_terms, 1, 1);
    const MipLanes ratio = lanes_quotient(48 * lanes_min(colour, (brightness + 1) >> 1), brightness);
    return lanes_min(24 - ratio, lanes_of(12));
}

/* Step 5, G8. */
MIP_SHARED MipLanes hq_green8(const uint16_t *m, const int32_t *difference, MipLanes weights,
                              MipLanes smoothing, int maximum)
{
    const MipLanes own = lanes_load(difference), nearby = hq_mix(weights, hq_cross(difference));
    return lanes_clip(8 * lanes_samples(m) + own + ((smoothing * (nearby - own) + 8) >> 4),
                      lanes_of(8 * maximum));
}

MIP_SHARED MipLanes hq_from_eighths(MipLanes eighths)
{
    return (eighths + 4) >> 3;
}

/* Step 6, the terms of a and b. */
MIP_SHARED HqTerms hq_detail(const uint16_t *m, const int32_t *green8)
{
    const HqCross around8 = hq_cross(green8);
    const HqCross around = {hq_from_eighths(around8.right), hq_from_eighths(around8.left),
                            hq_from_eighths(around8.down), hq_from_eighths(around8.up)};
    const MipLanes green = hq_laplacian(hq_from_eighths(lanes_load(green8)), around);
    const HqTerms terms = {lanes_times_sign(hq_sample_laplacian(m), green), lanes_abs(green)};
    return terms;
}

/* Step 6, A. */
MIP_SHARED MipLanes hq_slope(const int32_t *colour_terms, const int32_t *brightness_terms, int unit)
{
    const MipLanes a = 16 * unit + hq_same_colour_sum(colour_terms);
    const MipLanes b = 16 * unit + hq_same_colour_sum(brightness_terms);
    return lanes_quotient(16 * lanes_clip(a, b), b);
}

/* Step 7, P, from the sums over the near and the far sites. */
MIP_SHARED MipLanes hq_predict(MipLanes near, MipLanes far)
{
    return (10 * near - far + 16) >> 5;
}

/* Step 7: V of red at a blue site, or of blue at a red one. */
MIP_SHARED MipLanes hq_opposite8(const uint16_t *m, const int32_t *green8, const int32_t *slopes, int maximum)
{
    const MipLanes colour = hq_predict(8 * hq_sample_corners(m, 1, 1),
                                       8 * (hq_sample_corners(m, 1, 3) + hq_sample_corners(m, 3, 1)));
    const MipLanes green =
        hq_predict(hq_corners(green8, 1, 1), hq_corners(green8, 1, 3) + hq_corners(green8, 3, 1));
    const MipLanes slope = (hq_corners(slopes, 1, 1) + 2) >> 2;
    return lanes_clip(colour + ((slope * (lanes_load(green8) - green) + 8) >> 4), lanes_of(8 * maximum));
}

/* The planes from which pixels are made. */
typedef struct HqResults {
    const int32_t *green8, *slopes, *opposite8;
} HqResults;

MIP_SHARED MipSitePixel hq_pixel_at_colour(const uint16_t *m, HqResults results)
{
    const MipSitePixel pixel = {lanes_samples(m), hq_from_eighths(lanes_load(results.green8)),
                                hq_from_eighths(lanes_load(results.opposite8))};
    return pixel;
}

MIP_SHARED MipLanes hq_colour_at_green(MipLanes mixed, MipLanes slope_sum, MipLanes detail, int maximum)
{
    const MipLanes slope = (slope_sum + 1) >> 1;
    return lanes_clip(hq_from_eighths(mixed + ((slope * detail + 8) >> 4)), lanes_of(maximum));
}

/* Step 8. */
MIP_SHARED MipSitePixel hq_pixel_at_green(const uint16_t *m, HqResults results, MipLanes weights, int maximum)
{
    const HqCross samples = hq_sample_cross(m, 1), opposite = hq_around_green(results.opposite8);
    const HqCross own = {8 * samples.right, 8 * samples.left, opposite.down, opposite.up};
    const HqCross other = {opposite.right, opposite.left, 8 * samples.down, 8 * samples.up};
    const HqCross slopes = hq_around_green(results.slopes);
    const MipLanes green = lanes_samples(m);
    const MipLanes detail = 8 * green - hq_mix(weights, hq_around_green(results.green8));
    const MipSitePixel pixel = {
        hq_colour_at_green(hq_mix(weights, own), slopes.right + slopes.left, detail, maximum), green,
        hq_colour_at_green(hq_mix(weights, other), slopes.down + slopes.up, detail, maximum)};
    return pixel;
}

#endif
