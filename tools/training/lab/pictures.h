#ifndef MIP_TRAINING_PICTURES_H
#define MIP_TRAINING_PICTURES_H

#include "window/frames.h"

/* One of several 8-bit 4:2:0 pictures without gaps, where the backend computes. */
static inline __attribute__((unused)) MotioninterpPicture lab_picture(const MipFrameStore *store,
                                                                      uint8_t *pictures, int index)
{
    const MipShape shape = store->shape;
    const size_t luma = (size_t)shape.width * shape.height;
    uint8_t *data = pictures + (size_t)index * luma * 3 / 2;
    return (
        MotioninterpPicture)MOTIONINTERP_PICTURE(.format = shape.format, .depth = shape.depth,
                                                 .width = shape.width, .height = shape.height,
                                                 .memory = store->context->cuda ? MOTIONINTERP_MEMORY_DEVICE
                                                                                : MOTIONINTERP_MEMORY_HOST,
                                                 .data = {data, data + luma, data + luma * 5 / 4},
                                                 .stride = {shape.width, shape.width / 2, shape.width / 2});
}

#endif
