/* Reads a reference and its renditions side by side, each once and on its own thread, and pairs their frames.
 * No frame has two partners in one clip. */
#ifndef CLI_PIPELINE_PAIRING_H
#define CLI_PIPELINE_PAIRING_H

#include "pipeline/pairing_rule.h"

typedef struct PairPlace {
    size_t rendition;               /* from 0 */
    int64_t frame, rendition_frame; /* the first is the reference's */
    double time;                    /* of the reference's frame, as clip_time() gives it */
} PairPlace;

typedef struct Pair {
    PairPlace place;
    MotioninterpPicture reference, distorted; /* lent until the next pair; for the library only */
    uint64_t squared_error;                   /* of their luma, if the pairing `measures` */
} Pair;

typedef struct Pairing Pairing;

/* The first of `readers` is the reference; all have its luma. `rate` is as for clip_clock(). NULL after a
 * failure. */
Pairing *pairing_start(MotioninterpContext *context, VideoReader *const *readers, size_t count,
                       PairingMode mode, MotioninterpRational rate, bool measures);
PairingMode pairing_mode(const Pairing *pairing, size_t rendition);
/* The pairs of a rendition come in order. If one is damaged the others go on, and READ_FAILED comes last. */
ReadResult pairing_next(Pairing *pairing, Pair *pair);
/* The readers stay open. Accepts NULL. */
void pairing_stop(Pairing *pairing);

#endif
