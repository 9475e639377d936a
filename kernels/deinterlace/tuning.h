/* The constants of field matching that were chosen by trial. docs/deinterlace.md explains the method. */
#ifndef MIP_KERNELS_DEINTERLACE_TUNING_H
#define MIP_KERNELS_DEINTERLACE_TUNING_H

enum {
    /* The RMS by which two sketches differ in a cell, in 1/16 level. A codec's noise seldom reaches the
     * first, and rounding never reaches the second. */
    MIP_CLEAR_MISMATCH = 48,
    MIP_FAINT_MISMATCH = 6,
    /* A mismatch counts if its energy is this many times that with the field on the other side, or that of
     * the fields' own finest detail. White noise gets there in about one cell of a hundred. */
    MIP_MISMATCH_RATIO = 4,
    /* Near video, a sample of the sketches that differs by this many 1/16 levels is deinterlaced. */
    MIP_MASK_MISMATCH = 32,
};

#endif
