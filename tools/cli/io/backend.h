/* The library's context, made by whoever needs it first: a decoder, an encoder or the job. */
#ifndef CLI_IO_BACKEND_H
#define CLI_IO_BACKEND_H

#include <motioninterp/motioninterp.h>

/* Its owner destroys the context, after the readers and writers that were given it. */
typedef struct Backend {
    MotioninterpContextOptions options;
    MotioninterpContext *context; /* NULL until it is started */
} Backend;

/* NULL after a failure. Open the inputs first: starting CUDA takes longer than finding a bad file. */
MotioninterpContext *backend_start(Backend *backend);
/* The same, for a command whose readers and writers do not use the GPU. */
MotioninterpContext *context_open(const MotioninterpContextOptions *chosen);

MotioninterpContextInfo context_describe(MotioninterpContext *context);
/* "cuda" or "cpu". */
const char *context_backend_name(MotioninterpContext *context);

#endif
