/* The public call for a frame between two pictures that are not part of the stream. */
#include <math.h>

#include "interpolate/interpolator.h"

static MipPair between_pair(const MotioninterpInterpolator *self)
{
    return (MipPair){self->window.slots, self->window.slots + 1, false, self->plan.default_hint};
}

static MotioninterpStatus load_between(MotioninterpInterpolator *self,
                                       const MotioninterpPicture *their_earlier,
                                       const MotioninterpPicture *their_later)
{
    if (!their_earlier && !their_later) {
        if (self->between != MIP_BETWEEN_EMPTY)
            return MOTIONINTERP_OK;
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT,
                        "both pictures are NULL, and no earlier call has given any");
    }
    MotioninterpPicture earlier, later;
    MotioninterpStatus status = mip_picture_import(self->job.context, "the earlier picture", their_earlier,
                                                   &self->plan.shape, &earlier);
    if (status == MOTIONINTERP_OK)
        status = mip_picture_import(self->job.context, "the later picture", their_later, &self->plan.shape,
                                    &later);
    if (status != MOTIONINTERP_OK)
        return status;
    mip_frames_load(&self->frames, between_pair(self).earlier, &earlier);
    mip_frames_load(&self->frames, between_pair(self).later, &later);
    self->between = MIP_BETWEEN_LOADED;
    return MOTIONINTERP_OK;
}

static MotioninterpStatus between(MotioninterpInterpolator *self, const MotioninterpPicture *earlier,
                                  const MotioninterpPicture *later, double t,
                                  const MotioninterpPicture *their_result)
{
    if (!(t >= 0 && t <= 1))
        return mip_fail(self->job.context, MOTIONINTERP_ERR_ARGUMENT, "t is %g; it must be 0 to 1", t);
    MotioninterpPicture result;
    MotioninterpStatus status =
        mip_picture_import(self->job.context, "the result", their_result, &self->plan.shape, &result);
    if (status == MOTIONINTERP_OK)
        status = load_between(self, earlier, later);
    if (status != MOTIONINTERP_OK)
        return status;
    const int step = (int)lround(t * MIP_T_ONE);
    const MipDrawRequest request = {
        .pair = between_pair(self), .t = step, .later_at_cut = step > MIP_T_ONE / 2};
    if (step == 0 || step == MIP_T_ONE) {
        mip_output_copy(self, step == 0 ? request.pair.earlier : request.pair.later, &result);
        return MOTIONINTERP_OK;
    }
    if (self->between != MIP_BETWEEN_ANALYSED)
        mip_analyse(&self->analyser, request.pair);
    self->between = MIP_BETWEEN_ANALYSED;
    mip_output_drawing(self, &request, &result);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_interpolator_between(MotioninterpInterpolator *interpolator,
                                                     const MotioninterpPicture *earlier,
                                                     const MotioninterpPicture *later, double t,
                                                     const MotioninterpPicture *result)
{
    if (!interpolator)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpStatus status = mip_enter(interpolator->job.context);
    if (status == MOTIONINTERP_OK)
        status = between(interpolator, earlier, later, t, result);
    return mip_leave(interpolator->job.context, status);
}
