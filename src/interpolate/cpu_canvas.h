/* A tile of the new frame on the CPU: sampling both frames for it, and writing it out. How samples are
 * weighed is left to the caller. */
#ifndef MIP_INTERPOLATE_CPU_CANVAS_H
#define MIP_INTERPOLATE_CPU_CANVAS_H

#include <string.h>

#include "interpolate/dsp.h"

_Static_assert((int)MIP_TILE == (int)MIP_MAX_SAMPLED && MIP_TILE == 4 * MIP_PATCH,
               "the tile that the loops are written for");

typedef struct MipCanvas {
    MipWarpDsp warp;
    const MipDrawArgs *args;
    MipTileSamples *samples; /* for each component */
    MipVector corner;
    MipRect areas[2]; /* the active area at full size, and subsampled */
} MipCanvas;

MIP_SHARED MipCanvas mip_canvas(MipWarpDsp warp, const MipDrawArgs *args, MipTileSamples *samples,
                                MipVector corner)
{
    return (MipCanvas){warp, args, samples, corner, {args->facts->active, mip_subsampled_area(args)}};
}

/* Whole patches of the tile that share their offsets. */
typedef struct MipPart {
    MipRect rect;
    MipVector offsets[2];
    bool claimed;
} MipPart;

/* Components `first` to `end` - 1, which share their subsampling. Strips may overhang to the right, so parts
 * are sampled from left to right. */
MIP_SHARED void mip_sample_components(const MipCanvas *canvas, const MipPart *part, MipSources sources,
                                      int first, int end)
{
    const MipSampling sampling = canvas->args->sampling;
    const MipVector shift = mip_subsampling(sampling, first);
    const int bytes = sampling.depth > 8 ? 2 : 1;
    const MipRect area = canvas->areas[mip_is_chroma(first)];
    const MipVector start = mip_vector(part->rect.left >> shift.x, part->rect.top >> shift.y);
    const MipVector size =
        mip_subtract(mip_vector(part->rect.right >> shift.x, part->rect.bottom >> shift.y), start);
    const MipVector origin =
        mip_vector((canvas->corner.x >> shift.x) + start.x - 1, (canvas->corner.y >> shift.y) + start.y - 1);
    const MipFrame *frames[2] = {&canvas->args->frames[sources.earlier],
                                 &canvas->args->frames[sources.later]};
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
            strips[i].out = &canvas->samples[c][i][start.y * MIP_SAMPLES_STRIDE + start.x];
        }
        canvas->warp.filter(strips, size.x, size.y, sampling.depth);
    }
}

MIP_SHARED void mip_sample_part(const MipCanvas *canvas, const MipPart *part, MipSources sources)
{
    mip_sample_components(canvas, part, sources, 0, 1);
    if (canvas->args->sampling.components > 1)
        mip_sample_components(canvas, part, sources, 1, MIP_ALPHA);
    if (canvas->args->sampling.components > MIP_ALPHA)
        mip_sample_components(canvas, part, sources, MIP_ALPHA, MIP_ALPHA + 1);
}

MIP_SHARED bool mip_may_have_flaws(const MipCanvas *canvas, const MipPart *part)
{
    bool inside = true;
    for (int i = 0; i < 2; i++) {
        const MipVector at = mip_add(canvas->corner, mip_whole_pixels(part->offsets[i]));
        inside &= mip_contains(canvas->areas[0], at.x + part->rect.left, at.y + part->rect.top) &&
                  mip_contains(canvas->areas[0], at.x + part->rect.right - 1, at.y + part->rect.bottom - 1);
    }
    return part->claimed || !inside;
}

/* Makes both samples of a pixel the one from frame `kept`. */
MIP_SHARED void mip_use_alone(const MipCanvas *canvas, int x, int y, int kept)
{
    const MipSampling sampling = canvas->args->sampling;
    for (int c = 0; c < sampling.components; c++) {
        const MipVector shift = mip_subsampling(sampling, c);
        const int at = (y >> shift.y) * MIP_SAMPLES_STRIDE + (x >> shift.x);
        if (mip_begins_sample(sampling, c, x, y))
            canvas->samples[c][!kept][at] = canvas->samples[c][kept][at];
    }
}

/* `differences` may be NULL. */
MIP_SHARED void mip_remedy_part(const MipCanvas *canvas, const MipPart *part, bool outer,
                                uint16_t (*differences)[MIP_TILE])
{
    const MipSurface claims = part->claimed ? canvas->args->claims : (MipSurface){0};
    const MipRect active = canvas->areas[0];
    const MipVector earlier = mip_add(canvas->corner, mip_whole_pixels(part->offsets[0]));
    const MipVector later = mip_add(canvas->corner, mip_whole_pixels(part->offsets[1]));
    for (int y = part->rect.top; y < part->rect.bottom; y++) {
        for (int x = part->rect.left; x < part->rect.right; x += MIP_PATCH) {
            const uint32_t earlier_flaws = mip_packed_flaws(active, claims, 0, earlier.x + x, earlier.y + y);
            const uint32_t later_flaws = mip_packed_flaws(active, claims, 1, later.x + x, later.y + y);
            if (!(earlier_flaws | later_flaws))
                continue;
            const MipPackedRemedy remedy = mip_packed_remedy(earlier_flaws, later_flaws, outer);
            for (int i = 0; i < MIP_PATCH && remedy.differences >> 8 * i; i++) {
                const uint8_t difference = (uint8_t)(remedy.differences >> 8 * i);
                if (difference && differences)
                    differences[y][x + i] = difference;
                if ((remedy.alone[0] | remedy.alone[1]) >> 8 * i & 1)
                    mip_use_alone(canvas, x + i, y, remedy.alone[1] >> 8 * i & 1);
            }
        }
    }
}

/* Of a component's rows in MipTileValues. */
MIP_SHARED int mip_values_width(MipVector subsampling)
{
    return subsampling.x ? MIP_STRIP : MIP_TILE;
}

/* A subsampled sample takes the weight of the first pixel that it covers. Its rows are at least a strip
 * wide, so 4:1:1 has some to spare. */
MIP_SHARED void mip_subsample_weights(MipSampling sampling, const MipTileValues *restrict full,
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

MIP_SHARED void mip_put_tile(const MipCanvas *canvas, int component, const MipTileValues *values)
{
    const MipDrawArgs *args = canvas->args;
    const MipSampling sampling = args->sampling;
    const MipVector shift = mip_subsampling(sampling, component);
    const MipSurface plane = args->frames[1].planes[component];
    const MipPictureView picture = args->picture;
    const int left = canvas->corner.x >> shift.x, top = canvas->corner.y >> shift.y;
    const int columns = mip_min(MIP_TILE >> shift.x, plane.width - left);
    for (int y = 0; y < mip_min(MIP_TILE >> shift.y, plane.height - top); y++) {
        const uint16_t *row = &values->at[y * mip_values_width(shift)];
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

#endif
