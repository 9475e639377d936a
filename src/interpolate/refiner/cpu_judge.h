/* Judging on the CPU. The file of each instruction set compiles it, and may define MIP_WEIGH_VOTES first. */
#ifndef MIP_INTERPOLATE_REFINER_CPU_JUDGE_H
#define MIP_INTERPOLATE_REFINER_CPU_JUDGE_H

#include "interpolate/cpu_canvas.h"
#include "interpolate/refiner/dsp.h"

enum { MIP_TILE_CELLS = MIP_TILE / MIP_PATCH, MIP_SLAB_TILES = MIP_STRIPE / MIP_TILE_CELLS };
_Static_assert((int)MIP_TILE_CELLS == (int)MIP_STRIPE_ROWS, "a slab is one row of tiles");

/* The weights of four rows of a tile, from the votes of their four cells. Returns whether any is not zero. */
MIP_SHARED bool mip_weigh_votes(const MipSquare votes[MIP_TILE_CELLS], uint16_t *weights)
{
    int any = 0;
    for (int i = 0; i < MIP_PATCH * MIP_TILE; i++) {
        weights[i] = (uint16_t)mip_vote_weight(
            votes[i % MIP_TILE / MIP_PATCH].at[i / MIP_TILE * MIP_PATCH + i % MIP_PATCH]);
        any |= weights[i];
    }
    return any;
}

#ifndef MIP_WEIGH_VOTES
#define MIP_WEIGH_VOTES mip_weigh_votes
#endif

/* One lead over a slab. */
typedef struct MipBallot {
    MipOffer offers[MIP_STRIPE_ROWS][MIP_STRIPE];
    MipSquare votes[2][MIP_STRIPE_ROWS][MIP_STRIPE];
} MipBallot;

/* Returns whether any cell has the lead. */
MIP_SHARED bool mip_gather_leads(const MipLeads *leads, int k, MipVector first, MipBallot *ballot)
{
    int standing = 0;
    for (int y = 0; y < MIP_STRIPE_ROWS; y++) {
        for (int x = 0; x < MIP_STRIPE; x++) {
            ballot->offers[y][x] =
                mip_offer(leads, k, mip_times(mip_add(first, mip_vector(x, y)), MIP_PATCH));
            standing |= ballot->offers[y][x].standing;
        }
    }
    return standing;
}

/* `biases` are those of the last layer, with the priors. */
MIP_SHARED void mip_vote(const MipJudgeLeadsArgs *args, MipNetworkDsp network, int k, MipVector first,
                         int32_t biases[2][MIP_GROUP], MipBallot *ballot)
{
    enum { ROW_BYTES = (MIP_STRIPE + 2) * MIP_GROUP };
    uint8_t remaining[MIP_STRIPE_ROWS + 2][ROW_BYTES], judged[MIP_STRIPE * MIP_GROUP];
    for (int y = 0; y < MIP_STRIPE_ROWS + 2; y++) {
        const uint8_t *features = mip_tensor_at(args->features, k, first.x - 1, first.y + y - 1),
                      *amounts = mip_tensor_at(args->held_back, 0, first.x - 1, first.y + y - 1);
        MIP_KEEP_LOOP
        for (int i = 0; i < ROW_BYTES; i++)
            remaining[y][i] = mip_excess(features[i], amounts[i]);
    }
    const MipFilter *filter = mip_filter(args->layers[0], 0);
    MipStripe stripes[3] = {{args->layers[0].shape,
                             filter,
                             filter->biases,
                             {remaining[0], 0, ROW_BYTES},
                             {1, 0},
                             judged,
                             MIP_STRIPE,
                             MIP_MOST_ACTIVE}};
    for (int side = 0; side < 2; side++)
        stripes[1 + side] = (MipStripe){args->layers[1].shape,
                                        mip_filter(args->layers[1], side),
                                        biases[side],
                                        {judged},
                                        {0, 0},
                                        NULL,
                                        MIP_STRIPE,
                                        UINT8_MAX};
    for (int y = 0; y < MIP_STRIPE_ROWS; y++) {
        stripes[0].first.y = 1 + y;
        network.convolve(&stripes[0]);
        for (int side = 0; side < 2; side++) {
            stripes[1 + side].out = (uint8_t *)ballot->votes[side][y];
            network.convolve(&stripes[1 + side]);
            for (int x = 0; x < MIP_STRIPE && k >= MIP_FIRST_STRAY_LEAD; x++) {
                if (!ballot->offers[y][x].standing)
                    ballot->votes[side][y][x] = (MipSquare){{0}};
            }
        }
    }
}

