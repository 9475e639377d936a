/* The refiner's constants that were chosen by trial. Levels are on the 8-bit scale, and pixels are those of
 * the level on which strays are searched. The network has learned what they lead to, so train it again after
 * changing one. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_TUNING_H
#define MIP_KERNELS_INTERPOLATE_REFINER_TUNING_H

enum {
    MIP_AROUND_SPACING = 24, /* pixels between the vectors whose median is the motion around a place */
    MIP_MISFIT_NOISE = 3,    /* levels that do not count */
    MIP_MISFIT_CAP = 15,     /* in two levels; more says nothing more, and sums stay within 16 bits */
    MIP_LEAST_SPOT = 48,     /* of a spot's misfits in all; less is noise */
    MIP_STRAY_REACH = 40,    /* pixels that are searched, each way from the motion around */
    MIP_BOLD_SPOT = 448,     /* of its misfits; a spot with this much is worth a search further out... */
    MIP_BOLD_REACH = 75,     /* ...to this many pixels, in longer steps */
    MIP_STRAY_PIXELS_PER_LEVEL =
        8,                 /* a vector this much further from that motion must match a level better */
    MIP_GOOD_MATCH = 14,   /* levels, of all four bytes of a pixel; a block with such a vector is not lost */
    MIP_KNOWN_STRAY = 2,   /* pixels from its block's vector, within which the blocks have followed it */
    MIP_STRAY_RADIUS = 10, /* pixels around a stray that are offered its vector */
    MIP_SAME_COURSE = 4,   /* pixels; a vector of the next pair this near is taken for the same thing's */
};

#endif
