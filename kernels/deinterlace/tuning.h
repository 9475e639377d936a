/* The constants of field matching that were chosen by trial. docs/deinterlace.md explains the method. */
#ifndef MIP_KERNELS_DEINTERLACE_TUNING_H
#define MIP_KERNELS_DEINTERLACE_TUNING_H

enum {
    /* The RMS by which two sketches differ in a cell, in 1/16 level. A codec's noise seldom reaches the
     * first, and rounding never reaches the second. */
    MIP_CLEAR_MISMATCH = 48,
    MIP_FAINT_MISMATCH = 6,
    /* A cell that differs by this much has so many votes. */
    MIP_STRONG_MISMATCH = 112,
    MIP_STRONG_VOTES = 4,
    /* A mismatch counts if its energy is this many times that with the field on the other side, or that of
     * the fields' own finest detail. White noise gets there in about one cell of a hundred. */
    MIP_MISMATCH_RATIO = 4,
    /* A cell combs if so many of its 256 pixels do, by more than so many levels. Sharp progressive footage
       seldom has such a cell, and a line of small moving lettering has dozens. */
    MIP_COMB_STEP = 6,
    MIP_COMBED_PIXELS = 8,
    MIP_LEAST_COMBED_CELLS = 2,
    MIP_MASK_MISMATCH = 24, /* of a sample of the sketches in a combed cell, in 1/16 level */
};

#endif
