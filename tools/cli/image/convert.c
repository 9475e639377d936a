#include "image/convert.h"

#include <stdlib.h>

#include "console/report.h"
#include "image/samples.h"

enum { ALPHA = 3 };

/* A position between two source samples; `weight` is that of the second. */
typedef struct Tap {
    int first, second;
    float weight;
} Tap;

/* The samples of a component along its rows or its columns. */
typedef struct Axis {
    int pixels, samples, shift;
    int place; /* as in ChromaPlace */
} Axis;

/* A stored sample is zero + span x, where x runs from 0 to 1, or from -1/2 to 1/2 in chroma. */
typedef struct Levels {
    double zero, span;
} Levels;

typedef struct Side {
    const VideoInfo *info;
    Component components[MAX_COMPONENTS];
    int count;
} Side;

static Side side_of(const MotioninterpPicture *picture, const VideoInfo *info)
{
    Side side = {info};
    side.count = picture_components(picture, side.components);
    return side;
}

static Levels levels_of(const VideoInfo *info, int component)
{
    const double unit = 1U << (info->depth - 8), max = video_maxval(info);
    const bool is_full = component == ALPHA || video_is_full_range(info);
    if (component == 0 || component == ALPHA || format_is_rgb(info->format))
        return is_full ? (Levels){0, max} : (Levels){16 * unit, 219 * unit};
    return (Levels){128 * unit, is_full ? max : 224 * unit};
}

static void put_rounded(const Component *to, int x, int y, double value, double max)
{
    const int rounded = (int)(value + 0.5), top = (int)max;
    sample_put(to, x, y, (unsigned)(rounded < 0 ? 0 : rounded > top ? top : rounded));
}

static double first_position(Axis axis)
{
    return 0.5 + axis.place * ((1 << axis.shift) - 1) / 2.0;
}

static Tap tap_at(int index, Axis to, Axis from)
{
    const double pixel = (first_position(to) + (index << to.shift)) * from.pixels / to.pixels;
    const double exact = (pixel - first_position(from)) / (1 << from.shift);
    const double position = exact < 0 ? 0 : exact > from.samples - 1 ? from.samples - 1 : exact;
    const int first = (int)position;
    return (Tap){first, first + (first + 1 < from.samples), (float)(position - first)};
}

static Axis axis_of(const Side *side, int component, bool is_vertical)
{
    const Component *samples = &side->components[component];
    const ChromaPlace place = chroma_place(side->info->siting, samples->shift_y);
    return is_vertical ? (Axis){(int)side->info->height, samples->height, samples->shift_y, place.y}
                       : (Axis){(int)side->info->width, samples->width, samples->shift_x, place.x};
}

static float mix(float first, float second, Tap tap)
{
    return first + (second - first) * tap.weight;
}

static float mix_in_row(const Component *from, Tap column, int y)
{
    return mix((float)sample_get(from, column.first, y), (float)sample_get(from, column.second, y), column);
}

/* Video levels change their depth by shifting; only samples that are known to span their range are stretched.
 */
static bool is_shifted(const VideoInfo *target, const VideoInfo *source, int component)
{
    return component != ALPHA && !source->maxval && !target->maxval &&
           video_is_full_range(target) == video_is_full_range(source) &&
           (format_has_chroma(source->format) ||
            (source->format == MOTIONINTERP_FORMAT_GRAY && !target->range));
}

static bool resample(const Side *target, const Side *source, int component)
{
    const Component to = target->components[component], from = source->components[component];
    Tap *columns = allocate((size_t)to.width, sizeof *columns);
    if (!columns)
        return false;
    for (int x = 0; x < to.width; x++)
        columns[x] = tap_at(x, axis_of(target, component, false), axis_of(source, component, false));
    Levels in = levels_of(source->info, component), out = levels_of(target->info, component);
    if (is_shifted(target->info, source->info, component)) {
        in = (Levels){0, 1U << from.depth};
        out = (Levels){0, 1U << to.depth};
    }
    const double gain = out.span / in.span, offset = out.zero - in.zero * gain,
                 max = video_maxval(target->info);
    const bool same_size = to.width == from.width && to.height == from.height;
    for (int y = 0; y < to.height; y++) {
        const Tap row = tap_at(y, axis_of(target, component, true), axis_of(source, component, true));
        for (int x = 0; x < to.width; x++) {
            const float value = same_size ? (float)sample_get(&from, x, y)
                                          : mix(mix_in_row(&from, columns[x], row.first),
                                                mix_in_row(&from, columns[x], row.second), row);
            put_rounded(&to, x, y, value * gain + offset, max);
        }
    }
    free(columns);
    return true;
}

