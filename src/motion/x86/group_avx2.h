/* match.h for eight blocks side by side. Each has a dword of every AVX2 vector, in which a motion vector is
 * two words. The vectors of a round are screened first, and then those that may win are matched in one loop.
 */
#ifndef MIP_MOTION_X86_GROUP_AVX2_H
#define MIP_MOTION_X86_GROUP_AVX2_H

#include "motion/x86/sums_avx2.h"

#include "base/x86/wide.h"
#include "kernels/motion/match.h"

enum { GROUP = 8, ROUND = 8 };

typedef union Eight {
    __m256i all;
    int32_t dwords[GROUP];
} Eight;

/* Scores and ties as in mip_consider(), and the cost that the score includes. */
typedef struct Ranks {
    __m256i scores_and_lengths, vectors, costs;
} Ranks;

typedef struct Group {
    MipMatcher matcher; /* of the first block */
    int block_side, smoothness, limit;
    bool fractional;
    __m256i searching; /* all ones for the blocks that are */
    __m256i neighbours[MIP_NEIGHBOURS];
    Eight outside_differences;
    /* The blocks' areas in pairs of rows, and the least and greatest vector that keep them within the bounds.
     * An area that is not of the usual side, or not within them itself, has no such vectors. */
    __m256i areas[GROUP][USUAL_SIDE / 2], least, greatest;
    Ranks best;
} Group;

WIDE_INLINE __m256i eight_of(MipVector v)
{
    return all_dwords((int)((uint32_t)v.y << 16 | (uint16_t)v.x));
}

WIDE_INLINE MipVector vector_in(int32_t dword)
{
    return mip_vector((int16_t)dword, dword >> 16);
}

WIDE_INLINE __m256i lengths_of(__m256i vectors)
{
    return _mm256_madd_epi16(_mm256_abs_epi16(vectors), all_words(1));
}

WIDE_INLINE __m256i distances(__m256i a, __m256i b)
{
    return lengths_of(_mm256_sub_epi16(a, b));
}

/* Negative where either word of `a` exceeds that of `b`. */
WIDE_INLINE __m256i either_exceeds(__m256i a, __m256i b)
{
    const __m256i words = _mm256_cmpgt_epi16(a, b);
    return words | _mm256_slli_epi32(words, 16);
}

WIDE_INLINE MipMatcher matcher_in(const Group *group, int block)
{
    MipMatcher matcher = group->matcher;
    matcher.corner.x += block * group->block_side;
    matcher.outside_difference = group->outside_differences.dwords[block];
    return matcher;
}

WIDE_INLINE __m256i within_usual_side(__m256i rows)
{
    return rows & _mm256_setr_epi32(-1, -1, -1, 0, -1, -1, -1, 0);
}

WIDE_INLINE __m256i usual_rows(const uint8_t *first, ptrdiff_t stride)
{
    return within_usual_side(_mm256_setr_m128i(load128(first), load128(first + stride)));
}

WIDE_INLINE void hold_areas(Group *group)
{
    const MipMatcher *matcher = &group->matcher;
    const MipRect bounds = matcher->bounds;
    const __m256i corners = _mm256_add_epi16(eight_of(matcher->corner),
                                             _mm256_mullo_epi16(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                                                all_dwords(group->block_side))),
                  before = _mm256_sub_epi16(corners, eight_of(mip_vector(bounds.left, bounds.top))),
                  after = _mm256_sub_epi16(
                      eight_of(mip_vector(bounds.right - USUAL_SIDE, bounds.bottom - USUAL_SIDE)), corners),
                  most = all_words(INT16_MAX / MIP_PIXEL);
    const __m256i unheld = _mm256_srai_epi32(either_exceeds(_mm256_setzero_si256(), before | after), 31) |
                           all_dwords(-(matcher->side != USUAL_SIDE || matcher->bilateral));
    group->least =
        _mm256_blendv_epi8(_mm256_mullo_epi16(_mm256_min_epi16(before, most), all_words(-MIP_PIXEL)),
                           all_words(INT16_MAX), unheld);
    group->greatest = _mm256_mullo_epi16(_mm256_min_epi16(after, most), all_words(MIP_PIXEL));
    const ptrdiff_t stride = matcher->stride;
    for (unsigned left = signs_of_dwords(group->searching & ~unheld); left; left &= left - 1) {
        const int block = mip_lowest_bit(left);
        const uint8_t *first =
            matcher->from + (matcher->corner.y * stride + matcher->corner.x + block * group->block_side);
        MIP_FLATTEN
        for (ptrdiff_t i = 0; i < USUAL_SIDE / 2; i++)
            group->areas[block][i] = usual_rows(first + 2 * i * stride, stride);
    }
}

