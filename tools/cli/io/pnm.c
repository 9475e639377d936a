/* PGM and PPM, binary or plain, one image after another. Deep samples are big-endian. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "console/report.h"
#include "image/samples.h"
#include "io/formats.h"

typedef struct PnmHeader {
    int type; /* the digit after P */
    int64_t width, height, maxval;
} PnmHeader;

typedef struct PnmReader {
    VideoReader base;
    PnmHeader header; /* of the first image */
} PnmReader;

typedef struct PnmWriter {
    VideoWriter base;
    uint8_t row[]; /* as it lies in the file */
} PnmWriter;

/* The next character, where a comment counts as the line end that closes it. */
static int next_character(FILE *file)
{
    int c = getc(file);
    if (c == '#') {
        while (c != '\n' && c != '\r' && c != EOF)
            c = getc(file);
    }
    return c;
}

static int next_visible(FILE *file)
{
    int c = next_character(file);
    while (isspace(c))
        c = next_character(file);
    return c;
}

/* Also takes the one white-space character that ends the number. */
static bool read_number(FILE *file, int64_t *value)
{
    int c = next_visible(file);
    if (!isdigit(c))
        return false;
    for (*value = 0; isdigit(c) && *value < INT64_MAX / 100; c = next_character(file))
        *value = *value * 10 + (c - '0');
    return c == EOF || isspace(c);
}

/* `first` is the character that should be the P. */
static bool read_header(const VideoReader *reader, int first, PnmHeader *header)
{
    FILE *file = reader->file;
    header->type = getc(file) - '0';
    const bool is_known = header->type == 2 || header->type == 3 || header->type == 5 || header->type == 6;
    if (first != 'P' || !is_known || !read_number(file, &header->width) ||
        !read_number(file, &header->height) || !read_number(file, &header->maxval))
        return fail("%s: frame %" PRId64 " (counted from 0) does not start with a whole PGM or PPM header",
                    reader->name, reader->next);
    if (header->maxval < 1 || header->maxval > UINT16_MAX)
        return fail("%s: the maximum value %" PRId64 " is outside 1..65535", reader->name, header->maxval);
    return reader_check_size(reader->name, header->width, header->height);
}

static bool read_plain_samples(FILE *file, const Component *samples, int64_t maxval)
{
    for (int y = 0; y < samples->height; y++) {
        for (int x = 0; x < samples->width; x++) {
            int64_t value;
            if (!read_number(file, &value) || value > maxval)
                return false;
            sample_put(samples, x, y, (unsigned)value);
        }
    }
    return true;
}

/* All samples of a grey or packed picture as one component. */
static Component all_samples(const MotioninterpPicture *picture)
{
    Component components[MAX_COMPONENTS];
    const int count = picture_components(picture, components);
    components[0].width *= count;
    components[0].step /= count;
    return components[0];
}

static void swap_bytes(Component samples)
{
    for (int y = 0; y < samples.height; y++) {
        for (int x = 0; x < samples.width; x++)
            sample_put(&samples, x, y, __builtin_bswap16((uint16_t)sample_get(&samples, x, y)));
    }
}

static ReadResult read_samples(VideoReader *reader, const PnmHeader *header,
                               const MotioninterpPicture *picture)
{
    const Component samples = all_samples(picture);
    if (header->type >= 5) {
        if (planes_read(reader->file, picture) < picture_bytes(picture))
            return reader_fail_short(reader, "");
        if (samples.depth > 8)
            swap_bytes(samples);
    } else if (!read_plain_samples(reader->file, &samples, header->maxval)) {
        fail("%s: frame %" PRId64
             " (counted from 0) is cut off, or has a sample that is no number up to %" PRId64,
             reader->name, reader->next, header->maxval);
        return READ_FAILED;
    }
    return READ_FRAME;
}

