#include "interpolate/cpu_tile.h"

#include <string.h>

_Static_assert((int)MIP_TILE == (int)MIP_MAX_SAMPLED && MIP_TILE == 4 * MIP_PATCH,
               "the tile that the loops are written for");

typedef struct Tile {
    const MipTileDsp *dsp;
    const MipDrawArgs *args;
    MipTileScratch *scratch;
    MipVector corner;
    MipRect areas[2]; /* the active area at full size, and subsampled */
    int layers;       /* finished so far */
} Tile;

/* The part of the tile that one window covers, and its block's prediction. */
typedef struct Part {
    MipRect rect;
    MipVector offsets[2];
    bool claimed;
} Part;

/* Along one axis, the windows of a layer that cross the tile. */
typedef struct Crossing {
    int count;
    int blocks[MIP_TILE / MIP_PATCH];
    int edges[MIP_TILE / MIP_PATCH + 1];
    const uint16_t *weights;
} Crossing;

static inline void cross(Crossing *crossing, const MipLayerSet *set, const uint16_t *window, int phase,
                         int corner)
{
    const int shift = mip_picture_shift(set->grid), side = set->overlap << shift;
    crossing->count = crossing->edges[0] = 0;
    for (int at = 0; at < MIP_TILE;) {
        const MipOverlapPlace place = mip_overlap_place(shift, set->overlap, phase, corner + at);
        if (at == 0)
            crossing->weights = window + place.offset;
        crossing->blocks[crossing->count++] = place.block;
        crossing->edges[crossing->count] = at = mip_min(at + side - place.offset, MIP_TILE);
    }
}

/* Components `first` to `end` - 1, which share their subsampling. Strips may overhang to the right, so parts
 * are sampled from left to right. */
static inline void sample_part(const Tile *tile, const Part *part, MipSources sources, int first, int end)
{
    const MipSampling sampling = tile->args->sampling;
    const MipVector shift = mip_subsampling(sampling, first);
    const int bytes = sampling.depth > 8 ? 2 : 1;
    const MipRect area = tile->areas[mip_is_chroma(first)];
    const MipVector start = mip_vector(part->rect.left >> shift.x, part->rect.top >> shift.y);
    const MipVector size =
        mip_subtract(mip_vector(part->rect.right >> shift.x, part->rect.bottom >> shift.y), start);
    const MipVector origin =
        mip_vector((tile->corner.x >> shift.x) + start.x - 1, (tile->corner.y >> shift.y) + start.y - 1);
    const MipFrame *frames[2] = {&tile->args->frames[sources.earlier], &tile->args->frames[sources.later]};
    MipStripSource strips[2];
    MipVector firsts[2];
    bool inside[2];
    MIP_FLATTEN
    for (int i = 0; i < 2; i++) {
        const MipVector offset = mip_subsample_offset(part->offsets[i], shift);
        strips[i].taps_x = mip_taps[offset.x & 15];
        strips[i].taps_y = mip_taps[offset.y & 15];
        firsts[i] = mip_add(origin, mip_vector(offset.x >> 4, offset.y >> 4));
        inside[i] = firsts[i].x >= area.left && firsts[i].y >= area.top &&
                    firsts[i].x + size.x + 3 <= area.right && firsts[i].y + size.y + 3 <= area.bottom;
    }
    for (int c = first; c < end; c++) {
        MipClampedCopy copies[2];
        MIP_FLATTEN
        for (int i = 0; i < 2; i++) {
            const MipSurface *plane = &frames[i]->planes[c];
            if (!inside[i])
                mip_copy_clamped(*plane, sampling.depth, area, firsts[i], size.y + 3, &copies[i]);
            strips[i].first = inside[i] ? mip_surface_row(*plane, firsts[i].y) + firsts[i].x * bytes
                                        : (const uint8_t *)copies[i].rows;
            strips[i].stride = inside[i] ? plane->stride : (ptrdiff_t)sizeof copies[i].rows[0];
            strips[i].out = &tile->scratch->samples[c][i][start.y * MIP_SAMPLES_STRIDE + start.x];
        }
        tile->dsp->warp.filter(strips, size.x, size.y, sampling.depth);
    }
}

static bool may_have_flaws(const Tile *tile, const Part *part)
{
    bool inside = true;
    for (int i = 0; i < 2; i++) {
        const MipVector at = mip_add(tile->corner, mip_whole_pixels(part->offsets[i]));
        inside &= mip_contains(tile->areas[0], at.x + part->rect.left, at.y + part->rect.top) &&
                  mip_contains(tile->areas[0], at.x + part->rect.right - 1, at.y + part->rect.bottom - 1);
    }
    return part->claimed || !inside;
}

