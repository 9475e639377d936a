#include "args/rational.h"

#include <stdio.h>
#include <string.h>

#include "args/scan.h"
#include "console/report.h"

bool rational_multiply(MotioninterpRational a, MotioninterpRational b, MotioninterpRational *result)
{
    const int64_t num = (int64_t)a.num * b.num, den = (int64_t)a.den * b.den;
    int64_t divisor = num;
    for (int64_t rest = den; rest;) {
        const int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    if (num / divisor > INT32_MAX || den / divisor > INT32_MAX)
        return false;
    *result = (MotioninterpRational){(int32_t)(num / divisor), (int32_t)(den / divisor)};
    return true;
}

double rational_value(MotioninterpRational rational)
{
    return (double)rational.num / rational.den;
}

bool parse_rate(const char *text, void *target)
{
    MotioninterpMessage error;
    return motioninterp_rate_parse(text, target, &error) == MOTIONINTERP_OK || fail_usage("%s", error.text);
}

/* The library reads it as a rate. Given a divisor, it does not take 59.94 for 60000/1001. */
bool factor_read(const char *number, MotioninterpRational *factor)
{
    char fraction[MAX_NUMBER_BYTES + 4];
    const char *start = number + strspn(number, " ");
    (void)scan_times(&start);
    const int length = (int)strspn(start, "0123456789./");
    const char *rest = start + length;
    (void)scan_times(&rest);
    (void)snprintf(fraction, sizeof fraction, "%s%.*s%s", *start == '.' ? "0" : "", length, start,
                   strchr(start, '/') ? "" : "/1");
    return !rest[strspn(rest, " ")] && motioninterp_rate_parse(fraction, factor, NULL) == MOTIONINTERP_OK;
}

bool parse_factor(const char *text, void *target)
{
    char number[MAX_NUMBER_BYTES];
    return number_with_point(text, number) &&
           (factor_read(number, target) ||
            fail_usage("K is a number above 0, such as 2, 2.5 or 5/2, not '%s'", text));
}
