/* The loops that carry the shared arithmetic over a tile. Each instruction set's file includes this once,
 * after its MipLanes. */
#ifndef MIP_DEMOSAIC_TILE_LOOPS_H
#define MIP_DEMOSAIC_TILE_LOOPS_H

#include "demosaic/dsp.h"

enum { HQ_PITCH = MIP_HQ_CPU_PITCH };
#include "kernels/demosaic/hq.h"
#include "kernels/demosaic/levels.h"
#include "kernels/demosaic/linear.h"

/* A loop is one piece of code, with every step inlined into it. Tiles and arguments go by value, or the
 * compiler would read them again after each store. */
#define TILE_LOOP static __attribute__((flatten, unused))

enum { SAMPLES_AT_ONCE = 2 * MIP_LANE_COUNT };

TILE_LOOP void apply_levels(uint16_t *samples, int count, int tile_row, const MipDemosaicArgs *args)
{
    const int black = args->levels.black, maximum = args->maximum;
    const uint32_t left = args->levels.scales[tile_row & 1][0], right = args->levels.scales[tile_row & 1][1];
    for (int i = 0; i < count; i += SAMPLES_AT_ONCE)
        lanes_store_pairs(samples + i,
                          mip_demosaic_apply_level(lanes_samples(samples + i), black, left, maximum),
                          mip_demosaic_apply_level(lanes_samples(samples + i + 1), black, right, maximum));
}

TILE_LOOP void mix_colours(uint16_t *const components[3], int count, const MipDemosaicArgs *args)
{
    const MipDemosaicMatrix matrix = args->matrix;
    const int maximum = args->maximum;
    uint16_t *const at[] = {components[0], components[1], components[2]};
    for (int i = 0; i < count; i += SAMPLES_AT_ONCE) {
        MipLanes left[3], right[3];
        MIP_FLATTEN
        for (int c = 0; c < 3; c++) {
            left[c] = lanes_samples(at[c] + i);
            right[c] = lanes_samples(at[c] + i + 1);
        }
        MIP_FLATTEN
        for (int c = 0; c < 3; c++)
            lanes_store_pairs(at[c] + i, mip_mix_colours(matrix.factors[c], left, maximum),
                              mip_mix_colours(matrix.factors[c], right, maximum));
    }
}

TILE_LOOP void change_depth(uint16_t *values, int count, const MipDemosaicArgs *args)
{
    const MipDemosaicArgs copy = *args;
    for (int i = 0; i < count; i += SAMPLES_AT_ONCE)
        lanes_store_pairs(values + i, mip_change_depth(lanes_samples(values + i), &copy),
                          mip_change_depth(lanes_samples(values + i + 1), &copy));
}

MIP_SHARED void store_pixels(MipDemosaicTile tile, ptrdiff_t site, MipSitePixel colour, MipSitePixel green)
{
    lanes_store_pairs(tile.own + site, colour.own, green.own);
    lanes_store_pairs(tile.green + site, colour.green, green.green);
    lanes_store_pairs(tile.other + site, colour.other, green.other);
}

MIP_SHARED void filter_run(MipDemosaicTile tile, int first, int count, bool mhc)
{
    const uint16_t *samples = tile.samples + first;
    const MipLanes maximum = lanes_of(tile.maximum);
    for (ptrdiff_t i = 0; i < count; i += SAMPLES_AT_ONCE)
        store_pixels(tile, i, mip_linear_pixel(mhc, false, mip_surround(samples + i, tile.pitch), maximum),
                     mip_linear_pixel(mhc, true, mip_surround(samples + i + 1, tile.pitch), maximum));
}

TILE_LOOP void bilinear(const MipDemosaicTile *tile, int first, int count)
{
    filter_run(*tile, first, count, false);
}

TILE_LOOP void mhc(const MipDemosaicTile *tile, int first, int count)
{
    filter_run(*tile, first, count, true);
}

