#ifndef MIP_TRAINING_PASSES_H
#define MIP_TRAINING_PASSES_H

#include "examine.h"
#include "kernels/common/pass.h"
#include "render.h"

#define LAB_PASSES(X)                                      \
    X(render, lab_pass_render, LabRenderArgs, 1)           \
    X(true_motion, lab_pass_true_motion, LabRenderArgs, 1) \
    X(examine, lab_pass_examine, LabExamineArgs, 1)

enum { LAB_PASSES(MIP_PASS_NAME) LAB_PASS_COUNT };

#endif
