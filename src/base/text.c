#include "base/text.h"

#include <string.h>

static bool is_padding(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\'' || c == '"';
}

MipText mip_text_trim(MipText text)
{
    while (text.length > 0 && is_padding(text.start[0]))
        text = (MipText){text.start + 1, text.length - 1};
    while (text.length > 0 && is_padding(text.start[text.length - 1]))
        text.length--;
    return text;
}

bool mip_text_split(MipText *rest, char separator, MipText *head)
{
    const char *found = memchr(rest->start, separator, rest->length);
    const size_t length = found ? (size_t)(found - rest->start) : rest->length;
    const size_t used = found ? length + 1 : length;
    *head = mip_text_trim((MipText){rest->start, length});
    *rest = mip_text_trim((MipText){rest->start + used, rest->length - used});
    return found != NULL;
}

bool mip_text_is(MipText text, const char *word)
{
    if (text.length != strlen(word))
        return false;
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.start[i];
        if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != word[i])
            return false;
    }
    return true;
}

bool mip_text_millionths(MipText text, char point, int64_t *millionths)
{
    const int64_t limit = (int64_t)MIP_MILLION * MIP_MILLION;
    int64_t whole = 0, fraction = 0, place = MIP_MILLION;
    bool after_point = false, has_digit = false;
    for (size_t i = 0; i < text.length; i++) {
        const int digit = text.start[i] - '0';
        if (text.start[i] == point && !after_point) {
            after_point = true;
            continue;
        }
        if (digit < 0 || digit > 9)
            return false;
        has_digit = true;
        if (after_point) {
            place /= 10;
            fraction += digit * place;
        } else {
            whole = whole * 10 + digit;
        }
        if (whole >= limit)
            return false;
    }
    *millionths = whole * MIP_MILLION + fraction;
    return has_digit;
}
