/* The window of source frames around a job's next output: which are kept and in which slots, which pairs are
 * analysed, and where the gaps, repeats and cuts are. Every rule looks at a few neighbouring frames only, so
 * that a range gives the same frames wherever pushing began. Calls run inside mip_enter(). */
#ifndef MIP_WINDOW_WINDOW_H
#define MIP_WINDOW_WINDOW_H

#include <motioninterp/interpolate.h>

#include "window/cadence.h"
#include "window/frames.h"

enum { MIP_NO_SLOT = -1 };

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

/* Whatever analyses the window's pairs. A slot's pair may be analysed again, from another earlier frame or
 * with the history that it lacked. */
typedef struct MipPairHooks {
    void *owner;
    void (*analyse)(void *owner, MipPair pair);
    /* The verdict on an analysed pair, its hint included. It may wait for the GPU. */
    bool (*is_cut)(void *owner, MipPair pair);
} MipPairHooks;

typedef struct MipRepeatSettings {
    int longest_run; /* 0 if repeats are not looked for */
    int tolerance;   /* as for mip_frames_difference() */
    bool follows_cadence;
} MipRepeatSettings;

typedef struct MipWindowSettings {
    MipRates rates;
    MipReach reach;
    /* Outputs lie on the grid of the output rate, and one that meets a source frame needs no analysis. */
    bool only_between_frames;
    MipRepeatSettings repeats;
    int cached_frames;  /* for random access (cache.h): slots beyond those that one output needs; else 0 */
    bool fills_strands; /* frames may be pushed ahead until each strand has a pair */
    MotioninterpDecisionCallback on_decision;
    void *decision_opaque;
} MipWindowSettings;

typedef struct MipStamp {
    MipTime time;
    int64_t timestamp;
    uint64_t tag;
} MipStamp;

typedef struct MipSource {
    MipStamp stamp;   /* keeping the frame may move its time */
    MipBeat beat;     /* as it was pushed */
    MipTime duration; /* as the caller stated it, or 0 */
    int64_t fields;
    MipPair pair;              /* that ends with this frame: `later` is its slot */
    int64_t earlier_timestamp; /* of that pair */
    bool follows_jump;         /* a drawn figure has just moved on, or the run begins */
    bool reported;
    int dropped_count; /* repeats left out just before it */
    MipStamp dropped[MOTIONINTERP_MAX_REPEATS];
} MipSource;

/* What is known of the frame in a slot. It holds for as long as the frame stays, in whatever run. */
typedef struct MipFindings {
    bool has_difference, has_pose, has_cut;
    MipDifference difference; /* from the frame before it in the source */
    MipPose pose;
    bool cut; /* likewise */
    bool analysed, with_previous;
    int64_t analysed_from; /* the timestamp of the earlier frame */
} MipFindings;

/* What a reset forgets. */
typedef struct MipWindowState {
    int count;      /* of the sources */
    int kept;       /* those beyond these may yet be dropped */
    int suspects;   /* the latest ones, which are repeats unless too many follow */
    bool still;     /* the latest frame belongs to a run of repeats that is too long to drop, or that moves */
    MipBeats past;  /* of the frames that were last kept or dropped */
    bool off_grid;  /* any pair may hold an output */
    int pairs_owed; /* coming pairs that are neighbours of a wanted one */
    MipTime from, until; /* the outputs that are wanted */
    MipTime start;       /* the earliest time that they show */
    /* The job keeps it at the earliest time that it still needs, or at MIP_NEVER once it has made all. What
     * lies further back than the reach gives its slot to a new frame. */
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
    MipSource *sources;    /* oldest first */
    MipFindings *findings; /* for each slot */
    MipWindowState state;
} MipWindow;

/* The slots that a window takes, from the first of its store on. Unless repeats are dropped, they are filled
 * in turn, round the ring. */
int mip_window_slots(const MipWindowSettings *settings);

/* How many source frames an output may need before the last one that is not after it, and after that one. */
int mip_window_lookback(const MipWindowSettings *settings);
int mip_window_latency(const MipWindowSettings *settings);

/* `window` is zeroed. Free it whatever the result, or without this call. */
MotioninterpStatus mip_window_init(MipWindow *window, const MipWindowSettings *settings,
                                   MipFrameStore *frames, MipPairHooks hooks);
void mip_window_free(MipWindow *window);

/* The next timestamp becomes time 0, and all outputs are wanted. */
void mip_window_reset(MipWindow *window);

/* Resets; the timestamp `origin` is time 0, and the outputs from `from` to just before `until` are wanted.
 * The first of them shows the source from `start` on. */
void mip_window_seek(MipWindow *window, int64_t origin, MipTime start, MipTime from, MipTime until);

/* As in MotioninterpRange. */
int64_t mip_window_start_timestamp(const MipWindow *window);
uint32_t mip_window_preroll(const MipWindow *window);

/* Returns OK, AGAIN, or an error with nothing changed. */
MotioninterpStatus mip_window_push(MipWindow *window, const MotioninterpPicture *picture, int64_t timestamp,
                                   const MotioninterpFrameHints *hints);

/* The two halves of a push, without its checks, for a caller that chooses the slots itself. A frame that has
 * been loaded can be added again after a reset, and is then not examined again. */
void mip_window_load(MipWindow *window, int slot, const MotioninterpPicture *picture);
void mip_window_add(MipWindow *window, int slot, int64_t timestamp, const MotioninterpFrameHints *hints);

void mip_window_flush(MipWindow *window);

/* The last kept source that is not after `time`, or else the first; -1 if there is none. */
int mip_window_source_at(const MipWindow *window, MipTime time);

/* Sees to it that the pairs within reach of the one that ends with a kept source are analysed. That one is
 * not before the cursor. A push has mostly done it already. */
void mip_window_analyse_around(MipWindow *window, int later);

/* Whether a new shot starts with a source that is not kept yet, and has a pair. Waits for the GPU. */
bool mip_window_meets_cut(MipWindow *window, int source);

/* How many pairs in succession, up to `most`, end or begin with a kept source. Gaps and the ends of the
 * stream stop them, and cuts do not. */
enum { MIP_STILL_TO_COME = -1 };
int mip_window_pairs_before(const MipWindow *window, int source, int most);
int mip_window_pairs_after(const MipWindow *window, int source, int most); /* or MIP_STILL_TO_COME */

/* After the last output: gives the remaining decisions and returns END, or AGAIN if they need more frames. */
MotioninterpStatus mip_window_finish(MipWindow *window);

#endif
