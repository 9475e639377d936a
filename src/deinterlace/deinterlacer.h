/* The deinterlacer's parts, and how far it has come. */
#ifndef MIP_DEINTERLACE_DEINTERLACER_H
#define MIP_DEINTERLACE_DEINTERLACER_H

#include "core/job.h"
#include "deinterlace/findings.h"
#include "deinterlace/matcher.h"
#include "deinterlace/schedule.h"

/* What a reset forgets. Each stage has dealt with so many frames. */
typedef struct MipProgress {
    int64_t measured, judged, scheduled;
    MipSchedulerState schedule;
    int delivered; /* of the schedule's outputs */
    MipTally tally;
} MipProgress;

struct MotioninterpDeinterlacer {
    MipJob job;
    MipDeinterlacePlan plan;
    MipFrameStore frames;
    MipWindow window;
    MipFiller *filler;
    MipFieldMatcher matcher; /* unused in the mode VIDEO */
    MipWovenFrame ring[MIP_REEL_FRAMES];
    MipReel reel;
    MipProgress progress;
};

#endif