/* Sums of samples beyond 12 bits outgrow 32 bits. */
typedef union MipTileSums {
    uint32_t narrow[MIP_TILE_AREA];
    uint64_t wide[MIP_TILE_AREA];
} MipTileSums;

typedef struct MipTally {
    uint32_t totals[MIP_TILE_AREA];
    MipTileSums sums[4];
} MipTally;

MIP_SHARED bool mip_needs_wide_sums(MipSampling sampling)
{
    return sampling.depth > 12;
}

MIP_SHARED bool mip_same_samples(const MipLead *a, const MipLead *b)
{
    return a == b || (!memcmp(a->offsets, b->offsets, sizeof a->offsets) && a->claimed == b->claimed);
}

/* Samples as few rectangles as it can: bands of equal rows, and in them runs of equal cells. */
MIP_SHARED void mip_sample_leads(const MipCanvas *canvas, const MipBallot *ballot, int tile)
{
    MipPart flawed[MIP_TILE_CELLS * MIP_TILE_CELLS];
    int flawed_count = 0;
    for (int top = 0, bottom = 1; top < MIP_TILE_CELLS; top = bottom++) {
        const MipOffer *row = &ballot->offers[top][tile * MIP_TILE_CELLS];
        for (bool alike = true; alike && bottom < MIP_TILE_CELLS; bottom += alike) {
            for (int x = 0; x < MIP_TILE_CELLS; x++)
                alike &=
                    mip_same_samples(row[x].lead, ballot->offers[bottom][tile * MIP_TILE_CELLS + x].lead);
        }
        for (int left = 0, right = 1; left < MIP_TILE_CELLS; left = right++) {
            while (right < MIP_TILE_CELLS && mip_same_samples(row[left].lead, row[right].lead))
                right++;
            const MipPart part = {{left * MIP_PATCH, top * MIP_PATCH, right * MIP_PATCH, bottom * MIP_PATCH},
                                  {mip_lead_offset(*row[left].lead, 0), mip_lead_offset(*row[left].lead, 1)},
                                  row[left].lead->claimed};
            mip_sample_part(canvas, &part, mip_sources(canvas->args, false));
            if (mip_may_have_flaws(canvas, &part))
                flawed[flawed_count++] = part;
        }
    }
    for (int i = 0; i < flawed_count; i++)
        mip_remedy_part(canvas, &flawed[i], false, NULL);
}

MIP_SHARED_INLINE void mip_add_samples(MipTileSums *restrict sums, const MipTileValues *restrict weights,
                                       const uint16_t *restrict earlier, const uint16_t *restrict later,
                                       int width, int rows, bool wide)
{
    for (int y = 0; y < rows; y++) {
        MIP_KEEP_LOOP
        for (int x = 0; x < width; x++) {
            const int at = y * width + x, from = y * MIP_SAMPLES_STRIDE + x;
            if (wide)
                sums->wide[at] +=
                    (uint32_t)weights[0].at[at] * earlier[from] + (uint32_t)weights[1].at[at] * later[from];
            else
                sums->narrow[at] += (uint32_t)((int16_t)weights[0].at[at] * (int16_t)earlier[from] +
                                               (int16_t)weights[1].at[at] * (int16_t)later[from]);
        }
    }
}

MIP_SHARED void mip_count_ballot(const MipCanvas *canvas, const MipBallot *ballot, int tile, MipTally *tally)
{
    const MipSampling sampling = canvas->args->sampling;
    MipTileValues weights[2][2]; /* at full size and subsampled, for each frame */
    bool any = false;
    for (int i = 0; i < 2 * MIP_TILE_CELLS; i++)
        any |= MIP_WEIGH_VOTES(&ballot->votes[i % 2][i / 2][tile * MIP_TILE_CELLS],
                               &weights[0][i % 2].at[i / 2 * MIP_PATCH * MIP_TILE]);
    if (!any)
        return;
    mip_sample_leads(canvas, ballot, tile);
    for (int i = 0; i < MIP_TILE_AREA; i++)
        tally->totals[i] += (uint16_t)(weights[0][0].at[i] + weights[0][1].at[i]);
    for (int side = 0; side < 2 && sampling.components > 1; side++)
        mip_subsample_weights(sampling, &weights[0][side], &weights[1][side]);
    for (int c = 0; c < sampling.components; c++) {
        const MipVector shift = mip_subsampling(sampling, c);
        const uint16_t *earlier = canvas->samples[c][0], *later = canvas->samples[c][1];
        const int rows = MIP_TILE >> shift.y;
        if (mip_needs_wide_sums(sampling))
            mip_add_samples(&tally->sums[c], weights[mip_is_chroma(c)], earlier, later,
                            mip_values_width(shift), rows, true);
        else if (shift.x)
            mip_add_samples(&tally->sums[c], weights[1], earlier, later, MIP_STRIP, rows, false);
        else
            mip_add_samples(&tally->sums[c], weights[mip_is_chroma(c)], earlier, later, MIP_TILE, rows,
                            false);
    }
}

