/* Text from outside, such as names and tags, whose control characters must not steer a terminal. */
#ifndef CLI_CONSOLE_TEXT_H
#define CLI_CONSOLE_TEXT_H

#include <stddef.h>
#include <stdio.h>

/* The bytes of the control character at `at`, in UTF-8; 0 for any other character, and at the end. Its last
 * byte is its code. */
size_t control_bytes(const char *at);
/* Prints `text` with its control characters spelled like \x1b. */
void text_print(FILE *to, const char *text);

#endif
