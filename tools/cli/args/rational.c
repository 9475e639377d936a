#include "args/rational.h"

#include "args/options.h"

enum { MAX_DECIMALS = 9 };

bool rational_reduce(int64_t num, int64_t den, MotioninterpRational *result)
{
    if (num <= 0 || den <= 0)
        return false;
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

bool rational_multiply(MotioninterpRational a, MotioninterpRational b, MotioninterpRational *result)
{
    return rational_reduce((int64_t)a.num * b.num, (int64_t)a.den * b.den, result);
}

double rational_value(MotioninterpRational rational)
{
    return (double)rational.num / rational.den;
}

bool rational_parse(const char *text, MotioninterpRational *result)
{
    int64_t num, den = 1;
    if (!scan_integer(&text, INT32_MAX, &num))
        return false;
    if (*text == '/') {
        text++;
        if (!scan_integer(&text, INT32_MAX, &den))
            return false;
    } else if (*text == '.') {
        text++;
        for (int i = 0; i < MAX_DECIMALS && *text >= '0' && *text <= '9'; i++) {
            num = num * 10 + (*text++ - '0');
            den *= 10;
        }
    }
    return !*text && rational_reduce(num, den, result);
}
