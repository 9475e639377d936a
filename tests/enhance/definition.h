/* The enhancer as its header describes it, in floating point and without automatic contrast. */
#ifndef MIP_TESTS_ENHANCE_DEFINITION_H
#define MIP_TESTS_ENHANCE_DEFINITION_H

#include "tests/support/pictures.h"

/* A sample of the result before it is rounded, at the component's own resolution. The library rounds luma to
 * the depth before the curve; `luma_error` is added in that place, in samples. */
double defined_sample(const MotioninterpEnhancerOptions *options, const MotioninterpPicture *source,
                      int component, int x, int y, double luma_error);

#endif
