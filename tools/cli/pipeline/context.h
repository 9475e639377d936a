/* The library's context, as the commands open and name it. */
#ifndef CLI_PIPELINE_CONTEXT_H
#define CLI_PIPELINE_CONTEXT_H

#include <motioninterp/motioninterp.h>

/* NULL after a failure. Open the inputs first: starting CUDA takes longer than finding a bad file. */
MotioninterpContext *context_open(const MotioninterpContextOptions *chosen);

MotioninterpContextInfo context_describe(MotioninterpContext *context);
/* "cuda" or "cpu". */
const char *context_backend_name(MotioninterpContext *context);

#endif
