/* Pieces of option strings, and numbers that do not depend on the locale. */
#ifndef MIP_BASE_TEXT_H
#define MIP_BASE_TEXT_H

#include <motioninterp/base.h>
#include <stdbool.h>

/* Part of a string, without a terminating zero. */
typedef struct MipText {
    const char *start;
    size_t length;
} MipText;

/* The arguments for "%.*s", cut short so that the rest of the message survives. */
#define MIP_TEXT_ARGS(text) (int)((text).length < 40 ? (text).length : 40), (text).start

enum { MIP_MILLION = 1000000 };

/* Without the blanks and quotes around it. */
MipText mip_text_trim(MipText text);

/* If `rest` contains `separator`, moves what precedes it to `head`, keeps what follows, and returns true.
 * Otherwise `head` becomes all of it and `rest` empty. */
bool mip_text_split(MipText *rest, char separator, MipText *head);

/* Ignores the case of ASCII letters; `word` is in lower case. */
bool mip_text_is(MipText text, const char *word);

/* Reads digits with an optional `point`, below 10^12, in millionths. Further decimals are dropped. */
bool mip_text_millionths(MipText text, char point, int64_t *millionths);

/* motioninterp_rate_parse() for a piece of a string. */
MotioninterpStatus mip_text_rate(MipText text, MotioninterpRational *rate, MotioninterpMessage *error);

#endif