/* Makes both samples of a pixel the one from frame `kept`. */
static void use_alone(const Tile *tile, int x, int y, int kept)
{
    const MipSampling sampling = tile->args->sampling;
    for (int c = 0; c < sampling.components; c++) {
        const MipVector shift = mip_subsampling(sampling, c);
        const int at = (y >> shift.y) * MIP_SAMPLES_STRIDE + (x >> shift.x);
        if (mip_begins_sample(sampling, c, x, y))
            tile->scratch->samples[c][!kept][at] = tile->scratch->samples[c][kept][at];
    }
}

static void remedy_flaws(const Tile *tile, const Part *part, bool outer)
{
    const MipSurface claims = part->claimed ? tile->args->claims : (MipSurface){0};
    const MipRect active = tile->areas[0];
    const MipVector earlier = mip_add(tile->corner, mip_whole_pixels(part->offsets[0]));
    const MipVector later = mip_add(tile->corner, mip_whole_pixels(part->offsets[1]));
    for (int y = part->rect.top; y < part->rect.bottom; y++) {
        for (int x = part->rect.left; x < part->rect.right; x += MIP_PATCH) {
            const uint32_t earlier_flaws = mip_packed_flaws(active, claims, 0, earlier.x + x, earlier.y + y);
            const uint32_t later_flaws = mip_packed_flaws(active, claims, 1, later.x + x, later.y + y);
            if (!(earlier_flaws | later_flaws))
                continue;
            const MipPackedRemedy remedy = mip_packed_remedy(earlier_flaws, later_flaws, outer);
            for (int i = 0; i < MIP_PATCH && remedy.differences >> 8 * i; i++) {
                const uint8_t difference = (uint8_t)(remedy.differences >> 8 * i);
                if (difference)
                    tile->scratch->layer.differences[y][x + i] = difference;
                if ((remedy.alone[0] | remedy.alone[1]) >> 8 * i & 1)
                    use_alone(tile, x + i, y, remedy.alone[1] >> 8 * i & 1);
            }
        }
    }
}

/* Of a component's rows in MipTileValues. */
static int values_width(MipVector subsampling)
{
    return subsampling.x ? MIP_STRIP : MIP_TILE;
}

/* A subsampled sample takes the weight of the first pixel that it covers. Its rows are at least a strip
 * wide, so 4:1:1 has some to spare. */
static void subsample_weights(MipSampling sampling, const MipTileValues *restrict full,
                              MipTileValues *restrict out)
{
    for (int y = 0; y < MIP_TILE >> sampling.shift_y; y++) {
        const uint16_t *row = &full->at[(y << sampling.shift_y) * MIP_TILE];
        if (sampling.shift_x == 0) {
            memcpy(&out->at[y * MIP_TILE], row, MIP_TILE * sizeof *row);
        } else if (sampling.shift_x == 1) {
            uint32_t pairs[MIP_STRIP];
            memcpy(pairs, row, sizeof pairs);
            MIP_KEEP_LOOP
            for (int x = 0; x < MIP_STRIP; x++)
                out->at[y * MIP_STRIP + x] = (uint16_t)pairs[x];
        } else {
            for (int x = 0; x < MIP_STRIP; x++)
                out->at[y * MIP_STRIP + x] = row[4 * x % MIP_TILE];
        }
    }
}

static void weigh_and_mix(Tile *tile, int mix)
{
    const MipSampling sampling = tile->args->sampling;
    MipTileScratch *scratch = tile->scratch;
    const int layer = tile->layers++;
    tile->dsp->own.weigh(&scratch->layer, &scratch->weights[0][layer]);
    if (sampling.components > 1)
        subsample_weights(sampling, &scratch->weights[0][layer], &scratch->weights[1][layer]);
    for (int c = 0; c < sampling.components; c++) {
        const MipVector shift = mip_subsampling(sampling, c);
        tile->dsp->own.mix(scratch->samples[c][0], scratch->samples[c][1], values_width(shift),
                           MIP_TILE >> shift.y, mix, sampling.depth, &scratch->predictions[c][layer]);
    }
}

static bool is_idle(const MipLayerSet *set, const Crossing *across, const Crossing *down)
{
    for (int j = 0; j < down->count; j++) {
        for (int i = 0; i < across->count; i++) {
            if (set->predictions[mip_block_index(set->grid, 0, across->blocks[i], down->blocks[j])].gain)
                return false;
        }
    }
    return true;
}

