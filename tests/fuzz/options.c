/* Option strings: whatever a job's parser accepts makes that job, unless two options contradict each other.
 */
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "tests/support/streams.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    const TestStreamSetup setup = {.width = 5, .height = 3, .settings = text, .input_rate = {25, 1}};
    MotioninterpContext *context = fuzz_context(true);
    for (const TestStreamKind *kind = test_stream_kinds; kind < test_stream_kinds + TEST_STREAM_KINDS;
         kind++) {
        MotioninterpMessage error = {""};
        void *job;
        expect(kind->create(context, &setup, &job, &error) == MOTIONINTERP_OK || error.text[0] ||
               strstr(motioninterp_context_error(context), "scd=motion needs") ||
               strstr(motioninterp_context_error(context), "without input_matrix"));
        kind->destroy(job);
    }
    motioninterp_context_destroy(context);
    free(text);
    return 0;
}
