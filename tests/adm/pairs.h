/* Generated pairs of pictures, and scoring them. The expected figures in the .inc files belong to exactly
 * these samples. */
#ifndef MIP_TESTS_ADM_PAIRS_H
#define MIP_TESTS_ADM_PAIRS_H

#include "adm/backend.h"
#include "tests/support/pictures.h"

typedef enum PairKind {
    IDENTICAL, /* a scene with detail at every scale, twice */
    NOISE,
    BLUR,
    SHARPEN,
    CONTRAST,
    FAINT, /* the scene at 1/64 of its contrast, and noise */
    FLAT,
    BINARY,  /* unrelated black and white noise */
    CHECKER, /* black and white, with one sample in 16 flipped */
    STRIPES, /* likewise */
    PAIR_KINDS,
} PairKind;

typedef struct PairRecipe {
    uint32_t width, height, depth;
    PairKind kind;
    uint32_t seed, frame; /* frame is 0 or 1 */
    MotioninterpFormat format;
} PairRecipe;

typedef struct Pair {
    TestPicture reference, distorted;
} Pair;

/* Host pictures. Only luma is filled in. */
Pair pair_create(PairRecipe recipe);
Pair pair_clone(MotioninterpContext *context, const Pair *pair, TestLayout reference, TestLayout distorted);
void pair_destroy(Pair *pair);

/* A scorer for the pair's shape; the other options come from `settings`. */
MotioninterpAdm *scorer_create(MotioninterpContext *context, const Pair *pair,
                               MotioninterpAdmOptions settings);

/* Each makes a scorer for the one pair. */
MotioninterpAdmScores pair_score(MotioninterpContext *context, const Pair *pair,
                                 MotioninterpAdmOptions settings);
MipAdmPairSums pair_measure(MotioninterpContext *context, const Pair *pair, MotioninterpAdmOptions settings);

/* Equal as doubles, or both NaN. A difference is printed. */
bool scores_equal(const MotioninterpAdmScores *got, const MotioninterpAdmScores *expected);
bool sums_equal(const MipAdmPairSums *got, const MipAdmPairSums *expected);

void print_recipe(PairRecipe recipe);

#endif
