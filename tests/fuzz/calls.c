/* Any sequence of calls on a job that takes a stream. The first byte chooses the job and the CPU's level. */
#include "tests/fuzz/calls.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FuzzInput input = {data, size};
    const uint32_t choice = fuzz_take(&input, 20);
    MotioninterpContext *context = fuzz_context(choice % 4 == 0);
    if (choice / 4 == 0)
        fuzz_interpolator(context, &input);
    else if (choice / 4 == 4)
        fuzz_flow(context, &input);
    else
        fuzz_restorer(context, (MotioninterpFilterKind)(choice / 4), &input);
    motioninterp_context_destroy(context);
    return 0;
}
