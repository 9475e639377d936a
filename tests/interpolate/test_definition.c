/* The interpolator's fast and packed code against the plain per-pixel definitions beside it. */
#include "interpolate/backend.h"
#include "kernels/interpolate/claims.h"
#include "kernels/interpolate/definition.h"
#include "tests/support/dsp.h"

enum {
    WIDTH = 37,
    HEIGHT = 21,
    STRIDE = 128,
    PLANE_BYTES = STRIDE * (HEIGHT + 1) + MIP_PLANE_SLACK,
    MOST_BLOCKS = 64
};

static TestRandom generator = {9};

static int between(int low, int high)
{
    return test_random_range(&generator, low, high);
}

typedef struct Plane {
    _Alignas(MIP_ALIGNMENT) uint8_t bytes[PLANE_BYTES];
} Plane;

static MipRect random_active_area(void)
{
    return (MipRect){between(0, 5), between(0, 3), WIDTH - between(0, 5), HEIGHT - between(0, 3)};
}

static MipSurface random_claims(Plane *plane)
{
    for (size_t i = 0; i < sizeof plane->bytes; i++)
        plane->bytes[i] = (uint8_t)(between(0, 2) ? 0
                                                  : between(0, 1) * MIP_CLAIM_FULL |
                                                        between(0, 1) * MIP_CLAIM_FULL << MIP_CLAIM_BITS);
    return (MipSurface){plane->bytes, STRIDE, WIDTH, HEIGHT};
}

static void packed_flaws_and_remedies(void **state)
{
    (void)state;
    static Plane plane;
    const MipSurface claimed = random_claims(&plane);
    for (int round = 0; round < 20000; round++) {
        const MipRect active = random_active_area();
        const MipSurface claims = round % 4 ? claimed : (MipSurface){0};
        const bool outer = round % 3 == 0;
        MipVector at[2];
        uint32_t flaws[2];
        for (int frame = 0; frame < 2; frame++) {
            at[frame] = mip_vector(between(-6, WIDTH + 2), between(-1, HEIGHT));
            flaws[frame] = mip_packed_flaws(active, claims, frame, at[frame].x, at[frame].y);
        }
        const MipPackedRemedy packed = mip_packed_remedy(flaws[0], flaws[1], outer);
        const uint32_t measured = test_random(&generator),
                       remedied = mip_remedied_differences(measured, packed.differences);
        for (int i = 0; i < 4; i++) {
            const int earlier = mip_flaw(active, claims, 0, at[0].x + i, at[0].y),
                      later = mip_flaw(active, claims, 1, at[1].x + i, at[1].y);
            const MipRemedy remedy = mip_remedy(earlier, later, outer);
            assert_int_equal(flaws[0] >> 8 * i & 255, earlier);
            assert_int_equal(flaws[1] >> 8 * i & 255, later);
            assert_int_equal(packed.alone[0] >> 8 * i & 255, remedy.alone[0]);
            assert_int_equal(packed.alone[1] >> 8 * i & 255, remedy.alone[1]);
            assert_int_equal(remedied >> 8 * i & 255,
                             remedy.difference ? (uint32_t)remedy.difference : measured >> 8 * i & 255);
        }
    }
}

/* Levels that lie near each other, and near the thresholds from each other. */
static void fill_levels(uint8_t *bytes, size_t count)
{
    static const int steps[] = {0, 0, 0, MIP_UNEXPLAINED, 2 * MIP_UNEXPLAINED};
    const int base = between(0, 255), sign = between(0, 1) ? 1 : -1;
    for (size_t i = 0; i < count; i++)
        bytes[i] =
            (uint8_t)mip_clamp(base + sign * steps[between(0, 4)] + between(0, MIP_STILL_NOISE + 1), 0, 255);
}

static void marks_in_bytes(void **state)
{
    (void)state;
    enum { SIDE = 12, MIDDLE = 2 * SIDE + 2 };
    int marks = 0;
    for (int round = 0; round < 20000; round++) {
        uint8_t frames[2][5 * SIDE];
        fill_levels((uint8_t *)frames, sizeof frames);
        const uint8_t *a = frames[0] + MIDDLE, *b = frames[1] + MIDDLE, mean = (uint8_t)between(0, 255);
        const MipEight marked = mip_mark_row(a, b, b - SIDE, SIDE, mean);
        int count = 0;
        for (int x = 0; x < MIP_FOREGROUND_SIDE; x++) {
            assert_int_equal(marked.at[x], mip_mark(a[x], b[x], b + x - SIDE, SIDE, mean));
            count += marked.at[x] != 0;
        }
        assert_int_equal(mip_count_non_zero(marked), count);
        marks += count;
    }
    assert_true(marks > 1000);
}

/* All that a draw reads and writes. */
typedef struct Drawing {
    Plane frames[4][4], result[4], claims;
    MipPrediction predictions[MIP_MAX_SETS][MOST_BLOCKS];
    MipPairFacts facts;
    MipDrawArgs args;
    MipOuterFrames outer;
} Drawing;

static MipLayerSet random_set(MipPrediction *predictions, bool sparse)
{
    const int shift = between(2, 5), overlap = shift > 2 ? between(2, 3) : 3,
              reach = between(0, 1) ? 40 : 400;
    const MipGrid grid = {0, shift, 0, mip_ceil_div(WIDTH, 1 << shift), mip_ceil_div(HEIGHT, 1 << shift)};
    for (int i = 0; i < MOST_BLOCKS; i++) {
        int16_t offsets[4];
        for (int j = 0; j < 4; j++)
            offsets[j] = (int16_t)between(-reach, reach);
        predictions[i] = (MipPrediction){offsets[0], offsets[1], offsets[2], offsets[3],
                                         between(MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT, MIP_MAX_BIAS)};
        predictions[i].claimed = (int16_t)between(0, 1);
        predictions[i].gain = (int16_t)(sparse && between(0, 2) ? 0 : between(1, 1 << MIP_GAIN_BITS));
    }
    return (MipLayerSet){
        predictions, grid, overlap, mip_overlap_scale(overlap << shift), sparse && between(0, 1), sparse};
}

