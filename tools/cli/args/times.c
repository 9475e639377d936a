#include "args/times.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "args/scan.h"
#include "console/report.h"

enum { MOST_SECONDS = 1000000000, MOST_COLONS = 2, SIXTY = 60 };

/* Returns the number of colons, or -1. */
static int scan_whole_seconds(const char **at, int64_t *seconds)
{
    int colons = 0;
    if (**at == '.')
        return isdigit((unsigned char)(*at)[1]) ? 0 : -1;
    if (!scan_integer(at, MOST_SECONDS, seconds))
        return -1;
    for (int64_t part; **at == ':'; *seconds = SIXTY * *seconds + part) {
        ++*at;
        if (++colons > MOST_COLONS || !scan_integer(at, SIXTY - 1, &part))
            return -1;
    }
    return colons;
}

static double scan_fraction(const char **at)
{
    enum { FINEST = 1000000000 };
    int64_t digits = 0, scale = 1;
    if ((**at != '.' && **at != ',') || !isdigit((unsigned char)(*at)[1]))
        return 0;
    for (++*at; isdigit((unsigned char)**at); ++*at) {
        digits = scale < FINEST ? 10 * digits + **at - '0' : digits;
        scale = scale < FINEST ? 10 * scale : scale;
    }
    return (double)digits / (double)scale;
}

bool time_read(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        int in_a_second;
    } units[] = {{"", 1}, {"s", 1}, {"sec", 1}, {"ms", 1000}};
    const char *at = text + strspn(text, " ");
    int64_t whole = 0;
    const int colons = scan_whole_seconds(&at, &whole);
    if (colons < 0 || whole > MOST_SECONDS)
        return false;
    const double value = (double)whole + scan_fraction(&at);
    at += strspn(at, " ");
    const size_t length = strcspn(at, " ");
    for (size_t i = 0; i < (colons ? 1 : COUNT(units)); i++) {
        if (length == strlen(units[i].name) && strncasecmp(at, units[i].name, length) == 0) {
            *seconds = value / units[i].in_a_second;
            return !at[length + strspn(at + length, " ")];
        }
    }
    return false;
}

bool parse_time(const char *text, void *target)
{
    char number[MAX_NUMBER_BYTES];
    if (!strchr(text, ':') && !number_with_point(text, number))
        return false;
    return time_read(text, target) || fail_usage("a time is " TIME_FORMS ", not '%s'", text);
}

const char *time_print(double seconds, char text[TIME_BYTES])
{
    const int64_t milliseconds = llround(fmin(seconds, MOST_SECONDS) * 1000), whole = milliseconds / 1000;
    (void)snprintf(text, TIME_BYTES, "%" PRId64 ":%02d:%02d.%03d", whole / SIXTY / SIXTY,
                   (int)(whole / SIXTY % SIXTY), (int)(whole % SIXTY), (int)(milliseconds % 1000));
    return text;
}
