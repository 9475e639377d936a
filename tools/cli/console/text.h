/* Text from outside, such as names and tags, whose control characters must not steer a terminal. */
#ifndef CLI_CONSOLE_TEXT_H
#define CLI_CONSOLE_TEXT_H

#include <stddef.h>
#include <stdio.h>

/* The bytes of the control character at `at`, in UTF-8; 0 for any other character, and at the end. Its last
 * byte is its code. */
size_t control_bytes(const char *at);
/* The bytes of the character at `at`; 0 if they are not UTF-8, or one that no document may hold. */
size_t character_bytes(const char *at);
/* Prints `text` with its control characters spelled like \x1b. */
void text_print(FILE *to, const char *text);

typedef struct Escape {
    char character; /* 0 ends the list */
    const char *spelling;
} Escape;
/* The same for a document in UTF-8: stray bytes are spelled out too, and `escapes` are applied. */
void text_print_escaped(FILE *to, const char *text, const Escape *escapes);

#endif
