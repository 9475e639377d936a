#include "console/text.h"

#include <stdbool.h>

size_t control_bytes(const char *at)
{
    const unsigned char *bytes = (const unsigned char *)at;
    if (bytes[0] == 0xC2)
        return bytes[1] >= 0x80 && bytes[1] < 0xA0 ? 2 : 0;
    return (bytes[0] && bytes[0] < ' ') || bytes[0] == 0x7F;
}

size_t character_bytes(const char *at)
{
    static const unsigned least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)at;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return bytes[0] < 0x80;
    const size_t count = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    unsigned code = bytes[0] & (0x7FU >> count);
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code < 0xE000;
    return code < least[count] || code > 0x10FFFF || is_surrogate || (code | 1) == 0xFFFF ? 0 : count;
}

void text_print(FILE *to, const char *text)
{
    while (*text) {
        size_t plain = 0;
        while (text[plain] && !control_bytes(text + plain))
            plain++;
        (void)fwrite(text, 1, plain, to);
        const size_t control = control_bytes(text + plain);
        text += plain + control;
        if (control)
            (void)fprintf(to, "\\x%02x", (unsigned char)text[-1]);
    }
}

void text_print_escaped(FILE *to, const char *text, const Escape *escapes)
{
    while (*text) {
        const size_t bytes = character_bytes(text);
        const Escape *escape = escapes;
        while (escape->character && escape->character != *text)
            escape++;
        if (escape->character)
            (void)fputs(escape->spelling, to);
        else if (!bytes || control_bytes(text))
            (void)fprintf(to, "\\x%02x", (unsigned char)text[bytes > 1]);
        else
            (void)fwrite(text, 1, bytes, to);
        text += bytes ? bytes : 1;
    }
}
