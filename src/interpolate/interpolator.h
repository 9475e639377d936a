/* The interpolator, as the files of its public calls share it. */
#ifndef MIP_INTERPOLATE_INTERPOLATOR_H
#define MIP_INTERPOLATE_INTERPOLATOR_H

#include "core/job.h"
#include "interpolate/exposure.h"
#include "window/cache.h"
#include "window/calls.h"

typedef enum MipBetweenState { MIP_BETWEEN_EMPTY, MIP_BETWEEN_LOADED, MIP_BETWEEN_ANALYSED } MipBetweenState;

/* They follow the window's, and hold the pictures of motioninterp_interpolator_between(). */
enum { MIP_BETWEEN_SLOTS = 2 };

struct MotioninterpInterpolator {
    MipJob job;
    MipInterpolatePlan plan;
    MipFrameStore frames;
    MipAnalyser analyser;
    MipWindow window;
    MipCache cache; /* zero in a stream */
    MipTimeline timeline;
    MipDrawing drawing;
    MipShutter shutter; /* zero without one */
    MipExposure exposure;
    MipBetweenState between;
    bool has_drawn; /* the latest frame was drawn from `drawn`, which is still in its slots */
    MipPair drawn;
};

/* mip_enter() for the calls that need a clock. */
MotioninterpStatus mip_enter_timed(const MotioninterpInterpolator *self);

/* Refuses `call` under random access. */
MotioninterpStatus mip_check_stream(const MotioninterpInterpolator *self, const char *call);

/* Write a result, and remember whether it has motion to be read. */
void mip_output_drawing(MotioninterpInterpolator *self, const MipDrawRequest *request,
                        const MotioninterpPicture *picture);
void mip_output_copy(MotioninterpInterpolator *self, int slot, const MotioninterpPicture *picture);

#endif