/* Resamples the components from `first` on; those that the source lacks are colourless and opaque. */
static bool carry_over(const Side *target, const Side *source, int first)
{
    for (int i = first; i < target->count; i++) {
        if (i < source->count) {
            if (!resample(target, source, i))
                return false;
            continue;
        }
        const Levels levels = levels_of(target->info, i);
        for (int y = 0; y < target->components[i].height; y++) {
            for (int x = 0; x < target->components[i].width; x++)
                sample_put(&target->components[i], x, y, (unsigned)(i == ALPHA ? levels.span : levels.zero));
        }
    }
    return true;
}

typedef struct Matrix {
    double rows[3][3];
} Matrix;

/* The shares of red and blue in luma, from ITU-T H.273. */
static const struct {
    const char *name;
    double red, blue;
} matrices[] = {
    [MATRIX_BT709] = {"BT.709", 0.2126, 0.0722}, [MATRIX_FCC] = {"FCC", 0.30, 0.11},
    [MATRIX_BT601] = {"BT.601", 0.299, 0.114},   [MATRIX_SMPTE240] = {"SMPTE 240M", 0.212, 0.087},
    [MATRIX_YCGCO] = {"YCgCo", 0.25, 0.25},      [MATRIX_BT2020] = {"BT.2020", 0.2627, 0.0593},
};

const char *matrix_name(uint32_t code)
{
    return code < COUNT(matrices) ? matrices[code].name : NULL;
}

static Matrix matrix_of(uint32_t code, bool to_rgb)
{
    if (code == MATRIX_YCGCO)
        return to_rgb ? (Matrix){{{1, -1, 1}, {1, 1, 0}, {1, -1, -1}}}
                      : (Matrix){{{0.25, 0.5, 0.25}, {-0.25, 0.5, -0.25}, {0.5, 0, -0.5}}};
    const uint32_t known = matrix_name(code) ? code : MATRIX_BT601;
    const double red = matrices[known].red, blue = matrices[known].blue;
    const double green = 1 - red - blue, u = 2 * (1 - blue), v = 2 * (1 - red);
    return to_rgb ? (Matrix){{{1, 0, v}, {1, -u * blue / green, -v * red / green}, {1, u, 0}}}
                  : (Matrix){{{red, green, blue}, {-red / u, -green / u, 0.5}, {0.5, -green / v, -blue / v}}};
}

/* These two vectorise for a `step` of 1, which the compiler tries by itself, and for a constant one. */
static inline void add_run(double *sums, int count, Component from, int step, int left, int y, double weight)
{
    from.step = step;
    for (int x = 0; x < count; x++)
        sums[x] += weight * (int)sample_get(&from, left + x, y);
}

static inline void put_run(const double *sums, int count, Component to, int step, int left, int y, double max)
{
    to.step = step;
    for (int x = 0; x < count; x++)
        put_rounded(&to, left + x, y, sums[x], max);
}

