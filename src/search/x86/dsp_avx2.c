#include "base/x86/avx2.h"
#include "search/dsp.h"

#define INLINE static inline __attribute__((always_inline))

INLINE __m256i load_twice(const uint8_t *from)
{
    return _mm256_broadcastsi128_si256(load128(from));
}

INLINE __m256i load_two_rows(const uint8_t *from, int stride)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(load128(from)), load128(from + stride), 1);
}

INLINE __m256i sum_pairs(__m256i words)
{
    return _mm256_madd_epi16(words, _mm256_set1_epi16(1));
}

INLINE __m128i sum_halves(__m256i values)
{
    return _mm_add_epi32(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
}

static void measure_sad(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                        uint32_t cells[MIP_SEARCH_CELLS])
{
    for (int top = 0; top < MIP_MACROBLOCK; top += MIP_SEARCH_CELL) {
        __m256i sums = _mm256_setzero_si256();
        for (int y = top; y < top + MIP_SEARCH_CELL; y += 2) {
            const __m256i a = _mm256_load_si256((const __m256i *)source->rows[y]);
            const __m256i b = load_two_rows(prediction + y * stride, stride);
            const __m256i difference = _mm256_sub_epi8(_mm256_max_epu8(a, b), _mm256_min_epu8(a, b));
            sums = _mm256_add_epi16(sums, _mm256_maddubs_epi16(difference, _mm256_set1_epi8(1)));
        }
        _mm_storeu_si128((__m128i *)(cells + top), sum_halves(sum_pairs(sums)));
    }
}

/* Of a row's differences: the sums of pairs in the low half, their differences in the high half. */
INLINE __m256i butterfly_across(const uint8_t *source, const uint8_t *prediction)
{
    const __m256i signs = _mm256_set_m128i(_mm_set1_epi16((short)0xff01), _mm_set1_epi8(1));
    return _mm256_sub_epi16(_mm256_maddubs_epi16(load_twice(source), signs),
                            _mm256_maddubs_epi16(load_twice(prediction), signs));
}

/* Per cell, from one output of its upper two and of its lower two groups: two words whose sum is
 * mip_half_butterfly_sum(). The butterfly's two stages are swapped, which changes nothing. */
INLINE __m256i half_butterfly_sum(__m256i upper, __m256i lower)
{
    const __m256i sums = _mm256_abs_epi16(_mm256_add_epi16(upper, lower));
    const __m256i differences = _mm256_abs_epi16(_mm256_sub_epi16(upper, lower));
    const __m256i lefts = _mm256_blend_epi16(sums, _mm256_slli_epi32(differences, 16), 0xaa);
    const __m256i rights = _mm256_blend_epi16(_mm256_srli_epi32(sums, 16), differences, 0xaa);
    return _mm256_max_epi16(lefts, rights);
}

INLINE __m256i magnitude_sum(__m256i upper, __m256i lower)
{
    return _mm256_add_epi16(_mm256_abs_epi16(upper), _mm256_abs_epi16(lower));
}

INLINE void measure_transformed(int metric, const MipBlockPixels *source, const uint8_t *prediction,
                                int stride, uint32_t cells[MIP_SEARCH_CELLS])
{
    for (int top = 0; top < MIP_MACROBLOCK; top += MIP_SEARCH_CELL) {
        __m256i rows[MIP_SEARCH_CELL];
        for (int y = 0; y < MIP_SEARCH_CELL; y++)
            rows[y] = butterfly_across(source->rows[top + y], prediction + (top + y) * stride);
        /* Outputs 0 and 1 of the butterflies, then outputs 2 and 3. */
        const __m256i upper01 = _mm256_add_epi16(rows[0], rows[1]),
                      lower01 = _mm256_add_epi16(rows[2], rows[3]);
        const __m256i upper23 = _mm256_sub_epi16(rows[0], rows[1]),
                      lower23 = _mm256_sub_epi16(rows[2], rows[3]);
        __m256i sums = half_butterfly_sum(upper01, lower01);
        if (metric == MIP_METRIC_HAAR)
            sums = _mm256_add_epi16(_mm256_blend_epi32(sums, magnitude_sum(upper01, lower01), 0xf0),
                                    magnitude_sum(upper23, lower23));
        else
            sums = _mm256_add_epi16(sums, half_butterfly_sum(upper23, lower23));
        __m128i result = sum_halves(sum_pairs(sums));
        if (metric == MIP_METRIC_HAAR)
            result = _mm_avg_epu16(result, _mm_setzero_si128());
        _mm_storeu_si128((__m128i *)(cells + top), result);
    }
}

static void measure_haar(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                         uint32_t cells[MIP_SEARCH_CELLS])
{
    measure_transformed(MIP_METRIC_HAAR, source, prediction, stride, cells);
}

static void measure_hadamard(const MipBlockPixels *source, const uint8_t *prediction, int stride,
                             uint32_t cells[MIP_SEARCH_CELLS])
{
    measure_transformed(MIP_METRIC_HADAMARD, source, prediction, stride, cells);
}

/* A patch is 8 by 2 candidates, one in each 16-bit lane. A macroblock's SAD is at most 65,280. */
enum { PATCH_COLUMNS = 8, PATCH_ROWS = 2 };

typedef struct Patch {
    int x, y;
    MipRank floor; /* no candidate in it has a lower rank, even with no distortion */
} Patch;

/* One bit, of two, for each lane whose distortion may still beat `best`. */
INLINE uint32_t promising_lanes(__m256i distortions, Patch patch, MipRank best)
{
    if (best <= patch.floor)
        return 0;
    const __m256i limit = _mm256_set1_epi16((short)mip_stored_distortion(mip_rank_cost(best - patch.floor)));
    const __m256i within = _mm256_cmpeq_epi16(_mm256_min_epu16(distortions, limit), distortions);
    return (uint32_t)_mm256_movemask_epi8(within) & 0x55555555;
}

INLINE void take_best(__m256i distortions, const MipSearchWindow *window, Patch patch, MipRank *best)
{
    uint16_t values[PATCH_COLUMNS * PATCH_ROWS];
    _mm256_storeu_si256((__m256i *)values, distortions);
    for (uint32_t lanes = promising_lanes(distortions, patch, *best); lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes) / 2;
        const int x = patch.x + lane % PATCH_COLUMNS, y = patch.y + lane / PATCH_COLUMNS;
        if (x < window->columns && y < window->rows)
            *best = mip_better_rank(*best, window->column_ranks[x] + window->row_ranks[y] +
                                               mip_rank_of_distortion(values[lane]));
    }
}

