/* The window of source frames around a job's next output: which are kept and in which slots, which pairs are
 * analysed, and where the gaps, repeats and cuts are. Every rule looks at a few neighbouring frames only, so
 * that a range gives the same frames wherever pushing began. Calls run inside mip_enter(). */
#ifndef MIP_WINDOW_WINDOW_H
#define MIP_WINDOW_WINDOW_H

#include <motioninterp/interpolate.h>

#include "window/clock.h"
#include "window/frames.h"

enum { MIP_NO_SLOT = -1, MIP_MAX_REPEATS = 3 };

/* How many pairs can change an output, around the pair that its time lies in or begins. A job that uses R
 * frames on each side of a source frame has R before and R - 1 after. There is no limit. */
typedef struct MipReach {
    int before;
    int after;
    int history; /* 1 if a pair's analysis uses the analysis of the pair before, else 0 */
} MipReach;

/* A pair goes by the slot of its later frame. */
typedef struct MipPair {
    int earlier, later;
    /* The pair that ends with `earlier` has been analysed. Where the reach has history, this does not
     * depend on where the caller began to push. What is used of that pair depends on its frames alone. */
    bool has_previous;
    MotioninterpCut hint;
} MipPair;

/* Whatever analyses the window's pairs. They come in order. */
typedef struct MipPairHooks {
    void *owner;
    void (*analyse)(void *owner, MipPair pair);
    /* The verdict on an analysed pair, its hint included. It may wait for the GPU. */
    bool (*is_cut)(void *owner, MipPair pair);
} MipPairHooks;

typedef struct MipWindowSettings {
    MipRates rates;
    MipReach reach;
    /* Outputs lie on the grid of the output rate, and one that meets a source frame needs no analysis. */
    bool only_between_frames;
    bool dedupe;
    MotioninterpDecisionCallback on_decision;
    void *decision_opaque;
} MipWindowSettings;

typedef struct MipStamp {
    MipTime time;
    int64_t timestamp;
    uint64_t tag;
} MipStamp;

typedef struct MipSource {
    MipStamp stamp;
    MipTime interval;         /* since the frame pushed before it, kept or not; 0 for the first */
    MipTime duration;         /* as the caller stated it, or 0 */
    MipPair pair;             /* that ends with this frame: `later` is its slot */
    MipDifference difference; /* from the frame pushed before it, with `dedupe` */
    bool starts_run;          /* the first frame, or one after a gap: it has no pair */
    bool analysed;
    bool reported;
    int dropped_count; /* repeats left out just before it */
    MipStamp dropped[MIP_MAX_REPEATS];
} MipSource;

/* What a reset forgets. */
typedef struct MipWindowState {
    int count;      /* of the sources */
    int kept;       /* those beyond these are repeats that may yet be dropped */
    bool still;     /* the latest frame belongs to a run of repeats that is too long to drop, or that moves */
    int pairs_owed; /* coming pairs that are neighbours of a wanted one */
    MipTime from, until; /* the outputs that are wanted */
    /* The job keeps it at its next output, or at MIP_NEVER once it has made all. What lies further back than
     * the reach gives its slot to a new frame. */
    MipTime cursor;
    bool has_origin;
    bool flushed;
    MipTime end; /* of the whole source, once flushed */
} MipWindowState;

typedef struct MipWindow {
    MipWindowSettings settings;
    MipClock clock;
    MipFrameStore *frames;
    MipPairHooks hooks;
    int slots;
    MipSource *sources; /* oldest first */
    MipWindowState state;
} MipWindow;

/* The slots that a window takes, from the first of its store on. Unless repeats are dropped, they are filled
 * in turn, round the ring. */
int mip_window_slots(const MipWindowSettings *settings);

/* `window` is zeroed. Free it whatever the result, or without this call. */
MotioninterpStatus mip_window_init(MipWindow *window, const MipWindowSettings *settings,
                                   MipFrameStore *frames, MipPairHooks hooks);
void mip_window_free(MipWindow *window);

/* The next timestamp becomes time 0, and all outputs are wanted. */
void mip_window_reset(MipWindow *window);

/* Resets; the timestamp `origin` is time 0, and the outputs from `from` to just before `until` are wanted. */
void mip_window_seek(MipWindow *window, int64_t origin, MipTime from, MipTime until);

/* As in MotioninterpRange. */
int64_t mip_window_start_timestamp(const MipWindow *window);
uint32_t mip_window_preroll(const MipWindow *window);

/* Returns OK, AGAIN, or an error with nothing changed. */
MotioninterpStatus mip_window_push(MipWindow *window, const MotioninterpPicture *picture, int64_t timestamp,
                                   const MotioninterpFrameHints *hints);

void mip_window_flush(MipWindow *window);

/* The last kept source that is not after the cursor, or else the first; -1 if there is none. */
int mip_window_current(const MipWindow *window);

/* How many pairs in succession, up to `most`, end or begin with a kept source. Gaps and the ends of the
 * stream stop them, and cuts do not. */
enum { MIP_STILL_TO_COME = -1 };
int mip_window_pairs_before(const MipWindow *window, int source, int most);
int mip_window_pairs_after(const MipWindow *window, int source, int most); /* or MIP_STILL_TO_COME */

/* After the last output: gives the remaining decisions and returns END, or AGAIN if they need more frames. */
MotioninterpStatus mip_window_finish(MipWindow *window);

#endif
