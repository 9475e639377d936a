/* Frames without a header. Y4M stores its frames the same way. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "console/report.h"
#include "image/samples.h"
#include "io/raw_mosaic.h"

typedef struct RawWriter {
    VideoWriter base;
    bool green_first;
} RawWriter;

static MotioninterpPicture in_file_order(const MotioninterpPicture *picture, bool green_first)
{
    MotioninterpPicture view = *picture;
    for (int i = 0; green_first && picture->format == MOTIONINTERP_FORMAT_RGB_PLANAR && i < 3; i++) {
        view.data[i] = picture->data[(i + 1) % 3];
        view.stride[i] = picture->stride[(i + 1) % 3];
    }
    return view;
}

static int64_t frame_bytes(const VideoInfo *info)
{
    const MotioninterpPicture shape = video_picture(info);
    return (int64_t)picture_bytes(&shape);
}

static bool fail_length(const char *name, const VideoInfo *info, int64_t length)
{
    return fail("%s has %" PRId64 " bytes, which is no multiple of the %" PRId64
                " bytes of a %ux%u %s frame at "
                "%u bits; is --size, --pixel-format or --depth wrong?",
                name, length, frame_bytes(info), info->width, info->height,
                motioninterp_format_name(info->format), info->depth);
}

static ReadResult read_frame(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    (void)stamp;
    const MotioninterpPicture view = in_file_order(picture, reader->green_first);
    const int64_t got = (int64_t)planes_read(reader->file, &view), wanted = frame_bytes(&reader->info);
    if (got == wanted)
        return READ_FRAME;
    if (got == 0 && !ferror(reader->file))
        return READ_END;
    return reader_fail_short(reader, "; is --size, --pixel-format or --depth wrong?");
}

static bool seek(VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    reader->next = reader_seek_target(reader, timestamp, preroll);
    return fseeko(reader->file, reader->next * frame_bytes(&reader->info), SEEK_CUR) == 0 ||
           fail("cannot seek in %s: %s", reader->name, strerror(errno));
}

VideoReader *raw_reader_open(FILE *file, const char *name, const InputOptions *options)
{
    if (!options->width) {
        fail_usage("%s is raw, without a header: give --size WxH, and --pixel-format or --depth as needed",
                   name);
        return NULL;
    }
    if (!reader_check_size(name, options->width, options->height))
        return NULL;
    if (options->wants_mosaic && options->format == MOTIONINTERP_FORMAT_GRAY)
        return raw_mosaic_reader_open(file, name, options);
    if (options->pattern) {
        fail_usage("--pixel-format names a Bayer mosaic; make colour pictures of %s with demosaic first",
                   name);
        return NULL;
    }
    VideoInfo info = {options->format, options->depth ? options->depth : 8, options->width, options->height};
    const int64_t length = input_remaining(file);
    if (length > 0 && length % frame_bytes(&info) != 0) {
        fail_length(name, &info, length);
        return NULL;
    }
    info.frames = length > 0 ? length / frame_bytes(&info) : 0;
    VideoReader *reader = allocate(1, sizeof *reader);
    if (reader)
        *reader = (VideoReader){info,
                                KIND_RAW,
                                name,
                                file,
                                .green_first = options->green_first,
                                .read = read_frame,
                                .seek = length > 0 ? seek : NULL};
    return reader;
}

static bool write_frame(VideoWriter *writer, const MotioninterpPicture *picture)
{
    const MotioninterpPicture view = in_file_order(picture, ((RawWriter *)writer)->green_first);
    return planes_write(writer->output, &view);
}

VideoWriter *raw_writer_open(OutputFile *output, const WriteRequest *request)
{
    (void)output;
    RawWriter *writer = allocate(1, sizeof *writer);
    if (!writer)
        return NULL;
    writer->base = (VideoWriter){.stored = *request->info, .write = write_frame};
    writer->green_first = request->source && request->source->green_first;
    return &writer->base;
}
