/* Option strings: whatever is accepted makes an interpolator, unless two options contradict each other. */
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = 5, .height = 3, .input_rate = {25, 1},
                                          .output_rate = {60, 1});
    MotioninterpMessage error = {""};
    if (motioninterp_interpolator_options_parse(&options, text, &error) == MOTIONINTERP_OK) {
        MotioninterpContext *context = fuzz_context(true);
        MotioninterpInterpolator *interpolator;
        expect(motioninterp_interpolator_create(context, &options, &interpolator) == MOTIONINTERP_OK ||
               strstr(motioninterp_context_error(context), "scd=motion needs"));
        motioninterp_interpolator_destroy(interpolator);
        motioninterp_context_destroy(context);
    } else {
        expect(error.text[0]);
    }
    free(text);
    return 0;
}
