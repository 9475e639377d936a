/* Enhancers for tests. */
#ifndef MIP_TESTS_ENHANCE_CASES_H
#define MIP_TESTS_ENHANCE_CASES_H

#include "tests/support/pictures.h"

MotioninterpEnhancerOptions enhance_options(MipShape shape, const char *settings);

MotioninterpEnhancer *enhancer_for(MotioninterpContext *context, const MotioninterpEnhancerOptions *options);

/* One run on a host picture. Both pictures have `layout` in between, and the result is a host picture. */
TestPicture enhanced(MotioninterpContext *context, const MotioninterpEnhancerOptions *options,
                     const TestPicture *source, TestLayout layout);

#endif