/* mip_match_sad() of a held area and the pixels from `other` on. */
WIDE_INLINE int held_sad(const __m256i area[USUAL_SIDE / 2], const uint8_t *other, ptrdiff_t stride,
                         bool fractional, MipVector v)
{
    __m256i sums = _mm256_setzero_si256();
    if (fractional) {
        Bilinear walk = bilinear_start((MipMatchArea){NULL, other, (int)stride, 0, 0, v.x & 15, v.y & 15});
        MIP_FLATTEN
        for (int i = 0; i < USUAL_SIDE / 2; i++) {
            const __m256i upper = bilinear_next(&walk),
                          both = _mm256_packus_epi16(upper, bilinear_next(&walk));
            sums = _mm256_add_epi32(
                sums, _mm256_sad_epu8(within_usual_side(_mm256_permute4x64_epi64(both, 0xd8)), area[i]));
        }
    } else {
        MIP_FLATTEN
        for (int i = 0; i < USUAL_SIDE / 2; i++, other += 2 * stride)
            sums = _mm256_add_epi32(sums, _mm256_sad_epu8(usual_rows(other, stride), area[i]));
    }
    const __m128i halves = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return _mm_cvtsi128_si32(_mm_add_epi32(halves, _mm_unpackhi_epi64(halves, halves)));
}

/* mip_penalty() */
WIDE_INLINE __m256i penalties_of(const Group *group, __m256i vectors)
{
    __m256i sums = _mm256_setzero_si256();
    MIP_FLATTEN
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const __m256i apart = distances(vectors, group->neighbours[i]);
        sums = _mm256_add_epi32(sums, _mm256_add_epi32(_mm256_min_epi32(apart, all_dwords(MIP_PIXEL)),
                                                       _mm256_srli_epi32(apart, 4)));
    }
    return _mm256_srli_epi32(_mm256_madd_epi16(sums, all_dwords(group->smoothness)), 4);
}

/* Up to ROUND vectors for each block, and all ones where they are wanted. */
typedef struct Round {
    __m256i vectors[ROUND], wanted[ROUND];
    int count;
} Round;

typedef union RoundValues {
    __m256i all[ROUND];
    int32_t at[ROUND * GROUP];
} RoundValues;

/* Where the vectors of a round are matched, with a bit for each in one of the two sets. */
typedef struct Matches {
    RoundValues vectors, places;
    uint64_t held, clipped;
} Matches;

WIDE_INLINE void match_held(const Group *group, const Matches *matches, bool fractional,
                            RoundValues *restrict costs)
{
    const MipMatcher matcher = group->matcher;
    for (uint64_t left = matches->held; left; left &= left - 1) {
        const size_t i = (size_t)__builtin_ctzll(left);
        costs->at[i] = held_sad(group->areas[i % GROUP], matcher.to + matches->places.at[i], matcher.stride,
                                fractional, vector_in(matches->vectors.at[i])) *
                           matcher.cost_per_difference >>
                       12;
    }
}

static __attribute__((noinline)) void match_all(const Group *group, const Matches *matches,
                                                RoundValues *costs)
{
    if (group->fractional)
        match_held(group, matches, true, costs);
    else
        match_held(group, matches, false, costs);
    for (uint64_t left = matches->clipped; left; left &= left - 1) {
        const int i = __builtin_ctzll(left);
        const MipMatcher matcher = matcher_in(group, i % GROUP);
        costs->at[i] = mip_match_cost(&matcher, vector_in(matches->vectors.at[i]));
    }
}

WIDE_INLINE Ranks choose_ranks(Ranks otherwise, Ranks then, __m256i where)
{
    return (Ranks){_mm256_blendv_epi8(otherwise.scores_and_lengths, then.scores_and_lengths, where),
                   _mm256_blendv_epi8(otherwise.vectors, then.vectors, where),
                   _mm256_blendv_epi8(otherwise.costs, then.costs, where)};
}

/* Real scores stay below 2^19, so that they compare as signed. */
enum { LENGTH_BITS = 12, NO_RANK = INT32_MAX };

