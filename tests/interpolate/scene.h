/* Generated scenes that can be painted at any time, so the true in-between frames are known. Lengths are in
 * pixels, times in source frames, levels on the 8-bit scale. */
#ifndef MIP_TESTS_INTERPOLATE_SCENE_H
#define MIP_TESTS_INTERPOLATE_SCENE_H

#include "tests/support/pictures.h"

/* An upright rectangle with a texture of its own, in front of the background. */
typedef struct Figure {
    double width, height;
    double x, y; /* of its centre at time 0 */
    double speed_x, speed_y, acceleration_x;
    double level, contrast;
    double pitch; /* if not 0, it is repeated across the picture at this distance */
} Figure;

typedef struct Scene {
    int seed;
    int noise;                  /* most levels added to or taken from each sample, anew in each frame */
    double grain;               /* size of the finest detail; 0 means 3 */
    double level, contrast;     /* of the texture; a level of 0 means 128 and a contrast of 90 */
    double pan_x, pan_y;        /* a frame */
    double acceleration_x;      /* a frame squared */
    double shake, shake_period; /* the camera goes round a circle of this radius in so many frames */
    double fade;                /* the share of the light that is lost each frame */
    double fade_start;          /* until this time the light is steady */
    int fence_period;           /* upright bars that move with the texture */
    int text_stroke;            /* a line of glyphs that stands still */
    int text_noise;             /* like `noise`, on the strokes */
    int bar_width, bar_height;  /* black bars at the sides, and at the top and bottom */
    int dimmed_lines;           /* over which the light rises from the top and bottom bars */
    double ball_size, ball_x, ball_y, ball_speed_x, ball_speed_y, ball_level;
    Figure figure;
} Scene;

void scene_paint(const Scene *scene, double time, const MotioninterpPicture *picture);

/* Whether a stroke of the text covers the pixel of a picture of this size. */
bool scene_has_text(const Scene *scene, MipShape shape, int x, int y);

/* Whether the pixel is on the text or between its strokes. */
bool scene_in_text_line(const Scene *scene, MipShape shape, int x, int y);

/* How far a place is inside the figure's outline; negative outside. */
double scene_figure_depth(const Scene *scene, double x, double y, double time);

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

/* A bit for each source frame that `dedupe` leaves out. Takes the source over. */
unsigned clip_dropped_frames(MotioninterpContext *context, Clip source);

void clip_destroy(Clip *clip);

/* Of one component, at most 99 dB, without a margin of that many of its samples. */
double picture_psnr(const TestPicture *a, const TestPicture *b, int component, int margin);

#endif
