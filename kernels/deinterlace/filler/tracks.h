/* Tracks: what warping and filling need to know of each block of each component. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_TRACKS_H
#define MIP_KERNELS_DEINTERLACE_FILLER_TRACKS_H

#include "kernels/deinterlace/filler/lines.h"
#include "kernels/deinterlace/filler/sheet.h"
#include "kernels/motion/field.h"
#include "kernels/warp/sampler.h"

enum { MIP_BARRED_NOTES = 0x7f7f2020 }; /* no phase, and the worst of matches */

typedef struct MipTrack {
    int16_t vectors[MIP_OTHER_FIELDS][2];
    uint64_t notes[2]; /* evidence (evidence.h): four bytes for each other field */
    uint32_t barred;   /* a bit for each other field that is absent, or beyond a cut */
} MipTrack;

/* What the passes of one fill share. */
typedef struct MipFillScene {
    MipSheetLayout layout;
    int parity;
    int reach; /* how many of the other fields are warped */
    uint8_t *own;
    uint8_t *bobbed[MIP_OTHER_FIELDS]; /* NULL if absent */
    uint8_t *warped[MIP_OTHER_FIELDS];
    /* Of the pair that leads to each; NULL if it is absent or may not be a cut. */
    const MipPairFacts *facts[MIP_OTHER_FIELDS];
    MipTrack *tracks[4];
    uint32_t *changed; /* for each side: whether its far field differs from the own one anywhere */
} MipFillScene;

MIP_SHARED bool mip_is_beyond_cut(const MipFillScene *scene, int other)
{
    return !scene->bobbed[other] || (scene->facts[other] && scene->facts[other]->cut);
}

/* Block coordinates clamp at the edges. */
MIP_SHARED MipTrack *mip_track(const MipFillScene *scene, int component, int column, int row)
{
    const MipVector count = mip_track_count(scene->layout.planes[component]);
    return scene->tracks[component] + mip_clamp(row, 0, count.y - 1) * count.x +
           mip_clamp(column, 0, count.x - 1);
}

typedef struct MipTrackArgs {
    MipFillScene scene;
    MipField motion; /* from follow.h */
} MipTrackArgs;

/* `area` is in pixels. */
MIP_SHARED bool mip_bars_area(const MipFillScene *scene, int other, MipRect area)
{
    const MipPairFacts *facts = scene->facts[other];
    return mip_is_beyond_cut(scene, other) ||
           (facts && area.left < facts->cut_inset.right && area.right > facts->cut_inset.left &&
            area.top < facts->cut_inset.bottom && area.bottom > facts->cut_inset.top);
}

/* 0 to 64: how far a vertical offset is from a whole number of the field's rows. */
MIP_SHARED uint32_t mip_row_phase(int offset)
{
    return 4 * (uint32_t)mip_abs(((offset + MIP_PIXEL) & (2 * MIP_PIXEL - 1)) - MIP_PIXEL);
}

/* Where the vector lands between the rows, how its neighbours differ from it, and what it costs. */
MIP_SHARED uint32_t mip_notes_on(MipField motion, int other, MipVector block, MipVector in_plane)
{
    const MipMotion own = mip_block(motion, other, block.x, block.y);
    int spread = 0;
    MIP_FLATTEN
    for (int i = 0; i < MIP_EDGE_NEIGHBOURS; i++) {
        const MipVector at = mip_add(block, mip_neighbour(i));
        spread += mip_distance(mip_vector_of(own), mip_vector_of(mip_block(motion, other, at.x, at.y)));
    }
    return mip_row_phase(in_plane.y) | mip_row_phase(in_plane.y + MIP_PIXEL / 2) << 8 |
           mip_level_of((uint32_t)spread) << 16 | mip_level_of((uint32_t)own.cost / 8) << 24;
}

