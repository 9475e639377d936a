/* Warping on the GPU. Reference: src/deinterlace/filler/cpu_warp.h.
 * Mapping: a warp takes eight tiles, and a lane a quarter of one, which it samples along four vectors.
 * Traffic: the footprints overlap, and come from the L1 cache.
 * Edges:   lanes beyond the last tile repeat it, and write nothing. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_WARP_CUH
#define MIP_KERNELS_DEINTERLACE_FILLER_WARP_CUH

#include "kernels/deinterlace/filler/fill.h"
#include "kernels/warp/patch.cuh"

template <class Sample> MIP_SHARED void warp_quarter(const MipFillScene *scene, MipItem item)
{
    const int component = item.z / scene->reach, other = item.z % scene->reach,
              depth = scene->layout.sampling.depth;
    const MipSheetPlane plane = scene->layout.planes[component];
    const MipSurface from = mip_sheet_surface(scene->bobbed[other], plane, depth);
    const int column = item.x * MIP_SPAN_TILES + item.lane / 2 % MIP_SPAN_TILES;
    const MipVector tile = {mip_min(column, mip_track_count(plane).x), item.y},
                    within = {item.lane % 2 * MIP_PATCH, item.lane / (2 * MIP_SPAN_TILES) * MIP_PATCH},
                    first = mip_add({mip_tile_start(tile.x), mip_tile_start(tile.y)}, within);
    uint32_t sums[MIP_PATCH][MIP_PATCH] = {};
    MIP_UNROLL
    for (int left = 0; left < 4; left += 2) {
        const Footprint at[2] = {
            footprint_at(first, mip_tile_vector(scene, component, other, tile, left), mip_taps),
            footprint_at(first, mip_tile_vector(scene, component, other, tile, left + 1), mip_taps)};
        Patch<Sample, MIP_PATCH> patches[2];
        sample_both(patches, from, from, {0, 0, from.width, from.height}, at, depth);
        MIP_UNROLL
        for (int i = 0; i < MIP_PATCH * MIP_PATCH; i++) {
            const int x = i % MIP_PATCH, y = i / MIP_PATCH;
            sums[y][x] += patches[0].weighed(patches[1], x, y,
                                             mip_tile_weight(left, within.x + x, within.y + y) |
                                                 mip_tile_weight(left + 1, within.x + x, within.y + y) << 16);
        }
    }
    if (column != tile.x)
        return;
    uint8_t *to = scene->warped[other];
    MIP_UNROLL
    for (int y = 0; y < MIP_PATCH; y++) {
        const int index = (first.y + y) * plane.stride + first.x, shift = sizeof(Sample) > 1 ? depth - 8 : 0;
        int v[MIP_PATCH];
        MIP_UNROLL
        for (int x = 0; x < MIP_PATCH; x++)
            v[x] = mip_round_shift(sums[y][x], MIP_TILE_WEIGHT_BITS);
        *reinterpret_cast<uint32_t *>(to + plane.bytes + index) =
            mip_pack_bytes(v[0] >> shift, v[1] >> shift, v[2] >> shift, v[3] >> shift);
        if (sizeof(Sample) > 1)
            *reinterpret_cast<ushort4 *>(reinterpret_cast<uint16_t *>(to + plane.samples) + index) =
                make_ushort4(v[0], v[1], v[2], v[3]);
    }
}

MIP_SHARED void mip_pass_warp(const MipFillArgs *args, MipItem item)
{
    if (!mip_span_is_warped(&args->scene, item))
        return;
    if (args->scene.layout.sampling.depth > 8)
        warp_quarter<uint16_t>(&args->scene, item);
    else
        warp_quarter<uint8_t>(&args->scene, item);
}

#endif
