/* The order of the passes of a pair's analysis, the same for every backend. */
#ifndef MIP_MOTION_SCHEDULE_H
#define MIP_MOTION_SCHEDULE_H

#include "motion/analyser.h"

void mip_schedule_analysis(const MipAnalyser *analyser, MipPair pair, MipStream stream);

/* One level of a pair, as passes take it. Only levels from mip_first_relit_level() on can be matched relit.
 */
MipLevelPair mip_level_pair(const MipAnalyser *analyser, MipPair pair, int level);
int mip_first_relit_level(const MipMotionPlan *plan);

#endif
