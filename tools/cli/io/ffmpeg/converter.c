#include "io/converter.h"
#include "image/convert.h"
#include "image/samples.h"
#include "io/ffmpeg/pixels.h"

/* Where the scaler does not take a side as it is, a picture stands in for it. */
struct Converter {
    Scaler scaler;
    MotioninterpPicture before, after;
};

static bool needs_scaler(const VideoInfo *target, const VideoInfo *source)
{
    if (target->width != source->width || target->height != source->height)
        return true;
    const VideoInfo *yuv = format_is_rgb(target->format) ? source : target;
    return format_is_rgb(target->format) != format_is_rgb(source->format) && format_has_chroma(yuv->format) &&
           yuv->matrix != MATRIX_YCGCO;
}

/* `picture` itself if it has the form of `wanted`; else `spare`, given that form. NULL after a failure. */
static const MotioninterpPicture *stand_in(MotioninterpPicture *spare, const VideoInfo *wanted,
                                           const MotioninterpPicture *picture, const VideoInfo *info)
{
    if (!video_needs_converting(wanted, info))
        return picture;
    if (!spare->data[0] || spare->format != wanted->format || spare->depth != wanted->depth) {
        picture_destroy(spare);
        *spare = video_picture(wanted);
        return picture_create(spare) ? spare : NULL;
    }
    return spare;
}

bool converter_run(Converter **converter, const MotioninterpPicture *to, const VideoInfo *target,
                   const MotioninterpPicture *from, const VideoInfo *source)
{
    if (!needs_scaler(target, source))
        return picture_convert(to, target, from, source);
    if (!*converter && !(*converter = allocate(1, sizeof **converter)))
        return false;
    const VideoInfo input = video_for_scaler(source, true), output = video_for_scaler(target, true);
    const MotioninterpPicture *before = stand_in(&(*converter)->before, &input, from, source),
                              *after = before ? stand_in(&(*converter)->after, &output, to, target) : NULL;
    if (!after || (before != from && !picture_convert(before, &input, from, source)))
        return false;
    const Planes result = planes_of_picture(after, &output), original = planes_of_picture(before, &input);
    return scaler_run(&(*converter)->scaler, &result, &original) &&
           (after == to || picture_convert(to, target, after, &output));
}

Scaling converter_scaling(void)
{
    return (Scaling){"libswscale's bicubic+accurate_rnd+bitexact", MOTIONINTERP_MAX_SIDE};
}

void converter_free(Converter *converter)
{
    if (!converter)
        return;
    scaler_free(&converter->scaler);
    picture_destroy(&converter->before);
    picture_destroy(&converter->after);
    free(converter);
}
