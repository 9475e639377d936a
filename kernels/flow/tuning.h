/* The constants of dense flow that were chosen by trial. Levels are on the 8-bit scale, and pixels are those
 * of the pyramid's level in hand. */
#ifndef MIP_KERNELS_FLOW_TUNING_H
#define MIP_KERNELS_FLOW_TUNING_H

/* Choosing among vectors. Distances are in 1/1024 pixel, and costs in 1/64 level. */
enum {
    MIP_FLOW_ALIKE = 512,       /* measuring does better than a candidate this near */
    MIP_FLOW_APART = 2048,      /* vectors that differ by more belong to different things */
    MIP_FLOW_SMOOTHNESS = 64,   /* a pixel from the neighbours costs an eighth of this and their least cost */
    MIP_FLOW_OUTSIDE_COST = 64, /* above that least cost, for a patch that leaves the picture */
    MIP_FLOW_HIDDEN_COST = 128, /* the most for one that something else covers, above that thing's own */
    MIP_FLOW_BLOCK_QUARTERS = 6, /* a block's vector may cost this share of what the coarser cell did */
    MIP_FLOW_MOST_NUDGE = 4,     /* pixels by which a patch may be moved to fit into both pictures */
};

/* Searches. */
enum {
    MIP_FLOW_TOP_RADIUS = 4,      /* pixels, on the coarsest level */
    MIP_FLOW_RESCUE_LEVEL = 2,    /* above the base: where cells search again... */
    MIP_FLOW_LOST_COST = 192,     /* ...that cost more than this... */
    MIP_FLOW_RESCUE_RADIUS = 8,   /* ...within so many pixels */
    MIP_FLOW_SEARCH_QUARTERS = 3, /* a find must cost less than this share of the cell's own vector */
    MIP_FLOW_SEARCH_PULL = 16,    /* the cost of each pixel from a search's centre */
};

/* Measuring. Sums are those of MipPatchMoments. */
enum {
    MIP_FLOW_DAMPING = 8,        /* squared gradient that holds a patch without texture in place */
    MIP_FLOW_LEAST_NOISE = 4096, /* squared difference that even a perfect match is taken to have */
    MIP_FLOW_MODEL_NOISE = 32,   /* in 1/16 of the squared gradient: no patch moves quite as one */
    MIP_FLOW_HALF_TRUST = 1024,  /* in 1/1024 pixel: a round trip that misses by this halves the weight */
};

/* Pooling. */
enum {
    MIP_FLOW_COARSE_SPACING = 2, /* cells to the farthest neighbours, above the base level... */
    MIP_FLOW_BASE_SPACING = 4,   /* ...and on it */
    MIP_FLOW_OWN_WEIGHT = 4,     /* in 1/16 */
};

/* Each of these halves a neighbour's weight. */
enum {
    MIP_FLOW_REACH = 96,          /* in 1/1024 pixel: its distance from a sure cell's vector... */
    MIP_FLOW_REACH_A_CELL = 32,   /* ...and more for each cell between them... */
    MIP_FLOW_UNSURE_REACH = 256,  /* ...and more for a cell of precision 1, falling with the root of that */
    MIP_FLOW_LUMA_REACH = 24,     /* levels of difference in brightness */
    MIP_FLOW_MOST_PRECISION = 64, /* its precision times the squared spacing, since motion bends */
};

/* Slopes, in 1/1024 pixel for each cell. */
enum {
    MIP_FLOW_STEEPEST = 2048,    /* a greater difference is an outline */
    MIP_FLOW_SLOPE_SPREAD = 256, /* of the differences that count in the end */
    MIP_FLOW_SLOPE_DOUBT = 32,   /* in 1/256 sample: a vote for no slope */
};

/* Outlines. Costs are in 1/64 level. */
enum {
    MIP_FLOW_OUTLINE = 1024,    /* in 1/1024 pixel: a step in the motion that is not blended */
    MIP_FLOW_WORST_PIXEL = 12,  /* levels that a pixel's difference counts at most */
    MIP_FLOW_UNSEEN_COST = 512, /* above twice the least cost around, for a pixel that is not seen again */
    MIP_FLOW_NEARNESS = 16,     /* for the squared distance in cells, with a fifth of that least cost */
    MIP_FLOW_LUMA_COST = 16,    /* for each level between a pixel and a cell's mean... */
    MIP_FLOW_MOST_LUMA = 40,    /* ...up to so many */
};

/* The odds that a vector is wrong by a pixel, in 1/1024, fitted by maximum likelihood. Pixels are the
 * picture's. */
enum {
    MIP_FLOW_VARIANCE_ODDS = 17, /* for a variance of 1... */
    MIP_FLOW_ROUGH_ODDS = 62,    /* ...and more for each pixel by which the neighbours differ */
    MIP_FLOW_MISS_ODDS = 10,     /* for a round trip that misses by a pixel */
};

#endif
