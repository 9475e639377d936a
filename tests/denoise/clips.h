/* Making clips noisy, and denoising them. */
#ifndef MIP_TESTS_DENOISE_CLIPS_H
#define MIP_TESTS_DENOISE_CLIPS_H

#include "tests/interpolate/measures.h"

typedef struct Noise {
    double sigmas[3];  /* in 8-bit levels, at mid-grey */
    bool coarse;       /* neighbouring samples share it */
    double dark_boost; /* in the darker half of the levels it is stronger by this share */
} Noise;

Noise white_noise(double sigma);

/* Nearly Gaussian, and made in integers where it is white. Alpha gets none. */
Clip clip_with_noise(const Clip *clean, Noise noise);

MotioninterpDenoiser *denoiser_create(MotioninterpContext *context, MipShape shape, const char *settings);

typedef struct DenoiseRun {
    const char *settings;
    MotioninterpContext *context; /* NULL for test_context() */
    TestRandom *random;           /* for the pictures' layouts, and for pushing ahead; may be NULL */
    int forced_cut;               /* the frame that is hinted to start a shot, unless 0 */
    MotioninterpNoise *noise;     /* receives that of the middle frame; may be NULL */
} DenoiseRun;

Clip clip_denoise(const Clip *source, DenoiseRun run);

/* Of the middle frame. */
double clip_psnr(const Clip *a, const Clip *b, int component);

/* All frames of `part`, and those of `whole` from `first` on. */
void assert_clip_within(const Clip *part, const Clip *whole, int first);

#endif