/* Adds the SAD of one row of the source to the sums of the four columns of cells. */
INLINE void add_row(const uint8_t *source, const uint8_t *pixels, __m256i sums[4])
{
    const __m256i row = load_twice(source);
    const __m256i left = load_two_rows(pixels, MIP_SEARCH_WINDOW_STRIDE);
    const __m256i right = load_two_rows(pixels + 8, MIP_SEARCH_WINDOW_STRIDE);
    /* For each half: two bits choose four source pixels, and the third moves the window by four. */
    sums[0] = _mm256_add_epi16(sums[0], _mm256_mpsadbw_epu8(left, row, 000));
    sums[1] = _mm256_add_epi16(sums[1], _mm256_mpsadbw_epu8(left, row, 055));
    sums[2] = _mm256_add_epi16(sums[2], _mm256_mpsadbw_epu8(right, row, 022));
    sums[3] = _mm256_add_epi16(sums[3], _mm256_mpsadbw_epu8(right, row, 077));
}

/* One row of blocks. Sums only grow, so it is given up once no lane can win in any of them. */
INLINE void scan_block_row(const MipBlockPixels *source, const MipSearchWindow *window, Patch patch,
                           int block_size, int top, MipRank *best)
{
    const int side = MIP_MACROBLOCK / block_size;
    __m256i blocks[4] = {0};
    for (int cell_top = top; cell_top < top + block_size; cell_top += MIP_SEARCH_CELL) {
        __m256i cells[4] = {0};
        for (int y = cell_top; y < cell_top + MIP_SEARCH_CELL; y++)
            add_row(source->rows[y], &window->pixels[patch.y + y][patch.x], cells);
        for (int i = 0; i < 4; i++)
            blocks[i * side / 4] = _mm256_add_epi16(blocks[i * side / 4], cells[i]);
        uint32_t promising = 0;
        for (int i = 0; i < side; i++)
            promising |= promising_lanes(blocks[i], patch, best[i]);
        if (!promising)
            return;
    }
    for (int i = 0; i < side; i++)
        take_best(blocks[i], window, patch, &best[i]);
}

/* Visits 0..count-1 from the middle outwards, where good candidates tend to come early. */
INLINE int from_the_middle(int step, int count)
{
    return count / 2 + (step & 1 ? -(step + 1) / 2 : step / 2);
}

INLINE MipRank least_rank(const MipRank *ranks, int first, int count, int total)
{
    MipRank least = MIP_RANK_WORST;
    for (int i = first; i < mip_min(first + count, total); i++)
        least = mip_better_rank(least, ranks[i]);
    return least;
}

