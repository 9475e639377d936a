/* The constants of motion estimation that were chosen by trial. Levels are on the 8-bit scale, and pixels are
 * those of the pyramid's level in hand. A part's worth is what the mean PSNR of `balanced` in docs/quality.md
 * loses without it. Parts worth little there serve rare footage, which the tests have scenes of. */
#ifndef MIP_KERNELS_MOTION_TUNING_H
#define MIP_KERNELS_MOTION_TUNING_H

/* The pyramid and its grids. The search ends on the base level. */
enum {
    MIP_COARSEST_SIDE = 24,      /* pixels; the pyramid ends before its shorter side would fall below this */
    MIP_BASE_SIDE_LIMIT = 720,   /* pixels; the base level is the first whose shorter side is below this... */
    MIP_GREATEST_BASE_LEVEL = 2, /* ...or this one, since blocks of more than 32 pixels lose too much */
    MIP_FIRST_SOFT_LEVEL = 2,    /* above the base; from there on, halving wipes out fences (MipHalveArgs) */
    MIP_MATCH_MARGIN = 2,        /* pixels around a block that are matched with it, to steady small blocks */
};

/* The search. Worth: smoothness 0.09 dB, far candidates 0.01, the search on split blocks 0.08. */
enum {
    MIP_FASTEST_BLOCK = 12,   /* the coarsest level must reach one picture's length in this many frames */
    MIP_LEAST_TOP_RADIUS = 4, /* pixels of the search on that level */
    MIP_MOST_TOP_RADIUS = 16,
    MIP_FASTEST_PAN = 4,      /* the same for the picture as a whole... */
    MIP_MOST_PAN_RADIUS = 32, /* ...up to this many pixels, which bounds the work on very oblong pictures */
    MIP_FAST_PAN_HANDICAP =
        2,                  /* blocks try a fast pan unless it costs this many times as much as a slow one */
    MIP_BETWEEN_RADIUS = 2, /* pixels around the best candidate, on the levels between */
    MIP_BASE_RADIUS = 1,    /* on the base level, which has most of the blocks */
    MIP_SPLIT_RADIUS = 4,   /* for split blocks, which may belong to what no whole block followed */
    MIP_SMOOTHNESS = 16,    /* in 1/16: the weight of a vector's distance from its neighbours */
    MIP_FIRST_SMOOTHNESS = 2,  /* the first search has no neighbours to agree with, only zero to prefer */
    MIP_NAMED_SMOOTHNESS = 80, /* the published searches jump far, and so meet more false matches */
    MIP_FAR_SPACING = 3,       /* blocks to the corner candidates, which undo a lock on a fence's wrong bar */
    MIP_ALIKE_WHOLE = 8,       /* in 1/16 pixel: the sub-pixel step does better than a candidate this near */
    MIP_ALIKE_FRACTIONAL = 3,  /* the same where candidates are matched at their fractions */
};

/* A pixel with an end outside the picture. If it cost nothing, vectors would flee there: that loses 1.14 dB.
 * Following the best neighbour's cost is worth 0.04 over a fixed one. */
enum {
    MIP_OUTSIDE_SURCHARGE = 2, /* levels that it costs more than the best neighbour's pixels... */
    MIP_OUTSIDE_LEVELS = 16,   /* ...and the most that it costs */
};

/* The sub-pixel step, which is worth 0.40 dB. Pulls are in the units of MipMoments. */
enum {
    MIP_OWN_PULL = 4,            /* holds a block that has neither texture nor neighbours that move alike */
    MIP_NEIGHBOUR_PULL = 40,     /* lets blocks without texture follow those with it */
    MIP_HALF_PULL_DISTANCE = 32, /* in 1/16 pixel: a neighbour further off is probably something else */
};

/* Bars, worth 0.30 dB. Scaling or an analogue past leaves a few dimmed lines at their edge, which do not move
 * either; those are worth 0.31. */
enum {
    MIP_WIDEST_BAR = 4,     /* a bar takes at most one part in this many, or a dark scene would be all bar */
    MIP_LINE_POINTS = 64,   /* that are looked at along a line */
    MIP_RINGING_LINES = 32, /* a codec's ringing reaches as far into a bar as its largest transform */
    MIP_STRONG_RINGING_LINES =
        4, /* this near to the picture, a line of the bar may have more than noise... */
    MIP_STRONG_RINGING_RATIO = 6, /* ...up to one part in this many of the picture's light */
    MIP_UNEVEN_BARS = 3,          /* lines by which opposite bars may differ, and one more */
    MIP_MOST_DIMMED_LINES = 3,
    MIP_DIMMED_EIGHTHS = 7,   /* a dimmed pixel has less than this share of the next one's light... */
    MIP_DIMMED_ALIKE = 8,     /* ...and the same share in both frames, to one part in this many */
    MIP_DIMMED_MAJORITY = 16, /* of dimmed over brightened points; texture has about as many of each */
};

