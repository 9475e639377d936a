#include "console/report.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "console/progress.h"

static const char *command_name;
static bool is_quiet;
static atomic_bool usage_was_wrong;
static _Thread_local HeldError *held_error;

__attribute__((format(printf, 2, 0))) static void print_line(const char *prefix, const char *format,
                                                             va_list arguments)
{
    flockfile(stderr);
    progress_erase();
    (void)fputs(prefix, stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
}

__attribute__((format(printf, 1, 0))) static void print_error(const char *format, va_list arguments)
{
    if (!held_error)
        print_line("motioninterp: error: ", format, arguments);
    else if (!held_error->text[0])
        (void)vsnprintf(held_error->text, sizeof held_error->text, format, arguments);
}

bool fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    return false;
}

bool fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_error(format, arguments);
    va_end(arguments);
    usage_was_wrong = true;
    if (!held_error)
        (void)fprintf(stderr, "See 'motioninterp %s%s--help'.\n", command_name ? command_name : "",
                      command_name ? " " : "");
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

void report_hold_errors(HeldError *held)
{
    if (held)
        held->text[0] = '\0';
    held_error = held;
}
