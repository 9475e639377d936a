#include "io/conform.h"

#include <math.h>
#include <stdarg.h>

#include "args/rational.h"
#include "image/convert.h"
#include "image/samples.h"
#include "io/formats.h"

/* The way of one video to the common luma: first its levels change, at its own size, and then its size. */
typedef struct Route {
    VideoInfo source, levelled, target;
    bool levels, scales;
} Route;

typedef struct ConformingReader {
    VideoReader base;
    VideoReader *inner;
    Route route;
    MotioninterpPicture stored, levelled;
    Converter *converter;
} ConformingReader;

/* Luma is seen as a grey picture, whatever chroma follows it. Only P010 and its like store it otherwise. */
static uint32_t luma_format(const VideoInfo *info)
{
    return info->format == MOTIONINTERP_FORMAT_NV12 && info->depth > 8 ? info->format
                                                                       : MOTIONINTERP_FORMAT_GRAY;
}

/* YUV without a tag is limited. But a raw file has no place for a tag, and grey is often just a luma plane.
 */
static bool knows_range(const VideoReader *reader)
{
    const VideoInfo *info = &reader->info;
    return info->range || (format_has_chroma(info->format) && reader->kind != KIND_RAW);
}

/* The matrix that players assume goes by the size, but scaling a video does not change its matrix. */
static bool knows_matrix(const VideoInfo *info)
{
    return format_has_chroma(info->format) && info->matrix;
}

static Route route_of(const VideoReader *reader, const CommonLuma *luma)
{
    Route route = {reader->info, .target = luma->info};
    VideoInfo *source = &route.source, *target = &route.target;
    const bool is_rgb = format_is_rgb(source->format);
    if (!is_rgb) {
        if (!knows_range(reader) || luma->ignores_tags)
            source->range = target->range;
        else if (!luma->knows_range)
            target->range = video_range(source);
        if (!knows_matrix(source) || !luma->knows_matrix || luma->ignores_tags)
            source->matrix = target->matrix;
    }
    route.levelled = *target;
    route.levelled.width = source->width;
    route.levelled.height = source->height;
    route.scales = source->width != target->width || source->height != target->height;
    VideoInfo seen = *source;
    seen.format = luma_format(source);
    seen.range = video_range(source);
    route.levels = is_rgb || video_needs_converting(target, &seen) || video_matrix(source) != target->matrix;
    return route;
}

static void take_colours(CommonLuma *luma, const VideoInfo *from)
{
    luma->info.range = video_range(from);
    luma->info.matrix = knows_matrix(from)                ? video_matrix(from)
                        : format_has_chroma(from->format) ? video_assumed_matrix(&luma->info)
                                                          : MATRIX_BT601;
}

CommonLuma common_luma(VideoReader *const *readers, size_t count, bool ignores_tags)
{
    const VideoInfo *reference = &readers[0]->info;
    const bool is_rgb = format_is_rgb(reference->format);
    CommonLuma luma = {*reference, is_rgb || knows_range(readers[0]), is_rgb || knows_matrix(reference),
                       ignores_tags};
    size_t first = 0;
    while (first < count && format_is_rgb(readers[first]->info.format))
        first++;
    take_colours(&luma, first < count ? &readers[first]->info : &(VideoInfo){MOTIONINTERP_FORMAT_YUV444});
    luma.info.maxval = is_rgb ? 0 : reference->maxval;
    luma.info.format = luma_format(reference);
    for (size_t i = 1; i < count; i++) {
        const Route route = route_of(readers[i], &luma);
        if (route.levels || route.scales)
            luma.info.format = MOTIONINTERP_FORMAT_GRAY;
    }
    return luma;
}

static const char *range_name(const VideoInfo *info)
{
    return video_is_full_range(info) ? "full" : "limited";
}

__attribute__((format(printf, 2, 3))) static void add_step(char text[CONVERSION_BYTES], const char *format,
                                                           ...)
{
    char step[CONVERSION_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(step, sizeof step, format, arguments);
    va_end(arguments);
    const size_t used = strlen(text);
    (void)snprintf(text + used, CONVERSION_BYTES - used, "%s%s", used ? ", " : "", step);
}

static void describe(const Route *route, char text[CONVERSION_BYTES])
{
    const VideoInfo *from = &route->source, *to = &route->target;
    if (format_is_rgb(from->format)) {
        add_step(text, "from RGB to %s luma in %s range", matrix_name(to->matrix), range_name(to));
    } else {
        if (video_matrix(from) != to->matrix)
            add_step(text, "from the matrix %s to %s", matrix_name(video_matrix(from)),
                     matrix_name(to->matrix));
        if (video_range(from) != to->range)
            add_step(text, "from %s to %s range", range_name(from), range_name(to));
    }
    if (from->depth != to->depth)
        add_step(text, "from %u to %u bits", from->depth, to->depth);
    if (from->maxval != to->maxval)
        add_step(text, "from a white of %u to %u", video_maxval(from), video_maxval(to));
    if (route->scales)
        add_step(text, "from %ux%u to %ux%u by %s", from->width, from->height, to->width, to->height,
                 converter_scaling().name);
}

static bool check_route(const Route *route, const char *name)
{
    const VideoInfo *from = &route->source, *to = &route->target;
    const bool is_rgb = format_is_rgb(from->format);
    const uint32_t odd = is_rgb || !matrix_name(to->matrix) ? to->matrix : video_matrix(from);
    if ((is_rgb || video_matrix(from) != to->matrix) && !matrix_name(odd))
        return fail("%s cannot be compared: the colour matrix %u of ITU-T H.273 cannot be converted here. %s",
                    name, odd,
                    is_rgb ? "Convert it to YUV first" : "If the tag is wrong, give --ignore-tags");
    const Scaling scaling = converter_scaling();
    if (from->width > scaling.most_shrinking * to->width ||
        from->height > scaling.most_shrinking * to->height)
        return fail("%s is %ux%u, and %s cannot shrink it as far as %ux%u. Scale it first, or use a build "
                    "with FFmpeg's libraries",
                    name, from->width, from->height, scaling.name, to->width, to->height);
    return true;
}

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    ConformingReader *reader = (ConformingReader *)base;
    const Route *route = &reader->route;
    const ReadResult result = video_read(reader->inner, &reader->stored, stamp);
    if (result != READ_FRAME)
        return result;
    MotioninterpPicture luma = !route->scales ? *picture : route->levels ? reader->levelled : reader->stored;
    luma.format = MOTIONINTERP_FORMAT_GRAY;
    if (route->levels && !picture_luma(&luma, &route->levelled, &reader->stored, &route->source))
        return READ_FAILED;
    if (route->scales && !converter_run(&reader->converter, picture, &route->target, &luma, &route->levelled))
        return READ_FAILED;
    return READ_FRAME;
}

