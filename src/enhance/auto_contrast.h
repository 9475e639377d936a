/* Automatic contrast: it measures frames as they come, finds the cuts between their thumbnails, and makes a
 * curve for each frame. All of it stays on the device. Calls run inside mip_enter(). */
#ifndef MIP_ENHANCE_AUTO_CONTRAST_H
#define MIP_ENHANCE_AUTO_CONTRAST_H

#include "enhance/dsp.h"
#include "enhance/plan.h"
#include "motion/analyser.h"

/* How many frames around one can change its curve. */
enum { MIP_CONTRAST_BEFORE = MIP_RAMP_FRAMES + MIP_HOLD_FRAMES, MIP_CONTRAST_AFTER = MIP_RAMP_FRAMES };

typedef struct MipAutoContrast {
    const MipEnhancePlan *plan;
    int cell;
    MipMotionPlan motion;
    MipFrameStore thumbnails;
    MipAnalyser analyser;
    MipPass passes[MIP_ENHANCE_PASS_COUNT];

    MipBuffer memory;
    MipSurface thumbnail;
    uint64_t *histogram;
    MipSpan *ring, *lone, *steady;
    uint16_t *curve;
} MipAutoContrast;

/* `plan` outlives it. `contrast` is zeroed, and must not move afterwards. Free it whatever the result, or
 * without this call. */
MotioninterpStatus mip_auto_contrast_init(MipAutoContrast *contrast, MotioninterpContext *context,
                                          const MipEnhancePlan *plan);
void mip_auto_contrast_free(MipAutoContrast *contrast);

/* Frames are numbered from 0 as they come, and the latest MIP_SPAN_HISTORY are remembered. */
void mip_auto_contrast_measure(MipAutoContrast *contrast, int64_t frame, MipPictureView picture,
                               MotioninterpCut hint);

/* The `plain` curve with the stretch for a frame, of `measured` so far. It lasts until the next. */
const uint16_t *mip_auto_contrast_curve(MipAutoContrast *contrast, const uint16_t *plain, int64_t frame,
                                        int64_t measured);

/* Likewise for a picture that is a shot by itself. */
const uint16_t *mip_auto_contrast_lone_curve(MipAutoContrast *contrast, const uint16_t *plain,
                                             MipPictureView picture);

#endif
