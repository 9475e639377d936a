#include "image/convert.h"

#include <stdlib.h>

#include "console/report.h"
#include "image/samples.h"

/* A position between two source samples; `weight` is that of the second, in 1/256. */
typedef struct Tap {
    int first, second;
    unsigned weight;
} Tap;

/* How stored YUV relates to RGB between 0 and 1. */
typedef struct Matrix {
    float red, blue; /* their shares of the luma */
    float black, luma_span, neutral, chroma_span;
} Matrix;

static unsigned full_scale(uint32_t depth)
{
    return (1U << (depth ? depth : 8)) - 1;
}

static Tap tap_at(int index, int to_count, int from_count)
{
    const int64_t centre = (2 * (int64_t)index + 1) * from_count * 128 / to_count - 128;
    const int64_t position = centre < 0 ? 0 : centre;
    const int first = (int)(position >> 8);
    return (Tap){first, first + 1 < from_count ? first + 1 : first, (unsigned)(position & 255)};
}

static unsigned mix_in_row(const Component *from, Tap column, int y)
{
    return sample_get(from, column.first, y) * (256 - column.weight) +
           sample_get(from, column.second, y) * column.weight;
}

/* `gain` has 24 fractional bits. */
static bool resample(Component to, Component from, uint64_t gain)
{
    Tap *columns = allocate((size_t)to.width, sizeof *columns);
    if (!columns)
        return false;
    for (int x = 0; x < to.width; x++)
        columns[x] = tap_at(x, to.width, from.width);
    const bool same_size = to.width == from.width && to.height == from.height;
    const uint64_t max = full_scale((uint32_t)to.depth);
    for (int y = 0; y < to.height; y++) {
        const Tap row = tap_at(y, to.height, from.height);
        for (int x = 0; x < to.width; x++) {
            const uint64_t mixed = same_size ? sample_get(&from, x, y) << 16
                                             : mix_in_row(&from, columns[x], row.first) * (256 - row.weight) +
                                                   mix_in_row(&from, columns[x], row.second) * row.weight;
            const uint64_t value = (mixed * gain + (1ULL << 39)) >> 40;
            sample_put(&to, x, y, (unsigned)(value < max ? value : max));
        }
    }
    free(columns);
    return true;
}

static void fill(Component to, unsigned value)
{
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++)
            sample_put(&to, x, y, value);
    }
}

/* Video levels grow by shifting; samples that span their whole range are stretched. */
static uint64_t depth_gain(const MotioninterpPicture *to, const VideoInfo *source)
{
    const bool stretched = format_is_rgb(source->format) || source->maxval ||
                           (source->format == MOTIONINTERP_FORMAT_GRAY && source->range == RANGE_FULL);
    if (!stretched)
        return ((uint64_t)(full_scale(to->depth) + 1) << 24) >> source->depth;
    const unsigned max = video_maxval(source);
    return (((uint64_t)full_scale(to->depth) << 24) + max / 2) / max;
}

static bool convert_within_family(const MotioninterpPicture *to, const MotioninterpPicture *from,
                                  const VideoInfo *source)
{
    Component targets[MAX_COMPONENTS], sources[MAX_COMPONENTS];
    const int count = picture_components(to, targets), available = picture_components(from, sources);
    for (int i = 0; i < count; i++) {
        if (i >= available)
            fill(targets[i], i == 3 ? full_scale(to->depth) : full_scale(to->depth) / 2 + 1);
        else if (!resample(targets[i], sources[i], depth_gain(to, source)))
            return false;
    }
    return true;
}

static Matrix matrix_of(const VideoInfo *yuv)
{
    const float unit = (float)(1U << (yuv->depth - 8)), max = (float)video_maxval(yuv);
    const bool full = yuv->range == RANGE_FULL;
    Matrix matrix = {
        0.299F, 0.114F, full ? 0 : 16 * unit, full ? max : 219 * unit, 128 * unit, full ? max : 224 * unit};
    if (yuv->matrix == MATRIX_BT709) {
        matrix.red = 0.2126F;
        matrix.blue = 0.0722F;
    } else if (yuv->matrix == MATRIX_BT2020) {
        matrix.red = 0.2627F;
        matrix.blue = 0.0593F;
    }
    return matrix;
}

static void put_rounded(const Component *to, int x, int y, float value)
{
    const float max = (float)full_scale((uint32_t)to->depth);
    sample_put(to, x, y, (unsigned)((value < 0 ? 0 : value > max ? max : value) + 0.5F));
}

static float chroma_at(const Component *chroma, const Matrix *matrix, int x, int y)
{
    if (!chroma->data)
        return 0;
    const unsigned value = sample_get(chroma, x >> chroma->shift_x, y >> chroma->shift_y);
    return ((float)value - matrix->neutral) / matrix->chroma_span;
}

