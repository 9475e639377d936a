#include "console/json.h"

#include <math.h>
#include <stdio.h>

#include "console/text.h"

void json_number(double value, int digits)
{
    if (isfinite(value))
        printf("%.*g", digits, value);
    else
        printf("null");
}

void json_string(const char *text)
{
    putchar('"');
    for (const char *at = text; *at; at++) {
        const size_t control = control_bytes(at);
        at += control > 1;
        if (control)
            printf("\\u%04x", (unsigned char)*at);
        else
            printf("%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    putchar('"');
}
