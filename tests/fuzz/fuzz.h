/* What the libFuzzer targets share. */
#ifndef MIP_TESTS_FUZZ_FUZZ_H
#define MIP_TESTS_FUZZ_FUZZ_H

#include <motioninterp/motioninterp.h>
#include <stdbool.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define expect(condition) ((condition) ? (void)0 : abort())

/* Scalar or SIMD C on one thread. */
MotioninterpContext *fuzz_context(bool scalar);

/* Gives each plane a block of exactly its size, so that AddressSanitizer sees any overrun. */
void fuzz_picture_alloc(MotioninterpPicture *picture);
void fuzz_picture_free(MotioninterpPicture *picture);

/* The input with a terminating zero; the caller frees it. */
char *fuzz_text(const uint8_t *data, size_t size);

#endif