MIP_SHARED bool mip_block_changes(const MipFillScene *scene, const uint8_t *sheet, MipItem item)
{
    const MipSheetPlane plane = scene->layout.planes[item.z];
    const int deep = scene->layout.sampling.depth > 8;
    uint64_t differences = 0;
    for (int y = scene->parity; y < MIP_TRACK_SIDE; y += 2) {
        const int64_t at =
            plane.samples +
            (mip_sheet_index(plane, item.x * MIP_TRACK_SIDE, item.y * MIP_TRACK_SIDE + y) << deep);
        const MipCallerEight *a = (const MipCallerEight *)(sheet + at),
                             *b = (const MipCallerEight *)(scene->own + at);
        differences |= (a[0] ^ b[0]) | (a[deep] ^ b[deep]);
    }
    return differences != 0;
}

/* Nearly every block does this, and a GPU would queue so many atomics. */
MIP_SHARED void mip_raise_flag(uint32_t *flag)
{
#ifdef MIP_IN_KERNEL
    *flag = 1;
#else
    mip_atomic_max(flag, 1);
#endif
}

/* An item is a block, z the component. */
MIP_SHARED void mip_pass_track_fields(const MipTrackArgs *args, MipItem item)
{
    const MipFillScene *scene = &args->scene;
    const MipVector count = mip_track_count(scene->layout.planes[item.z]),
                    shift = mip_subsampling(scene->layout.sampling, item.z);
    if (item.x >= count.x || item.y >= count.y)
        return;
    const MipVector side = mip_vector(MIP_TRACK_SIDE << shift.x, MIP_TRACK_SIDE << shift.y);
    const MipRect area = {item.x * side.x, item.y * side.y, (item.x + 1) * side.x, (item.y + 1) * side.y};
    const MipVector block =
        mip_vector((area.left + side.x / 2) >> MIP_TRACK_SHIFT, (area.top + side.y / 2) >> MIP_TRACK_SHIFT);
    MipTrack track = {{{0}}, {0, 0}, 0};
    MIP_FLATTEN
    for (int other = 0; other < MIP_OTHER_FIELDS; other++) {
        if (mip_bars_area(scene, other % 2, area) || mip_bars_area(scene, other, area)) {
            track.barred |= 1u << other;
            track.notes[other / 2] |= (uint64_t)MIP_BARRED_NOTES << other % 2 * 32;
        } else if (other < scene->reach) {
            const MipVector v =
                mip_subsample_offset(mip_vector_of(mip_block(args->motion, other, block.x, block.y)), shift);
            track.vectors[other][0] = (int16_t)v.x;
            track.vectors[other][1] = (int16_t)v.y;
            track.notes[other / 2] |= (uint64_t)mip_notes_on(args->motion, other, block, v) << other % 2 * 32;
        }
    }
    *mip_track(scene, item.z, item.x, item.y) = track;
    for (int i = 0; i < 2; i++) {
        const uint8_t *far = scene->bobbed[MIP_FAR_BEFORE + i];
        if (!far || mip_block_changes(scene, far, item))
            mip_raise_flag(&scene->changed[i]);
    }
}

/* Warping goes by tiles whose corners are the centres of four blocks. Tile (0, 0) holds the picture's first
 * sample, and this gives a tile's corner in the sheet with its margin. */
MIP_SHARED int mip_tile_start(int tile)
{
    return MIP_SHEET_MARGIN - MIP_TRACK_SIDE / 2 + tile * MIP_TRACK_SIDE;
}

/* Corners are in raster order. */
MIP_SHARED MipVector mip_tile_vector(const MipFillScene *scene, int component, int other, MipVector tile,
                                     int corner)
{
    const int16_t *v =
        mip_track(scene, component, tile.x - 1 + corner % 2, tile.y - 1 + corner / 2)->vectors[other];
    return mip_vector(v[0], v[1]);
}

enum { MIP_TILE_WEIGHT_BITS = 8 };

/* Of the sample along a corner's vector, at a place in the tile. */
MIP_SHARED int mip_tile_weight(int corner, int x, int y)
{
    return (corner % 2 ? 2 * x + 1 : 2 * (MIP_TRACK_SIDE - x) - 1) *
           (corner / 2 ? 2 * y + 1 : 2 * (MIP_TRACK_SIDE - y) - 1);
}

#endif
