/* What is known of one frame of a video, beside its picture. */
#ifndef CLI_IMAGE_STAMP_H
#define CLI_IMAGE_STAMP_H

#include <stdbool.h>
#include <stdint.h>

#include "image/sensor.h"

/* Times are in ticks of the video's time base. */
typedef struct FrameStamp {
    int64_t timestamp; /* they rise strictly */
    int64_t duration;  /* counts for the last frame; 0 if unknown */
    /* The reader has stepped over damage since the frame before. It will say so by READ_FAILED at the end. */
    bool follows_damage;
    int fields;     /* as in MotioninterpFrameHints */
    char interlace; /* as in VideoInfo */
    int64_t number; /* counts the source's frames from 0 */
    Sensor sensor;  /* if it has a pattern, it replaces the video's for this frame */
} FrameStamp;

#endif
