/* A generated scene that can be drawn at any moment, so that the true frame between two others is known: a
 * pan along a village with a windmill, hills and clouds behind it, and a bouncing ball in front. */
#ifndef CLI_IMAGE_SCENE_H
#define CLI_IMAGE_SCENE_H

#include "image/info.h"

/* 8-bit 4:2:0. The size must be even. */
VideoInfo scene_info(uint32_t width, uint32_t height);

/* Draws the scene as it is after `seconds`, into host memory. */
void scene_draw(const MotioninterpPicture *picture, double seconds);

#endif
