#include "base/message.h"

#include <stdarg.h>
#include <stdio.h>

void mip_format_message(MotioninterpMessage *message, const char *format, ...)
{
    if (!message)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
}

const char *motioninterp_version(void)
{
    return MOTIONINTERP_VERSION_STRING;
}

const char *motioninterp_status_name(MotioninterpStatus status)
{
    switch (status) {
    case MOTIONINTERP_OK:
        return "ok";
    case MOTIONINTERP_AGAIN:
        return "try again";
    case MOTIONINTERP_END:
        return "end of stream";
    case MOTIONINTERP_ERR_ARGUMENT:
        return "invalid argument";
    case MOTIONINTERP_ERR_MEMORY:
        return "out of memory";
    case MOTIONINTERP_ERR_UNAVAILABLE:
        return "CUDA is unavailable";
    case MOTIONINTERP_ERR_DEVICE:
        return "CUDA failed";
    case MOTIONINTERP_ERR_STATE:
        return "call out of order";
    case MOTIONINTERP_ERR_TIMESTAMP:
        return "timestamp out of order";
    case MOTIONINTERP_ERR_FORMAT:
        return "picture does not match";
    }
    return "unknown status";
}
