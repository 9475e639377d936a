/* Generated scenes that can be painted at any time, so the true in-between frames are known. Lengths are in
 * pixels, times in source frames, levels on the 8-bit scale. */
#ifndef MIP_TESTS_INTERPOLATE_SCENE_H
#define MIP_TESTS_INTERPOLATE_SCENE_H

#include "tests/support/pictures.h"

typedef struct Scene {
    int seed;
    int noise;                 /* most levels added to or taken from each sample, anew in each frame */
    double grain;              /* size of the finest detail; 0 means 3 */
    double level, contrast;    /* of the texture; a level of 0 means 128 and a contrast of 90 */
    double pan_x, pan_y;       /* a frame */
    double acceleration_x;     /* a frame squared */
    double fade;               /* the share of the light that is lost each frame */
    int fence_period;          /* upright bars that move with the texture */
    int text_stroke;           /* a line of glyphs that stands still */
    int bar_width, bar_height; /* black bars at the sides, and at the top and bottom */
    double ball_size, ball_x, ball_y, ball_speed_x, ball_speed_y, ball_level;
} Scene;

void scene_paint(const Scene *scene, double time, const MotioninterpPicture *picture);

/* Whether a stroke of the text covers the pixel of a picture of this size. */
bool scene_has_text(const Scene *scene, MipShape shape, int x, int y);

enum { CLIP_FRAMES = 64 };

/* Host pictures on reference_context(). */
typedef struct Clip {
    TestPicture frames[CLIP_FRAMES];
    int64_t timestamps[CLIP_FRAMES];
    uint32_t kinds[CLIP_FRAMES];
    int count;
} Clip;

/* Appends the scene at `time`, with the next timestamp in sequence. */
TestPicture *clip_add(Clip *clip, const Scene *scene, MipShape shape, double time);

/* The scene at times 0 to count - 1. */
Clip clip_of_scene(const Scene *scene, MipShape shape, int count);

/* Raises the rate by `factor`, with the options in `settings`. With `random`, pictures go in and out in
 * random layouts and kinds of memory. */
Clip clip_interpolate(MotioninterpContext *context, const Clip *source, const char *settings, int factor,
                      TestRandom *random);

void clip_destroy(Clip *clip);

/* Of one component, at most 99 dB, without a margin of that many of its samples. */
double picture_psnr(const TestPicture *a, const TestPicture *b, int component, int margin);

#endif
