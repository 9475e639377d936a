/* Each SIMD row function against its C twin, and the proof that a scorer calls them. */
#include <math.h>
#include <string.h>

#include "adm/dsp.h"
#include "tests/adm/pairs.h"
#include "tests/support/dsp.h"
#include "tests/support/wrap.h"

enum { MAX_SIZE = 150, MARGIN = 8, ROUNDS = 600, UNTOUCHED = 0x5a };

/* Rows that both twins start from, and that are compared whole, so that a stray store shows. */
typedef struct Rows {
    int32_t of[12][MAX_SIZE + 2 * MARGIN];
} Rows;

typedef struct Trial {
    TestRandom random;
    int index; /* of the scale */
    MipAdmScale scale;
    int32_t limit; /* of a coefficient's size */
    bool extreme;
    Rows c, simd;
} Trial;

static _Atomic int transformed_rows;
static MipAdmDsp plain, simd;

static void count_transform(const MipAdmScale *scale, const MipAdmTransform *rows)
{
    transformed_rows++;
    simd.transform(scale, rows);
}

WRAP(MipAdmDsp, mip_adm_dsp, (MotioninterpCpuLevel level))
{
    MipAdmDsp dsp = real_mip_adm_dsp(level);
    if (level != MOTIONINTERP_CPU_SCALAR)
        dsp.transform = count_transform;
    return dsp;
}

static void need_simd(void)
{
    plain = real_mip_adm_dsp(MOTIONINTERP_CPU_SCALAR);
    simd = real_mip_adm_dsp(test_simd_level());
}

static int32_t *row(Rows *rows, int index)
{
    return rows->of[index] + MARGIN;
}

static MipAdmBandRows bands(Rows *rows, int group)
{
    return (MipAdmBandRows){{row(rows, 3 * group), row(rows, 3 * group + 1), row(rows, 3 * group + 2)}};
}

static void trial_init(Trial *trial, int round)
{
    static const int32_t limits[MIP_ADM_SCALES] = {22930, 1500000000, 760000000, 750000000};
    static const double gains[] = {100, 1, 7, 1.0001, 1.3, 99.5};
    TestRandom random = {(uint64_t)round};
    const int index = round % MIP_ADM_SCALES;
    MotioninterpAdmOptions options =
        MOTIONINTERP_ADM_OPTIONS(.height = 64, .gain_limit = gains[round / 8 % 6]);
    options.width =
        (uint32_t)test_random_range(&random, index ? 10 << (index + 1) : 33, MAX_SIZE << (index + 1));
    options.depth = (uint32_t)mip_max(8, test_random_range(&random, 4, 16));
    options.format = test_random(&random) % 2 ? MOTIONINTERP_FORMAT_NV12 : MOTIONINTERP_FORMAT_GRAY;
    options.csf_mode = test_random(&random) % 2 ? MOTIONINTERP_ADM_CSF_TABLE_2 : MOTIONINTERP_ADM_CSF_FORMULA;
    MipAdmPlan plan;
    assert_ok(reference_context(), mip_adm_plan(reference_context(), &options, &plan));
    *trial = (Trial){random, index, plan.scales[index], limits[index], round / MIP_ADM_SCALES % 2};
    memset(&trial->c, UNTOUCHED, sizeof trial->c);
    trial->simd = trial->c;
}

static void run_trials(void (*compare)(Trial *trial))
{
    need_simd();
    for (int round = 0; round < ROUNDS; round++) {
        Trial trial;
        trial_init(&trial, round);
        compare(&trial);
    }
}

/* Of any magnitude; or the limit, or next to 0 or to a power of two. */
static int32_t coefficient(Trial *trial, int32_t limit)
{
    TestRandom *random = &trial->random;
    const int bits = test_random_range(random, 0, 31 - __builtin_clz((unsigned)limit));
    int32_t size = test_random_range(random, 0, limit) >> bits;
    if (trial->extreme)
        size =
            test_random(random) % 2 ? limit : mip_min(limit, (1 << bits) + test_random_range(random, -1, 1));
    return test_random(random) % 2 ? size : -size;
}

