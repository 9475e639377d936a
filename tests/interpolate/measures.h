/* Judging new frames against the true frames of a scene, on 8-bit luma. */
#ifndef MIP_TESTS_INTERPOLATE_MEASURES_H
#define MIP_TESTS_INTERPOLATE_MEASURES_H

#include "tests/interpolate/scene.h"

enum {
    BORDER = 16, /* pixels along the picture's edges, where things come and go */
    BLOCK = 8,   /* the side of the interpolator's blocks below 720 lines */
};

#define FOR_EACH_PIXEL(picture)                           \
    for (int y = 0; y < (int)(picture)->view.height; y++) \
        for (int x = 0; x < (int)(picture)->view.width; x++)

/* How many of `count` cases to run. The emulator is slow, and takes only the first. */
size_t cases(size_t count);

MipShape gray(uint32_t width, uint32_t height);

/* Prints a shortfall under the name `what`. */
bool is_at_least(const char *what, double value, double least);

bool is_inside(MipShape shape, double x, double y, int margin);

int error_at(const TestPicture *got, const TestPicture *truth, int x, int y);

/* Whether a pixel is judged. */
typedef bool (*Region)(const Scene *scene, MipShape shape, int x, int y, double time);

/* The border, as far as a source frame of a pan shows it at t = 1/2. */
bool shown_border(const Scene *scene, MipShape shape, int x, int y, double time);

/* Three rows at the top and bottom bars, and the dimmed lines before them. */
bool beside_bars(const Scene *scene, MipShape shape, int x, int y, double time);

/* At most 60 dB, so that one exact frame cannot lift a mean. The region must not be empty. */
double region_psnr(Region region, const Scene *scene, const TestPicture *got, const TestPicture *truth,
                   double time);

#endif
