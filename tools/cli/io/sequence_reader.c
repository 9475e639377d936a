/* Reads numbered images. Programs save each in the smallest format that holds it, so one sequence may mix
 * grey and colour, or have alpha in some files only. All are brought to a format that holds them all. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "console/report.h"
#include "image/samples.h"
#include "io/formats.h"
#include "io/pattern.h"

typedef struct SequenceReader {
    VideoReader base;
    Pattern pattern;
    InputOptions options;
    int64_t first_number, matches;
    Converter *converter;
    bool told_of_loss;
} SequenceReader;

static void count_file(void *opaque, const char *path, int64_t number)
{
    SequenceReader *reader = opaque;
    (void)input_protect(path);
    if (reader->options.has_start_number && number < reader->options.start_number)
        return;
    if (reader->matches++ == 0 || number < reader->first_number)
        reader->first_number = number;
}

static const char *frame_path(SequenceReader *reader, int64_t frame)
{
    return pattern_path(&reader->pattern, reader->first_number + frame);
}

/* The sequence runs from the lowest number in the folder up to the first that is missing. */
static bool find_files(SequenceReader *reader)
{
    Pattern *pattern = &reader->pattern;
    if (!pattern_visit(pattern, count_file, reader))
        return fail("cannot open the folder of %s: %s", pattern->text, strerror(errno));
    int64_t *count = &reader->base.info.frames;
    while (*count < reader->matches && input_protect(frame_path(reader, *count)))
        ++*count;
    if (*count > 0 && *count < reader->matches)
        warning("%s is missing, so the sequence ends there; %" PRId64 " later files are not read",
                pattern->path, reader->matches - *count);
    return *count > 0 || fail("no file matches %s%s", pattern->text,
                              reader->options.has_start_number ? " from --start-number on" : "");
}

/* The format of `info`, widened so that it also holds `image`. */
static VideoInfo widened(const VideoInfo *info, const VideoInfo *image)
{
    const bool takes_format = (info->format == MOTIONINTERP_FORMAT_GRAY && image->format != info->format) ||
                              (format_has_alpha(image->format) && !format_has_alpha(info->format));
    VideoInfo result = takes_format ? *image : *info;
    const VideoInfo *finer = video_maxval(image) > video_maxval(info) ? image : info;
    result.depth = finer->depth;
    result.maxval = finer->maxval;
    result.width = info->width;
    result.height = info->height;
    result.starts_opaque = info->starts_opaque;
    return result;
}

/* The depth and the colour type of a PNG, as a number below 256; -1 for any other file. */
static int png_layout(const char *path)
{
    enum { DEPTH_AT = 24, TYPE_AT = 25 };
    uint8_t head[TYPE_AT + 1];
    FILE *file = fopen(path, "rbe");
    const bool is_png = file && fread(head, sizeof head, 1, file) == 1 && memcmp(head, "\x89PNG", 4) == 0;
    if (file)
        (void)fclose(file);
    return is_png ? (head[DEPTH_AT] & 31) << 3 | (head[TYPE_AT] & 7) : -1;
}

/* Opening an image decodes it, so only those are opened that may widen the format: a PNG of a new layout, and
 * others while all were grey. A file that cannot be read is reported when its turn comes. */
static void survey(SequenceReader *reader, VideoInfo *info)
{
    const bool is_png = png_layout(frame_path(reader, 0)) >= 0;
    bool is_seen[256] = {0};
    HeldMessages ignored = {0};
    HeldMessages *holder = report_hold(&ignored);
    for (int64_t i = 0; i < reader->base.info.frames && (is_png || info->format == MOTIONINTERP_FORMAT_GRAY);
         i++) {
        const int layout = is_png ? png_layout(frame_path(reader, i)) : -1;
        const bool is_known = i == 0 || (layout >= 0 && is_seen[layout]);
        if (layout >= 0)
            is_seen[layout] = true;
        VideoReader *image = is_known ? NULL : file_reader_open(frame_path(reader, i), &reader->options);
        if (image)
            *info = widened(info, &image->info);
        video_reader_close(image);
    }
    report_hold(holder);
}

static bool read_image(VideoReader *image, const MotioninterpPicture *picture)
{
    const ReadResult result = video_read(image, picture, NULL);
    return result == READ_FRAME || (result == READ_END && fail("%s holds no picture", image->name));
}

static bool read_converted(SequenceReader *reader, VideoReader *image, const MotioninterpPicture *picture)
{
    const VideoInfo *info = &reader->base.info, wide = widened(info, &image->info);
    if (!reader->told_of_loss && (wide.format != info->format || wide.depth != info->depth)) {
        reader->told_of_loss = true;
        warning("%s has %s than the first image; such images are reduced to its format", image->name,
                wide.depth != info->depth ? "more bits" : "more components");
    }
    MotioninterpPicture stored = video_picture(&image->info);
    const bool converted = picture_create(&stored) && read_image(image, &stored) &&
                           converter_run(&reader->converter, picture, info, &stored, &image->info);
    picture_destroy(&stored);
    return converted;
}

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    SequenceReader *reader = (SequenceReader *)base;
    if (base->next == base->info.frames)
        return READ_END;
    VideoReader *image = file_reader_open(frame_path(reader, base->next), &reader->options);
    if (!image)
        return READ_FAILED;
    const VideoInfo *first = &base->info, *info = &image->info;
    bool is_read;
    if (info->width != first->width || info->height != first->height)
        is_read = fail("%s is %ux%u, but the first image is %ux%u", image->name, info->width, info->height,
                       first->width, first->height);
    else if (info->sensor.pattern != first->sensor.pattern)
        is_read = fail("%s does not have the Bayer pattern of the first image", image->name);
    else
        is_read = video_needs_converting(first, info) ? read_converted(reader, image, picture)
                                                      : read_image(image, picture);
    stamp->sensor = info->sensor;
    video_reader_close(image);
    return is_read ? READ_FRAME : READ_FAILED;
}

static bool seek(VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    reader->next = reader_seek_target(reader, timestamp, preroll);
    return true;
}

static void release(VideoReader *reader)
{
    converter_free(((SequenceReader *)reader)->converter);
}

VideoReader *sequence_reader_open(const char *pattern, const InputOptions *options)
{
    SequenceReader *reader = allocate(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->options = *options;
    reader->options.backend = NULL;
    if (options->turning == TURN_UNLESS_RESTATED)
        reader->options.turning = TURN_UPRIGHT;
    VideoReader *image = pattern_parse(pattern, &reader->pattern) && find_files(reader)
                             ? file_reader_open(frame_path(reader, 0), &reader->options)
                             : NULL;
    if (!image) {
        free(reader);
        return NULL;
    }
    VideoReader opened = {
        image->info,        image->kind,  pattern,           .green_first = image->green_first,
        .read = read_frame, .seek = seek, .release = release};
    video_reader_close(image);
    /* Whoever asks for grey, as demosaic does, expects nothing wider. */
    if (opened.kind != KIND_RAW && options->format != MOTIONINTERP_FORMAT_GRAY)
        survey(reader, &opened.info);
    opened.info.frames = reader->base.info.frames;
    opened.info.time_base = (MotioninterpRational){0, 0};
    /* Of all images, only CinemaDNG's state a rate. */
    if (!opened.info.sensor.white_level)
        opened.info.rate = opened.info.time_base;
    opened.info.first_timestamp = 0;
    reader->base = opened;
    return &reader->base;
}
