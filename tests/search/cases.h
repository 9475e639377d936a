/* Search requests with generated pictures and arrays, run on the backend under test and compared. */
#ifndef MIP_TESTS_SEARCH_CASES_H
#define MIP_TESTS_SEARCH_CASES_H

#include "tests/support/pictures.h"

typedef enum Content {
    CONTENT_NOISE,
    CONTENT_WAVES,    /* smooth, and shifted by a fraction from picture to picture */
    CONTENT_FLAT,     /* every candidate ties */
    CONTENT_PATTERN,  /* repeats every few pixels, so that many candidates tie at different places */
    CONTENT_BINARY,   /* 0 or 255: the filter overshoots */
    CONTENT_OPPOSITE, /* the source is the references' negative, in a pattern that makes Hadamard saturate */
    CONTENTS,
} Content;

enum {
    WANT_VECTORS = 1,
    WANT_DISTORTIONS = 2,
    WANT_COSTS = 4,
    WANT_SKIP = 8,
    WANT_INTRA_MODES = 16,
    WANT_INTRA_DISTORTIONS = 32,
    WANT_MOTION = WANT_VECTORS | WANT_DISTORTIONS | WANT_COSTS,
    WANT_INTRA = WANT_INTRA_MODES | WANT_INTRA_DISTORTIONS,
    WANT_ALL = WANT_MOTION | WANT_SKIP | WANT_INTRA,
};

typedef struct Case {
    MotioninterpSearchRequest settings; /* pointers and memories are filled in by check_case() */
    int width, height;
    MotioninterpFormat format;
    Content content;
    int outputs;
    int reach; /* given vectors lie within this many quarter pixels; 0 means the extremes of 16 bits */
    bool predictors;
    bool own_skip_source, own_skip_forward, two_references;
    bool large; /* too slow for the plain loops: compare with the library's scalar code */
} Case;

/* Pictures and arrays get random memories and layouts. Fails on a difference or a written guard byte. */
void check_case(const Case *description, TestRandom *random);

#endif
