/* Made-up sources, and running them through an interpolator, for the tests of timing. */
#ifndef MIP_TESTS_INTERPOLATE_FILM_H
#define MIP_TESTS_INTERPOLATE_FILM_H

#include "tests/support/pictures.h"

enum { FILM_FRAMES = 200, TAKE_FRAMES = 1000, FLAT_SHOT = 0 };

typedef MotioninterpInterpolatorOptions FilmOptions;

typedef struct FilmFrame {
    int64_t timestamp;
    int shot;     /* selects the texture */
    int position; /* how far it has panned to the right, in pixels; for FLAT_SHOT the grey level */
    MotioninterpCut hint;
    int64_t duration, fields;
} FilmFrame;

/* A frame's tag is its index. */
typedef struct Film {
    FilmFrame frames[FILM_FRAMES];
    int count;
} Film;

typedef struct TakeFrame {
    MotioninterpFrameInfo info;
    uint64_t hash;
    int level;  /* of the first sample */
    int pushed; /* source frames that were in when it came out */
} TakeFrame;

/* What came out. */
typedef struct Take {
    TakeFrame frames[TAKE_FRAMES];
    int count;
    MotioninterpDecision decisions[FILM_FRAMES];
    int decision_count;
} Take;

/* An interpolator for 8-bit grey on test_context(), with pictures to push and pull. */
typedef struct Projector {
    MotioninterpInterpolator *interpolator;
    MotioninterpPicture in, out;
    Take take;
    int pushed;
} Projector;

void film_add(Film *film, int64_t timestamp, int shot, int position);

/* Timestamps 0, 1, 2... and the given flat levels. */
Film film_of_levels(const int *levels, int count);

void film_paint(const MotioninterpPicture *picture, FilmFrame frame);
uint64_t film_hash(const MotioninterpPicture *picture);

/* Blending of 8x2 pictures without cut detection, with timestamps that count frames. */
FilmOptions film_blend_options(MotioninterpRational input_rate, MotioninterpRational output_rate);

/* Fills in the format, and with `decisions` the callback. */
Projector *projector_open(FilmOptions options, bool decisions);
void projector_close(Projector *projector);

MotioninterpStatus projector_push(Projector *projector, const Film *film, int index);

/* Adds a frame to the take. Returns OK, AGAIN or END. */
MotioninterpStatus projector_pull(Projector *projector);

/* The same for a moment. */
MotioninterpStatus projector_pull_at(Projector *projector, MotioninterpMoment moment);

/* Pulls for as long as there are frames. Returns AGAIN or END. */
MotioninterpStatus projector_drain(Projector *projector);

/* Resets and runs the whole film into a new take, pulling as early as possible. */
const Take *projector_run(Projector *projector, const Film *film);

/* Resets, and makes a new take of the moments as far as the film goes, pushing only what they need. */
const Take *projector_run_at(Projector *projector, const Film *film, const MotioninterpMoment *moments,
                             int count);

/* With `source_frames`: a new take of `count` output frames in their right order, which are asked for in one
 * that is shuffled within so many frames. `pushed` counts the frames handed over. */
const Take *projector_serve(Projector *projector, const Film *film, int count, int shuffle,
                            TestRandom *random);

/* Adds a range to the take, pushing from just where its preroll says. With `random`, pulls are put off. */
void projector_run_range(Projector *projector, const Film *film, int64_t first, int64_t count,
                         TestRandom *random);

/* Fails unless ranges of up to `longest` frames join into the frames and decisions of the whole run. */
void projector_check_ranges(Projector *projector, const Film *film, int longest, TestRandom *random);

void assert_same_frames(const Take *a, const Take *b);

#endif
