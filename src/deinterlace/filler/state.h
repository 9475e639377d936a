/* The filler's insides, which the trainer looks at too. */
#ifndef MIP_DEINTERLACE_FILLER_STATE_H
#define MIP_DEINTERLACE_FILLER_STATE_H

#include "deinterlace/filler/fields.h"

struct MipFiller {
    MotioninterpContext *context;
    bool best;
    MipFillerDsp dsp;
    MipPass passes[MIP_FILLER_PASS_COUNT];
    MipFieldRing ring;
    MipField motion;
    MipFillArgs args; /* of the latest fill */
    MipBuffer memory, weights;
};

#endif
