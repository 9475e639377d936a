#include "kernels/adm/decouple.cuh"
#include "kernels/adm/transform.cuh"

/* Where a thread works. */
struct Place {
    int lane, tile_row;
    int x, y;          /* of the lane's first position */
    MipAdmSpan owned;  /* the columns that this tile stores... */
    MipAdmSpan scored; /* ...and sums */
    bool owns_row, scores_row;
};

template <int positions> MIP_SHARED Place find_place(const MipAdmScaleWork &pass, unsigned tile)
{
    constexpr int owned_columns = MIP_WARP * positions - 2 * MIP_ADM_TILE_MARGIN;
    const MipAdmScale &scale = pass.scale;
    const int left = pass.first_column + int(tile % unsigned(pass.tiles_across)) * owned_columns;
    const int top = scale.y.needed.first - 1 + int(tile / unsigned(pass.tiles_across)) * MIP_ADM_OWNED_ROWS;
    Place place;
    place.lane = int(threadIdx.x % MIP_WARP);
    place.tile_row = int(threadIdx.x / MIP_WARP);
    place.x = left + place.lane * positions;
    place.y = top + place.tile_row;
    const int first = left + MIP_ADM_TILE_MARGIN, end = first + owned_columns;
    place.owned = {max(first, 0), min(end, scale.x.needed.end)};
    place.scored = {max(first, scale.x.scored.first), min(end, scale.x.scored.end)};
    place.owns_row = place.tile_row >= 1 && place.tile_row <= MIP_ADM_OWNED_ROWS;
    place.scores_row = place.owns_row && mip_adm_within(scale.y.scored, place.y);
    return place;
}

/* In pairs: owned columns begin at an even one, and rows are padded. */
template <int positions>
MIP_SHARED void store_approximation(MipPlane plane, const Place &place, const int32_t (&values)[positions])
{
    if (!plane.data || !place.owns_row)
        return;
    int32_t *row = reinterpret_cast<int32_t *>(mip_row(plane, place.y));
    MIP_UNROLL
    for (int i = 0; i < positions; i += 2) {
        if (mip_adm_within(place.owned, place.x + i))
            *reinterpret_cast<int2 *>(row + place.x + i) = make_int2(values[i], values[i + 1]);
    }
}

/* Lanes with bit `bit` set go on with `upper`, the others with `lower`, each adding its partner's. */
MIP_SHARED uint64_t fold_lanes(uint64_t lower, uint64_t upper, int lane, int bit)
{
    return (lane & bit ? upper : lower) + __shfl_xor_sync(MIP_ALL_LANES, lane & bit ? lower : upper, bit);
}

/* Adds the warp's sums to its row's. Eight lanes end up with each band. */
MIP_SHARED void add_to_row(const MipAdmScaleWork &pass, const Place &place, int kind,
                           const uint64_t (&sums)[MIP_ADM_BANDS])
{
    const uint64_t straight = fold_lanes(sums[MIP_ADM_H], sums[MIP_ADM_V], place.lane, 8);
    uint64_t sum = fold_lanes(straight, fold_lanes(sums[MIP_ADM_D], sums[MIP_ADM_D], 0, 8), place.lane, 16);
    MIP_UNROLL
    for (int bit = 4; bit; bit >>= 1)
        sum = fold_lanes(sum, sum, 0, bit);
    if (place.lane % 8 == 0 && place.lane / 8 < MIP_ADM_BANDS)
        atomicAdd(reinterpret_cast<unsigned long long *>(&pass.rows[place.y].of[kind][place.lane / 8]), sum);
}

template <bool finest, int positions>
MIP_SHARED void sum_energy(const MipAdmScaleWork &pass, const Place &place,
                           const int32_t (&reference)[positions][MIP_ADM_BANDS])
{
    uint64_t sums[MIP_ADM_BANDS] = {};
    MIP_UNROLL
    for (int i = 0; i < positions; i++) {
        MIP_UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++)
            sums[band] += mip_adm_energy_term(
                &pass.scale, finest, mip_adm_within(place.scored, place.x + i) ? reference[i][band] : 0);
    }
    add_to_row(pass, place, MIP_ADM_ENERGY, sums);
}

