/* Runs the filler on clips of whole frames, each of which gives one field, so that the truth is known. */
#ifndef MIP_TESTS_DEINTERLACE_FILLER_FILLING_H
#define MIP_TESTS_DEINTERLACE_FILLER_FILLING_H

#include "tests/interpolate/scene.h"

enum { PRESET_COUNT = 2 };
extern const MotioninterpPreset fill_presets[PRESET_COUNT];

typedef struct Filling {
    MotioninterpPreset preset;
    int first_parity;
    bool forbids_cuts;
    /* With it, layouts and kinds of memory are random, as are the order of the requests and what is foreseen.
     */
    TestRandom *random;
} Filling;

/* The rows that a frame's field lacks are inverted before the filler gets it. Fails the test unless the
 * field's own rows come back. */
Clip clip_filled(MotioninterpContext *context, const Clip *truth, Filling filling);

#endif
