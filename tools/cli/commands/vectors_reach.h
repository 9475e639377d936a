/* Warns when the motion goes beyond the window of `motioninterp vectors`. */
#ifndef CLI_COMMANDS_VECTORS_REACH_H
#define CLI_COMMANDS_VECTORS_REACH_H

#include "commands/vectors_field.h"
#include "commands/vectors_pyramid.h"

typedef struct ReachCheck {
    MotioninterpContext *context;
    MotioninterpSearch *search;
    Pyramid *pyramid;

    /* Start these zeroed. */
    int64_t next_trial, pause; /* in frames */
    bool has_warned;
} ReachCheck;

/* Call it for every frame, with the `field` that `request` has just given. False after a failure. */
bool reach_check(ReachCheck *check, const MotioninterpSearchRequest *request, const VectorField *field,
                 int64_t frame);

#endif
