/* Copies of source frames, in their order. */
#ifndef CLI_IMAGE_HISTORY_H
#define CLI_IMAGE_HISTORY_H

#include <motioninterp/motioninterp.h>

#include "image/stamp.h"

/* Start it zeroed. */
typedef struct History {
    MotioninterpContext *context; /* needed only for device pictures, whose copies stay on the device */
    struct KeptFrame *oldest, *newest, *spare;
    int64_t count;
} History;

bool history_add(History *history, const MotioninterpPicture *picture, const FrameStamp *stamp);
/* The latest frame at or before `timestamp`, or else the oldest. The history must not be empty. */
const MotioninterpPicture *history_at(const History *history, int64_t timestamp);
/* NULL if no frame has the number. */
const MotioninterpPicture *history_numbered(const History *history, int64_t number);
/* Zero if there is no frame. */
FrameStamp history_newest(const History *history);
/* Forgets the oldest frame, which must exist. Its picture lasts until the next is added. `stamp` may be NULL.
 */
const MotioninterpPicture *history_take(History *history, FrameStamp *stamp);
/* Forgets the frames before that of history_at(), and keeps their memory for new ones. */
void history_advance(History *history, int64_t timestamp);
void history_clear(History *history);

#endif
