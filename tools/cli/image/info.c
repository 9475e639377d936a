#include "image/info.h"

MotioninterpPicture video_picture(const VideoInfo *info)
{
    return (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = info->format, .depth = info->depth,
                                                     .width = info->width, .height = info->height);
}

uint32_t video_maxval(const VideoInfo *info)
{
    return info->maxval ? info->maxval : (1U << info->depth) - 1;
}
