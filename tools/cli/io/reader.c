#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "console/report.h"
#include "io/container.h"

bool reader_check_size(const char *name, int64_t width, int64_t height)
{
    if (width >= 1 && width <= MOTIONINTERP_MAX_SIDE && height >= 1 && height <= MOTIONINTERP_MAX_SIDE)
        return true;
    return fail("%s is %" PRId64 "x%" PRId64 ", but each side must be 1 to %d pixels", name, width, height,
                MOTIONINTERP_MAX_SIDE);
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

static VideoReader *open_by_content(FILE *file, const char *name, const InputOptions *options)
{
    char magic[4] = {0};
    const size_t got = input_peek(file, magic, sizeof magic);
    const FileKind named = file_kind_of(name);
    if (memcmp(magic, "YUV4", 4) == 0)
        return y4m_reader_open(file, name);
    if (named == KIND_RAW || (named == KIND_UNKNOWN && options->width))
        return raw_reader_open(file, name, options);
    if (magic[0] == 'P' && magic[1] && strchr("2356", magic[1]) &&
        (isspace((unsigned char)magic[2]) || magic[2] == '#'))
        return pnm_reader_open(file, name);
    if (got == 0)
        fail("cannot read %s: %s", name, ferror(file) ? strerror(errno) : "it is empty");
    else if (named == KIND_Y4M)
        fail("%s is not Y4M: it does not start with YUV4MPEG2", name);
    else
        return container_reader_open(file, name, options);
    return NULL;
}

VideoReader *file_reader_open(const char *path, const InputOptions *options)
{
    FILE *file = input_open(path);
    if (!file)
        return NULL;
    VideoReader *reader = open_by_content(file, file == stdin ? "standard input" : path, options);
    if (reader)
        reader->owns_file = true;
    else
        input_close(file);
    return reader;
}

VideoReader *video_reader_open(const char *path, const InputOptions *options)
{
    const bool is_sequence = is_sequence_pattern(path) && access(path, F_OK) != 0;
    VideoReader *reader = is_sequence ? sequence_reader_open(path, options) : file_reader_open(path, options);
    if (reader && options->rate.num) {
        reader->info.rate = options->rate;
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

ReadResult video_read(VideoReader *reader, const MotioninterpPicture *picture, int64_t *timestamp)
{
    int64_t stated = reader->next;
    const ReadResult result = reader->read(reader, picture, &stated);
    if (timestamp)
        *timestamp = reader->info.time_base.num ? stated : reader->next;
    reader->next += result == READ_FRAME;
    return result;
}

bool video_reader_seek(VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    return !reader->seek || reader->seek(reader, timestamp, preroll);
}

void video_reader_close(VideoReader *reader)
{
    if (!reader)
        return;
    if (reader->release)
        reader->release(reader);
    if (reader->owns_file)
        input_close(reader->file);
    free(reader);
}
