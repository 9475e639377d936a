/* Frame rates, of clips and as arguments. */
#ifndef MOTIONINTERP_VAPOURSYNTH_RATES_H
#define MOTIONINTERP_VAPOURSYNTH_RATES_H

#include "node.h"

/* The spellings of vs-rife and MVTools. `fps` comes with the interpolator's options. */
#define RATE_ARGUMENTS \
    "fps_num:int:opt;fps_den:int:opt;num:int:opt;den:int:opt;factor_num:int:opt;factor_den:int:opt;"

/* That of the first clip; {0, 0} if it is variable. */
bool rate_of_source(Node *node, MotioninterpRational *rate);

/* Leaves `rate` as it is without that argument. */
bool rate_from_text(Node *node, const VSMap *arguments, const char *name, MotioninterpRational *rate);

/* The output rate that the arguments ask for. `input` may be {0, 0}. */
bool rate_from_arguments(Node *node, const VSMap *arguments, MotioninterpRational input,
                         MotioninterpRational *output);

/* Gives the node's output that rate, and the length that then covers the source. */
bool rate_set_output(Node *node, MotioninterpRational input, MotioninterpRational output);

#endif
