/* Writes numbered images, each as a file of its own. */
#include <stdlib.h>

#include "console/report.h"
#include "io/formats.h"
#include "io/pattern.h"

typedef struct SequenceWriter {
    VideoWriter base;
    Pattern pattern;
    OutputOptions options;
    VideoReader *source;
    int64_t first_number, number;
    bool has_spoken;
} SequenceWriter;

/* The lowest number of a file that meets a condition. */
typedef struct Search {
    const SequenceWriter *writer;
    bool found;
    int64_t number;
} Search;

static void consider(Search *search, bool meets, int64_t number)
{
    if (meets && (!search->found || number < search->number))
        *search = (Search){search->writer, true, number};
}

static void find_input(void *opaque, const char *path, int64_t number)
{
    Search *search = opaque;
    consider(search, number >= search->writer->first_number && path_is_input(path), number);
}

/* What lies before and after a range belongs to other ranges. */
static void find_older(void *opaque, const char *path, int64_t number)
{
    Search *search = opaque;
    const SequenceWriter *writer = search->writer;
    const bool is_before = number < writer->first_number - writer->options.first_frame;
    consider(search,
             !path_is_input(path) && (is_before || (number >= writer->number && !writer->options.ends_early)),
             number);
}

/* Every image would give the same notes and warnings. Those of opening show for the first, and those of
 * writing once. */
static bool write_frame(VideoWriter *base, const MotioninterpPicture *picture)
{
    SequenceWriter *writer = (SequenceWriter *)base;
    const WriteRequest request = {pattern_path(&writer->pattern, writer->number++), &base->stored,
                                  &writer->options, writer->source};
    HeldMessages messages = {0};
    HeldMessages *holder = report_hold(&messages);
    VideoWriter *image = file_writer_open(&request);
    if (image && writer->number > writer->first_number + 1)
        messages.used = 0;
    const size_t said = messages.used;
    const bool written = image && video_writer_close(image, video_write(image, picture, NULL));
    report_hold(holder);
    if (written && writer->has_spoken)
        return true;
    writer->has_spoken = messages.used > said;
    report_release(&messages);
    return written;
}

static bool finish(VideoWriter *base)
{
    SequenceWriter *writer = (SequenceWriter *)base;
    Search older = {writer};
    if (pattern_visit(&writer->pattern, find_older, &older) && older.found)
        warning("older files such as %s remain beside the new ones, and would be read with them",
                pattern_path(&writer->pattern, older.number));
    return true;
}

static bool check_names(SequenceWriter *writer)
{
    Search input = {writer};
    (void)pattern_visit(&writer->pattern, find_input, &input);
    return output_check(pattern_path(&writer->pattern, input.found ? input.number : writer->number),
                        writer->options.overwrite);
}

VideoWriter *sequence_writer_open(const WriteRequest *request)
{
    SequenceWriter *writer = allocate(1, sizeof *writer);
    if (!writer)
        return NULL;
    const OutputOptions *options = request->options;
    writer->base = (VideoWriter){
        .given = *request->info, .stored = *request->info, .write = write_frame, .finish = finish};
    writer->options = *options;
    writer->options.copy_streams = writer->options.is_timed = false;
    writer->options.backend = NULL;
    /* A container changes while it is read, and images take nothing from it. */
    const FileKind kind = request->source ? request->source->kind : KIND_UNKNOWN;
    writer->source = kind != KIND_CONTAINER && kind != KIND_IMAGE ? request->source : NULL;
    /* Nor do they have a rate to warn about. */
    writer->base.stored.rate = (MotioninterpRational){ASSUMED_RATE, 1};
    writer->number = writer->first_number =
        options->first_frame + (options->has_start_number ? options->start_number : 1);
    if (!pattern_parse(request->path, &writer->pattern) || !check_names(writer)) {
        free(writer);
        return NULL;
    }
    return &writer->base;
}
