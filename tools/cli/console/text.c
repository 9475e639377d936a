#include "console/text.h"

size_t control_bytes(const char *at)
{
    const unsigned char *bytes = (const unsigned char *)at;
    if (bytes[0] == 0xC2)
        return bytes[1] >= 0x80 && bytes[1] < 0xA0 ? 2 : 0;
    return (bytes[0] && bytes[0] < ' ') || bytes[0] == 0x7F;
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
