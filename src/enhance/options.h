/* The enhancer's options: their keys, bounds and defaults. */
#ifndef MIP_ENHANCE_OPTIONS_H
#define MIP_ENHANCE_OPTIONS_H

#include <motioninterp/enhance.h>

#include "core/options.h"

extern const MipOptionTable mip_enhancer_keys;

/* Checks the caller's options, and gives a copy in which no zero stands for a default. */
MotioninterpStatus mip_enhance_options(MotioninterpContext *context,
                                       const MotioninterpEnhancerOptions *theirs,
                                       MotioninterpEnhancerOptions *ours);

#endif