static void yuv_to_rgb(const MotioninterpPicture *to, const MotioninterpPicture *from,
                       const VideoInfo *source)
{
    Component rgb[MAX_COMPONENTS], yuv[MAX_COMPONENTS];
    if (picture_components(to, rgb) == 4)
        fill(rgb[3], full_scale(to->depth));
    picture_components(from, yuv);
    const Matrix matrix = matrix_of(source);
    const float max = (float)full_scale(to->depth);
    for (int y = 0; y < rgb[0].height; y++) {
        for (int x = 0; x < rgb[0].width; x++) {
            const float luma = ((float)sample_get(&yuv[0], x, y) - matrix.black) / matrix.luma_span;
            const float blue = luma + 2 * (1 - matrix.blue) * chroma_at(&yuv[1], &matrix, x, y);
            const float red = luma + 2 * (1 - matrix.red) * chroma_at(&yuv[2], &matrix, x, y);
            const float green =
                (luma - matrix.red * red - matrix.blue * blue) / (1 - matrix.red - matrix.blue);
            put_rounded(&rgb[0], x, y, red * max);
            put_rounded(&rgb[1], x, y, green * max);
            put_rounded(&rgb[2], x, y, blue * max);
        }
    }
}

/* Writes offset + weights . (R, G, B), averaged over the pixels that each sample covers. */
static void mix_rgb(Component to, const Component rgb[MAX_COMPONENTS], const float weights[3], float offset)
{
    for (int y = 0; y < to.height; y++) {
        for (int x = 0; x < to.width; x++) {
            float sum = 0, pixels = 0;
            for (int v = y << to.shift_y; v < (y + 1) << to.shift_y && v < rgb[0].height; v++) {
                for (int u = x << to.shift_x; u < (x + 1) << to.shift_x && u < rgb[0].width; u++) {
                    for (int i = 0; i < 3; i++)
                        sum += weights[i] * (float)sample_get(&rgb[i], u, v);
                    pixels++;
                }
            }
            put_rounded(&to, x, y, offset + sum / pixels);
        }
    }
}

static void rgb_to_yuv(const MotioninterpPicture *to, const MotioninterpPicture *from,
                       const VideoInfo *source)
{
    Component yuv[MAX_COMPONENTS], rgb[MAX_COMPONENTS];
    const int count = picture_components(to, yuv);
    picture_components(from, rgb);
    const VideoInfo result = video_converted(source, to->format, (uint32_t)yuv[0].depth);
    const Matrix matrix = matrix_of(&result);
    const float luma[3] = {matrix.red, 1 - matrix.red - matrix.blue, matrix.blue};
    for (int i = 0; i < count; i++) {
        const int primary = i == 1 ? 2 : 0;
        float weights[3];
        for (int j = 0; j < 3; j++) {
            const float difference = ((float)(j == primary) - luma[j]) / (2 * (1 - luma[primary]));
            weights[j] = (i ? difference * matrix.chroma_span : luma[j] * matrix.luma_span) /
                         (float)video_maxval(source);
        }
        mix_rgb(yuv[i], rgb, weights, i ? matrix.neutral : matrix.black);
    }
}

VideoInfo video_converted(const VideoInfo *source, uint32_t format, uint32_t depth)
{
    VideoInfo result = *source;
    result.format = format;
    result.depth = depth;
    result.maxval = 0;
    if (format_is_rgb(format) != format_is_rgb(source->format)) {
        const bool has_chroma = !format_is_rgb(format) && format != MOTIONINTERP_FORMAT_GRAY;
        result.range = has_chroma ? RANGE_LIMITED : RANGE_FULL;
        result.matrix = has_chroma ? MATRIX_BT601 : MATRIX_UNKNOWN;
    }
    return result;
}

bool picture_convert(const MotioninterpPicture *to, const MotioninterpPicture *from, const VideoInfo *source)
{
    if (format_is_rgb(to->format) == format_is_rgb(from->format))
        return convert_within_family(to, from, source);
    void (*change_family)(const MotioninterpPicture *, const MotioninterpPicture *, const VideoInfo *) =
        format_is_rgb(to->format) ? yuv_to_rgb : rgb_to_yuv;
    if (to->width == from->width && to->height == from->height) {
        change_family(to, from, source);
        return true;
    }
    const VideoInfo between = video_converted(source, to->format, to->depth ? to->depth : 8);
    MotioninterpPicture unscaled = video_picture(&between);
    if (!picture_create(&unscaled))
        return false;
    change_family(&unscaled, from, source);
    const bool converted = convert_within_family(to, &unscaled, &between);
    picture_destroy(&unscaled);
    return converted;
}
