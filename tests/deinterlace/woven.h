/* Sources that are woven from known instants, and runs of the deinterlacer over them. */
#ifndef MIP_TESTS_DEINTERLACE_WOVEN_H
#define MIP_TESTS_DEINTERLACE_WOVEN_H

#include "tests/interpolate/scene.h"

/* Host pictures on reference_context(). */
typedef struct Woven {
    Clip clip;
    MotioninterpFrameHints hints[CLIP_FRAMES];
} Woven;

/* Appends a frame for each two letters of `fields`, which name the instants of its earlier and its later
 * field: a to z, then A to Z. Spaces are left out. The frame's tag is its number, and its hint the order. */
void woven_add(Woven *source, const Clip *instants, const char *fields, MotioninterpFieldOrder order);

/* Top field first. */
Woven woven_of(const Clip *instants, const char *fields);

const TestPicture *instant_named(const Clip *instants, char letter);

typedef struct Run {
    MotioninterpContext *context;               /* NULL means test_context() */
    const char *settings;                       /* on top of the preset fast */
    MotioninterpRational time_base, input_rate; /* without a rate, that of NTSC */
    MotioninterpRange *range;                   /* pushes no more than its preroll asks for */
    TestRandom *random; /* gives pictures random layouts and kinds of memory, and puts off pulls */
    bool skips;         /* the result has no pictures */
} Run;

enum { MOST_RESTORED = 3 * CLIP_FRAMES };

typedef struct Restored {
    TestPicture frames[MOST_RESTORED];
    MotioninterpFrameInfo infos[MOST_RESTORED];
    /* A letter for each: Source, Held, Deinterlaced, Film, or M for film with video. */
    char kinds[MOST_RESTORED + 1];
    int count;
    MotioninterpDeinterlacerFindings findings;
    MotioninterpDeinterlacerTiming timing;
} Restored;

MotioninterpDeinterlacer *deinterlacer_for(MipShape shape, Run run);

/* The result holds until the next run but one, which frees it. */
const Restored *restore(const Woven *source, Run run);

/* For a suite's teardown. */
int forget_results(void **state);

/* Whether the rows of that parity, in all components, are equal. */
bool fields_equal(const TestPicture *a, const TestPicture *b, int parity);

#endif
