/* mip_pass_flow_pool() for eight cells of a row at once. */
#include "base/x86/avx2.h"
#include "flow/dsp.h"

enum { GROUP = 8 };

/* A value for each cell, with the compiler's operators. */
typedef int Eight __attribute__((vector_size(32)));

typedef struct Cells {
    Eight x, y, xx, xy, yy, luma;
} Cells;

/* Of 64 bits, for the even cells and the odd ones. */
typedef struct Forces {
    __m256i even, odd;
} Forces;

typedef struct Sums {
    Eight weight, xx, xy, yy;
    Forces x, y;
} Sums;

static Eight all(int value)
{
    return (Eight)_mm256_set1_epi32(value);
}

static Eight lesser(Eight a, Eight b)
{
    return (Eight)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

static Eight low_halves(Eight words)
{
    return (Eight)_mm256_slli_epi32((__m256i)words, 16) >> 16;
}

/* For a dividend of up to 2^23, a float's quotient never rounds up to the next whole number. */
static Eight quotient(Eight dividend, Eight divisor)
{
    return (Eight)_mm256_cvttps_epi32(
        _mm256_div_ps(_mm256_cvtepi32_ps((__m256i)dividend), _mm256_cvtepi32_ps((__m256i)divisor)));
}

static Cells load_cells(const MipFlowCell *first)
{
    _Static_assert(offsetof(MipFlowCell, yy) == 10 && offsetof(MipFlowCell, luma) == 14,
                   "a cell is four words");
    __m256i rows[4];
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_setr_m128i(load128(first + i), load128(first + 4 + i));
    const __m256i vectors[] = {_mm256_unpacklo_epi32(rows[0], rows[1]),
                               _mm256_unpacklo_epi32(rows[2], rows[3])};
    const __m256i rest[] = {_mm256_unpackhi_epi32(rows[0], rows[1]), _mm256_unpackhi_epi32(rows[2], rows[3])};
    const Eight third = (Eight)_mm256_unpacklo_epi64(rest[0], rest[1]),
                fourth = (Eight)_mm256_unpackhi_epi64(rest[0], rest[1]);
    return (Cells){(Eight)_mm256_unpacklo_epi64(vectors[0], vectors[1]),
                   (Eight)_mm256_unpackhi_epi64(vectors[0], vectors[1]),
                   third & 0xffff,
                   low_halves(fourth),
                   third >> 16 & 0xffff,
                   fourth >> 16 & 0xff};
}

/* Both components of each cell's slope across (0) or down (1). */
static Eight load_slopes(const MipPoolArgs *args, MipItem first, int down)
{
    const MipSlopes slopes = args->slopes;
    const int shift = MIP_FLOW_TILE_SHIFT + slopes.level - args->in.level;
    const MipSlope *row = &slopes.tiles[(first.z * slopes.rows + (first.y >> shift)) * slopes.columns];
    const Eight columns = ((Eight){0, 1, 2, 3, 4, 5, 6, 7} + first.x) >> shift;
    return (Eight)_mm256_i32gather_epi32((const void *)row->along[down], (__m256i)columns, sizeof *row);
}

static void add_forces(Forces *forces, Eight a, Eight b)
{
    forces->even = _mm256_add_epi64(forces->even, _mm256_mul_epi32((__m256i)a, (__m256i)b));
    forces->odd = _mm256_add_epi64(
        forces->odd, _mm256_mul_epi32(_mm256_srli_epi64((__m256i)a, 32), _mm256_srli_epi64((__m256i)b, 32)));
}

static Eight squared_distance(Eight way)
{
    const Eight distance = lesser((Eight)_mm256_abs_epi32((__m256i)way) >> 4, all(1 << 14));
    return distance * distance;
}

/* The cells have their neighbours to the left and the right. */
static void pool_group(const MipPoolArgs *args, MipItem first)
{
    const MipFlowCells in = args->in;
    const int spacing = args->spacing;
    const MipFlowCell *cells = &in.cells[mip_cell_index(in, first.z, first.x, first.y)];
    const Cells own = load_cells(cells);
    const Eight own_slopes[] = {load_slopes(args, first, 0), load_slopes(args, first, 1)};
    Eight reach = all(0);
    for (int i = 0; i < GROUP; i++)
        reach[i] = mip_squared_reach(cells[i], spacing);
    const Eight farthest = MIP_POOL_FARTHEST * reach, closeness = quotient(all(1 << 20), reach);
    Sums sums = {0};
    MIP_FLATTEN
    for (int i = 0; i < MIP_NEIGHBOURS; i++) {
        const MipVector step = mip_neighbour(i);
        const MipItem there = {first.x + step.x * spacing, first.y + step.y * spacing, first.z};
        if (!mip_has_cell(in, there.x, there.y))
            continue;
        const Cells other = load_cells(cells + (step.y * in.columns + step.x) * spacing);
        Eight rise_x = all(0), rise_y = all(0);
        for (int down = 0; down < 2; down++) {
            const int sign = down ? step.y : step.x;
            const Eight slopes = sign ? load_slopes(args, there, down) : all(0);
            rise_x += sign * (low_halves(own_slopes[down]) + low_halves(slopes));
            rise_y += sign * ((own_slopes[down] >> 16) + (slopes >> 16));
        }
        const Eight way_x = other.x - own.x - (rise_x * spacing >> 1),
                    way_y = other.y - own.y - (rise_y * spacing >> 1);
        const Eight apart = squared_distance(way_x) + squared_distance(way_y), shade = other.luma - own.luma;
        const Eight by_motion = lesser(apart, farthest) * closeness >> 16;
        const Eight by_luma = lesser(shade * shade * MIP_POOL_LUMA_FACTOR >> 12, all(240));
        const Eight by_bending =
            lesser((other.xx + other.yy) * (spacing * spacing) / MIP_POOL_BENDING_UNIT, all(240));
        const Eight weight = quotient((apart < farthest) & mip_pool_weight(i) << 12,
                                      (16 + by_motion) * (16 + by_luma) * (16 + by_bending));
        sums.weight += weight;
        sums.xx += weight * other.xx;
        sums.xy += weight * other.xy;
        sums.yy += weight * other.yy;
        add_forces(&sums.x, other.xx + 1, weight * way_x);
        add_forces(&sums.x, other.xy, weight * way_y);
        add_forces(&sums.y, other.xy, weight * way_x);
        add_forces(&sums.y, other.yy + 1, weight * way_y);
    }
    for (int i = 0; i < GROUP; i++) {
        const MipPoolSums pooled = {sums.weight[i],
                                    sums.xx[i],
                                    sums.xy[i],
                                    sums.yy[i],
                                    (i % 2 ? sums.x.odd : sums.x.even)[i / 2],
                                    (i % 2 ? sums.y.odd : sums.y.even)[i / 2]};
        mip_store_pooled(args, (MipItem){first.x + i, first.y, first.z}, cells[i], pooled);
    }
}

__attribute__((flatten)) void mip_flow_pool_row_avx2(const void *pool_args, int columns, int y, int z)
{
    const MipPoolArgs *args = pool_args;
    for (int x = 0; x < columns;) {
        const MipItem item = {x, y, z, 0, 1, 1};
        const bool has_room = x >= args->spacing && x + GROUP + args->spacing <= columns;
        if (has_room)
            pool_group(args, item);
        else
            mip_pass_flow_pool(args, item);
        x += has_room ? GROUP : 1;
    }
}
