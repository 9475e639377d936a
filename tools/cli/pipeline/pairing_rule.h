/* How the frames of a rendition are to find theirs in the reference, and the clocks that this goes by. */
#ifndef CLI_PIPELINE_PAIRING_RULE_H
#define CLI_PIPELINE_PAIRING_RULE_H

#include "io/video.h"

typedef enum PairingMode {
    PAIR_AUTO,
    PAIR_TIME,      /* since each clip's first frame */
    PAIR_TIMESTAMP, /* as the files state it */
    PAIR_NUMBER,
} PairingMode;

/* In seconds. */
typedef struct ClipClock {
    double period; /* of a frame, nominally; 0 if unknown */
    double tick;   /* of the timestamps; 0 if frames are only counted */
    int64_t first_timestamp;
} ClipClock;

/* `rate`, if not zero, is for the clips that state none. If all of them do, it replaces their own. */
ClipClock clip_clock(VideoReader *const *readers, size_t count, size_t index, MotioninterpRational rate);
/* Since the first frame. NAN if the clip has no rate. */
double clip_time(const ClipClock *clock, const FrameStamp *stamp);

typedef struct PairingRule {
    PairingMode mode; /* never PAIR_AUTO */
    bool was_asked_for;
    const char *reason; /* why PAIR_AUTO became PAIR_NUMBER; else "" */
    /* Another rate is made by dropping or repeating frames and stamping them anew, so a frame's time tells
     * only roughly which it was. The most similar of the frames near that time is taken. */
    bool compares_pictures;
    bool repeats;                    /* the rendition has the higher rate */
    double most_earlier, most_later; /* how near, in seconds */
    ClipClock reference, rendition;  /* both have a period */
    double offset;                   /* of the rendition's first frame from the reference's */
    double slack;                    /* a frame may come this much before its partner */
} PairingRule;

PairingRule pairing_rule(PairingMode mode, VideoReader *const *readers, size_t count, size_t index,
                         MotioninterpRational rate);
/* As --pair spells it. */
const char *pairing_name(PairingMode mode);

#endif
