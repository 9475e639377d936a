#include "console/report.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "console/progress.h"
#include "console/text.h"

static const char *command_name;
static bool is_quiet;
static atomic_bool usage_was_wrong;
static _Thread_local HeldMessages *holder;

static void emit(const char *line)
{
    if (holder) {
        const size_t size = strlen(line) + 1;
        if (size <= sizeof holder->lines - holder->used) {
            memcpy(holder->lines + holder->used, line, size);
            holder->used += size;
        }
        return;
    }
    flockfile(stderr);
    progress_erase();
    text_print(stderr, line);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list arguments)
{
    char line[MAX_MESSAGE_BYTES];
    const size_t start = (size_t)snprintf(line, sizeof line, "%s", prefix);
    (void)vsnprintf(line + start, sizeof line - start, format, arguments);
    emit(line);
}

bool fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("motioninterp: error: ", format, arguments);
    va_end(arguments);
    return false;
}

bool fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("motioninterp: error: ", format, arguments);
    va_end(arguments);
    usage_was_wrong = true;
    return advise("See 'motioninterp %s%s--help'.", command_name ? command_name : "",
                  command_name ? " " : "");
}

bool advise(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
    return false;
}

void warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("motioninterp: warning: ", format, arguments);
    va_end(arguments);
}

void note(const char *format, ...)
{
    if (is_quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

bool library_ok(const MotioninterpContext *context, MotioninterpStatus status)
{
    return status >= MOTIONINTERP_OK || fail("%s", motioninterp_context_error(context));
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("out of memory: %zu items of %zu bytes", count, size);
    return memory;
}

int exit_status(bool succeeded)
{
    return succeeded ? STATUS_DONE : usage_was_wrong ? STATUS_USAGE : STATUS_FAILED;
}

void report_set_command(const char *name)
{
    command_name = name;
}

void report_set_quiet(bool quiet)
{
    is_quiet = quiet;
}

bool report_is_quiet(void)
{
    return is_quiet;
}

HeldMessages *report_hold(HeldMessages *held)
{
    HeldMessages *previous = holder;
    holder = held;
    return previous;
}

void report_release(HeldMessages *held)
{
    for (size_t at = 0; at < held->used; at += strlen(held->lines + at) + 1)
        emit(held->lines + at);
    held->used = 0;
}
