/* What the fields at the start of a video hold. It decides the output's rate, so every range of a video looks
 * at the same frames. */
#ifndef CLI_PIPELINE_FIELD_SURVEY_H
#define CLI_PIPELINE_FIELD_SURVEY_H

#include "io/video.h"
#include "pipeline/deinterlacing.h"

typedef struct FieldSurvey {
    MotioninterpDeinterlacerFindings findings; /* by the pictures, whatever the flags say */
    Content content;
    bool is_flagged_progressive; /* every frame */
} FieldSurvey;

/* Before the first read. It takes clear signs to find against the flags, unless it `expects_film`. */
bool survey_fields(MotioninterpContext *context, VideoReader *reader, bool expects_film, FieldSurvey *survey);

#endif
