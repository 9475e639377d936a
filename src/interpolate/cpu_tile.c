#include "interpolate/cpu_tile.h"

#include "interpolate/cpu_canvas.h"

typedef struct Tile {
    MipCanvas canvas;
    const MipTileDsp *dsp;
    MipTileScratch *scratch;
    int layers; /* finished so far */
} Tile;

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

static void weigh_and_mix(Tile *tile, int mix)
{
    const MipSampling sampling = tile->canvas.args->sampling;
    MipTileScratch *scratch = tile->scratch;
    const int layer = tile->layers++;
    tile->dsp->own.weigh(&scratch->layer, &scratch->weights[0][layer]);
    if (sampling.components > 1)
        mip_subsample_weights(sampling, &scratch->weights[0][layer], &scratch->weights[1][layer]);
    for (int c = 0; c < sampling.components; c++) {
        const MipVector shift = mip_subsampling(sampling, c);
        tile->dsp->own.mix(scratch->samples[c][0], scratch->samples[c][1], mip_values_width(shift),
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
    const MipSampling sampling = tile->canvas.args->sampling;
    MipLayerTile *layer = &tile->scratch->layer;
    MipPart flawed[(MIP_TILE / MIP_PATCH) * (MIP_TILE / MIP_PATCH)];
    int flawed_count = 0;
    for (int j = 0; j < down->count; j++) {
        for (int i = 0; i < across->count; i++) {
            const MipPrediction prediction =
                set->predictions[mip_block_index(set->grid, 0, across->blocks[i], down->blocks[j])];
            const MipPart part = {
                {across->edges[i], down->edges[j], across->edges[i + 1], down->edges[j + 1]},
                {{prediction.earlier_x, prediction.earlier_y}, {prediction.later_x, prediction.later_y}},
                prediction.claimed};
            mip_sample_part(&tile->canvas, &part, sources);
            const uint64_t four_biases = (uint64_t)prediction.bias * 0x0001000100010001u;
            const uint64_t four_gains = (uint64_t)prediction.gain * 0x0001000100010001u;
            for (int y = part.rect.top; y < part.rect.bottom; y += MIP_PATCH) {
                for (int x = part.rect.left; x < part.rect.right; x += MIP_PATCH) {
                    memcpy(&layer->biases[y / MIP_PATCH][x], &four_biases, sizeof four_biases);
                    memcpy(&layer->gains[y / MIP_PATCH][x], &four_gains, sizeof four_gains);
                }
            }
            if (mip_may_have_flaws(&tile->canvas, &part))
                flawed[flawed_count++] = part;
        }
    }
    tile->dsp->own.differ(tile->scratch->samples, mip_compared_components(tile->canvas.args), sampling.depth,
                          layer);

    for (int i = 0; i < flawed_count; i++)
        mip_remedy_part(&tile->canvas, &flawed[i], set->outer, layer->differences);
    memcpy(layer->across, across->weights, sizeof layer->across);
    memcpy(layer->down, down->weights, sizeof layer->down);
    layer->least_weight = !set->sparse;
    weigh_and_mix(tile, sources.mix);
}

static void write_component(const Tile *tile, int component)
{
    const MipSampling sampling = tile->canvas.args->sampling;
    const MipVector shift = mip_subsampling(sampling, component);
    const int width = mip_values_width(shift);
    MipTileValues means;
    tile->dsp->own.average(tile->scratch->weights[mip_is_chroma(component)],
                           tile->scratch->predictions[component], tile->layers, width * (MIP_TILE >> shift.y),
                           sampling.depth, &means);
    mip_put_tile(&tile->canvas, component, &means);
}

void mip_tabulate_draw(const MipDrawArgs *args, MipDrawTables *tables)
{
    for (int i = 0; i < (int)sizeof tables->trust_bytes[0]; i++) {
        const int trust = mip_trust(MIP_LEAST_DOUBT + i);
        tables->trust_bytes[0][i] = (uint8_t)trust;
        tables->trust_bytes[1][i] = (uint8_t)(trust >> 8);
    }
    for (int i = 0; i < args->set_count; i++) {
        const MipLayerSet *set = &args->sets[i];
        const int side = set->overlap << mip_picture_shift(set->grid);
        MipOverlapWindow *window = &tables->windows[i];
        for (int at = 0; at < (int)MIP_COUNT(window->words); at++) {
            window->words[at] = (uint16_t)mip_overlap_weight(at % side, side, set->window_scale);
            window->doubled[at] = window->words[at] * 0x10001u;
        }
    }
}

void mip_draw_tile(const MipTileDsp *dsp, const MipDrawArgs *args, const MipDrawTables *tables,
                   MipVector corner, MipTileScratch *scratch)
{
    Tile tile = {mip_canvas(dsp->warp, args, scratch->samples, corner), dsp, scratch, 0};
    for (const MipLayerSet *set = args->sets; set < args->sets + args->set_count; set++) {
        const MipSources sources = mip_sources(args, set->outer);
        if (!sources.usable ||
            (set->sparse &&
             mip_is_idle(set, corner, mip_add(corner, mip_vector(MIP_TILE - 1, MIP_TILE - 1)))))
            continue;
        const uint16_t *window = tables->windows[set - args->sets].words;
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