/* The first pair that lies at most `margin` beyond the tile's pixels. A margin of one more takes in all eight
 * neighbours of every site, so no step reads a value that the one before has not written. */
MIP_SHARED int begin_at(int margin)
{
    return (MIP_HQ_HALO - margin) * (HQ_PITCH + 1) / 2;
}

/* The pair after the last such one, a multiple of the lane count later. */
MIP_SHARED int end_at(MipDemosaicTile tile, int margin)
{
    return mip_ceil_div(tile.rows * HQ_PITCH, MIP_DEMOSAIC_STEP) * MIP_DEMOSAIC_STEP / 2 - begin_at(margin);
}

/* Steps 1 to 3 for one axis. */
MIP_SHARED void find_costs(MipDemosaicTile tile, int axis, int32_t *colour_costs, int32_t *green_costs,
                           int unit)
{
    int32_t *colour = tile.planes[0], *green = tile.planes[1];
    for (ptrdiff_t i = begin_at(HQ_MARGIN_ACTIVITY); i < end_at(tile, HQ_MARGIN_ACTIVITY);
         i += MIP_LANE_COUNT) {
        const MipLanes at_colour = hq_activity(tile.samples + 2 * i, axis);
        const MipLanes at_green = hq_activity(tile.samples + 2 * i + 1, axis);
        lanes_store(colour + i, at_colour);
        lanes_store(green + i, at_green);
    }
    for (ptrdiff_t i = begin_at(HQ_MARGIN_COST); i < end_at(tile, HQ_MARGIN_COST); i += MIP_LANE_COUNT) {
        /* A colour site lies to the green sites as the green site before it does to the colour sites. */
        const MipLanes at_colour = lanes_load(colour + i) + hq_corners(colour + i, 1, 1) +
                                   hq_cross_sum(hq_around_green(green + i - 1));
        const MipLanes at_green =
            lanes_load(green + i) + hq_corners(green + i, 1, 1) + hq_cross_sum(hq_around_green(colour + i));
        lanes_store(colour_costs + i, hq_cost(at_colour, unit));
        lanes_store(green_costs + i, hq_cost(at_green, unit));
    }
}

/* Which of the tile's planes holds what. A plane is used again once its values are no longer needed. */
enum {
    COLOUR_ROW_COSTS = 2,
    COLOUR_COLUMN_COSTS = 3,
    GREEN_ROW_COSTS = 4,
    GREEN_COLUMN_COSTS = 5,
    WEIGHTS = 0,
    DIFFERENCE = 1,
    COLOUR_TERMS = 2,
    BRIGHTNESS_TERMS = 3,
    GREEN8 = 6,
    SLOPES = 0,
    OPPOSITE8 = 1,
    GREEN_WEIGHTS = 2,
};

MIP_SHARED void store_terms(MipDemosaicTile tile, ptrdiff_t pair, HqTerms terms)
{
    lanes_store(tile.planes[COLOUR_TERMS] + pair, terms.colour);
    lanes_store(tile.planes[BRIGHTNESS_TERMS] + pair, terms.brightness);
}

