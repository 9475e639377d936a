/* The count of what the source frames were taken for. */
#ifndef MIP_DEINTERLACE_FINDINGS_H
#define MIP_DEINTERLACE_FINDINGS_H

#include "deinterlace/reel.h"

/* Zero it to begin. */
typedef struct MipTally {
    MotioninterpDeinterlacerFindings counts;
    int64_t first[2]; /* by parity: the frames in which that field came first, and it mattered */
} MipTally;

void mip_tally_frame(MipTally *tally, const MipReel *reel, int64_t number);

MotioninterpDeinterlacerFindings mip_tally_findings(const MipTally *tally, const MipDeinterlacePlan *plan);

#endif
