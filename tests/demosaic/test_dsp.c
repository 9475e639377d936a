/* Each SIMD function against its twin in portable C. */
#include <string.h>

#include "demosaic/dsp.h"
#include "tests/demosaic/cases.h"
#include "tests/support/dsp.h"

static MipDemosaicDsp scalar, simd;

static void need_simd(void)
{
    scalar = mip_demosaic_dsp(MOTIONINTERP_CPU_SCALAR);
    simd = mip_demosaic_dsp(test_simd_level());
}

enum { LONGEST_RUN = 70, ROOM = LONGEST_RUN + 2 * MIP_DEMOSAIC_STEP, RUN_CASES = 4000 };

typedef struct RunCase {
    MipDemosaicArgs args;
    int count;
    uint16_t values[3][ROOM];
} RunCase;

static RunCase random_run(int index, TestRandom *random)
{
    static const int channels[] = {1, 3, 4};
    RunCase run = {.count = 1 + index % LONGEST_RUN};
    MipDemosaicArgs *args = &run.args;
    args->depth = mip_max(8, test_random_range(random, 4, 16));
    args->result_depth = mip_max(8, test_random_range(random, 4, 16));
    args->maximum = (1 << args->depth) - 1;
    args->result_maximum = (1 << args->result_depth) - 1;
    args->ratio_whole = args->result_maximum / args->maximum;
    args->ratio_rest = args->result_maximum % args->maximum;
    args->channels = channels[test_random(random) % MIP_COUNT(channels)];
    args->levels.black = test_random_range(random, 0, args->maximum / 2);
    for (int i = 0; i < 4; i++) {
        const int shift = test_random_range(random, 0, 24);
        args->levels.scales[i / 2][i % 2] = test_random(random) % 0xffff0001u >> shift;
    }
    const uint32_t seed = test_random(random);
    for (int i = 0; i < 3 * ROOM; i++)
        run.values[i / ROOM][i % ROOM] =
            (uint16_t)content_sample(index % 3 ? CONTENT_NOISE : CONTENT_EXTREMES, seed, args->depth, i, 0);
    return run;
}

static void rows_are_read_alike(void **state)
{
    (void)state;
    need_simd();
    TestRandom random = {1};
    for (int i = 0; i < RUN_CASES; i++) {
        RunCase run = random_run(i, &random);
        run.args.unused_bits = i % 2 ? 16 - run.args.depth : 0;
        /* From an odd address, samples exceed the maximum. */
        const uint8_t *from = (const uint8_t *)run.values[0] + test_random_range(&random, 0, 3);
        uint16_t expected[ROOM] = {0}, got[ROOM] = {0};
        scalar.read(expected, from, run.count, &run.args);
        simd.read(got, from, run.count, &run.args);
        assert_memory_equal(got, expected, sizeof got);
    }
}

/* The row ends with its array, where a sanitizer sees any byte too many. */
static void packed_rows_are_read_alike(void **state)
{
    (void)state;
    need_simd();
    TestRandom random = {4};
    for (int i = 0; i < RUN_CASES; i++) {
        const int depth = test_random(&random) % 2 ? 10 : 12, first = test_random_range(&random, 0, 9);
        const int count = 1 + i % LONGEST_RUN;
        uint8_t bytes[2 * ROOM];
        test_fill_bytes(&random, bytes, sizeof bytes, 0);
        const uint8_t *row = bytes + sizeof bytes - MOTIONINTERP_MIPI_ROW_BYTES(first + count, depth);
        uint16_t expected[ROOM] = {0}, got[ROOM] = {0};
        scalar.unpack(expected, row, first, count, depth);
        simd.unpack(got, row, first, count, depth);
        assert_memory_equal(got, expected, sizeof got);
    }
}

static void rows_are_written_alike(void **state)
{
    (void)state;
    need_simd();
    TestRandom random = {2};
    for (int i = 0; i < RUN_CASES; i++) {
        RunCase run = random_run(i, &random);
        run.args.result_depth = run.args.depth;
        run.args.result_maximum = run.args.maximum;
        const MipPixelRun pixels = {{run.values[0], run.values[1], run.values[2]}, run.count};
        uint8_t expected[3][8 * ROOM] = {{0}}, got[3][8 * ROOM] = {{0}};
        scalar.write((uint8_t *const[]){expected[0] + 1, expected[1] + 2, expected[2] + 3}, pixels,
                     &run.args);
        simd.write((uint8_t *const[]){got[0] + 1, got[1] + 2, got[2] + 3}, pixels, &run.args);
        assert_memory_equal(got, expected, sizeof got);
    }
}

