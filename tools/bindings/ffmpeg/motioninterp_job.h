/* The library's work on a run of frames that are all alike, in software or on a GPU. */
#ifndef AVFILTER_MOTIONINTERP_JOB_H
#define AVFILTER_MOTIONINTERP_JOB_H

#include <libavfilter/avfilter.h>
#include <motioninterp/filter.h>

#include "motioninterp_pictures.h"

/* What the frames of a job have in common. */
typedef struct Shape {
    enum AVPixelFormat format; /* of the samples, also in CUDA frames */
    int width, height;
    AVBufferRef *device; /* borrowed; NULL for software frames */
    bool is_full_range;
    bool by_fields; /* each field is a picture of its own */
} Shape;

/* Starts zeroed. */
typedef struct Job {
    Shape shape;
    Layout layout;
    MotioninterpContext *context;
    bool is_on_gpu;
    MotioninterpFilter *filters[2]; /* the second is for the bottom field */
    int pushed, pulled;             /* how many of them are done with the current frame */
    bool is_flushed;
    AVBufferRef *pool; /* of CUDA frames; it keeps their device alive for `context` */
    AVFrame *blank;    /* for the next pull */
} Job;

/* `pool` is the hw_frames_ctx of CUDA frames. */
Shape ff_motioninterp_shape(enum AVPixelFormat format, int width, int height, enum AVColorRange range,
                            const AVBufferRef *pool);

bool ff_motioninterp_job_suits(const Job *job, const Shape *shape);

/* These return 0, AVERROR(EAGAIN), AVERROR_EOF or an error that is logged. */

/* Ends what the job was doing, and starts it for `shape`. The options lack what the shape says. */
int ff_motioninterp_job_start(Job *job, AVFilterContext *owner, MotioninterpContextOptions backend,
                              MotioninterpFilterOptions options, const Shape *shape);
void ff_motioninterp_job_free(Job *job);

int ff_motioninterp_job_push(Job *job, const AVFrame *frame, int64_t time,
                             const MotioninterpFrameHints *hints);
int ff_motioninterp_job_flush(Job *job);

/* `*frame` has only its samples. */
int ff_motioninterp_job_pull(Job *job, AVFilterLink *output, AVFrame **frame, MotioninterpFrameInfo *info);

#endif