/* The quotient of doubles has the same whole part as the exact one, and compilers vectorise it. */
MIP_SHARED void mip_write_tally(const MipCanvas *canvas, const MipTally *tally, MipSurface draft,
                                int component)
{
    const MipSampling sampling = canvas->args->sampling;
    const MipVector shift = mip_subsampling(sampling, component),
                    corner = mip_vector(canvas->corner.x >> shift.x, canvas->corner.y >> shift.y);
    const int width = mip_values_width(shift), columns = mip_min(MIP_TILE >> shift.x, draft.width - corner.x);
    MipTileValues means;
    for (int y = 0; y < mip_min(MIP_TILE >> shift.y, draft.height - corner.y); y++) {
        const uint32_t *totals = &tally->totals[(y << shift.y) * MIP_TILE];
        double sums[MIP_TILE];
        for (int x = 0; x < columns; x++)
            sums[x] = mip_needs_wide_sums(sampling) ? (double)tally->sums[component].wide[y * width + x]
                                                    : (double)tally->sums[component].narrow[y * width + x];
        for (int x = 0; x < columns; x++) {
            const int total = (int)totals[x << shift.x] + MIP_DRAFT_WEIGHT,
                      rest = MIP_DRAFT_WEIGHT *
                                 mip_stored_sample(draft, sampling.depth, corner.x + x, corner.y + y) +
                             total / 2;
            means.at[y * width + x] = (uint16_t)(int)((sums[x] + rest) / total);
        }
    }
    mip_put_tile(canvas, component, &means);
}

__attribute__((flatten)) static void mip_judge_slab(const MipJudgeLeadsArgs *args, MipNetworkDsp network,
                                                    MipWarpDsp warp, MipVector first)
{
    const int tiles = mip_min((args->features.columns - first.x) / MIP_TILE_CELLS, MIP_SLAB_TILES);
    const int components = args->draw.sampling.components;
    int32_t biases[2][MIP_GROUP];
    for (int i = 0; i < 2 * MIP_GROUP; i++) {
        const MipFilter *filter = mip_filter(args->layers[1], i / MIP_GROUP);
        biases[i / MIP_GROUP][i % MIP_GROUP] =
            filter->biases[i % MIP_GROUP] +
            args->priors[i / MIP_GROUP] * (1 << filter->shifts[i % MIP_GROUP]);
    }
    _Alignas(32) MipTileSamples samples[4];
    MipCanvas canvases[MIP_SLAB_TILES];
    MipTally tallies[MIP_SLAB_TILES];
    for (int tile = 0; tile < tiles; tile++) {
        canvases[tile] = mip_canvas(warp, &args->draw, samples,
                                    mip_vector(first.x * MIP_PATCH + tile * MIP_TILE, first.y * MIP_PATCH));
        memset(&tallies[tile], 0, offsetof(MipTally, sums) + (size_t)components * sizeof(MipTileSums));
    }
    for (int k = 0, leads = mip_judged_leads(args); k < leads; k++) {
        MipBallot ballot;
        if (!mip_gather_leads(&args->leads, k, first, &ballot))
            continue;
        mip_vote(args, network, k, first, biases, &ballot);
        for (int tile = 0; tile < tiles; tile++)
            mip_count_ballot(&canvases[tile], &ballot, tile, &tallies[tile]);
    }
    for (int i = 0; i < tiles * components; i++)
        mip_write_tally(&canvases[i / components], &tallies[i / components],
                        args->draft.planes[i % components], i % components);
}

#endif
