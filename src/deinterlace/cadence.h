/* Finds which fields make one picture: the likeliest way through the cadences, over the frames around. */
#ifndef MIP_DEINTERLACE_CADENCE_H
#define MIP_DEINTERLACE_CADENCE_H

#include "deinterlace/reel.h"

/* For an interlaced frame. The evidence is in for MIP_CADENCE_RADIUS later ones, or to the end. */
MipVerdict mip_judge_cadence(const MipReel *reel, int64_t frame);

#endif
