#include "image/fields.h"

#include "image/samples.h"

bool is_interlaced(char interlace)
{
    return interlace == 't' || interlace == 'b' || interlace == 'm';
}

bool video_splits_into_fields(const VideoInfo *info)
{
    Component components[MAX_COMPONENTS];
    const MotioninterpPicture shape = video_picture(info);
    picture_components(&shape, components);
    return info->height % (2U << components[1].shift_y) == 0;
}

bool video_has_fields(const VideoInfo *info)
{
    return is_interlaced(info->interlace) && video_splits_into_fields(info);
}

VideoInfo video_of_field(const VideoInfo *info)
{
    VideoInfo field = *info;
    video_resize(&field, info->width, info->height / 2);
    return field;
}

MotioninterpPicture picture_field(const MotioninterpPicture *picture, int parity)
{
    MotioninterpPicture field = *picture;
    field.height /= 2;
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES && picture->data[plane]; plane++) {
        field.data[plane] = (uint8_t *)picture->data[plane] + parity * picture->stride[plane];
        field.stride[plane] *= 2;
    }
    return field;
}
