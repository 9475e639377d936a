/* Warping on the CPU: a tile is the weighted mean of its samples along the vectors of its four corners. Each
 * instruction set compiles it. */
#ifndef MIP_DEINTERLACE_FILLER_CPU_WARP_H
#define MIP_DEINTERLACE_FILLER_CPU_WARP_H

#include "deinterlace/filler/dsp.h"

_Static_assert((int)MIP_STRIP == (int)MIP_TRACK_SIDE && 4 * MIP_STRIP <= MIP_SAMPLES_STRIDE,
               "the four corners' samples fit side by side");

MIP_SHARED MipStripSource mip_tile_source(MipSurface from, int depth, MipVector corner, MipVector v,
                                          MipClampedCopy *copy)
{
    const MipRect area = {0, 0, from.width, from.height};
    const MipVector first = mip_vector(corner.x + (v.x >> 4) - 1, corner.y + (v.y >> 4) - 1);
    MipStripSource source = {(const uint8_t *)copy->rows, sizeof copy->rows[0], mip_taps[v.x & 15],
                             mip_taps[v.y & 15]};
    if (mip_holds_square(area, first, MIP_TRACK_SIDE + 3)) {
        source.first = mip_surface_row(from, first.y) + (first.x << (depth > 8));
        source.stride = from.stride;
    } else {
        mip_copy_clamped(from, depth, area, first, MIP_TRACK_SIDE + 3, copy);
    }
    return source;
}

MIP_SHARED_INLINE void mip_mix_tile(const uint16_t *__restrict samples, uint8_t *__restrict bytes,
                                    uint16_t *__restrict words, int stride, int depth)
{
    MIP_FLATTEN
    for (int y = 0; y < MIP_TRACK_SIDE; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < MIP_TRACK_SIDE; x++) {
            int sum = 1 << MIP_TILE_WEIGHT_BITS >> 1;
            MIP_FLATTEN
            for (int corner = 0; corner < 4; corner++)
                sum +=
                    mip_tile_weight(corner, x, y) * samples[y * MIP_SAMPLES_STRIDE + corner * MIP_STRIP + x];
            /* The cast lets the compiler keep to 16 bits. */
            const int value = (depth > 8 ? sum : (uint16_t)sum) >> MIP_TILE_WEIGHT_BITS;
            bytes[y * stride + x] = (uint8_t)(value >> (depth - 8));
            if (depth > 8)
                words[y * stride + x] = (uint16_t)value;
        }
    }
}

MIP_SHARED void mip_pass_warp(const MipFillArgs *args, MipItem item)
{
    const MipFillScene *scene = &args->scene;
    if (!mip_span_is_warped(scene, item))
        return;
    const int component = item.z / scene->reach, other = item.z % scene->reach,
              depth = scene->layout.sampling.depth;
    const MipSheetPlane plane = scene->layout.planes[component];
    const MipSurface from = mip_sheet_surface(scene->bobbed[other], plane, depth);
    const int end = mip_min((item.x + 1) * MIP_SPAN_TILES, mip_track_count(plane).x + 1);
    for (MipVector tile = {item.x * MIP_SPAN_TILES, item.y}; tile.x < end; tile.x++) {
        const MipVector first = {mip_tile_start(tile.x), mip_tile_start(tile.y)};
        uint16_t samples[MIP_TRACK_SIDE * MIP_SAMPLES_STRIDE];
        MipClampedCopy copies[4];
        MipStripSource sources[4];
        for (int corner = 0; corner < 4; corner++) {
            sources[corner] = mip_tile_source(
                from, depth, first, mip_tile_vector(scene, component, other, tile, corner), &copies[corner]);
            sources[corner].out = samples + corner * MIP_STRIP;
        }
        for (int left = 0; left < 4; left += 2)
            args->dsp->warp.filter(sources + left, MIP_TRACK_SIDE, MIP_TRACK_SIDE, depth);
        const int index = first.y * plane.stride + first.x;
        uint8_t *to = scene->warped[other];
        if (depth > 8)
            mip_mix_tile(samples, to + plane.bytes + index, (uint16_t *)(to + plane.samples) + index,
                         plane.stride, depth);
        else
            mip_mix_tile(samples, to + plane.bytes + index, NULL, plane.stride, 8);
    }
}

#endif
