/* JSON values on standard output. */
#ifndef CLI_CONSOLE_JSON_H
#define CLI_CONSOLE_JSON_H

/* With `digits` significant digits (17 round-trips a double); null if it is infinite or not a number. */
void json_number(double value, int digits);
/* Quoted and escaped. A byte that is not UTF-8 becomes U+FFFD. */
void json_string(const char *text);

#endif
