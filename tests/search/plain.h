/* The block search as plain loops that follow docs/search-definition.md, pixel by pixel. They share no code
 * with the library. Requests have all their pictures and arrays in host memory. */
#ifndef MIP_TESTS_SEARCH_PLAIN_H
#define MIP_TESTS_SEARCH_PLAIN_H

#include <motioninterp/search.h>

typedef struct PlainMacroblock {
    int number, x, y;
    int column, row, columns;
} PlainMacroblock;

/* A square of up to 16x16 pixels, or of their differences. */
typedef struct PlainSquare {
    int at[16][16];
} PlainSquare;

int plain_clamp(int value, int low, int high);
uint16_t plain_saturated(int value);

/* Component 0, 1 or 2, with clamped coordinates. */
int plain_pixel(const MotioninterpPicture *picture, int component, int x, int y);

PlainSquare plain_source(const MotioninterpPicture *picture, int component, int x, int y, int size);
PlainSquare plain_prediction(const MotioninterpPicture *picture, int x, int y, int size, int vx, int vy);
int plain_distortion(uint32_t metric, const PlainSquare *source, const PlainSquare *prediction, int size);

/* Each fills in one macroblock of those of its outputs that are not NULL. */
void plain_motion(const MotioninterpSearchRequest *request, PlainMacroblock macroblock);
void plain_skip(const MotioninterpSearchRequest *request, PlainMacroblock macroblock);
void plain_intra(const MotioninterpSearchRequest *request, PlainMacroblock macroblock);

#endif
