/* One of the library's jobs that turn frames into frames, behind calls that are the same for all of them. A
 * stage is one allocation that starts with this struct. */
#ifndef CLI_PIPELINE_STAGE_H
#define CLI_PIPELINE_STAGE_H

#include "image/info.h"
#include "image/stamp.h"

typedef struct Stage Stage;

struct Stage {
    MotioninterpContext *context;
    VideoInfo info;       /* of the frames that come out */
    uint32_t subdivision; /* their ticks in one of those that go in */
    uint32_t preroll;     /* as in MotioninterpRange */
    bool drops_frames;    /* up to one in five */
    FrameStamp latest;    /* that went in */

    /* As the library's calls. */
    MotioninterpStatus (*push)(Stage *stage, const MotioninterpPicture *picture, const FrameStamp *stamp);
    MotioninterpStatus (*pull)(Stage *stage, const MotioninterpPicture *picture, FrameStamp *stamp);
    MotioninterpStatus (*flush)(Stage *stage);
    void (*summarise)(const Stage *stage); /* optional: notes what it has found */
    void (*release)(Stage *stage);
};

/* Accepts NULL. */
void stage_free(Stage *stage);

/* For a job that gives a frame for each frame: the stamp travels in the tag, and comes back with the frame.
 */
MotioninterpFrameHints stage_hints(const FrameStamp *stamp);
FrameStamp stage_stamp(const Stage *stage, const MotioninterpFrameInfo *info);

/* All of these give NULL after a failure, and take the shape of the pictures from `info`. */

Stage *denoising_stage(MotioninterpContext *context, const VideoInfo *info,
                       const MotioninterpDenoiserOptions *options);
Stage *enhancing_stage(MotioninterpContext *context, const VideoInfo *info,
                       const MotioninterpEnhancerOptions *options);
/* Leads each field of interlaced frames through a stage of its own, made for video_of_field(). It takes the
 * two over, even if one is NULL. */
Stage *stage_for_fields(const VideoInfo *info, Stage *top, Stage *bottom);

#endif
