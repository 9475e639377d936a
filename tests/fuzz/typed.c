/* What people type for the program: lists of cuts, ramps and times. What is accepted is in order. */
#include <math.h>

#include "args/speeds.h"
#include "args/times.h"
#include "io/cut_list.h"
#include "tests/fuzz/fuzz.h"

static void check_places(const CutPlaces *places)
{
    for (size_t i = 0; i < places->count; i++)
        expect(isfinite(places->at[i]) && places->at[i] >= (i ? places->at[i - 1] : 0));
}

static void check_ramp(const Speeds *speeds)
{
    for (size_t i = 0; i < speeds->count; i++) {
        const double time = speeds->points[i].time * 0.75, played = speeds_output_time(speeds, time);
        expect(played >= 0 && fabs(speeds_source_time(speeds, played) - time) <= 1e-6 * (1 + time));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    double seconds;
    expect(!time_read(text, &seconds) || (isfinite(seconds) && seconds >= 0));
    Speeds speeds;
    if (parse_ramp(text, &speeds))
        check_ramp(&speeds);
    CutList list = {0};
    if (cut_list_parse("the list", text, &list)) {
        check_places(&list.frames);
        check_places(&list.times);
    }
    cut_list_free(&list);
    free(text);
    return 0;
}
