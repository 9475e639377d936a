/* The parts of the fuzzer of calls. */
#ifndef MIP_TESTS_FUZZ_CALLS_H
#define MIP_TESTS_FUZZ_CALLS_H

#include "tests/fuzz/fuzz.h"

void fuzz_interpolator(MotioninterpContext *context, FuzzInput *input);

/* For any kind but the interpolator. */
void fuzz_restorer(MotioninterpContext *context, MotioninterpFilterKind kind, FuzzInput *input);

void fuzz_flow(MotioninterpContext *context, FuzzInput *input);

#endif