/* For each position of a tile, the sum of its spread and its left and right neighbours'. */
template <int positions> struct __align__(16) TileSpread
{
    int32_t of[MIP_ADM_TILE_ROWS][MIP_WARP][positions];
};

/* Casts the mask of a warp's row on the rows next to it, and gives the share of its own threshold. */
template <bool finest, int positions>
MIP_SHARED void cast_mask(const MipAdmScale &scale, const Place &place,
                          const int32_t (&part)[positions][MIP_ADM_BANDS], TileSpread<positions> &tile,
                          int32_t (&thresholds)[positions])
{
    int32_t spread[positions + 2] = {};
    MIP_UNROLL
    for (int i = 0; i < positions; i++) {
        MIP_UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const uint32_t masker = mip_adm_masker(finest, band, scale.weights[band], part[i][band]);
            spread[i + 1] += mip_adm_spread(finest, masker);
            thresholds[i] += mip_adm_centre(finest, masker);
        }
    }
    spread[0] = __shfl_up_sync(MIP_ALL_LANES, spread[positions], 1);
    spread[positions + 1] = __shfl_down_sync(MIP_ALL_LANES, spread[1], 1);
    MIP_UNROLL
    for (int i = 0; i < positions; i++) {
        const int32_t left = i == 0 && place.x == 0 ? spread[i + 2] : spread[i];
        const int32_t right = place.x + i == scale.x.size - 1 ? spread[i + 1] : spread[i + 2];
        thresholds[i] += left + right;
        tile.of[place.tile_row][place.lane][i] = left + spread[i + 1] + right;
    }
}

template <bool finest, int positions>
MIP_SHARED void sum_excess(const MipAdmScaleWork &pass, const Place &place, int kind,
                           const int32_t (&part)[positions][MIP_ADM_BANDS], const TileSpread<positions> &tile,
                           const int32_t (&thresholds)[positions])
{
    const int top = place.y - place.tile_row;
    const int32_t *above = tile.of[mip_adm_fold(place.y - 1, pass.scale.y.size) - top][place.lane];
    const int32_t *below = tile.of[mip_adm_fold(place.y + 1, pass.scale.y.size) - top][place.lane];
    uint64_t sums[MIP_ADM_BANDS] = {};
    MIP_UNROLL
    for (int i = 0; i < positions; i++) {
        /* A position that is not scored gets a threshold that nothing exceeds. */
        const int32_t threshold = thresholds[i] + above[i] + below[i];
        MIP_UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++)
            sums[band] += mip_adm_excess_term(&pass.scale, finest, band, part[i][band],
                                              mip_adm_within(place.scored, place.x + i)
                                                  ? threshold
                                                  : INT32_MAX >> mip_adm_threshold_bits(finest, band));
    }
    add_to_row(pass, place, kind, sums);
}

template <class Sample, int scored_parts> MIP_SHARED void run_tile(const MipAdmScaleWork &pass, unsigned tile)
{
    constexpr bool finest = Lane<Sample>::finest;
    constexpr int positions = Lane<Sample>::positions;
    __shared__ TileSpread<positions> spreads[scored_parts];
    const MipAdmScale &scale = pass.scale;
    const Place place = find_place<positions>(pass, tile);
    const bool masks = mip_adm_within(scale.y.masking, place.y) && place.scored.first < place.scored.end;

    Parts<positions> parts;
    int32_t thresholds[scored_parts][positions] = {};
    if (masks || (place.owns_row && place.y < scale.y.needed.end)) {
        Window<Sample> windows[MIP_ADM_PICTURES] = {};
        load_windows(pass, place.x, place.y, windows);
        const Coefficients<positions> reference = transform(scale, windows[MIP_ADM_REFERENCE]);
        store_approximation(pass.approximations[MIP_ADM_REFERENCE], place, reference.approximation);
        const Coefficients<positions> distorted = transform(scale, windows[MIP_ADM_DISTORTED]);
        store_approximation(pass.approximations[MIP_ADM_DISTORTED], place, distorted.approximation);
        if (masks) {
            if (place.scores_row)
                sum_energy<finest>(pass, place, reference.details);
            parts = scale.whole_gain ? decouple<finest, true>(scale, reference.details, distorted.details)
                                     : decouple<finest, false>(scale, reference.details, distorted.details);
            MIP_UNROLL
            for (int part = 0; part < scored_parts; part++)
                cast_mask<finest>(scale, place, parts.of[MIP_ADM_ADDITIVE - part], spreads[part],
                                  thresholds[part]);
        }
    }
    __syncthreads();
    if (masks && place.scores_row) {
        MIP_UNROLL
        for (int part = 0; part < scored_parts; part++)
            sum_excess<finest>(pass, place, part, parts.of[part], spreads[part], thresholds[part]);
    }
}

