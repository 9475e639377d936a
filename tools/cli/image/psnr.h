/* The squared error between pictures in host memory, and the PSNR that follows from it. */
#ifndef CLI_IMAGE_PSNR_H
#define CLI_IMAGE_PSNR_H

#include "image/samples.h"

/* The sum over two components of one layout. Stored bits beyond their depth are ignored. */
uint64_t squared_error(const Component *a, const Component *b);
/* The same for the first components of two pictures. */
uint64_t luma_squared_error(const MotioninterpPicture *a, const MotioninterpPicture *b);

/* In decibels. Without a `ceiling`, one perfect frame would make a mean infinite. */
double psnr_of(uint64_t squares, double samples, double peak, double ceiling);

#endif
