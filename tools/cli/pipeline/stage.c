#include "pipeline/stage.h"

#include <stdlib.h>

void stage_free(Stage *stage)
{
    if (stage)
        stage->release(stage);
    free(stage);
}

MotioninterpFrameHints stage_hints(const FrameStamp *stamp)
{
    const uint64_t tag =
        (uint64_t)stamp->number << 16 | (uint64_t)(uint8_t)stamp->fields << 8 | (uint8_t)stamp->interlace;
    return (MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.tag = tag);
}

FrameStamp stage_stamp(const Stage *stage, const MotioninterpFrameInfo *info)
{
    return (FrameStamp){info->timestamp,
                        info->timestamp == stage->latest.timestamp ? stage->latest.duration : 0,
                        .fields = (uint8_t)(info->tag >> 8), .interlace = (char)(uint8_t)info->tag,
                        .number = (int64_t)(info->tag >> 16)};
}
