/* Generated mosaics, and running the library on them. */
#ifndef MIP_TESTS_DEMOSAIC_CASES_H
#define MIP_TESTS_DEMOSAIC_CASES_H

#include "tests/demosaic/definition.h"

enum { METHOD_COUNT = 3, PATTERN_COUNT = 4 };

typedef enum Content {
    CONTENT_NOISE,
    CONTENT_EXTREMES,  /* only 0 and the greatest sample, at random */
    CONTENT_PERIODIC,  /* the same in a small repeating cell, which drives every sum to its bound at once */
    CONTENT_SCENE,     /* edges and ramps with a little noise: the only content that HQ smooths */
    CONTENT_FAINT,     /* almost flat, so that costs tie */
    CONTENT_OVERRANGE, /* all 16 bits in use, whatever the depth */
    CONTENT_COUNT,
} Content;

/* A sample of such content. `seed` is the same for the whole picture. */
int content_sample(Content content, uint32_t seed, int depth, int x, int y);

/* A host picture. The options have their depths and format filled in, here and below. */
TestPicture make_mosaic(const MotioninterpDemosaicOptions *options, Content content, TestRandom *random);

MipShape result_shape(const MotioninterpDemosaicOptions *options);

/* What may change from frame to frame. Either may be NULL. */
typedef struct Settings {
    const MotioninterpSensorLevels *levels;
    const float *matrix;
} Settings;

/* Demosaics the host picture `mosaic` on `context`: packed as the options say, with noise in the bits that
 * this leaves unused, and with both pictures in random layouts. */
TestPicture run_demosaic(MotioninterpContext *context, const MotioninterpDemosaicOptions *options,
                         Settings settings, const TestPicture *mosaic, TestRandom *random);

/* Fails unless `result` is what the definition makes of `mosaic`. */
void assert_as_defined(const MotioninterpDemosaicOptions *options, Settings settings,
                       const TestPicture *mosaic, const TestPicture *result);

#endif
