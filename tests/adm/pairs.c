#include "tests/adm/pairs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { WHITE = 65535 };

/* Samples are made at 16 bits, from numbered fields of hashed noise. */
typedef struct Canvas {
    PairRecipe recipe;
    uint16_t *scene;
} Canvas;

static uint32_t scramble(uint32_t value)
{
    value = (value ^ value >> 16) * 0x7feb352du;
    value = (value ^ value >> 15) * 0x846ca68bu;
    return value ^ value >> 16;
}

static int field(const PairRecipe *recipe, uint32_t number, int x, int y)
{
    const uint32_t key = scramble(32 * recipe->seed + 16 * recipe->frame + number);
    return (int)(scramble(scramble(key + (uint32_t)y) + (uint32_t)x) >> 16);
}

static void paint_scene(const Canvas *canvas)
{
    const PairRecipe *recipe = &canvas->recipe;
    uint16_t *sample = canvas->scene;
    for (int y = 0; y < (int)recipe->height; y++) {
        for (int x = 0; x < (int)recipe->width; x++)
            *sample++ = (uint16_t)((field(recipe, 0, x, y) + field(recipe, 1, x / 2, y / 2) +
                                    field(recipe, 2, x / 5, y / 5) + field(recipe, 3, x / 11, y / 11)) /
                                   4);
    }
}

static int scene_at(const Canvas *canvas, int x, int y)
{
    const int width = (int)canvas->recipe.width, height = (int)canvas->recipe.height;
    return canvas->scene[mip_clamp(y, 0, height - 1) * width + mip_clamp(x, 0, width - 1)];
}

static int blurred_at(const Canvas *canvas, int x, int y)
{
    int sum = 0;
    for (int i = 0; i < 9; i++)
        sum += scene_at(canvas, x + i % 3 - 1, y + i / 3 - 1);
    return sum / 9;
}

static int reference_at(const Canvas *canvas, int x, int y)
{
    const PairRecipe *recipe = &canvas->recipe;
    const int cell = recipe->frame ? 3 : 1;
    switch (recipe->kind) {
    case FAINT:
        return 32256 + scene_at(canvas, x, y) / 64;
    case FLAT:
        return field(recipe, 5, 0, 0);
    case BINARY:
        return field(recipe, 5, x, y) % 2 * WHITE;
    case CHECKER:
        return (x / cell + y / cell) % 2 * WHITE;
    case STRIPES:
        return (recipe->frame ? x : y) % 4 == 1 ? WHITE : 0;
    default:
        return scene_at(canvas, x, y);
    }
}

static int distorted_at(const Canvas *canvas, int x, int y, int reference)
{
    const int noise = field(&canvas->recipe, 4, x, y);
    switch (canvas->recipe.kind) {
    case NOISE:
        return reference + noise / 8 - 4096;
    case BLUR:
        return blurred_at(canvas, x, y);
    case SHARPEN:
        return 2 * reference - blurred_at(canvas, x, y);
    case CONTRAST:
        return reference + reference / 2 - 16384;
    case FAINT:
        return reference + noise / 128 - 256;
    case FLAT:
        return field(&canvas->recipe, 6, 0, 0);
    case BINARY:
        return noise % 2 * WHITE;
    case CHECKER:
    case STRIPES:
        return noise < 4096 ? WHITE - reference : reference;
    default:
        return reference;
    }
}

Pair pair_create(PairRecipe recipe)
{
    const MipShape shape = {recipe.format, recipe.depth, recipe.width, recipe.height};
    const Pair pair = {test_picture_host(shape), test_picture_host(shape)};
    const Canvas canvas = {recipe, calloc((size_t)recipe.width * recipe.height, sizeof(uint16_t))};
    require(canvas.scene);
    paint_scene(&canvas);
    const int dropped_bits = 16 - (int)recipe.depth;
    for (int y = 0; y < (int)recipe.height; y++) {
        for (int x = 0; x < (int)recipe.width; x++) {
            const int reference = reference_at(&canvas, x, y);
            const int distorted = mip_clamp(distorted_at(&canvas, x, y, reference), 0, WHITE);
            test_set_sample(&pair.reference.view, 0, x, y, reference >> dropped_bits);
            test_set_sample(&pair.distorted.view, 0, x, y, distorted >> dropped_bits);
        }
    }
    free(canvas.scene);
    return pair;
}

