/* What `interpolate` puts before the interpolator. */
#ifndef CLI_COMMANDS_INTERPOLATE_STAGES_H
#define CLI_COMMANDS_INTERPOLATE_STAGES_H

#include "commands/interpolate_request.h"

/* Adds the deinterlacer if the input may have fields, and says what they hold. `rate` receives the one that
 * --factor multiplies. */
bool add_deinterlacer(const Request *request, Conversion *conversion, MotioninterpRational *rate);
/* Adds the denoiser if it was asked for. The backend has been started. */
bool add_denoiser(const Request *request, Route *route);

#endif
