/* For the suites that compare a table of SIMD functions with the portable one. */
#ifndef MIP_TESTS_SUPPORT_DSP_H
#define MIP_TESTS_SUPPORT_DSP_H

#include "tests/support/pictures.h"

/* The level of test_context(). Skips the case if that is the portable one. */
MotioninterpCpuLevel test_simd_level(void);

/* Noise; in odd rounds nothing but the two ends of the range. */
void test_fill_words(TestRandom *random, uint16_t *words, size_t count, int low, int high, int round);
void test_fill_bytes(TestRandom *random, uint8_t *bytes, size_t count, int round);

#endif