WIDE_INLINE __m256i scores_of(Ranks ranks)
{
    return _mm256_srli_epi32(ranks.scores_and_lengths, LENGTH_BITS);
}

/* mip_consider() */
static __attribute__((noinline)) void consider_round(const Group *group, Round *round, Ranks *leaders)
{
    const MipMatcher *matcher = &group->matcher;
    const __m256i to_beat = scores_of(group->best),
                  corners =
                      _mm256_add_epi32(all_dwords(matcher->corner.y * matcher->stride + matcher->corner.x),
                                       _mm256_mullo_epi16(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
                                                          all_dwords(group->block_side))),
                  half = all_words(group->fractional ? 0 : MIP_PIXEL / 2),
                  kept = all_words(group->fractional ? -1 : -MIP_PIXEL);
    __m256i penalties[ROUND];
    Matches matches;
    matches.held = matches.clipped = 0;
    RoundValues costs;
    for (int i = 0; i < round->count; i++) {
        const __m256i vectors = round->vectors[i], matched = _mm256_add_epi16(vectors, half) & kept;
        penalties[i] = penalties_of(group, vectors);
        round->wanted[i] =
            _mm256_srai_epi32(round->wanted[i] & _mm256_cmpgt_epi32(to_beat, penalties[i]) &
                                  ~either_exceeds(_mm256_abs_epi16(vectors), all_words(group->limit)),
                              31);
        const __m256i clipped =
            either_exceeds(group->least, matched) | either_exceeds(matched, group->greatest);
        matches.vectors.all[i] = matched;
        matches.places.all[i] =
            _mm256_add_epi32(corners, _mm256_madd_epi16(_mm256_srai_epi16(matched, 4),
                                                        eight_of(mip_vector(1, matcher->stride))));
        matches.held |= (uint64_t)signs_of_dwords(round->wanted[i] & ~clipped) << i * GROUP;
        matches.clipped |= (uint64_t)signs_of_dwords(round->wanted[i] & clipped) << i * GROUP;
        costs.all[i] = _mm256_setzero_si256();
    }
    match_all(group, &matches, &costs);
    Ranks first = *leaders;
    for (int i = 0; i < round->count; i++) {
        const Ranks ranks = {_mm256_slli_epi32(_mm256_add_epi32(costs.all[i], penalties[i]), LENGTH_BITS) |
                                 _mm256_srli_epi32(lengths_of(round->vectors[i]), 3),
                             round->vectors[i], costs.all[i]};
        /* Flipping the sign of x makes dwords compare by y, and then by x. */
        const __m256i wins_tie =
            _mm256_cmpgt_epi32(first.vectors ^ all_dwords(0x8000), ranks.vectors ^ all_dwords(0x8000));
        first = choose_ranks(first, ranks,
                             round->wanted[i] &
                                 _mm256_cmpgt_epi32(first.scores_and_lengths,
                                                    _mm256_add_epi32(ranks.scores_and_lengths, wins_tie)));
    }
    *leaders = first;
}

WIDE_INLINE Ranks no_ranks(void)
{
    return (Ranks){all_dwords(NO_RANK)};
}

/* mip_conclude() */
WIDE_INLINE void conclude_rounds(Group *group, Ranks leaders)
{
    group->best =
        choose_ranks(group->best, leaders, _mm256_cmpgt_epi32(scores_of(group->best), scores_of(leaders)));
}

WIDE_INLINE void try_round(Group *group, Round *round)
{
    Ranks leaders = no_ranks();
    consider_round(group, round, &leaders);
    conclude_rounds(group, leaders);
}

/* mip_try_square() around the best vectors. Its count is always a multiple of eight. */
WIDE_INLINE void try_squares(Group *group, int radius)
{
    Ranks leaders = no_ranks();
    Round round;
    round.count = 0;
    for (int y = -radius; y <= radius; y++) {
        for (int x = -radius; x <= radius; x += x == -1 && y == 0 ? 2 : 1) {
            round.vectors[round.count] =
                _mm256_add_epi16(group->best.vectors, eight_of(mip_vector(x * MIP_PIXEL, y * MIP_PIXEL)));
            round.wanted[round.count++] = group->searching;
            if (round.count < ROUND)
                continue;
            consider_round(group, &round, &leaders);
            round.count = 0;
        }
    }
    conclude_rounds(group, leaders);
}

#endif
