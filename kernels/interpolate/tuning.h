/* The constants of drawing and of the foreground that were chosen by trial. Levels are on the 8-bit scale. */
#ifndef MIP_KERNELS_INTERPOLATE_TUNING_H
#define MIP_KERNELS_INTERPOLATE_TUNING_H

/* What overlays and small objects have in common. */
enum {
    MIP_UNEXPLAINED =
        20, /* levels by which a pixel must differ from all that it may have moved to; above codec noise */
    MIP_STILL_NOISE = 3, /* levels by which a pixel may change and count as still */
};

/* Overlays. */
enum {
    MIP_OVERLAY_SPACING =
        5, /* blocks between the vectors that give the motion around one; two lines of text fit between */
    MIP_LEAST_BACKGROUND_SPEED = 32, /* in 1/16 pixel; over a slower picture an overlay needs no help */
    MIP_STILL_CONTRAST = 48, /* levels by which its edges stand out; texture stays still by chance at less */
    MIP_EDGE_TOLERANCE =
        8, /* an edge may change by one part in this many of its contrast: codecs are careless there */
    MIP_LEAST_STILL_EVIDENCE = 32, /* still edge pixels within 7x3 blocks */
    MIP_FRINGE_NEIGHBOURS = 3,     /* steady ones of the eight, which is a stroke along one side */
};

/* Small objects. */
enum {
    MIP_OBJECT_SPACING = 3, /* blocks between the vectors that give the motion around one */
    MIP_OBJECT_REACH = 32,  /* pixels of the foreground's grid that are searched, each way from that motion */
    MIP_LEAST_OBJECT = 4,   /* marked pixels; fewer are noise */
    MIP_LEAST_OBJECT_SPEED = 48, /* in 1/16 pixel against its surroundings; blocks follow slower ones */
    MIP_CROWD_QUARTERS =
        3, /* the marks two blocks away, as a share of those nearer, up to which it stands alone */
    MIP_DARKEST_MARK = 64,         /* levels, so that a black object differs from no mark */
    MIP_SHADE_TOLERANCE = 32,      /* levels by which one of its pixels may change */
    MIP_MEAN_SHADE_TOLERANCE = 12, /* and all of them, on average */
    MIP_SURROUNDINGS_LEVELS = 3,   /* pyramid levels above its own, on which it no longer shows */
};

/* Curves. A camera's shake moves a wide area alike and may be violent. It also turns between frames more
 * sharply than a cubic does, which the trend shows, or else a greater weight allows for. Weights are in 1/16.
 */
enum {
    MIP_SHAKE_LIMIT = 48, /* pixels of the base level; a greater change of speed is taken for a mismatch */
    MIP_OWN_LIMIT_EIGHTHS = 3, /* of that: a block's own acceleration is trusted only while it is small */
    MIP_TREND_LIMIT_TIMES = 2, /* that: a trend is the difference of two accelerations */
    MIP_SHAKE_SPREAD = 6, /* the blocks that show the shake are one part in this many of the picture apart */
    MIP_FULL_CURVE_WEIGHT = 16,
    MIP_ONE_SIDED_WEIGHT = 11, /* with one neighbouring pair, whose acceleration may be over by now */
    MIP_SHAKE_WEIGHT = 20,     /* with one pair on each side */
    MIP_TREND_WEIGHT = 9,      /* with two */
};

/* The weights of predictions. */
enum {
    MIP_LEAST_DOUBT = 8,       /* keeps a perfect match from outweighing all others */
    MIP_DOUBT_PER_LEVEL = 3,   /* for each level of a block's cost */
    MIP_GUESS_LEVELS = 4,      /* added to the cost of a cell that no block reaches */
    MIP_USUAL_GAIN = 64,       /* in 1/256; leaves room for the marks' */
    MIP_GAIN_PER_MARK = 24,    /* in 1/256, for each marked pixel at both ends of a block's vector... */
    MIP_LEAST_LIMB_SPEED = 32, /* ...if that is more than this from its surroundings', in 1/16 pixel */
    MIP_LONE_DIFFERENCE =
        48, /* levels that a sample counts as differing which has no partner to be checked against */
    MIP_FLAWED_DIFFERENCE = 64, /* and a pair of two bad samples */

    MIP_MOST_UNSTEADINESS =
        16, /* in 1/16 pixel; beyond it the neighbouring pair has probably followed something else */
    MIP_UNSTEADINESS_BIAS = 2,  /* for each 1/16 pixel of it, in an outer layer */
    MIP_LONGEST_OUTER_PAIR = 2, /* times the drawn one, for its frame to lend samples */

    MIP_NARROW_SPREAD = 512, /* in 1/16 pixel: the most that a block with only a narrow window is from its
                                four neighbours, in all */
    MIP_WIDE_TAKES_EIGHTHS =
        7, /* of its gain from the narrow window, which must keep some: it covers every pixel */
};

#endif
