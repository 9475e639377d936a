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

/* The same seed, below 256, gives a repeat. Deep samples may exceed their depth. */
void fuzz_paint(const MotioninterpPicture *picture, uint32_t seed);

/* What is left of the input. After its end, all that is taken is 0. */
typedef struct FuzzInput {
    const uint8_t *data;
    size_t size;
} FuzzInput;

uint32_t fuzz_take(FuzzInput *input, uint32_t choices);

/* Mostly small, sometimes near any power of two. */
uint64_t fuzz_take_number(FuzzInput *input);
MotioninterpRational fuzz_take_rational(FuzzInput *input);
MotioninterpFormat fuzz_take_format(FuzzInput *input);

/* The input with a terminating zero; the caller frees it. */
char *fuzz_text(const uint8_t *data, size_t size);

#endif
