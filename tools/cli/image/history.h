/* Copies of the frames that have gone into an interpolator and that its output has not passed yet. */
#ifndef CLI_IMAGE_HISTORY_H
#define CLI_IMAGE_HISTORY_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

/* Start it zeroed. */
typedef struct History {
    struct KeptFrame *oldest, *newest, *spare;
} History;

/* Timestamps rise. */
bool history_add(History *history, const MotioninterpPicture *picture, int64_t timestamp);
/* The latest frame at or before `timestamp`, or else the oldest. The history must not be empty. */
const MotioninterpPicture *history_at(const History *history, int64_t timestamp);
/* Forgets the frames before that one, and keeps their memory for new ones. */
void history_advance(History *history, int64_t timestamp);
void history_clear(History *history);

#endif
