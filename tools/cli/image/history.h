/* Copies of source frames, in their order. */
#ifndef CLI_IMAGE_HISTORY_H
#define CLI_IMAGE_HISTORY_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

/* Start it zeroed. */
typedef struct History {
    struct KeptFrame *oldest, *newest, *spare;
} History;

/* Timestamps rise. */
bool history_add(History *history, const MotioninterpPicture *picture, int64_t timestamp, int64_t number);
/* The latest frame at or before `timestamp`, or else the oldest. The history must not be empty. */
const MotioninterpPicture *history_at(const History *history, int64_t timestamp);
/* NULL if no frame has the number. */
const MotioninterpPicture *history_numbered(const History *history, int64_t number);
/* Forgets the frames before that of history_at(), and keeps their memory for new ones. */
void history_advance(History *history, int64_t timestamp);
void history_clear(History *history);

#endif
