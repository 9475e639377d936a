/* Frame rates: what is accepted is positive, and reads back as itself. */
#include <stdio.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    MotioninterpRational rate, again;
    MotioninterpMessage error = {""};
    if (motioninterp_rate_parse(text, &rate, &error) == MOTIONINTERP_OK) {
        char fraction[32];
        (void)snprintf(fraction, sizeof fraction, "%d/%d", rate.num, rate.den);
        expect(rate.num > 0 && rate.den > 0);
        expect(motioninterp_rate_parse(fraction, &again, NULL) == MOTIONINTERP_OK);
        expect(again.num == rate.num && again.den == rate.den);
    } else {
        expect(error.text[0]);
    }
    free(text);
    return 0;
}
