/* The constants of automatic contrast. */
#ifndef MIP_KERNELS_ENHANCE_TUNING_H
#define MIP_KERNELS_ENHANCE_TUNING_H

enum {
    MIP_THUMBNAIL_SIDE = 256, /* pixels, at most; cuts are judged on fewer still */
    MIP_OUTLIER_SHARE = 200, /* one sample in this many may be darker than a frame's span, and one brighter */
    MIP_RAMP_FRAMES = 24,    /* over which a change is spread; each costs latency and a frame's memory */
    MIP_HOLD_FRAMES = 72,    /* for which a wider span is kept, so that what comes and goes does not pump */
    MIP_FLASH_FRAMES = 2,    /* so many frames may reach further without counting */
    MIP_GREATEST_STRETCH = 3, /* beyond this, noise and banding gain more than the picture */
    MIP_OUTER_SQUEEZE = 8,    /* what lies outside the span keeps at least 1 in this many of its levels */
};

#endif
