/* The constants of drawing and of the foreground that were chosen by trial. Levels are on the 8-bit scale,
 * and a part's worth is measured as in kernels/motion/tuning.h. */
#ifndef MIP_KERNELS_INTERPOLATE_TUNING_H
#define MIP_KERNELS_INTERPOLATE_TUNING_H

/* What overlays and small objects have in common. */
enum { MIP_STILL_NOISE = 3 }; /* levels by which a pixel may change and count as still */

/* Finding overlays. False ones cost a clip up to 0.05 dB, and about 1 dB if lost edges do not count. */
enum {
    MIP_OVERLAY_SPACING = 5,        /* blocks between the vectors around one; two lines of text fit */
    MIP_LEAST_BACKDROP_SPEED = 24,  /* in 1/16 pixel against an overlay; with less it needs no help */
    MIP_LEAST_LETTER_PITCH = 64,    /* in 1/16 pixel; a slower backdrop leads from no letter to the next */
    MIP_PICTURE_RIM = 2,            /* pixels along the edges, where old footage has dark lines */
    MIP_EDGE_CONTRAST = 24,         /* levels, and half in chroma; a watermark on a light picture has that */
    MIP_CRISP_TIMES = 3,            /* that: print is so sharp, and little that a camera sees */
    MIP_LOST_EDGE_QUARTERS = 3,     /* of a held edge, which a lost one counts against it */
    MIP_LEAST_STILL_EVIDENCE = 24,  /* held edges in a vicinity; a small crosshair has that many */
    MIP_LEAST_SCROLL_EVIDENCE = 10, /* fewer, since the whole picture has voted for the scroll */
    MIP_SCROLL_REACH = 32,          /* pixels of the foreground's grid that text may scroll a frame */
    MIP_LEAST_STRAYS = 8,           /* edges that make a block search for a scroll */
    MIP_LEAST_VOTES = 56,           /* crisp edges; a short ticker has more, and a passing car fewer */
    MIP_SCROLL_TOLERANCE = 5, /* in 1/16 pixel, by which the next pair's vote on a steady scroll differs */
};

/* The motion behind overlays. Costs are in 1/64 level. */
enum {
    MIP_MISMATCH_CAP = 16,         /* levels; a greater difference is no more wrong */
    MIP_SURROUNDINGS_BONUS = 150,  /* cost; between letters there is too little backdrop to know better */
    MIP_LEAST_BACKDROP_GAIN = 128, /* cost by which it must beat a block's vector to replace that... */
    MIP_REPLACING_EVIDENCE =
        72, /* ...with this many held edges in the vicinity; fewer lead no block astray */
};

/* Overlays' mattes. Opacities are in 1/64. */
enum {
    MIP_STEADY_MARGIN = 16,  /* levels by which a stroke stands out, beyond what its own change explains */
    MIP_EDGE_TOLERANCE = 16, /* codecs may change print by one part in this many of its contrast */
    MIP_SOLID_NOISE = 4,     /* levels by which a codec changes the inside of a flat shape */
    MIP_FIT_MARGIN = 32,     /* squared levels; a pixel has no ink until more than this says so */
    MIP_FAINTEST_INK = 8,    /* opacity; a codec's noise comes to as much */
    MIP_FAINT_INK_PER_MISFIT = 2, /* opacity for each level of a block's misfit, where that is more */
    MIP_THICKEST_INK = 36,      /* opacity beyond which a pixel counts as opaque; watermarks have up to 32 */
    MIP_LEAST_INK_COLOUR = 32,  /* levels from grey, in two components together */
    MIP_STROKE_INK_EIGHTHS = 5, /* of its misfit count: strokes that stay are evidence that the fit ignores */
    MIP_NO_INK_EIGHTHS = 16,    /* of its misfit count, since it may choose anew at each pixel */
    MIP_GOOD_MISFIT = 6,        /* levels; with less, one vector draws the backdrop better than blocks do */
    MIP_LEAST_SIGHT = 16,       /* transparency through which the backdrop can still be made out */
    MIP_OUTER_SIXTEENTHS = 4,   /* of the pair's weight, for the frame before and for the one after */
};

/* Small objects. False ones are costly: asking that the marks agree in both frames is worth 0.60 dB. */
enum {
    MIP_UNEXPLAINED = 20,   /* levels by which a pixel differs from all it may have moved to; above noise */
    MIP_OBJECT_SPACING = 3, /* blocks between the vectors that give the motion around one */
    MIP_OBJECT_REACH = 32,  /* pixels of the foreground's grid that are searched, each way from that */
    MIP_LEAST_OBJECT = 4,   /* marked pixels; fewer are noise */
    MIP_LEAST_OBJECT_SPEED = 48,   /* in 1/16 pixel against its surroundings; blocks follow slower ones */
    MIP_CROWD_QUARTERS = 3,        /* it stands alone while marks two blocks off are this share of nearer */
    MIP_DARKEST_MARK = 64,         /* levels, so that a black object differs from no mark */
    MIP_SHADE_TOLERANCE = 32,      /* levels by which one of its pixels may change */
    MIP_MEAN_SHADE_TOLERANCE = 12, /* and all of them, on average */
    MIP_SURROUNDINGS_LEVELS = 3,   /* pyramid levels above its own, on which it no longer shows */
};

