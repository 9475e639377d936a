/* Checking the interpolator's options. */
#ifndef MIP_INTERPOLATE_OPTIONS_H
#define MIP_INTERPOLATE_OPTIONS_H

#include <motioninterp/interpolate.h>

#include "core/options.h"

extern const MipOptionTable mip_interpolator_keys;

/* Checks every field of the caller's options and gives a copy in which `depth`, `time_base`, and `scd`
 * where other fields imply it, are filled in. */
MotioninterpStatus mip_interpolate_import_options(MotioninterpContext *context,
                                                  const MotioninterpInterpolatorOptions *theirs,
                                                  MotioninterpInterpolatorOptions *ours);

/* In source frames at `input_rate`: an output period, and the part of it in which the shutter is open. */
double mip_frames_an_output(const MotioninterpInterpolatorOptions *options);
double mip_exposed_frames(const MotioninterpInterpolatorOptions *options);

#endif