static void release(VideoReader *base)
{
    ConformingReader *reader = (ConformingReader *)base;
    converter_free(reader->converter);
    picture_destroy(&reader->stored);
    picture_destroy(&reader->levelled);
    video_reader_close(reader->inner);
}

bool conform(VideoReader **reader, const CommonLuma *luma, char conversion[CONVERSION_BYTES])
{
    VideoReader *inner = *reader;
    const Route route = route_of(inner, luma);
    conversion[0] = '\0';
    if (!route.levels && !route.scales)
        return true;
    ConformingReader *outer = check_route(&route, inner->name) ? allocate(1, sizeof *outer) : NULL;
    if (!outer)
        return false;
    describe(&route, conversion);
    outer->base =
        (VideoReader){inner->info, inner->kind, inner->name, .read = read_frame, .release = release};
    TAKE_SHAPE(&outer->base.info, &route.target);
    outer->inner = inner;
    outer->route = route;
    outer->stored = video_picture(&inner->info);
    outer->levelled = video_picture(&route.levelled);
    *reader = &outer->base;
    return picture_create(&outer->stored) &&
           (!route.levels || !route.scales || picture_create(&outer->levelled));
}

/* Width over height, as it is shown. */
static double shape_of(const VideoInfo *info)
{
    return (info->aspect.num ? rational_value(info->aspect) : 1) * info->width / info->height;
}

static const char *curve_name(const VideoInfo *info)
{
    enum { TRANSFER_PQ = 16, TRANSFER_HLG = 18 };
    return info->transfer == TRANSFER_PQ ? "PQ" : info->transfer == TRANSFER_HLG ? "HLG" : "SDR";
}

/* Where a clip without a tag is taken for something other than what it usually is. Neither is RGB. */
static void tell_of_guesses(const VideoReader *reference, const VideoReader *rendition,
                            const CommonLuma *luma)
{
    const VideoInfo *a = &reference->info, *b = &rendition->info;
    const Route route = route_of(rendition, luma);
    if (video_range(a) != video_range(b) && video_range(&route.source) == route.target.range)
        note("%s states no range, and is taken for %s like %s.",
             (knows_range(rendition) ? reference : rendition)->name, range_name(&route.target),
             (knows_range(rendition) ? rendition : reference)->name);
    const VideoReader *tagged = knows_matrix(a) ? reference : rendition,
                      *other = knows_matrix(a) ? rendition : reference;
    if (knows_matrix(&tagged->info) && !other->info.matrix && format_has_chroma(other->info.format) &&
        video_matrix(&tagged->info) != video_assumed_matrix(a))
        note("%s states no matrix, and is taken to have that of %s.", other->name, tagged->name);
}

void conform_tell_of_rest(const VideoReader *reference, const VideoReader *rendition, const CommonLuma *luma)
{
    const double rounding_of_sizes = 0.02;
    const VideoInfo *a = &reference->info, *b = &rendition->info;
    if ((uint64_t)a->width * b->height != (uint64_t)b->width * a->height &&
        fabs(shape_of(b) / shape_of(a) - 1) > rounding_of_sizes)
        warning(
            "%s has the shape %.2f:1 and %s has %.2f:1; it is stretched, so a crop or bars will spoil the "
            "scores",
            rendition->name, shape_of(b), reference->name, shape_of(a));
    if (a->transfer && b->transfer && strcmp(curve_name(a), curve_name(b)) != 0)
        warning("%s is %s and %s is %s; tones are not mapped, so the scores mean little", rendition->name,
                curve_name(b), reference->name, curve_name(a));
    if (format_is_rgb(a->format) || format_is_rgb(b->format))
        return;
    if (a->format != b->format)
        note("%s is %s and %s is %s; only luma is compared, so chroma needs no converting.", rendition->name,
             motioninterp_format_name(b->format), reference->name, motioninterp_format_name(a->format));
    if (!luma->ignores_tags)
        tell_of_guesses(reference, rendition, luma);
}
