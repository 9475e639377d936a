/* What a lossy codec does to a picture: ringing at edges, lost detail and steps between blocks. */
#ifndef MIP_TESTS_MOTION_CODEC_H
#define MIP_TESTS_MOTION_CODEC_H

#include "tests/interpolate/scene.h"

/* Rounds the cosine transform of each 8x8 block of the colour components to multiples of `step`, in levels of
 * the 8-bit scale. A step of 10 is about H.264's at a quantiser of 24. */
void codec_damage(const TestPicture *picture, double step);

void codec_damage_clip(const Clip *clip, double step);

#endif
