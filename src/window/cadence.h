/* Film is shot evenly, and then shown unevenly to fill a higher rate: by flags that repeat fields, or by
 * repeated frames. These give its frames their even times back. docs/timing.md has the rules. */
#ifndef MIP_WINDOW_CADENCE_H
#define MIP_WINDOW_CADENCE_H

#include "window/clock.h"

typedef struct MipFlaggedFrame {
    int64_t timestamp;
    int64_t fields; /* as in MotioninterpFrameHints */
} MipFlaggedFrame;

typedef struct MipFilmFrame {
    MipTime time, duration;
} MipFilmFrame;

/* For a frame and the one before it, that one first. Leaves `frame` alone unless they are film. */
void mip_undo_soft_telecine(const MipClock *clock, const MipFlaggedFrame flagged[2], MipFilmFrame *frame);

enum {
    MIP_LONGEST_CYCLE = 6,                      /* frames, as from 25 to 30 or from 50 to 60 */
    MIP_CADENCE_FRAMES = 2 * MIP_LONGEST_CYCLE, /* show a cadence */
    MIP_GREATEST_MOVE = 3,                      /* in frames; a time moves less far */
    /* Where one cadence meets another, a time depends on a few before it. */
    MIP_CADENCE_LOOKBACK = MIP_CADENCE_FRAMES + 3 * MIP_GREATEST_MOVE,
};

/* A source frame's part in the cadence. */
typedef struct MipBeat {
    MipTime time;
    MipTime interval; /* since the frame before, kept or not; 0 for the first */
    int change;       /* MipDifference.spread, from that frame */
    bool starts_run;  /* the first frame, or one after a gap: it has no pair */
    bool is_repeat;
} MipBeat;

typedef struct MipBeats {
    MipBeat beats[MIP_CADENCE_FRAMES]; /* oldest first */
    int count;
} MipBeats;

/* Forgets the oldest if there is no room. */
void mip_remember_beat(MipBeats *past, MipBeat beat);

/* The time for the first of `coming`, which follows `past` and is to be kept. It is later than `previous`,
 * that of the frame kept before. */
MipTime mip_padded_film_time(const MipBeats *past, const MipBeats *coming, MipTime previous);

#endif
