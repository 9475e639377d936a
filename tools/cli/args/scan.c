#include "args/scan.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/report.h"

bool scan_integer(const char **text, int64_t max, int64_t *value)
{
    const char *at = *text;
    int64_t sum = 0;
    for (; isdigit((unsigned char)*at); at++) {
        const int digit = *at - '0';
        if (digit > max || sum > (max - digit) / 10)
            return false;
        sum = sum * 10 + digit;
    }
    if (at == *text)
        return false;
    *text = at;
    *value = sum;
    return true;
}

bool scan_times(const char **text)
{
    static const char *const signs[] = {"x", "X", "*", "\u00D7"};
    const char *at = *text + strspn(*text, " ");
    for (size_t i = 0; i < COUNT(signs); i++) {
        if (strncmp(at, signs[i], strlen(signs[i])) == 0) {
            at += strlen(signs[i]);
            *text = at + strspn(at, " ");
            return true;
        }
    }
    return false;
}

bool number_with_point(const char *text, char number[MAX_NUMBER_BYTES])
{
    /* Word processors and web pages have a minus sign and a dash of their own. */
    static const char minus[] = "\u2212", dash[] = "\u2013";
    const bool has_minus = strncmp(text, minus, strlen(minus)) == 0 || strncmp(text, dash, strlen(dash)) == 0;
    (void)snprintf(number, MAX_NUMBER_BYTES, "%s%s", has_minus ? "-" : "",
                   text + (has_minus ? strlen(minus) : 0));
    char *comma = strchr(number, ',');
    if (!comma)
        return true;
    *comma = '.';
    return strspn(comma + 1, "0123456789") != 3 || strtol(number, NULL, 10) == 0 ||
           fail_usage("the comma in '%s' may mark decimals or thousands; write a point, or leave it out",
                      text);
}
