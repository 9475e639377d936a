/* Messages that name the cause of a failure. */
#ifndef MIP_BASE_MESSAGE_H
#define MIP_BASE_MESSAGE_H

#include <motioninterp/base.h>
#include <stdbool.h>

#define MIP_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

/* Formats into `message`, which may be NULL. */
void mip_format_message(MotioninterpMessage *message, const char *format, ...) MIP_PRINTF(2, 3);

/* The same, as an expression with the value `status`. */
#define mip_report(message, status, ...) (mip_format_message(message, __VA_ARGS__), (status))

#endif