Pair pair_clone(MotioninterpContext *context, const Pair *pair, TestLayout reference, TestLayout distorted)
{
    return (Pair){test_picture_clone(context, &pair->reference, reference),
                  test_picture_clone(context, &pair->distorted, distorted)};
}

void pair_destroy(Pair *pair)
{
    test_picture_destroy(&pair->reference);
    test_picture_destroy(&pair->distorted);
}

MotioninterpAdm *scorer_create(MotioninterpContext *context, const Pair *pair,
                               MotioninterpAdmOptions settings)
{
    settings.struct_size = sizeof settings;
    settings.format = pair->reference.view.format;
    settings.depth = pair->reference.view.depth;
    settings.width = pair->reference.view.width;
    settings.height = pair->reference.view.height;
    MotioninterpAdm *adm;
    assert_ok(context, motioninterp_adm_create(context, &settings, &adm));
    return adm;
}

MotioninterpAdmScores pair_score(MotioninterpContext *context, const Pair *pair,
                                 MotioninterpAdmOptions settings)
{
    MotioninterpAdm *adm = scorer_create(context, pair, settings);
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    assert_ok(context, motioninterp_adm_score(adm, &pair->reference.view, &pair->distorted.view, &scores));
    motioninterp_adm_destroy(adm);
    return scores;
}

MipAdmPairSums pair_measure(MotioninterpContext *context, const Pair *pair, MotioninterpAdmOptions settings)
{
    MotioninterpAdm *adm = scorer_create(context, pair, settings);
    MipAdmPairSums sums;
    assert_ok(context, mip_adm_measure(adm, &pair->reference.view, &pair->distorted.view, &sums));
    motioninterp_adm_destroy(adm);
    return sums;
}

static bool score_equal(const char *name, double got, double expected)
{
    if (got == expected || (isnan(got) && isnan(expected)))
        return true;
    print_error("%s is %.17g, not %.17g\n", name, got, expected);
    return false;
}

bool scores_equal(const MotioninterpAdmScores *got, const MotioninterpAdmScores *expected)
{
    static const char *const scale_names[] = {"scale 0", "scale 1", "scale 2", "scale 3"};
    bool equal = score_equal("adm2", got->adm2, expected->adm2);
    for (int i = 0; i < MOTIONINTERP_ADM_SCALES; i++)
        equal &= score_equal(scale_names[i], got->scales[i], expected->scales[i]);
    equal &= score_equal("aim", got->aim, expected->aim);
    equal &= score_equal("adm3", got->adm3, expected->adm3);
    return equal;
}

bool sums_equal(const MipAdmPairSums *got, const MipAdmPairSums *expected)
{
    static const char *const kind_names[] = {"restored", "additive", "energy"};
    bool equal = true;
    for (int scale = 0; scale < MIP_ADM_SCALES; scale++) {
        for (int i = 0; i < MIP_ADM_SUM_KINDS * MIP_ADM_BANDS; i++) {
            const int kind = i / MIP_ADM_BANDS, band = i % MIP_ADM_BANDS;
            const uint64_t ours = got->scales[scale].of[kind][band],
                           theirs = expected->scales[scale].of[kind][band];
            if (ours != theirs)
                print_error("scale %d, band %c: the %s sum is %" PRIu64 ", not %" PRIu64 "\n", scale,
                            "HVD"[band], kind_names[kind], ours, theirs);
            equal &= ours == theirs;
        }
    }
    return equal;
}

void print_recipe(PairRecipe recipe)
{
    print_error("for %ux%u %s at %u bits, kind %d, seed %u, frame %u\n", recipe.width, recipe.height,
                motioninterp_format_name(recipe.format), recipe.depth, recipe.kind, recipe.seed,
                recipe.frame);
}
