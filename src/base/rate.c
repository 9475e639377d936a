/* Frame rates as people write them. */
#include <motioninterp/interpolate.h>
#include <stdlib.h>
#include <string.h>

#include "base/exact.h"
#include "base/message.h"
#include "base/text.h"
#include "kernels/common/integers.h"

typedef struct Fraction {
    int64_t num, den;
} Fraction;

static const struct {
    const char *name;
    Fraction rate;
} named_rates[] = {
    {"ntsc", {30000, 1001}},  {"pal", {25, 1}},  {"film", {24, 1}},        {"ntsc-film", {24000, 1001}},
    {"qntsc", {30000, 1001}}, {"qpal", {25, 1}}, {"sntsc", {30000, 1001}}, {"spal", {25, 1}},
};

/* A decimal means N * 1000 / 1001 if it is that rate rounded or cut off after two or more places. Only
 * multiples of 3 from 12 up count as N (12, 15, 24, 30, 48, 60, 120...), so that 0.99 stays 0.99. */
static Fraction decimal_rate(int64_t millionths)
{
    const Fraction plain = {millionths, MIP_MILLION};
    if (millionths % (MIP_MILLION / 10) == 0 || millionths > (int64_t)10000 * MIP_MILLION)
        return plain;
    int64_t last_place = 1;
    while (millionths % (last_place * 10) == 0)
        last_place *= 10;
    const int64_t scale = (int64_t)1000 * MIP_MILLION;
    const int64_t nominal = (millionths * 1001 + scale / 2) / scale;
    const bool close = llabs(millionths * 1001 - nominal * scale) < last_place * 1001;
    return close && nominal >= 12 && nominal % 3 == 0 ? (Fraction){nominal * 1000, 1001} : plain;
}

static MipText without_unit(MipText text)
{
    static const char *const units[] = {"fps", "hz", "p"};
    for (size_t i = 0; i < MIP_COUNT(units); i++) {
        const size_t length = strlen(units[i]);
        if (text.length > length &&
            mip_text_is((MipText){text.start + text.length - length, length}, units[i]))
            return mip_text_trim((MipText){text.start, text.length - length});
    }
    return text;
}

/* 23,976 is a rate that everyone knows, and 0,125 has no thousands. 1,000 and 12,500 could be either. */
static bool may_mark_thousands(MipText text, Fraction as_decimal)
{
    return text.length > 4 && text.start[text.length - 4] == ',' && text.start[0] != '0' &&
           as_decimal.den != 1001;
}

static bool read_fraction(MipText text, Fraction *fraction)
{
    for (size_t i = 0; i < MIP_COUNT(named_rates); i++) {
        if (mip_text_is(text, named_rates[i].name)) {
            *fraction = named_rates[i].rate;
            return true;
        }
    }
    MipText head;
    const bool has_divisor = mip_text_split(&text, memchr(text.start, ':', text.length) ? ':' : '/', &head);
    if (has_divisor)
        return mip_text_millionths(head, '.', &fraction->num) &&
               mip_text_millionths(text, '.', &fraction->den);
    int64_t millionths;
    if (!mip_text_millionths(head, memchr(head.start, ',', head.length) ? ',' : '.', &millionths))
        return false;
    *fraction = decimal_rate(millionths);
    return true;
}

MotioninterpStatus mip_text_rate(MipText text, MotioninterpRational *rate, MotioninterpMessage *error)
{
    const MipText number = without_unit(text);
    Fraction fraction;
    if (!read_fraction(number, &fraction) || fraction.num == 0 || fraction.den == 0)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                          "'%.*s' is no frame rate; give a positive number such as 60, 59.94 or 60000/1001, "
                          "or one of ntsc, pal, film, ntsc-film",
                          MIP_TEXT_ARGS(text));
    if (may_mark_thousands(number, fraction))
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                          "the comma in the frame rate '%.*s' could mark thousands or decimals; leave it "
                          "out, or write a point",
                          MIP_TEXT_ARGS(text));
    const int64_t divisor = (int64_t)mip_gcd(fraction.num, fraction.den);
    if (fraction.num / divisor > INT32_MAX || fraction.den / divisor > INT32_MAX)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                          "the frame rate '%.*s' is no fraction of two numbers up to %d", MIP_TEXT_ARGS(text),
                          INT32_MAX);
    *rate = (MotioninterpRational){(int32_t)(fraction.num / divisor), (int32_t)(fraction.den / divisor)};
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_rate_parse(const char *text, MotioninterpRational *rate,
                                           MotioninterpMessage *error)
{
    if (!text || !rate)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "the %s is NULL",
                          text ? "place for the rate" : "text");
    return mip_text_rate(mip_text_trim((MipText){text, strlen(text)}), rate, error);
}