/* Steps 3 to 5. */
MIP_SHARED void find_green(MipDemosaicTile tile, int unit)
{
    int32_t *const *plane = tile.planes;
    for (ptrdiff_t i = begin_at(HQ_MARGIN_DIFFERENCE); i < end_at(tile, HQ_MARGIN_DIFFERENCE);
         i += MIP_LANE_COUNT)
        lanes_store(plane[WEIGHTS] + i,
                    hq_weights(plane[COLOUR_ROW_COSTS] + i, plane[COLOUR_COLUMN_COSTS] + i));
    for (ptrdiff_t i = begin_at(HQ_MARGIN_DIFFERENCE); i < end_at(tile, HQ_MARGIN_DIFFERENCE);
         i += MIP_LANE_COUNT)
        lanes_store(plane[DIFFERENCE] + i,
                    hq_difference(tile.samples + 2 * i, lanes_load(plane[WEIGHTS] + i)));
    for (ptrdiff_t i = begin_at(HQ_MARGIN_ROUGHNESS); i < end_at(tile, HQ_MARGIN_ROUGHNESS);
         i += MIP_LANE_COUNT)
        store_terms(tile, i, hq_roughness(tile.samples + 2 * i, plane[DIFFERENCE] + i));
    for (ptrdiff_t i = begin_at(HQ_MARGIN_GREEN); i < end_at(tile, HQ_MARGIN_GREEN); i += MIP_LANE_COUNT) {
        const MipLanes smoothing = hq_smoothing(plane[COLOUR_TERMS] + i, plane[BRIGHTNESS_TERMS] + i, unit);
        lanes_store(plane[GREEN8] + i, hq_green8(tile.samples + 2 * i, plane[DIFFERENCE] + i,
                                                 lanes_load(plane[WEIGHTS] + i), smoothing, tile.maximum));
    }
}

/* Steps 6 and 7. */
MIP_SHARED void find_opposite_colour(MipDemosaicTile tile, int unit)
{
    int32_t *const *plane = tile.planes;
    for (ptrdiff_t i = begin_at(HQ_MARGIN_DETAIL); i < end_at(tile, HQ_MARGIN_DETAIL); i += MIP_LANE_COUNT)
        store_terms(tile, i, hq_detail(tile.samples + 2 * i, plane[GREEN8] + i));
    for (ptrdiff_t i = begin_at(HQ_MARGIN_SLOPE); i < end_at(tile, HQ_MARGIN_SLOPE); i += MIP_LANE_COUNT)
        lanes_store(plane[SLOPES] + i, hq_slope(plane[COLOUR_TERMS] + i, plane[BRIGHTNESS_TERMS] + i, unit));
    for (ptrdiff_t i = begin_at(HQ_MARGIN_OPPOSITE); i < end_at(tile, HQ_MARGIN_OPPOSITE);
         i += MIP_LANE_COUNT)
        lanes_store(plane[OPPOSITE8] + i,
                    hq_opposite8(tile.samples + 2 * i, plane[GREEN8] + i, plane[SLOPES] + i, tile.maximum));
}

/* Step 8. */
MIP_SHARED void find_pixels(MipDemosaicTile tile)
{
    int32_t *const *plane = tile.planes;
    for (ptrdiff_t i = begin_at(0); i < end_at(tile, 0); i += MIP_LANE_COUNT)
        lanes_store(plane[GREEN_WEIGHTS] + i,
                    hq_weights(plane[GREEN_ROW_COSTS] + i, plane[GREEN_COLUMN_COSTS] + i));
    for (ptrdiff_t i = begin_at(0); i < end_at(tile, 0); i += MIP_LANE_COUNT) {
        const HqResults results = {plane[GREEN8] + i, plane[SLOPES] + i, plane[OPPOSITE8] + i};
        const uint16_t *m = tile.samples + 2 * i;
        store_pixels(tile, 2 * i, hq_pixel_at_colour(m, results),
                     hq_pixel_at_green(m + 1, results, lanes_load(plane[GREEN_WEIGHTS] + i), tile.maximum));
    }
}

TILE_LOOP void hq(const MipDemosaicTile *tile)
{
    const MipDemosaicTile copy = *tile;
    const int unit = 1 << (copy.depth - 8);
    find_costs(copy, HQ_ALONG_ROW, copy.planes[COLOUR_ROW_COSTS], copy.planes[GREEN_ROW_COSTS], unit);
    find_costs(copy, HQ_ALONG_COLUMN, copy.planes[COLOUR_COLUMN_COSTS], copy.planes[GREEN_COLUMN_COSTS],
               unit);
    find_green(copy, unit);
    find_opposite_colour(copy, unit);
    find_pixels(copy);
}

#endif