static void add_layer(Tile *tile, const MipLayerSet *set, MipSources sources, const Crossing *across,
                      const Crossing *down)
{
    const MipSampling sampling = tile->args->sampling;
    MipLayerTile *layer = &tile->scratch->layer;
    Part flawed[(MIP_TILE / MIP_PATCH) * (MIP_TILE / MIP_PATCH)];
    int flawed_count = 0;
    for (int j = 0; j < down->count; j++) {
        for (int i = 0; i < across->count; i++) {
            const MipPrediction prediction =
                set->predictions[mip_block_index(set->grid, 0, across->blocks[i], down->blocks[j])];
            const Part part = {
                {across->edges[i], down->edges[j], across->edges[i + 1], down->edges[j + 1]},
                {{prediction.earlier_x, prediction.earlier_y}, {prediction.later_x, prediction.later_y}},
                prediction.claimed};
            sample_part(tile, &part, sources, 0, 1);
            if (sampling.components > 1)
                sample_part(tile, &part, sources, 1, 3);
            if (sampling.components > 3)
                sample_part(tile, &part, sources, 3, 4);
            const uint64_t four_biases = (uint64_t)prediction.bias * 0x0001000100010001u;
            const uint64_t four_gains = (uint64_t)prediction.gain * 0x0001000100010001u;
            for (int y = part.rect.top; y < part.rect.bottom; y += MIP_PATCH) {
                for (int x = part.rect.left; x < part.rect.right; x += MIP_PATCH) {
                    memcpy(&layer->biases[y / MIP_PATCH][x], &four_biases, sizeof four_biases);
                    memcpy(&layer->gains[y / MIP_PATCH][x], &four_gains, sizeof four_gains);
                }
            }
            if (may_have_flaws(tile, &part))
                flawed[flawed_count++] = part;
        }
    }
    tile->dsp->own.differ(tile->scratch->samples, mip_compared_components(tile->args), sampling.depth, layer);

    for (int i = 0; i < flawed_count; i++)
        remedy_flaws(tile, &flawed[i], set->outer);
    memcpy(layer->across, across->weights, sizeof layer->across);
    memcpy(layer->down, down->weights, sizeof layer->down);
    layer->least_weight = !set->sparse;
    weigh_and_mix(tile, sources.mix);
}

static void write_component(const Tile *tile, int component)
{
    const MipDrawArgs *args = tile->args;
    const MipSampling sampling = args->sampling;
    const MipVector shift = mip_subsampling(sampling, component);
    const int width = values_width(shift);
    MipTileValues means;
    tile->dsp->own.average(tile->scratch->weights[mip_is_chroma(component)],
                           tile->scratch->predictions[component], tile->layers, width * (MIP_TILE >> shift.y),
                           sampling.depth, &means);
    const MipSurface plane = args->frames[1].planes[component];
    const MipPictureView picture = args->picture;
    const int left = tile->corner.x >> shift.x, top = tile->corner.y >> shift.y;
    const int columns = mip_min(MIP_TILE >> shift.x, plane.width - left);
    for (int y = 0; y < mip_min(MIP_TILE >> shift.y, plane.height - top); y++) {
        const uint16_t *row = &means.at[y * width];
        if (sampling.depth == 8 && picture.steps[component] == 1 && columns % MIP_STRIP == 0) {
            uint8_t *restrict to = mip_row(picture.planes[component], top + y) + left;
            for (int x = 0; x < columns; x += MIP_STRIP) {
                MIP_KEEP_LOOP
                for (int i = 0; i < MIP_STRIP; i++)
                    to[x + i] = (uint8_t)row[x + i];
            }
            continue;
        }
        for (int x = 0; x < columns; x++)
            mip_put_sample(&picture, sampling.depth, component, left + x, top + y, row[x]);
    }
}

void mip_tabulate_overlaps(const MipDrawArgs *args, MipOverlapTables *windows)
{
    for (int i = 0; i < args->set_count; i++) {
        const MipLayerSet *set = &args->sets[i];
        const int side = set->overlap << mip_picture_shift(set->grid);
        for (int at = 0; at < side + MIP_TILE; at++)
            windows->weights[i][at] = (uint16_t)mip_overlap_weight(at % side, side, set->window_scale);
    }
}

void mip_draw_tile(const MipTileDsp *dsp, const MipDrawArgs *args, const MipOverlapTables *windows,
                   MipVector corner, MipTileScratch *scratch)
{
    Tile tile = {dsp, args, scratch, corner, {args->facts->active, mip_subsampled_area(args)}, 0};
    for (const MipLayerSet *set = args->sets; set < args->sets + args->set_count; set++) {
        const MipSources sources = mip_sources(args, set->outer);
        if (!sources.usable ||
            (set->sparse &&
             mip_is_idle(set, corner, mip_add(corner, mip_vector(MIP_TILE - 1, MIP_TILE - 1)))))
            continue;
        const uint16_t *window = windows->weights[set - args->sets];
        const int overlap = set->overlap;
        Crossing across[MIP_MAX_OVERLAP];
        for (int i = 0; i < overlap; i++)
            cross(&across[i], set, window, i, corner.x);
        for (int j = 0; j < overlap; j++) {
            Crossing down;
            cross(&down, set, window, j, corner.y);
            for (int i = 0; i < overlap; i++) {
                if (!set->sparse || !is_idle(set, &across[i], &down))
                    add_layer(&tile, set, sources, &across[i], &down);
            }
        }
    }
    for (int c = 0; c < args->sampling.components; c++)
        write_component(&tile, c);
}
