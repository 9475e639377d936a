/* Text, crosshairs and pointers with smoothed edges, and cartoon figures, to lay over a generated scene. */
#ifndef MIP_TESTS_INTERPOLATE_GRAPHICS_H
#define MIP_TESTS_INTERPOLATE_GRAPHICS_H

#include "kernels/common/geometry.h"
#include "tests/interpolate/scene.h"

typedef enum GraphicKind { GRAPHIC_TEXT, GRAPHIC_CROSSHAIR, GRAPHIC_POINTER } GraphicKind;

/* Units are those of scene.h. */
typedef struct Graphic {
    GraphicKind kind;
    double x, y;        /* at time 0: the corner of text, the centre of a crosshair, the tip of a pointer */
    double size;        /* a letter's height, an arm's length, a pointer's height */
    double stroke;      /* width */
    double outline;     /* width of a black line around it */
    int letters, lines; /* of text */
    int red, green, blue;
    double transparency; /* 0 to 1 */
    double speed_x, speed_y;
} Graphic;

/* How much of the pixel it covers, its outline included, from 0 to 1. */
double graphic_coverage(const Graphic *graphic, int x, int y, double time);

/* Whether the pixel lies in the rectangle around it, widened by `margin`. */
bool graphic_is_near(const Graphic *graphic, int x, int y, double time, double margin);

void graphic_paint(const Graphic *graphic, double time, const MotioninterpPicture *picture);

/* A flat blue figure with a black outline and an eye, in grey or YUV without alpha. */
enum { CARTOON_OUTLINE = 3 };
void cartoon_paint(MipRect place, int level, const MotioninterpPicture *picture);

#endif
