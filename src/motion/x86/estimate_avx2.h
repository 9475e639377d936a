/* mip_pass_estimate() for AVX2, over a row in groups of blocks. */
#ifndef MIP_MOTION_X86_ESTIMATE_AVX2_H
#define MIP_MOTION_X86_ESTIMATE_AVX2_H

#include "motion/x86/group_avx2.h"

#include "kernels/motion/estimate.h"

_Static_assert((int)MIP_MAX_CANDIDATES <= (int)ROUND, "they are one round");

/* Where a row of blocks finds its entries in the field before. */
typedef struct Heritage {
    MipField in;
    int direction;
    int coarser, scale_bits;
} Heritage;

WIDE_INLINE Heritage heritage_of(const MipEstimateArgs *args, int direction)
{
    static MipMotion const no_motion = {0, 0, MIP_NO_SCORE};
    const MipGrid grid = args->out.grid;
    if (!args->in.blocks)
        return (Heritage){{(MipMotion *)&no_motion, {.columns = 1, .rows = 1}}};
    return (Heritage){args->in, direction, mip_picture_shift(args->in.grid) - mip_picture_shift(grid),
                      args->in.grid.level - grid.level};
}

/* The first or second dword of eight entries in a row of that field. */
WIDE_INLINE __m256i gather_entries(const Heritage *heritage, __m256i columns, int row, int dword)
{
    const MipGrid grid = heritage->in.grid;
    const __m256i clamped =
        _mm256_min_epi32(_mm256_max_epi32(columns, _mm256_setzero_si256()), all_dwords(grid.columns - 1));
    return _mm256_i32gather_epi32(
        (const int *)&heritage->in.blocks[mip_block_index(grid, heritage->direction, 0, row)] + dword,
        clamped, sizeof(MipMotion));
}

WIDE_INLINE __m256i inherited_vectors(const Heritage *heritage, __m256i columns, int row)
{
    return _mm256_sll_epi16(gather_entries(heritage, columns, row, 0),
                            _mm_cvtsi32_si128(heritage->scale_bits));
}

WIDE_INLINE __m256i parents_of(const Heritage *heritage, __m256i columns)
{
    return _mm256_sra_epi32(columns, _mm_cvtsi32_si128(heritage->coarser));
}

/* mip_begin_estimate() */
WIDE_INLINE void begin_group(Group *group, const Heritage *heritage, __m256i columns, int row)
{
    __m256i least_costs = all_dwords(MIP_NO_SCORE);
    MIP_FLATTEN
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const __m256i beside =
            parents_of(heritage, _mm256_add_epi32(columns, all_dwords(mip_neighbour(i).x)));
        const int its_row = (row + mip_neighbour(i).y) >> heritage->coarser;
        group->neighbours[i] = inherited_vectors(heritage, beside, its_row);
        least_costs = _mm256_min_epi32(least_costs, gather_entries(heritage, beside, its_row, 1));
    }
    const Eight least = {least_costs};
    MIP_KEEP_LOOP
    for (int block = 0; block < GROUP; block++)
        group->outside_differences.dwords[block] = mip_outside_difference(least.dwords[block]);
    const __m256i parents = parents_of(heritage, columns),
                  own = inherited_vectors(heritage, parents, row >> heritage->coarser);
    group->best =
        (Ranks){all_dwords(NO_RANK),
                _mm256_min_epi16(_mm256_max_epi16(own, all_words(-group->limit)), all_words(group->limit)),
                gather_entries(heritage, parents, row >> heritage->coarser, 1)};
}

/* All ones where not mip_moves_with_neighbours(). */
WIDE_INLINE __m256i at_boundaries(const Group *group)
{
    __m256i furthest = _mm256_setzero_si256();
    for (int i = 0; i < MIP_NEIGHBOURS; i++)
        furthest = _mm256_max_epi32(furthest, distances(group->best.vectors, group->neighbours[i]));
    return _mm256_cmpgt_epi32(furthest, all_dwords(MIP_PIXEL - 1));
}

/* mip_try_candidates(). A group begins in an even column. */
WIDE_INLINE void try_candidates(Group *group, const MipCandidates *candidates, const Heritage *heritage,
                                __m256i columns, int row)
{
    const __m256i own = group->best.vectors, mirror = _mm256_setr_epi32(-1, 1, -1, 1, -1, 1, -1, 1),
                  alike = all_dwords(group->fractional ? MIP_ALIKE_FRACTIONAL : MIP_ALIKE_WHOLE);
    Round round;
    round.count = 0;
    for (int i = 0; i < candidates->count; i++) {
        const MipCandidate candidate = candidates->list[i];
        __m256i vectors = own, wanted = group->searching;
        if (candidate.kind != MIP_CANDIDATE_OWN) {
            vectors = _mm256_setzero_si256();
            if (candidate.kind == MIP_CANDIDATE_NEIGHBOUR)
                vectors =
                    inherited_vectors(heritage,
                                      _mm256_add_epi32(parents_of(heritage, columns),
                                                       _mm256_sign_epi32(all_dwords(candidate.x), mirror)),
                                      (row >> heritage->coarser) + (row % 2 ? candidate.y : -candidate.y));
            wanted &= _mm256_cmpgt_epi32(distances(vectors, own), alike);
        }
        round.vectors[round.count] = vectors;
        round.wanted[round.count] = wanted;
        round.count += signs_of_dwords(wanted) != 0;
    }
    try_round(group, &round);
}

WIDE_INLINE void search_group(Group *group, const MipEstimateArgs *args, const Heritage *heritage,
                              MipItem first, int count)
{
    const __m256i columns = _mm256_add_epi32(all_dwords(first.x), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    begin_group(group, heritage, columns, first.y);
    group->searching = _mm256_cmpgt_epi32(all_dwords(first.x + count), columns);
    if (args->boundaries_only)
        group->searching &= at_boundaries(group);
    if (!signs_of_dwords(group->searching))
        return;
    hold_areas(group);
    try_candidates(group, &args->candidates, heritage, columns, first.y);
    if (args->radius)
        try_squares(group, args->radius);
    if (args->tries_fast_pan)
        try_round(group,
                  &(Round){{eight_of(mip_fast_pan(args->pair.facts, first.z))}, {group->searching}, 1});
}

static void estimate_row_avx2(const void *opaque, int columns, int y, int z)
{
    /* The compiler can tell that no store changes a copy. */
    const MipEstimateArgs copy = *(const MipEstimateArgs *)opaque, *args = &copy;
    const Heritage heritage = heritage_of(args, z);
    MipEstimate estimate;
    mip_begin_estimate(&estimate, args, (MipItem){0, y, z, 0, 1, 1});
    Group group = {estimate.matcher, 1 << args->out.grid.block_shift, estimate.smoothness, estimate.limit,
                   estimate.fractional};
    for (int x = 0; x < columns; x += GROUP, group.matcher.corner.x += GROUP * group.block_side) {
        const int count = mip_min(columns - x, GROUP);
        search_group(&group, args, &heritage, (MipItem){x, y, z}, count);
        const Eight vectors = {group.best.vectors}, costs = {group.best.costs};
        for (int block = 0; block < count; block++) {
            estimate.item.x = x + block;
            estimate.matcher = matcher_in(&group, block);
            estimate.best = vector_in(vectors.dwords[block]);
            mip_store_estimate(&estimate, args, costs.dwords[block]);
        }
    }
}

#endif
