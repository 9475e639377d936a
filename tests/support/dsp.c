#include "tests/support/dsp.h"

MotioninterpCpuLevel test_simd_level(void)
{
    if (test_context()->cpu_level == MOTIONINTERP_CPU_SCALAR) {
        print_message("this processor or build has no SIMD level\n");
        skip();
    }
    return test_context()->cpu_level;
}

static int draw(TestRandom *random, int low, int high, int round)
{
    return round % 2 ? low + test_random_range(random, 0, 1) * (high - low)
                     : test_random_range(random, low, high);
}

void test_fill_words(TestRandom *random, uint16_t *words, size_t count, int low, int high, int round)
{
    for (size_t i = 0; i < count; i++)
        words[i] = (uint16_t)draw(random, low, high, round);
}

void test_fill_bytes(TestRandom *random, uint8_t *bytes, size_t count, int round)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = (uint8_t)draw(random, 0, UINT8_MAX, round);
}
