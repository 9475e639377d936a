/* The deinterlacer as a stage. */
#ifndef CLI_PIPELINE_DEINTERLACING_H
#define CLI_PIPELINE_DEINTERLACING_H

#include "pipeline/content.h"
#include "pipeline/stage.h"

/* Frames a second, at two fields each. Without a stated rate, that of NTSC. */
MotioninterpRational field_pair_rate(const VideoInfo *source);

/* The output's nominal rate, against that of the pairs of fields. */
typedef enum OutputPace { PACE_OF_FRAMES, PACE_OF_FIELDS, PACE_OF_3_2 } OutputPace;

typedef struct Deinterlacing {
    MotioninterpDeinterlacerOptions options; /* without the shape and the times */
    OutputPace pace;
    bool doubts_flags; /* frames that are flagged progressive are examined too */
    char unstated;     /* the `interlace` of frames that state none; may be 0 */
} Deinterlacing;

/* Its timestamps count from 0. A pull without a picture only skips the frame. NULL after a failure. */
Stage *deinterlacing_stage(MotioninterpContext *context, const VideoInfo *source, const Deinterlacing *how);
MotioninterpDeinterlacerFindings deinterlacing_findings(const Stage *stage);

#endif
