/* The parts of the fuzzer of calls. */
#ifndef MIP_TESTS_FUZZ_CALLS_H
#define MIP_TESTS_FUZZ_CALLS_H

#include "tests/fuzz/fuzz.h"

void fuzz_interpolator(MotioninterpContext *context, FuzzInput *input);

/* `stream` is TEST_DEINTERLACER, TEST_DENOISER or TEST_ENHANCER. */
void fuzz_restorer(MotioninterpContext *context, int stream, FuzzInput *input);

#endif