static ReadResult read_frame(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    (void)stamp;
    const PnmHeader *first = &((PnmReader *)reader)->header;
    if (reader->next == 0)
        return read_samples(reader, first, picture);
    const int c = next_visible(reader->file);
    if (c == EOF)
        return ferror(reader->file) ? reader_fail_short(reader, "") : READ_END;
    PnmHeader header = {0};
    if (!read_header(reader, c, &header))
        return READ_FAILED;
    if (header.type % 3 != first->type % 3 || header.width != first->width ||
        header.height != first->height || header.maxval != first->maxval) {
        fail("%s: frame %" PRId64 " (counted from 0) differs from the first in size, colour or maximum value",
             reader->name, reader->next);
        return READ_FAILED;
    }
    return read_samples(reader, &header, picture);
}

VideoReader *pnm_reader_open(FILE *file, const char *name)
{
    PnmReader opened = {{.kind = KIND_PNM, .name = name, .file = file, .read = read_frame}};
    const PnmHeader *header = &opened.header;
    if (!read_header(&opened.base, getc(file), &opened.header))
        return NULL;
    VideoInfo *info = &opened.base.info;
    *info = (VideoInfo){header->type % 3 ? MOTIONINTERP_FORMAT_GRAY : MOTIONINTERP_FORMAT_RGB, 8,
                        (uint32_t)header->width, (uint32_t)header->height, .range = RANGE_FULL};
    while (header->maxval >> info->depth)
        info->depth++;
    if (header->maxval != video_maxval(info))
        info->maxval = (uint32_t)header->maxval;
    const MotioninterpPicture shape = video_picture(info);
    const int64_t length = header->type >= 5 ? input_remaining(file) : 0;
    info->frames = length > 0 ? length / (int64_t)picture_bytes(&shape) : 0;

    PnmReader *reader = allocate(1, sizeof *reader);
    if (!reader)
        return NULL;
    *reader = opened;
    return &reader->base;
}

static bool write_frame(VideoWriter *writer, const MotioninterpPicture *picture)
{
    const Component samples = all_samples(picture);
    const unsigned maxval = video_maxval(&writer->stored);
    if (fprintf(writer->output->file, "P%d\n%u %u\n%u\n", picture->format == MOTIONINTERP_FORMAT_GRAY ? 5 : 6,
                picture->width, picture->height, maxval) < 0)
        return output_fail(writer->output, errno);
    if (maxval == UINT8_MAX && samples.depth == 8)
        return planes_write(writer->output, picture);
    uint8_t *row = ((PnmWriter *)writer)->row;
    for (int y = 0; y < samples.height; y++) {
        uint8_t *next = row;
        for (int x = 0; x < samples.width; x++) {
            const unsigned sample = sample_get(&samples, x, y), value = sample < maxval ? sample : maxval;
            if (maxval > UINT8_MAX)
                *next++ = (uint8_t)(value >> 8);
            *next++ = (uint8_t)value;
        }
        if (!output_write(writer->output, row, (size_t)(next - row)))
            return false;
    }
    return true;
}

VideoWriter *pnm_writer_open(OutputFile *output, const WriteRequest *request)
{
    (void)output;
    const VideoInfo *info = request->info;
    /* "pnm" leaves the choice to the name. */
    const char *extension = output_extension(request->path, request->options);
    if (strcasecmp(extension, "pnm") == 0)
        extension = file_extension(request->path);
    const bool is_grey = strcasecmp(extension, "pgm") == 0 ||
                         (info->format == MOTIONINTERP_FORMAT_GRAY && strcasecmp(extension, "ppm") != 0);
    const uint32_t format = is_grey ? MOTIONINTERP_FORMAT_GRAY : MOTIONINTERP_FORMAT_RGB;
    PnmWriter *writer = allocate(1, sizeof *writer + (size_t)info->width * 3 * sizeof(uint16_t));
    if (!writer)
        return NULL;
    writer->base.stored = format == info->format ? *info : video_converted(info, format, info->depth);
    writer->base.stored.range = RANGE_FULL;
    writer->base.write = write_frame;
    return &writer->base;
}
