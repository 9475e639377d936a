/* Numbered images, one frame a file, named by a pattern with %d or %0Nd. */
#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "args/scan.h"
#include "console/report.h"
#include "io/formats.h"

enum { MAX_DIGITS = 18 };

typedef struct Pattern {
    const char *text;
    const char *stem;   /* where the file's own name starts */
    const char *number; /* the percent sign */
    const char *suffix;
    int digits;
    char path[PATH_MAX + MAX_DIGITS]; /* the latest result of pattern_path() */
} Pattern;

typedef struct SequenceReader {
    VideoReader base;
    Pattern pattern;
    InputOptions options;
    int64_t first_number;
} SequenceReader;

typedef struct SequenceWriter {
    VideoWriter base;
    Pattern pattern;
    OutputOptions options;
    VideoReader *source;
    int64_t number;
} SequenceWriter;

static bool pattern_parse(const char *text, Pattern *pattern)
{
    const char *slash = strrchr(text, '/');
    *pattern = (Pattern){.text = text, .stem = slash ? slash + 1 : text};
    for (const char *at = pattern->stem; (at = strchr(at, '%')); at++) {
        const char *end = at + 1;
        int64_t digits = 0;
        (void)scan_integer(&end, MAX_DIGITS, &digits);
        if (*end == 'd') {
            pattern->number = at;
            pattern->suffix = end + 1;
            pattern->digits = (int)digits;
            return true;
        }
    }
    return false;
}

static const char *pattern_path(Pattern *pattern, int64_t number)
{
    (void)snprintf(pattern->path, sizeof pattern->path, "%.*s%0*" PRId64 "%s",
                   (int)(pattern->number - pattern->text), pattern->text, pattern->digits, number,
                   pattern->suffix);
    return pattern->path;
}

bool is_sequence_pattern(const char *path)
{
    const FileKind kind = file_kind_of(path);
    Pattern pattern;
    return (kind == KIND_PNM || kind == KIND_IMAGE || kind == KIND_RAW) && pattern_parse(path, &pattern);
}

static bool pattern_matches(Pattern *pattern, const char *name, int64_t *number)
{
    const size_t prefix = (size_t)(pattern->number - pattern->stem);
    if (strncmp(name, pattern->stem, prefix) != 0)
        return false;
    const char *digits = name + prefix;
    return scan_integer(&digits, INT64_MAX / 2, number) &&
           strcmp(pattern_path(pattern, *number) + (pattern->stem - pattern->text), name) == 0;
}

/* The sequence runs from the lowest number in the folder up to the first that is missing. */
static bool find_files(SequenceReader *reader)
{
    Pattern *pattern = &reader->pattern;
    (void)snprintf(pattern->path, sizeof pattern->path, "%.*s.", (int)(pattern->stem - pattern->text),
                   pattern->text);
    DIR *folder = opendir(pattern->path);
    if (!folder)
        return fail("cannot open the folder of %s: %s", pattern->text, strerror(errno));
    int64_t matches = 0, number;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (!pattern_matches(pattern, entry->d_name, &number))
            continue;
        (void)input_protect(pattern->path);
        if (matches++ == 0 || number < reader->first_number)
            reader->first_number = number;
    }
    closedir(folder);
    int64_t *count = &reader->base.info.frames;
    while (*count < matches && input_protect(pattern_path(pattern, reader->first_number + *count)))
        ++*count;
    if (*count > 0 && *count < matches)
        warning("%s is missing, so the sequence ends there; %" PRId64 " later files are not read",
                pattern->path, matches - *count);
    return *count > 0 || fail("no file matches %s", pattern->text);
}

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    (void)stamp;
    SequenceReader *reader = (SequenceReader *)base;
    if (base->next == base->info.frames)
        return READ_END;
    const char *path = pattern_path(&reader->pattern, reader->first_number + base->next);
    VideoReader *image = file_reader_open(path, &reader->options);
    if (!image)
        return READ_FAILED;
    const VideoInfo *first = &base->info, *info = &image->info;
    ReadResult result = READ_FAILED;
    if (info->format != first->format || info->depth != first->depth || info->width != first->width ||
        info->height != first->height || info->maxval != first->maxval)
        fail("%s is %ux%u %s up to %u, but the first image is %ux%u %s up to %u", path, info->width,
             info->height, motioninterp_format_name(info->format), video_maxval(info), first->width,
             first->height, motioninterp_format_name(first->format), video_maxval(first));
    else if ((result = video_read(image, picture, NULL)) == READ_END)
        fail("%s holds no picture", path);
    video_reader_close(image);
    return result == READ_FRAME ? READ_FRAME : READ_FAILED;
}

static bool seek(VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    reader->next = reader_seek_target(reader, timestamp, preroll);
    return true;
}

VideoReader *sequence_reader_open(const char *pattern, const InputOptions *options)
{
    SequenceReader *reader = allocate(1, sizeof *reader);
    VideoReader *image = NULL;
    if (reader && pattern_parse(pattern, &reader->pattern) && find_files(reader))
        image = file_reader_open(pattern_path(&reader->pattern, reader->first_number), options);
    if (!image) {
        free(reader);
        return NULL;
    }
    VideoInfo info = image->info;
    info.frames = reader->base.info.frames;
    info.rate = info.time_base = (MotioninterpRational){0, 0};
    info.first_timestamp = 0;
    reader->base = (VideoReader){
        info, image->kind, pattern, .green_first = image->green_first, .read = read_frame, .seek = seek};
    reader->options = *options;
    video_reader_close(image);
    return &reader->base;
}

static bool write_frame(VideoWriter *base, const MotioninterpPicture *picture)
{
    SequenceWriter *writer = (SequenceWriter *)base;
    const WriteRequest request = {pattern_path(&writer->pattern, writer->number++), &base->stored,
                                  &writer->options, writer->source};
    VideoWriter *image = file_writer_open(&request);
    return image && video_writer_close(image, video_write(image, picture));
}

VideoWriter *sequence_writer_open(const WriteRequest *request)
{
    SequenceWriter *writer = allocate(1, sizeof *writer);
    if (!writer)
        return NULL;
    writer->base = (VideoWriter){.given = *request->info, .stored = *request->info, .write = write_frame};
    writer->options = *request->options;
    writer->options.copy_streams = false;
    /* A container changes while it is read, and images take nothing from it. */
    writer->source = request->source && request->source->kind != KIND_CONTAINER ? request->source : NULL;
    writer->number = request->options->first_frame + 1;
    if (!pattern_parse(request->path, &writer->pattern) ||
        !output_check(pattern_path(&writer->pattern, writer->number), writer->options.overwrite)) {
        free(writer);
        return NULL;
    }
    return &writer->base;
}