static void levels_and_depths_change_alike(void **state)
{
    (void)state;
    need_simd();
    TestRandom random = {3};
    for (int i = 0; i < RUN_CASES; i++) {
        RunCase expected = random_run(i, &random), got = expected;
        scalar.apply_levels(expected.values[0], expected.count, i / 7, &expected.args);
        simd.apply_levels(got.values[0], got.count, i / 7, &got.args);
        assert_memory_equal(got.values[0], expected.values[0], (size_t)got.count * sizeof(uint16_t));
        scalar.change_depth(expected.values[1], expected.count, &expected.args);
        simd.change_depth(got.values[1], got.count, &got.args);
        assert_memory_equal(got.values[1], expected.values[1], (size_t)got.count * sizeof(uint16_t));
    }
}

static void colours_are_mixed_alike(void **state)
{
    (void)state;
    need_simd();
    TestRandom random = {5};
    for (int i = 0; i < RUN_CASES; i++) {
        RunCase expected = random_run(i, &random), got = expected;
        for (int n = 0; n < 9; n++)
            got.args.matrix.factors[n / 3][n % 3] = test_random_range(&random, -10922, 10922);
        scalar.mix_colours((uint16_t *[]){expected.values[0], expected.values[1], expected.values[2]},
                           got.count, &got.args);
        simd.mix_colours((uint16_t *[]){got.values[0], got.values[1], got.values[2]}, got.count, &got.args);
        for (int c = 0; c < 3; c++)
            assert_memory_equal(got.values[c], expected.values[c], (size_t)got.count * sizeof(uint16_t));
    }
}

enum {
    PITCH = MIP_HQ_CPU_PITCH,
    ROWS = 2 * MIP_HQ_HALO + 30,
    SAMPLES = PITCH * ROWS + 2 * MIP_DEMOSAIC_STEP
};

typedef struct TileMemory {
    uint16_t samples[SAMPLES], pixels[3][SAMPLES];
    int32_t planes[MIP_HQ_CPU_PLANES][SAMPLES / 2];
} TileMemory;

static void run_tile(const MipDemosaicDsp *functions, uint32_t method, TileMemory *memory, Content content,
                     int depth)
{
    MipDemosaicTile tile = {
        memory->samples, memory->pixels[0], memory->pixels[1], memory->pixels[2], {NULL}, PITCH, ROWS,
        depth,           (1 << depth) - 1};
    for (int i = 0; i < MIP_HQ_CPU_PLANES; i++)
        tile.planes[i] = memory->planes[i];
    memset(memory, 0, sizeof *memory);
    for (int i = 0; i < PITCH * ROWS; i++)
        memory->samples[i] = (uint16_t)content_sample(content, (uint32_t)depth, depth, i % PITCH, i / PITCH);
    if (method == MOTIONINTERP_DEMOSAIC_HQ)
        functions->hq(&tile);
    else
        (method == MOTIONINTERP_DEMOSAIC_MHC ? functions->mhc : functions->bilinear)(
            &tile, MIP_LINEAR_HALO * (PITCH + 1), (ROWS - 2 * MIP_LINEAR_HALO - 1) * PITCH);
}

static void assert_methods_alike(uint32_t method)
{
    static TileMemory expected, got;
    const int first = MIP_HQ_HALO * (PITCH + 1), count = PITCH * ROWS - 2 * first;
    for (int depth = 8; depth <= 16; depth++) {
        for (Content content = 0; content < CONTENT_OVERRANGE; content++) {
            run_tile(&scalar, method, &expected, content, depth);
            run_tile(&simd, method, &got, content, depth);
            for (int c = 0; c < 3; c++)
                assert_memory_equal(got.pixels[c] + first, expected.pixels[c] + first,
                                    (size_t)count * sizeof(uint16_t));
        }
    }
}

static void tiles_are_interpolated_alike(void **state)
{
    (void)state;
    need_simd();
    for (uint32_t method = 0; method < METHOD_COUNT; method++)
        assert_methods_alike(method);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest demosaic_dsp[] = {
        cmocka_unit_test(rows_are_read_alike),     cmocka_unit_test(packed_rows_are_read_alike),
        cmocka_unit_test(rows_are_written_alike),  cmocka_unit_test(levels_and_depths_change_alike),
        cmocka_unit_test(colours_are_mixed_alike), cmocka_unit_test(tiles_are_interpolated_alike),
    };
    return RUN_SUITE(demosaic_dsp, argc, argv);
}
