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
    for (const char *at = text; *at;) {
        const size_t bytes = character_bytes(at);
        if (!bytes)
            printf("\\ufffd");
        else if (control_bytes(at))
            printf("\\u%04x", (unsigned char)at[bytes - 1]);
        else
            printf("%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", (int)bytes, at);
        at += bytes ? bytes : 1;
    }
    putchar('"');
}
