/* docs/demosaic-definition.md as plain loops in 64 bits. It shares no arithmetic with the library. */
#ifndef MIP_TESTS_DEMOSAIC_DEFINITION_H
#define MIP_TESTS_DEMOSAIC_DEFINITION_H

#include "tests/support/pictures.h"

/* The component, 0 for red to 2 for blue, that the mosaic has at (x, y); any integers. */
int bayer_colour(uint32_t pattern, int x, int y);

/* Both pictures are in host memory, and the mosaic is not packed. `matrix` may be NULL. */
void define_demosaic(const MotioninterpDemosaicOptions *options, const MotioninterpSensorLevels *levels,
                     const float *matrix, const MotioninterpPicture *mosaic,
                     const MotioninterpPicture *result);

#endif
