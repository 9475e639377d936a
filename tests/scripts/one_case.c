/* The least suite, for test_gpu_switch.py. */
#include "tests/support/backend.h"

static void there_is_a_context(void **state)
{
    (void)state;
    assert_non_null(test_context());
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(there_is_a_context)};
    return RUN_SUITE(tests, argc, argv);
}