static void fill_drawing(Drawing *drawing, MipSampling sampling)
{
    MipDrawArgs *args = &drawing->args;
    drawing->facts.active = random_active_area();
    drawing->outer.before = between(0, 1);
    drawing->outer.after = between(0, 1);
    drawing->outer.mix = between(0, MIP_MIX_ONE);
    *args = (MipDrawArgs){.sampling = sampling,
                          .claims = random_claims(&drawing->claims),
                          .facts = &drawing->facts,
                          .outer = &drawing->outer};
    args->mix = between(0, MIP_MIX_ONE);
    args->adaptive = between(0, 3);
    for (int c = 0; c < sampling.components; c++) {
        const MipVector shift = mip_subsampling(sampling, c);
        args->picture.planes[c] = (MipPlane){drawing->result[c].bytes, STRIDE};
        args->picture.steps[c] = 1;
        for (int i = 0; i < 4; i++) {
            uint8_t *bytes = drawing->frames[i][c].bytes;
            args->frames[i].planes[c] =
                (MipSurface){bytes, STRIDE, mip_subsampled(WIDTH, shift.x), mip_subsampled(HEIGHT, shift.y)};
            if (sampling.depth > 8)
                test_fill_words(&generator, (uint16_t *)bytes, PLANE_BYTES / 2, 0, (1 << sampling.depth) - 1,
                                i);
            else
                test_fill_bytes(&generator, bytes, PLANE_BYTES, i);
        }
    }
    for (const int sets = between(1, 3); args->set_count < sets; args->set_count++)
        args->sets[args->set_count] = random_set(drawing->predictions[args->set_count], args->set_count > 0);
}

static void assert_drawn_as_defined(MotioninterpContext *context, const MipDrawArgs *args)
{
    void *cpu = NULL;
    assert_ok(context, mip_interpolate_cpu.create(context, args->sampling, &cpu));
    mip_interpolate_cpu.compensate(cpu, args);
    mip_free(cpu);
    for (int c = 0; c < args->sampling.components; c++) {
        const MipSurface plane = args->frames[1].planes[c];
        for (int i = 0; i < plane.width * plane.height; i++) {
            const int x = i % plane.width, y = i / plane.width;
            assert_int_equal(mip_get_sample(&args->picture, args->sampling.depth, c, x, y),
                             mip_compensated_sample(args, c, x, y));
        }
    }
}

static void compensation_in_tiles(void **state)
{
    (void)state;
    static Drawing drawing;
    static const int depths[] = {8, 10, 8, 16, 12};
    for (uint32_t round = 0; motioninterp_format_name(round / 2); round++) {
        const MipFormat *format = mip_format(round / 2);
        const MipSampling sampling = {format->component_count, depths[round % MIP_COUNT(depths)],
                                      format->components[1].shift_x, format->components[1].shift_y,
                                      format->rgb};
        fill_drawing(&drawing, sampling);
        assert_drawn_as_defined(round % 3 ? reference_context() : test_context(), &drawing.args);
    }
}

/* Frames that differ little and blocks that agree, which give great weights and let layers share samples. */
static void calm_down(Drawing *drawing)
{
    const int noise = (1 << between(0, 6)) - 1, level = between(0, UINT8_MAX - noise);
    for (int i = 0; i < 4; i++) {
        for (size_t at = 0; at < PLANE_BYTES; at++)
            drawing->frames[i][0].bytes[at] = (uint8_t)(level + between(0, noise));
    }
    for (int set = 0; set < drawing->args.set_count; set++) {
        for (MipPrediction *at = drawing->predictions[set]; at < drawing->predictions[set] + MOST_BLOCKS;
             at++) {
            const int16_t offset = (int16_t)(between(0, 5) ? 19 : between(19, 21));
            *at = (MipPrediction){offset,
                                  19,
                                  25,
                                  offset,
                                  (MIP_LEAST_DOUBT << MIP_DOUBT_SHIFT) + between(0, noise),
                                  (int16_t)!between(0, 9),
                                  at->gain};
        }
    }
}

/* SIMD has a way of its own for 8-bit grey, 4:2:0 and NV12. */
static void compensation_in_spans(void **state)
{
    (void)state;
    static Drawing drawing;
    for (int round = 0; round < 36; round++) {
        fill_drawing(&drawing, round % 3 ? (MipSampling){3, 8, 1, 1} : (MipSampling){1, 8});
        if (round % 3 == 2) {
            MipPictureView *picture = &drawing.args.picture;
            picture->planes[2].data = picture->planes[1].data + 1;
            picture->steps[1] = picture->steps[2] = 2;
        }
        if (round % 2)
            calm_down(&drawing);
        assert_drawn_as_defined(test_context(), &drawing.args);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest definition[] = {
        cmocka_unit_test(packed_flaws_and_remedies),
        cmocka_unit_test(marks_in_bytes),
        cmocka_unit_test(compensation_in_tiles),
        cmocka_unit_test(compensation_in_spans),
    };
    return RUN_SUITE(definition, argc, argv);
}
