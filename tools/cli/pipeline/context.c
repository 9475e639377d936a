#include "pipeline/context.h"

#include "io/backend.h"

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
