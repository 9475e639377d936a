/* Messages and exit statuses. Whoever finds a failure reports it, once, and returns false or NULL; callers
 * only pass that on. A message is one line on standard error, with control characters spelled out, and may
 * come from any thread. */
#ifndef CLI_CONSOLE_REPORT_H
#define CLI_CONSOLE_REPORT_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

/* Prints an error. Returns false. */
bool fail(const char *format, ...) PRINTF_LIKE;
/* Prints an error about the command line, and where to find help. Returns false. */
bool fail_usage(const char *format, ...) PRINTF_LIKE;
/* Prints a further line after an error. Returns false. */
bool advise(const char *format, ...) PRINTF_LIKE;
/* Prints a warning, even with --quiet. */
void warning(const char *format, ...) PRINTF_LIKE;
/* Prints a line of information, unless --quiet was given. */
void note(const char *format, ...) PRINTF_LIKE;

/* True unless `status` is an error, in which case the context's message is reported. */
bool library_ok(const MotioninterpContext *context, MotioninterpStatus status);
/* calloc() that reports its failure. */
void *allocate(size_t count, size_t size);

/* The exit status of a command that did or did not succeed: STATUS_USAGE after fail_usage(). */
int exit_status(bool succeeded);

void report_set_command(const char *name);
void report_set_quiet(bool quiet);
bool report_is_quiet(void);

enum { MAX_MESSAGE_BYTES = 4608 };

/* Start it zeroed. */
typedef struct HeldMessages {
    char lines[3 * MAX_MESSAGE_BYTES];
    size_t used;
} HeldMessages;
/* From now on this thread's messages go into `held`; with NULL, to standard error. Returns where they went
 * before. */
HeldMessages *report_hold(HeldMessages *held);
/* Passes the messages on, and empties `held`. */
void report_release(HeldMessages *held);

#endif