/* Curves, worth 0.85 dB. A camera's shake moves a wide area alike and may be violent. It also turns between
 * frames more sharply than a cubic does, which the trend shows, or else a greater weight allows for. Weights
 * are in 1/16. Worth: the limits 0.13 dB, a block's own acceleration 0.13, one-sided curves 0.17 (0.04 of it
 * by their weight), the shake's weight 0.06, the trend 0.09 (of `best`). */
enum {
    MIP_SHAKE_LIMIT = 48,      /* pixels of the base level; a greater change of speed is a mismatch */
    MIP_OWN_LIMIT_EIGHTHS = 3, /* of that: a block's own acceleration is trusted only while it is small */
    MIP_TREND_LIMIT_TIMES = 2, /* that: a trend is the difference of two accelerations */
    MIP_SHAKE_SPREAD = 6,      /* the blocks that show shake are one part in this many of the picture apart */
    MIP_FULL_CURVE_WEIGHT = 16,
    MIP_ONE_SIDED_WEIGHT = 11, /* with one neighbouring pair, whose acceleration may be over by now */
    MIP_SHAKE_WEIGHT = 20,     /* with one pair on each side */
    MIP_TREND_WEIGHT = 4, /* with two; the quintic has 3, and more suits some cameras and spoils others */
};

/* The weights of predictions. Worth: doubt from differences 0.20 dB, from the block's cost 0.13, a guess's
 * cost 0.01, using a lone sample 0.09 and its difference 0.03. The marks' gain shows only in `bbb_720`. */
enum {
    MIP_LEAST_DOUBT = 8,        /* keeps a perfect match from outweighing all others */
    MIP_DOUBT_PER_LEVEL = 3,    /* for each level of a block's cost */
    MIP_GUESS_LEVELS = 8,       /* added to the cost of a cell that no block reaches */
    MIP_USUAL_GAIN = 64,        /* in 1/256; leaves room for the marks' */
    MIP_GAIN_PER_MARK = 24,     /* in 1/256, for each marked pixel at both ends of a block's vector... */
    MIP_LEAST_LIMB_SPEED = 32,  /* ...if that is more than this from its surroundings', in 1/16 pixel */
    MIP_LONE_DIFFERENCE = 48,   /* levels that a sample counts as differing which has no partner */
    MIP_FLAWED_DIFFERENCE = 64, /* and a pair of two bad samples */
};

/* Outer layers, worth 0.04 dB. Leaving them out where motion is unsteady is worth 0.03. */
enum {
    MIP_MOST_UNSTEADINESS = 8,  /* in 1/16 pixel; beyond it the next pair has followed something else */
    MIP_UNSTEADINESS_BIAS = 2,  /* for each 1/16 pixel of it */
    MIP_LONGEST_OUTER_PAIR = 2, /* times the drawn one, for its frame to lend samples */
};

/* Grain. */
enum {
    MIP_QUIET_PROBES = 12,       /* percent of the probes that show less than the grain */
    MIP_COARSEST_GRAIN = 16,     /* levels of mean deviation, a power of two; more is wrong motion */
    MIP_GRAIN_STEP_QUARTERS = 6, /* of the steps along a row: the most that grain deviates, if it is soft */
    MIP_GRAIN_SIXTEENTHS =
        12,             /* of the frames' difference: what grain puts between one of them and their mean */
    MIP_GRAIN_PEAK = 3, /* times its mean deviation: the most that it changes a sample */
};

/* Wide windows among the narrow ones of `fast`, worth 0.07 dB of it. */
enum {
    MIP_NARROW_SPREAD = 512,    /* in 1/16 pixel from its four neighbours in all; beyond it a block has one */
    MIP_WIDE_TAKES_EIGHTHS = 7, /* of the gain; the narrow window must keep some, as it covers every pixel */
};

/* The shutter. Sub-frames of a line one pixel wide merge if they are a pixel apart, and show as dots at
 * 1.5. The least number is for what moves without a vector, such as a limb that only the refiner follows. */
enum {
    MIP_SUBFRAME_SPACING = 16, /* 1/16 pixel */
    MIP_LEAST_SUBFRAMES = 8,   /* for a pair or an exposure, whichever is longer */
    MIP_MOST_SUBFRAMES = 256,  /* for a pair */
    MIP_CONFIRMED_WITHIN_PARTS = 8,
};

#endif
