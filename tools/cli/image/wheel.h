/* Flow in the colours of the Middlebury benchmark: the hue is the direction, with red to the right, yellow
 * down, cyan-blue to the left and violet up. No motion is white, a vector as long as the scale has the full
 * colour, and longer ones are darker. */
#ifndef CLI_IMAGE_WHEEL_H
#define CLI_IMAGE_WHEEL_H

#include <motioninterp/motioninterp.h>

typedef struct Wheel Wheel;

/* NULL after a failure. Release it with free(). */
Wheel *wheel_create(void);
/* Counts the lengths of `count` pairs (u, v). */
void wheel_measure(Wheel *wheel, const float *vectors, size_t count);
/* The length in pixels, rounded up to a quarter, that all but a hundredth of the measured vectors stay
 * within. */
double wheel_usual_length(const Wheel *wheel);
/* `picture` is packed RGB of 8 bits in host memory, and `vectors` has a pair for each of its pixels. `scale`
 * is in pixels.
 */
void wheel_paint(const Wheel *wheel, const MotioninterpPicture *picture, const float *vectors, double scale);

#endif
