/* What all AVX2 code uses. Loads and stores take any alignment. */
#ifndef MIP_BASE_X86_AVX2_H
#define MIP_BASE_X86_AVX2_H

#include <immintrin.h>

static inline __m128i load128(const void *from)
{
    return _mm_loadu_si128(from);
}

static inline __m256i load256(const void *from)
{
    return _mm256_loadu_si256(from);
}

static inline void store256(void *to, __m256i value)
{
    _mm256_storeu_si256(to, value);
}

/* Two rows with their words interleaved, ready to be multiplied by a pair of factors and added. */
typedef struct WordPairs {
    __m256i low, high;
} WordPairs;

static inline WordPairs interleave_words(__m256i upper, __m256i lower)
{
    return (WordPairs){_mm256_unpacklo_epi16(upper, lower), _mm256_unpackhi_epi16(upper, lower)};
}

#endif
