#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "console/report.h"
#include "image/mosaic.h"
#include "image/samples.h"
#include "io/container.h"
#include "io/dng/dng.h"
#include "io/raw_mosaic.h"

bool reader_check_size(const char *name, int64_t width, int64_t height)
{
    if (width >= 1 && width <= MOTIONINTERP_MAX_SIDE && height >= 1 && height <= MOTIONINTERP_MAX_SIDE)
        return true;
    return fail("%s is %" PRId64 "x%" PRId64 ", but each side must be 1 to %d pixels", name, width, height,
                MOTIONINTERP_MAX_SIDE);
}

MotioninterpRational rate_near(double frames_a_second)
{
    char text[32];
    MotioninterpRational rate;
    (void)snprintf(text, sizeof text, "%.3f", frames_a_second);
    return motioninterp_rate_parse(text, &rate, NULL) == MOTIONINTERP_OK ? rate
                                                                         : (MotioninterpRational){0, 0};
}

ReadResult reader_fail_short(const VideoReader *reader, const char *advice)
{
    if (ferror(reader->file))
        fail("cannot read frame %" PRId64 " of %s: %s", reader->next, reader->name, strerror(errno));
    else
        fail("%s is cut off in frame %" PRId64 " (counted from 0)%s", reader->name, reader->next, advice);
    return READ_FAILED;
}

int64_t reader_seek_target(const VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    const int64_t last = timestamp < reader->info.frames ? timestamp : reader->info.frames - 1;
    return last > preroll ? last - preroll : 0;
}

static bool starts_like_tiff(FILE *file)
{
    char magic[4] = {0};
    (void)input_peek(file, magic, sizeof magic);
    return memcmp(magic, "II*\0", 4) == 0 || memcmp(magic, "MM\0*", 4) == 0;
}

/* The parts of a DNG lie in any order, so what a pipe brings is kept in a file without a name. This takes the
 * pipe over. */
static FILE *kept_copy(FILE *pipe, const char *name)
{
    FILE *copy = tmpfile();
    char bytes[BUFSIZ];
    for (size_t got; copy && !ferror(copy) && (got = fread(bytes, 1, sizeof bytes, pipe));)
        (void)fwrite(bytes, 1, got, copy);
    if (!copy || ferror(pipe) || ferror(copy) || fseeko(copy, 0, SEEK_SET) != 0) {
        fail("cannot keep a temporary copy of %s: %s", name, strerror(errno));
        if (copy)
            input_close(copy);
        copy = NULL;
    }
    input_close(pipe);
    return copy;
}

static VideoReader *open_by_content(FILE *file, const char *name, const InputOptions *options)
{
    char magic[4] = {0};
    const size_t got = input_peek(file, magic, sizeof magic);
    const FileKind named = file_kind_of(name);
    if (memcmp(magic, "YUV4", 4) == 0)
        return y4m_reader_open(file, name);
    if (named == KIND_RAW || (named == KIND_UNKNOWN && options->width))
        return raw_reader_open(file, name, options);
    if (options->wants_mosaic && memcmp(magic, "LUCA", 4) == 0)
        return ser_reader_open(file, name);
    if (options->wants_mosaic && starts_like_tiff(file) && is_dng(file))
        return dng_reader_open(file, name);
    /* PGMYUV has the header of a PGM. */
    if (strcasecmp(file_extension(name), "pgmyuv") != 0 && magic[0] == 'P' && magic[1] &&
        strchr("2356", magic[1]) && (isspace((unsigned char)magic[2]) || magic[2] == '#'))
        return pnm_reader_open(file, name);
    if (got == 0)
        fail("cannot read %s: %s", name, ferror(file) ? strerror(errno) : "it is empty");
    else if (named == KIND_Y4M)
        fail("%s is not Y4M: it does not start with YUV4MPEG2", name);
    else
        return container_reader_open(file, name, options);
    return NULL;
}

/* A header can claim gigabytes. Unless the file is seen to have them, its first frame is read before any job
 * or encoder is made for that size; memory is then touched only as far as the bytes come. */
