/* The times of a stream's outputs, and which of the window's frames show a time. */
#ifndef MIP_INTERPOLATE_TIMELINE_H
#define MIP_INTERPOLATE_TIMELINE_H

#include "interpolate/drawing.h"

/* When an output stands. Its shutter is open from `reach` before that until `reach` after. */
typedef struct MipInstant {
    MipTime time, reach;
} MipInstant;

typedef struct MipTimeline {
    MipWindow *window;
    double shutter_reach; /* at a speed of 1, in output periods */
    MipTime next;         /* of the grid */
    MipTime earliest;     /* that a caller may still name */
} MipTimeline;

void mip_timeline_init(MipTimeline *timeline, MipWindow *window, double shutter);

/* These reset the window too. A seek fills in the range's results. */
void mip_timeline_reset(MipTimeline *timeline);
MotioninterpStatus mip_timeline_seek(MipTimeline *timeline, MotioninterpRange *range);

MipInstant mip_timeline_next(const MipTimeline *timeline);

/* Checks a moment, on a clock that has its origin. */
MotioninterpStatus mip_timeline_place(const MipTimeline *timeline, const MotioninterpMoment *moment,
                                      MipInstant *instant);

/* Makes an instant that is not too early the one that a stream works on. Returns OK, or beyond the last
 * output AGAIN or END. */
MotioninterpStatus mip_timeline_go_to(MipTimeline *timeline, MipInstant instant);

/* After its output has been made. On the grid, the window lets go of all that the next does not need. */
void mip_timeline_pass(MipTimeline *timeline, MipInstant instant, bool stays_on_grid);

/* How to make an output frame: draw `request` if its kind is MOTIONINTERP_FRAME_INTERPOLATED, which here
 * includes cuts, and else copy the slot request.pair.earlier. */
typedef struct MipOutput {
    MotioninterpFrameInfo info;
    MipDrawRequest request;
    uint64_t later_tag;
} MipOutput;

/* The frame at a time, without a shutter. Returns OK or AGAIN. */
MotioninterpStatus mip_plan_output(MipWindow *window, MipTime time, MipOutput *output);

/* What the caller is told of a frame at `time`, which lies in the pair that begins with a kept source. */
MotioninterpFrameInfo mip_frame_info(const MipWindow *window, int source, MipTime time,
                                     MotioninterpFrameKind kind);

/* For the pair that ends with a kept source, which is then analysed with its neighbours. A time beyond the
 * pair counts as its nearer end. False while a neighbour is still to come. */
bool mip_plan_draw(MipWindow *window, int later, MipTime time, MipDrawRequest *request);

/* The t of a time within that pair. */
int mip_t_in_pair(const MipSource *later, MipTime time);

#endif