/* Rounds and adds the rows that the previous step summed, and zeroes them for the next. */
MIP_SHARED void total_rows(const MipAdmScaleWork &pass)
{
    constexpr int per_row = MIP_ADM_SUM_KINDS * MIP_ADM_BANDS, groups = MIP_ADM_THREADS / per_row;
    __shared__ uint64_t partial[groups][per_row];
    const int group = int(threadIdx.x) / per_row, index = int(threadIdx.x) % per_row;
    const int kind = index / MIP_ADM_BANDS, band = index % MIP_ADM_BANDS;
    uint64_t sum = 0;
    if (group < groups) {
        const MipAdmSpan rows = pass.scale.y.scored;
        for (int y = rows.first + group; y < rows.end; y += groups)
            sum += mip_adm_round_row(&pass.scale, kind, pass.previous_rows[y].of[kind][band]);
        for (int y = rows.first + group; y < rows.end; y += groups)
            pass.previous_rows[y].of[kind][band] = 0;
        partial[group][index] = sum;
    }
    __syncthreads();
    if (group == 0) {
        for (int i = 1; i < groups; i++)
            sum += partial[i][index];
        pass.total->of[kind][band] = sum;
    }
}

template <class Sample, int scored_parts> MIP_SHARED void step(const MipAdmStepArgs &args)
{
    if (blockIdx.x < MIP_ADM_SCALES) {
        if (args.passes[blockIdx.x].total)
            total_rows(args.passes[blockIdx.x]);
        return;
    }
    unsigned tile = blockIdx.x - MIP_ADM_SCALES;
    int index = 0;
    while (tile >= unsigned(args.passes[index].tiles))
        tile -= unsigned(args.passes[index++].tiles);
    if (index == 0)
        run_tile<Sample, scored_parts>(args.passes[0], tile);
    else
        run_tile<int32_t, scored_parts>(args.passes[index], tile);
}

/* One step of ADM, for 8- or 16-bit samples, without or with aim. Reference: src/adm/dsp.c.
 * Mapping: a block takes a tile of one scale from the wavelet to the sums; a warp has one row of it, a lane
 *          four positions at scale 0 and two at the others.
 * Traffic: reads the needed part of each input and writes the approximation band. The details stay in
 *          registers, and one word for each position passes through shared memory. With some 300
 *          instructions for each position, memory is not the limit.
 * Edges:   lanes at a row's ends load single folded samples; nothing beyond a row is read.
 * Exact:   a row's terms are added modulo 2^64, in any order, and rounded by the next step, once whole. */
MIP_KERNEL(adm_step_8, MipAdmStepArgs, MIP_ADM_THREADS, 2)
{
    step<uint8_t, 1>(args);
}

MIP_KERNEL(adm_step_16, MipAdmStepArgs, MIP_ADM_THREADS, 2)
{
    step<uint16_t, 1>(args);
}

MIP_KERNEL(adm_step_8_aim, MipAdmStepArgs, MIP_ADM_THREADS, 2)
{
    step<uint8_t, MIP_ADM_PARTS>(args);
}

MIP_KERNEL(adm_step_16_aim, MipAdmStepArgs, MIP_ADM_THREADS, 2)
{
    step<uint16_t, MIP_ADM_PARTS>(args);
}