/* Fades. Means and deviations are in 1/256 level. The coarse search that confirms one is worth 0.18 dB. */
enum {
    MIP_LEAST_FADE = 256,          /* change of mean and deviation together that is worth a second search */
    MIP_GREATEST_FADE_GAIN = 4,    /* either way; more would only amplify noise */
    MIP_FADE_COST_EIGHTHS = 7,     /* that search must cost less than this share with the light matched */
    MIP_FLAT_DEVIATION = 128,      /* a frame below this is flat... */
    MIP_FLAT_CONTRAST_RATIO = 4,   /* ...if the other has this many times its deviation, and that much more */
    MIP_LAST_FADE_STEP = 40 * 256, /* a greater step to or from a flat frame is a cut, not a fade's end */
};

/* Light that moves. Squares are in 1/16 of a squared level. It is worth nothing on the clips, which have
 * none. */
enum {
    MIP_STILL_SAMPLES = 2,  /* of nine scattered blocks, for the scene to count as still */
    MIP_POOR_MATCH = 4,     /* levels; a block that costs more tries standing still in any case */
    MIP_LEAST_LIT_SIDE = 6, /* pixels; a plane fits anything smaller */
    MIP_LIGHT_NOISE = 24,   /* the square that a flat block leaves, which must keep its vector */
    MIP_LIT_FIT_EIGHTHS =
        5, /* the scene's motion must leave less than this share of what the block's own does */
    MIP_WRONG_FIT_EIGHTHS = 3, /* the same for a vector beside it; smooth pictures meet 5 by chance */
    MIP_WRONG_VECTOR = 48,     /* in 1/16 pixel each way: far enough off to mismatch any texture */
    MIP_LIT_FOR_CHANGE =
        50, /* with one lit block in this many, the frames around do not show the same light */
    MIP_LIT_AGAINST_CUT =
        6, /* with one in this many, they show the same scene; at cuts, chance gives up to one in ten */
};

/* Cuts. A block votes with its detail, which is its cost against itself. Logos and bars outlive a cut, and
 * explain less of the vote than the least; even a wild shot explains more. */
enum {
    MIP_JUDGED_SIDE = 48,     /* pixels; on the last level with at least this, noise has gone */
    MIP_DETAIL_REACH = 2,     /* pixels by which a block is moved against itself */
    MIP_EXPLAINED_RATIO = 2,  /* it is explained if its detail is this many times the cost of its vector */
    MIP_ROUNDING_NOISE = 32,  /* in 1/64 level: the detail that a flat block has all the same */
    MIP_GREATEST_VOTE = 128,  /* in 1/64 level, so that a few strong edges cannot outvote the picture */
    MIP_LEAST_MEAN_VOTE = 32, /* in 1/64 level for each block; with less there is too little to judge */
    MIP_CUT_MAJORITY = 4,     /* a cut has more than this many unexplained votes for each explained one */
    MIP_GREATEST_STILL_VOTE = 32, /* of a block that stands still, so that a banner may cover half of a cut */
};

/* Insets that cut. */
enum {
    MIP_HOPELESS_QUARTERS = 3, /* a vote is hopeless if the cost is above this share of the detail... */
    MIP_LEAST_HOPELESS = 6, /* ...and an inset has a square of four blocks with this many among their eight */
    MIP_HOPELESS_OF_ALL = 3, /* of all its votes, one in this many; noise on a flat ground has hardly any */
    MIP_SOUGHT_POINTS = 16,  /* of each line, to find the likeliest */
    MIP_SURROUND_DISTANCE =
        24,                   /* pixels outside a line, where vectors are no longer disturbed by the inset */
    MIP_GREATEST_MISFIT = 32, /* levels that a pixel counts at most */
    MIP_OUTLINE_QUARTERS = 6, /* by this factor the misfit inside a line must exceed that outside... */
    MIP_OUTLINE_NOISE = 3,    /* ...and this many levels more */
    MIP_NEAREST_OUTLINE = 4,  /* pixels from the picture's border; nearer lines are the border's own */
};

#endif
