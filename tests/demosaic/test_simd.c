/* Each AVX2 function against its twin in portable C. */
#include <string.h>

#include "demosaic/backend.h"
#include "tests/demosaic/cases.h"

static const MipTileFunctions *const scalar = &mip_tile_functions_scalar;

/* The functions that a job on `context` really calls. */
static const MipTileFunctions *functions_of(MotioninterpContext *context)
{
    const MotioninterpDemosaicOptions options =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = 2, .height = 2, .pattern = MOTIONINTERP_BAYER_RGGB);
    MotioninterpDemosaic *demosaic = NULL;
    assert_ok(context, motioninterp_demosaic_create(context, &options, &demosaic));
    const MipTileFunctions *functions = demosaic->functions;
    motioninterp_demosaic_destroy(demosaic);
    return functions;
}

static const MipTileFunctions *simd_or_skip(void)
{
    if (test_context()->cpu_level < MOTIONINTERP_CPU_AVX2) {
        print_message("this processor or build has no AVX2\n");
        skip();
    }
    return functions_of(test_context());
}

static void jobs_take_the_functions_of_their_level(void **state)
{
    (void)state;
    assert_ptr_equal(functions_of(reference_context()), scalar);
    const MipTileFunctions *simd = simd_or_skip();
#ifdef MIP_HAVE_AVX2
    assert_ptr_equal(simd, &mip_tile_functions_avx2);
#endif
    assert_true(simd->read != scalar->read && simd->write != scalar->write);
    assert_true(simd->apply_levels != scalar->apply_levels && simd->change_depth != scalar->change_depth);
    assert_true(simd->bilinear != scalar->bilinear && simd->mhc != scalar->mhc && simd->hq != scalar->hq);
}

enum { LONGEST_RUN = 70, ROOM = LONGEST_RUN + 2 * MIP_TILE_STEP, RUN_CASES = 4000 };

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
    const MipTileFunctions *simd = simd_or_skip();
    TestRandom random = {1};
    for (int i = 0; i < RUN_CASES; i++) {
        const RunCase run = random_run(i, &random);
        /* From an odd address, samples exceed the maximum. */
        const uint8_t *from = (const uint8_t *)run.values[0] + test_random_range(&random, 0, 3);
        uint16_t expected[ROOM] = {0}, got[ROOM] = {0};
        scalar->read(expected, from, run.count, &run.args);
        simd->read(got, from, run.count, &run.args);
        assert_memory_equal(got, expected, sizeof got);
    }
}

static void rows_are_written_alike(void **state)
{
    (void)state;
    const MipTileFunctions *simd = simd_or_skip();
    TestRandom random = {2};
    for (int i = 0; i < RUN_CASES; i++) {
        RunCase run = random_run(i, &random);
        run.args.result_depth = run.args.depth;
        run.args.result_maximum = run.args.maximum;
        const MipPixelRun pixels = {{run.values[0], run.values[1], run.values[2]}, run.count};
        uint8_t expected[3][8 * ROOM] = {{0}}, got[3][8 * ROOM] = {{0}};
        scalar->write((uint8_t *const[]){expected[0] + 1, expected[1] + 2, expected[2] + 3}, pixels,
                      &run.args);
        simd->write((uint8_t *const[]){got[0] + 1, got[1] + 2, got[2] + 3}, pixels, &run.args);
        assert_memory_equal(got, expected, sizeof got);
    }
}

static void levels_and_depths_change_alike(void **state)
{
    (void)state;
    const MipTileFunctions *simd = simd_or_skip();
    TestRandom random = {3};
    for (int i = 0; i < RUN_CASES; i++) {
        RunCase expected = random_run(i, &random), got = expected;
        scalar->apply_levels(expected.values[0], expected.count, i / 7, &expected.args);
        simd->apply_levels(got.values[0], got.count, i / 7, &got.args);
        assert_memory_equal(got.values[0], expected.values[0], (size_t)got.count * sizeof(uint16_t));
        scalar->change_depth(expected.values[1], expected.count, &expected.args);
        simd->change_depth(got.values[1], got.count, &got.args);
        assert_memory_equal(got.values[1], expected.values[1], (size_t)got.count * sizeof(uint16_t));
    }
}

enum { PITCH = MIP_HQ_CPU_PITCH, ROWS = 2 * MIP_HQ_HALO + 30, SAMPLES = PITCH * ROWS + 2 * MIP_TILE_STEP };

typedef struct TileMemory {
    uint16_t samples[SAMPLES], pixels[3][SAMPLES];
    int32_t planes[MIP_HQ_CPU_PLANES][SAMPLES / 2];
} TileMemory;

static void run_tile(const MipTileFunctions *functions, uint32_t method, TileMemory *memory, Content content,
                     int depth)
{
    MipTile tile = {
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

static void assert_methods_alike(const MipTileFunctions *simd, uint32_t method)
{
    static TileMemory expected, got;
    const int first = MIP_HQ_HALO * (PITCH + 1), count = PITCH * ROWS - 2 * first;
    for (int depth = 8; depth <= 16; depth++) {
        for (Content content = 0; content < CONTENT_OVERRANGE; content++) {
            run_tile(scalar, method, &expected, content, depth);
            run_tile(simd, method, &got, content, depth);
            for (int c = 0; c < 3; c++)
                assert_memory_equal(got.pixels[c] + first, expected.pixels[c] + first,
                                    (size_t)count * sizeof(uint16_t));
        }
    }
}

static void tiles_are_interpolated_alike(void **state)
{
    (void)state;
    const MipTileFunctions *simd = simd_or_skip();
    for (uint32_t method = 0; method < METHOD_COUNT; method++)
        assert_methods_alike(simd, method);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest demosaic_simd[] = {
        cmocka_unit_test(jobs_take_the_functions_of_their_level),
        cmocka_unit_test(rows_are_read_alike),
        cmocka_unit_test(rows_are_written_alike),
        cmocka_unit_test(levels_and_depths_change_alike),
        cmocka_unit_test(tiles_are_interpolated_alike),
    };
    return RUN_SUITE(demosaic_simd, argc, argv);
}
