#include "pipeline/context.h"

#include "console/report.h"

MotioninterpContext *context_open(const MotioninterpContextOptions *chosen)
{
    MotioninterpContextOptions options = *chosen;
    options.struct_size = sizeof options;
    MotioninterpContext *context;
    MotioninterpMessage error;
    if (motioninterp_context_create(&options, &context, &error) != MOTIONINTERP_OK)
        fail("%s", error.text);
    return context;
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
