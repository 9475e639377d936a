/* The constants of the frame passes that were chosen by trial. Levels are on the 8-bit scale. */
#ifndef MIP_KERNELS_FRAME_TUNING_H
#define MIP_KERNELS_FRAME_TUNING_H

/* Bars are as dark as black in either range may be, and as flat as a codec leaves them. */
enum {
    MIP_BAR_BRIGHTEST = 32, /* levels */
    MIP_BAR_NOISE = 8,      /* levels */
};

/* Levels between the transparent ground and a white shape on it, in the luma that motion is estimated on. */
enum { MIP_GROUND_CONTRAST = 64 };

/* Repeats. A codec's noise is spread out: its worst cell grows with its mean, and much of it cancels within a
 * cell. A moving cursor changes one cell greatly, and a fade all cells alike. */
enum {
    MIP_CHANGE_CELL = 4,          /* pixels a side */
    MIP_WORST_CELL_IN_QUIET = 20, /* levels by which a cell may differ where nothing else does */
    MIP_WORST_CELL_PER_MEAN = 20, /* more, for each level of the picture's mean difference */
    MIP_WORST_CELL_EVER = 48,     /* levels */
    MIP_SYSTEMATIC_CHANGE = 3,    /* levels by which the cells' means may differ in noise; else half */
    MIP_NOISE_LEFT_IN_THIRDS = 2, /* differences are noise if no more than this survives summing each cell */
};

/* Very slow motion. Shifts explain up to half of the noise that a codec leaves on a repeat, and more than two
 * thirds of a step of 0.15 pixels. */
enum {
    MIP_CREEP_TILE = 32, /* pixels a side; in smaller ones a shift explains too much by chance */
    MIP_FLAT_TILE =
        16 * MIP_CREEP_TILE * MIP_CREEP_TILE, /* squared gradients that are noise: a level a pixel */
    MIP_CREEP_EIGHTHS = 5,                    /* of the squared differences that shifts must explain... */
    MIP_PIXELS_FOR_ONE_LEVEL = 16,            /* ...and one squared level more in this many pixels */
    MIP_STEP_IN_HALVES = 3, /* the step that ends a run of repeats is this many times their own changes */
};

/* Drawings. With these no real clip that was tried shows one, and a drawn figure does after H.264 at CRF 30.
 */
enum {
    MIP_DRAWN_CONTRAST = 48, /* levels across an edge; it is gone if a side changes by half of that */
    MIP_DRAWN_NOISE = 8,     /* levels by which an edge that stays may change */
    MIP_DRAWING_TILE_WIDTH = 32,
    MIP_DRAWING_TILE_HEIGHT = 16,
    MIP_LEAST_DRAWING_EDGES = 24, /* in a tile: an outline through it has 64 */
    MIP_DRAWING_LEAD_TIMES = 4,   /* a tile's edges of one kind against those of the other */
    MIP_FIGURE_LEAD_TIMES = 3,    /* likewise the rows of tiles */
    MIP_FIGURES_A_HEIGHT = 5,     /* what is lower, such as a running counter, is not worth a frame */
};

#endif