static void fill(Trial *trial, int first_row, int count, int32_t limit)
{
    for (int i = first_row; i < first_row + count; i++) {
        for (int x = -1; x <= MAX_SIZE; x++)
            row(&trial->c, i)[x] = coefficient(trial, limit);
    }
    trial->simd = trial->c;
}

static void transform_with(const MipAdmDsp *functions, const Trial *trial, const uint8_t *const *inputs,
                           Rows *rows)
{
    int32_t scratch[MIP_ADM_FILTERS][2 * MAX_SIZE + 2 * MARGIN];
    const MipAdmTransform transform = {{inputs[0], inputs[1], inputs[2], inputs[3]},
                                       {scratch[0] + MARGIN, scratch[1] + MARGIN},
                                       row(rows, 3),
                                       bands(rows, 0)};
    functions->transform(&trial->scale, &transform);
}

static void compare_transform(Trial *trial)
{
    const bool finest = mip_adm_is_finest(&trial->scale);
    int32_t words[MIP_ADM_TAPS][2 * MAX_SIZE];
    const uint8_t *inputs[MIP_ADM_TAPS];
    for (int i = 0; i < MIP_ADM_TAPS; i++) {
        for (int x = 0; x < 2 * MAX_SIZE; x++) {
            const uint32_t noise = test_random(&trial->random);
            const uint32_t samples = trial->extreme ? (noise & 0x01010101) * 255 : noise;
            words[i][x] =
                finest ? (int32_t)samples : coefficient(trial, trial->index == 1 ? 22930 : 750000000);
        }
        inputs[i] = (const uint8_t *)words[i] + (finest ? i : 0);
    }
    transform_with(&plain, trial, inputs, &trial->c);
    transform_with(&simd, trial, inputs, &trial->simd);
    assert_memory_equal(&trial->simd, &trial->c, sizeof trial->c);
}

static void transform_equals_c(void **state)
{
    (void)state;
    run_trials(compare_transform);
}

static void compare_decoupling(Trial *trial)
{
    trial->simd = trial->c;
    Rows *c = &trial->c, *got = &trial->simd;
    const MipAdmBandRows details[] = {bands(c, 0), bands(c, 1)};
    plain.decouple(&trial->scale, details, (MipAdmBandRows[]){bands(c, 2), bands(c, 3)});
    simd.decouple(&trial->scale, details, (MipAdmBandRows[]){bands(got, 2), bands(got, 3)});
    assert_memory_equal(got, c, sizeof *c);
}

/* Makes the distorted (H, V) a shrunken reference turned by about `degrees`; the reference shrinks more. */
static void turn(Trial *trial, double degrees)
{
    const MipAdmBandRows reference = bands(&trial->c, 0), distorted = bands(&trial->c, 1);
    for (int x = 0; x < MAX_SIZE; x++) {
        const double angle = degrees * M_PI / 180 * (1 + test_random_range(&trial->random, -300, 300) * 1e-6);
        const double h = reference.of[MIP_ADM_H][x] /= 2, v = reference.of[MIP_ADM_V][x] /= 2;
        distorted.of[MIP_ADM_H][x] = (int32_t)(1.4 * (h * cos(angle) - v * sin(angle)));
        distorted.of[MIP_ADM_V][x] = (int32_t)(1.4 * (h * sin(angle) + v * cos(angle)));
    }
}

static void compare_decoupling_at_angles(Trial *trial)
{
    fill(trial, 0, 6, trial->limit);
    compare_decoupling(trial);
    const double angles[] = {0, 1, 179}; /* aligned, near-ties, and the same with a negative product */
    for (size_t i = 0; i < MIP_COUNT(angles); i++) {
        turn(trial, angles[i]);
        compare_decoupling(trial);
    }
}

