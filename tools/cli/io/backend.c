#include "io/backend.h"

#include "console/report.h"

MotioninterpContext *backend_start(Backend *backend)
{
    backend->options.struct_size = sizeof backend->options;
    MotioninterpMessage error;
    if (!backend->context &&
        motioninterp_context_create(&backend->options, &backend->context, &error) != MOTIONINTERP_OK)
        fail("%s", error.text);
    return backend->context;
}