INLINE void scan_patches(const MipBlockPixels *source, const MipSearchWindow *window, int block_size,
                         MipRank *best)
{
    const int across = mip_ceil_div(window->columns, PATCH_COLUMNS);
    const int down = mip_ceil_div(window->rows, PATCH_ROWS), side = MIP_MACROBLOCK / block_size;
    MipRank column_floors[(MIP_SEARCH_MAX_WINDOW + PATCH_COLUMNS - 1) / PATCH_COLUMNS];
    for (int i = 0; i < across; i++)
        column_floors[i] =
            least_rank(window->column_ranks, i * PATCH_COLUMNS, PATCH_COLUMNS, window->columns);
    for (int step = 0; step < down; step++) {
        const int y = from_the_middle(step, down) * PATCH_ROWS;
        const MipRank row_floor = least_rank(window->row_ranks, y, PATCH_ROWS, window->rows);
        for (int i = 0; i < across; i++) {
            const int column = from_the_middle(i, across);
            const Patch patch = {column * PATCH_COLUMNS, y, row_floor + column_floors[column]};
            for (int row = 0; row < side; row++)
                scan_block_row(source, window, patch, block_size, row * block_size, best + row * side);
        }
    }
}

static void scan_sad(const MipBlockPixels *source, const MipSearchWindow *window, int block_size,
                     MipRank *best)
{
    if (block_size == 16)
        scan_patches(source, window, 16, best);
    else if (block_size == 8)
        scan_patches(source, window, 8, best);
    else
        scan_patches(source, window, 4, best);
}

INLINE __m256i load_widened(const uint8_t *from)
{
    return _mm256_cvtepu8_epi16(load128(from));
}

/* Within -2,550..10,710. */
INLINE __m256i six_taps(const __m256i in[6])
{
    const __m256i inner = _mm256_slli_epi16(_mm256_add_epi16(in[2], in[3]), 2);
    const __m256i fifth = _mm256_sub_epi16(inner, _mm256_add_epi16(in[1], in[4]));
    return _mm256_add_epi16(_mm256_add_epi16(in[0], in[5]), _mm256_mullo_epi16(fifth, _mm256_set1_epi16(5)));
}

INLINE __m256i taps_down(const uint8_t *const rows[6], int x)
{
    __m256i in[6];
    for (int i = 0; i < 6; i++)
        in[i] = load_widened(rows[i] + x);
    return six_taps(in);
}

INLINE __m256i taps_across(const uint8_t *pixel)
{
    __m256i in[6];
    for (int i = 0; i < 6; i++)
        in[i] = load_widened(pixel + i - 2);
    return six_taps(in);
}

INLINE __m256i round_one_axis(__m256i sums)
{
    return _mm256_mulhrs_epi16(sums, _mm256_set1_epi16(1 << 10));
}

/* The second axis needs 32 bits: the even and the odd pixels, each as three pairs of taps. */
INLINE __m256i filter_sums(const int16_t *sums)
{
    const int16_t taps[3][2] = {{1, -5}, {20, 20}, {-5, 1}};
    __m256i parities[2];
    for (int odd = 0; odd < 2; odd++) {
        __m256i sum = _mm256_set1_epi32(512);
        for (int i = 0; i < 3; i++) {
            const __m256i pair =
                _mm256_unpacklo_epi16(_mm256_set1_epi16(taps[i][0]), _mm256_set1_epi16(taps[i][1]));
            const __m256i in = _mm256_loadu_si256((const __m256i *)(sums + odd + 2 * i));
            sum = _mm256_add_epi32(sum, _mm256_madd_epi16(in, pair));
        }
        parities[odd] = _mm256_srai_epi32(sum, 10);
    }
    return _mm256_blend_epi16(parities[0], _mm256_slli_epi32(parities[1], 16), 0xaa);
}

INLINE void store_clipped(uint8_t *to, __m256i words)
{
    _mm_storeu_si128((__m128i *)to,
                     _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
}

static void filter_row(const uint8_t *const rows[6], uint8_t *const halves[3], int count)
{
    enum { PIECE = 256 };
    for (int start = 0; start < count; start += PIECE) {
        const int length = mip_min(PIECE, count - start);
        int16_t sums[PIECE + 5]; /* from two pixels before the piece */
        for (int i = 0; i < length; i += 16)
            _mm256_storeu_si256((__m256i *)(sums + i), taps_down(rows, start + i - 2));
        _mm256_storeu_si256((__m256i *)(sums + length - 11), taps_down(rows, start + length - 13));
        for (int i = 0; i < length; i += 16) {
            const int x = start + i;
            store_clipped(halves[0] + x, round_one_axis(taps_across(rows[2] + x)));
            store_clipped(halves[1] + x, round_one_axis(_mm256_loadu_si256((const __m256i *)(sums + i + 2))));
            store_clipped(halves[2] + x, filter_sums(sums + i));
        }
    }
}

MipSearchDsp mip_search_dsp_avx2(MipSearchDsp dsp)
{
    dsp.measure[MIP_METRIC_SAD] = measure_sad;
    dsp.measure[MIP_METRIC_HAAR] = measure_haar;
    dsp.measure[MIP_METRIC_HADAMARD] = measure_hadamard;
    dsp.scan_sad = scan_sad;
    dsp.filter_row = filter_row;
    return dsp;
}
