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

MotioninterpContext *context_open(const MotioninterpContextOptions *chosen)
{
    return backend_start(&(Backend){*chosen});
}

MotioninterpContextInfo context_describe(MotioninterpContext *context)
{
    MotioninterpContextInfo info = MOTIONINTERP_CONTEXT_INFO(.name = "", .reason = "");
    (void)motioninterp_context_info(context, &info);
    return info;
}

const char *context_backend_name(MotioninterpContext *context)
{
    return context_describe(context).backend == MOTIONINTERP_BACKEND_CUDA ? "cuda" : "cpu";
}