/* Sets one component to a weighted sum of the first `inputs` of the source, which have its size. */
static void weigh(const Side *target, int component, const Side *source, const double shares[3], int inputs)
{
    enum { RUN = 256 };
    const Component to = target->components[component];
    const Levels out = levels_of(target->info, component);
    const double max = video_maxval(target->info);
    double weights[3], offset = out.zero, sums[RUN];
    for (int j = 0; j < inputs; j++) {
        const Levels in = levels_of(source->info, j);
        weights[j] = shares[j] * out.span / in.span;
        offset -= weights[j] * in.zero;
    }
    for (int y = 0; y < to.height; y++) {
        for (int left = 0; left < to.width; left += RUN) {
            const int count = to.width - left < RUN ? to.width - left : RUN;
            for (int x = 0; x < count; x++)
                sums[x] = offset;
            for (int j = 0; j < inputs; j++) {
                const Component from = source->components[j];
                if (from.step == 2)
                    add_run(sums, count, from, 2, left, y, weights[j]);
                else
                    add_run(sums, count, from, from.step, left, y, weights[j]);
            }
            if (to.step == 2)
                put_run(sums, count, to, 2, left, y, max);
            else
                put_run(sums, count, to, to.step, left, y, max);
        }
    }
}

/* Between RGB and YUV or grey of one size, neither of them subsampled. */
static bool apply_matrix(const Side *target, const Side *source)
{
    const bool to_rgb = format_is_rgb(target->info->format);
    const Matrix matrix = matrix_of(video_matrix(to_rgb ? source->info : target->info), to_rgb);
    for (int i = 0; i < 3 && i < target->count; i++)
        weigh(target, i, source, matrix.rows[i], source->count < 3 ? source->count : 3);
    return carry_over(target, source, ALPHA);
}

bool picture_convert(const MotioninterpPicture *to, const VideoInfo *target, const MotioninterpPicture *from,
                     const VideoInfo *source)
{
    const Side output = side_of(to, target), input = side_of(from, source);
    const bool to_rgb = format_is_rgb(target->format);
    if (to_rgb == format_is_rgb(source->format))
        return carry_over(&output, &input, 0);
    const Side *yuv = to_rgb ? &input : &output, *rgb = to_rgb ? &output : &input;
    const Component *chroma = &yuv->components[yuv->count > 1];
    if (target->width == source->width && target->height == source->height && !chroma->shift_x &&
        !chroma->shift_y)
        return apply_matrix(&output, &input);

    VideoInfo whole = *yuv->info;
    video_resize(&whole, rgb->info->width, rgb->info->height);
    if (yuv->count > 1)
        whole.format = yuv->count > ALPHA ? MOTIONINTERP_FORMAT_YUVA444 : MOTIONINTERP_FORMAT_YUV444;
    MotioninterpPicture picture = video_picture(&whole);
    if (!picture_create(&picture))
        return false;
    const Side between = side_of(&picture, &whole);
    const bool converted = to_rgb ? carry_over(&between, &input, 0) && apply_matrix(&output, &between)
                                  : apply_matrix(&between, &input) && carry_over(&output, &between, 0);
    picture_destroy(&picture);
    return converted;
}

/* The two matrices are joined, so that colours outside the cube of RGB are not clipped on the way. */
static bool change_matrix(const Side *luma, const Side *source)
{
    const Matrix there = matrix_of(video_matrix(source->info), true),
                 back = matrix_of(video_matrix(luma->info), false);
    double shares[3] = {0};
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            shares[i] += back.rows[0][j] * there.rows[j][i];
    }
    VideoInfo whole = *source->info;
    whole.format = MOTIONINTERP_FORMAT_YUV444;
    MotioninterpPicture picture = video_picture(&whole);
    if (!picture_create(&picture))
        return false;
    Side between = side_of(&picture, &whole);
    between.components[0] = source->components[0];
    const bool has_chroma = carry_over(&between, source, 1);
    if (has_chroma)
        weigh(luma, 0, &between, shares, 3);
    picture_destroy(&picture);
    return has_chroma;
}

bool picture_luma(const MotioninterpPicture *to, const VideoInfo *target, const MotioninterpPicture *from,
                  const VideoInfo *source)
{
    const Side output = side_of(to, target), input = side_of(from, source);
    if (format_is_rgb(source->format))
        return apply_matrix(&output, &input);
    if (format_has_chroma(source->format) && video_matrix(source) != video_matrix(target))
        return change_matrix(&output, &input);
    weigh(&output, 0, &input, (const double[3]){1}, 1);
    return true;
}