static bool prove_size(VideoReader *reader)
{
    enum { TRUSTED_BYTES = 32 << 20 };
    const MotioninterpPicture shape = video_picture(&reader->info);
    const int64_t bytes = (int64_t)picture_bytes(&shape);
    if (reader->kind == KIND_IMAGE || reader->kind == KIND_CONTAINER || bytes <= TRUSTED_BYTES ||
        input_remaining(reader->file) >= bytes)
        return true;
    reader->first = shape;
    const ReadResult result =
        picture_create(&reader->first) ? reader->read(reader, &reader->first, &(FrameStamp){0}) : READ_FAILED;
    return result == READ_FRAME ||
           (result == READ_END && fail("%s is cut off before its first frame", reader->name));
}

VideoReader *file_reader_open(const char *path, const InputOptions *options)
{
    FILE *file = input_open(path);
    const char *name = file == stdin ? "standard input" : path;
    if (file && options->wants_mosaic && !options->width && input_remaining(file) < 0 &&
        starts_like_tiff(file))
        file = kept_copy(file, name);
    if (!file)
        return NULL;
    VideoReader *reader = open_by_content(file, name, options);
    if (!reader) {
        input_close(file);
        return NULL;
    }
    reader->owns_file = true;
    if (prove_size(reader))
        return reader;
    video_reader_close(reader);
    return NULL;
}

VideoReader *video_reader_open(const char *path, const InputOptions *options)
{
    const bool is_sequence = is_sequence_pattern(path) && access(path, F_OK) != 0;
    VideoReader *reader = is_sequence ? sequence_reader_open(path, options) : file_reader_open(path, options);
    if (!reader)
        return NULL;
    reader->path = path;
    reader->options = *options;
    if (options->interlace)
        reader->info.interlace = (char)options->interlace;
    if (options->rate.num) {
        reader->info.rate = options->rate;
        reader->info.is_pulled_down = false;
        if (reader->info.time_base.num)
            reader->seek = NULL;
        reader->info.time_base = (MotioninterpRational){0, 0};
        reader->info.first_timestamp = 0;
    }
    return reader;
}

const VideoInfo *video_reader_info(const VideoReader *reader)
{
    return &reader->info;
}

const char *video_reader_name(const VideoReader *reader)
{
    return reader->name;
}

bool video_reader_gives_device_frames(const VideoReader *reader)
{
    return reader->gpu != NULL;
}

bool reader_copy(const VideoReader *reader, const MotioninterpPicture *to, const MotioninterpPicture *from)
{
    if (to->memory == MOTIONINTERP_MEMORY_DEVICE)
        return library_ok(reader->gpu, motioninterp_picture_copy(reader->gpu, to, from));
    picture_copy(to, from);
    return true;
}

ReadResult reader_read_on(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    *stamp = (FrameStamp){reader->next, .interlace = reader->info.interlace};
    ReadResult result = READ_FRAME;
    if (reader->first.data[0]) {
        picture_copy(picture, &reader->first);
        picture_destroy(&reader->first);
    } else {
        result = reader->read(reader, picture, stamp);
    }
    if (!reader->info.time_base.num)
        *stamp = (FrameStamp){reader->next, 0, stamp->follows_damage, .interlace = stamp->interlace,
                              .sensor = stamp->sensor};
    if (result == READ_FRAME && reader->options.swaps_bytes && picture->depth > 8)
        mosaic_swap_bytes(picture);
    if (reader->options.interlace)
        stamp->interlace = reader->info.interlace;
    stamp->number = reader->next;
    reader->next += result == READ_FRAME;
    return result;
}

ReadResult video_read(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    if (reader->held.count) {
        const bool is_copied = reader_copy(reader, picture, history_take(&reader->held, stamp));
        if (!reader->held.count)
            history_clear(&reader->held);
        return is_copied ? READ_FRAME : READ_FAILED;
    }
    if (reader->held_ending == READ_FRAME)
        return reader_read_on(reader, picture, stamp ? stamp : &(FrameStamp){0});
    report_release(&reader->held_messages);
    return reader->held_ending;
}

bool video_reader_seek(VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    return !reader->seek || reader->seek(reader, timestamp, preroll);
}

int64_t video_reader_timestamp_of(VideoReader *reader, int64_t number)
{
    if (!reader->info.time_base.num)
        return number;
    return reader->seek && number > 0 ? reader->timestamp_of(reader, number) : reader->info.first_timestamp;
}

void video_reader_close(VideoReader *reader)
{
    if (!reader)
        return;
    if (reader->release)
        reader->release(reader);
    if (reader->owns_file)
        input_close(reader->file);
    picture_destroy(&reader->first);
    history_clear(&reader->held);
    free(reader);
}
