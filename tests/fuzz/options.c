/* Option strings: whatever a job's parser accepts makes that job, unless two options contradict each other.
 */
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    MotioninterpFilterOptions options =
        MOTIONINTERP_FILTER_OPTIONS(.width = 5, .height = 3, .settings = text, .input_rate = {25, 1},
                                    .output_rate = {60, 1});
    MotioninterpContext *context = fuzz_context(true);
    for (options.kind = MOTIONINTERP_FILTER_DEINTERLACER; options.kind <= MOTIONINTERP_FILTER_INTERPOLATOR;
         options.kind++) {
        if (motioninterp_filter_check(options.kind, text, NULL) != MOTIONINTERP_OK)
            continue;
        MotioninterpFilter *filter;
        expect(motioninterp_filter_create(context, &options, &filter) == MOTIONINTERP_OK ||
               strstr(motioninterp_context_error(context), "scd=motion needs") ||
               strstr(motioninterp_context_error(context), "without input_matrix"));
        motioninterp_filter_destroy(filter);
    }
    motioninterp_context_destroy(context);
    (void)motioninterp_context_options_parse(&(MotioninterpContextOptions)MOTIONINTERP_CONTEXT_OPTIONS(),
                                             text, NULL);
    free(text);
    return 0;
}