static void decouple_equals_c(void **state)
{
    (void)state;
    run_trials(compare_decoupling_at_angles);
}

/* At scale 1, where the ratio shows in full, with distorted coefficients just below the reference's. */
static void decouple_equals_c_for_every_reciprocal(void **state)
{
    (void)state;
    need_simd();
    Trial trial;
    trial_init(&trial, 1);
    const MipAdmSpan span = trial.scale.x.masking;
    for (int32_t divisor = 1; divisor <= 2 * MIP_ADM_RATIO_ONE;) {
        fill(&trial, 0, 6, trial.limit);
        for (int x = span.first; x < span.end; x++, divisor++) {
            row(&trial.c, MIP_ADM_D)[x] = divisor;
            row(&trial.c, MIP_ADM_BANDS + MIP_ADM_D)[x] = divisor - 1;
        }
        compare_decoupling(&trial);
    }
}

static void compare_cast_mask(Trial *trial)
{
    fill(trial, 0, 3, trial->limit);
    const MipAdmBandRows part = bands(&trial->c, 0);
    plain.cast_mask(&trial->scale, &part, (MipAdmMaskRow){row(&trial->c, 3), row(&trial->c, 4)});
    simd.cast_mask(&trial->scale, &part, (MipAdmMaskRow){row(&trial->simd, 3), row(&trial->simd, 4)});
    assert_memory_equal(&trial->simd, &trial->c, sizeof trial->c);
}

static void cast_mask_equals_c(void **state)
{
    (void)state;
    run_trials(compare_cast_mask);
}

static void compare_sums(Trial *trial)
{
    fill(trial, 0, 3, trial->limit);
    fill(trial, 3, 6, trial->limit / 100);
    const MipAdmBandRows part = bands(&trial->c, 0);
    MipAdmMaskRow masks[3];
    for (int i = 0; i < 3; i++)
        masks[i] = (MipAdmMaskRow){row(&trial->c, 3 + i), row(&trial->c, 6 + i)};
    uint64_t c[2][MIP_ADM_BANDS], got[2][MIP_ADM_BANDS];
    plain.sum_excess(&trial->scale, &part, masks, c[0]);
    simd.sum_excess(&trial->scale, &part, masks, got[0]);
    plain.sum_energy(&trial->scale, &part, c[1]);
    simd.sum_energy(&trial->scale, &part, got[1]);
    assert_memory_equal(got, c, sizeof c);
}

static void sums_equal_c(void **state)
{
    (void)state;
    run_trials(compare_sums);
}

static void the_scorer_uses_simd_at_every_scale_unless_told_not_to(void **state)
{
    (void)state;
    need_simd();
    Pair pair = pair_create((PairRecipe){256, 48, 8, NOISE});
    const MipAdmPairSums expected = pair_measure(reference_context(), &pair, (MotioninterpAdmOptions){0});
    assert_int_equal(transformed_rows, 0);

    const MotioninterpContextOptions options =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .threads = 1);
    MotioninterpContext *context;
    require(motioninterp_context_create(&options, &context, NULL) == MOTIONINTERP_OK);
    const MipAdmPairSums sums = pair_measure(context, &pair, (MotioninterpAdmOptions){0});
    assert_int_equal(transformed_rows, MIP_ADM_PICTURES * (24 + 12 + 6 + 3));
    assert_true(sums_equal(&sums, &expected));
    motioninterp_context_destroy(context);
    pair_destroy(&pair);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest adm_dsp[] = {
        cmocka_unit_test(transform_equals_c),
        cmocka_unit_test(decouple_equals_c),
        cmocka_unit_test(decouple_equals_c_for_every_reciprocal),
        cmocka_unit_test(cast_mask_equals_c),
        cmocka_unit_test(sums_equal_c),
        cmocka_unit_test(the_scorer_uses_simd_at_every_scale_unless_told_not_to),
    };
    return RUN_SUITE(adm_dsp, argc, argv);
}
