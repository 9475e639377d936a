#include "io/raw_mosaic.h"

#include <inttypes.h>

#include "image/mosaic.h"
#include "image/samples.h"

#define ADVICE "; is --size, --pixel-format or --depth wrong, or do padded rows need --stride?"

/* Drivers and image processors pad rows to a power of two up to this. */
enum { GREATEST_ALIGNMENT = 256 };

static void pass_over(FILE *file, size_t bytes)
{
    char ignored[GREATEST_ALIGNMENT];
    for (size_t got = 1; bytes && got; bytes -= got)
        got = fread(ignored, 1, bytes < sizeof ignored ? bytes : sizeof ignored, file);
}

/* Some cameras leave out the padding of the very last row. */
static size_t read_padded(const RawMosaicReader *reader, const MotioninterpPicture *picture)
{
    size_t got = 0;
    for (uint32_t y = 0; y < picture->height; y++) {
        const MotioninterpPicture row = picture_crop(picture, 0, (int)y, (int)picture->width, 1);
        got += planes_read(reader->base.file, &row);
        pass_over(reader->base.file, reader->padding);
    }
    return got;
}

ReadResult raw_mosaic_read(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    (void)stamp;
    const RawMosaicReader *reader = (RawMosaicReader *)base;
    if (reader->stated_frames && base->next == reader->stated_frames)
        return READ_END;
    const size_t got = reader->padding ? read_padded(reader, picture) : planes_read(base->file, picture);
    if (got < picture_bytes(picture))
        return got || ferror(base->file) || reader->stated_frames ? reader_fail_short(base, reader->advice)
                                                                  : READ_END;
    if (reader->is_big_endian && picture->depth > 8)
        mosaic_swap_bytes(picture);
    return READ_FRAME;
}

/* The least aligned stride above `above` with which `length` bytes are whole frames; 0 if there is none. */
static int64_t fitting_stride(int64_t row_bytes, int64_t height, int64_t length, int64_t above)
{
    for (int64_t alignment = 1; alignment <= GREATEST_ALIGNMENT; alignment *= 2) {
        const int64_t stride = (row_bytes + alignment - 1) / alignment * alignment;
        if (stride > above && stride < 2 * row_bytes && length % (stride * height) == 0)
            return stride;
    }
    return 0;
}

/* 0 after a failure. Unpacked rows that fit as they are count as unpadded; packed ones seldom are. */
static int64_t find_stride(const char *name, const InputOptions *options, int64_t row_bytes, int64_t length)
{
    if (options->stride && options->stride < row_bytes)
        return fail_usage("--stride is %u, but a row of %u samples takes %" PRId64 " bytes", options->stride,
                          options->width, row_bytes);
    if (options->stride || length <= 0)
        return options->stride ? options->stride : row_bytes;
    const int64_t stride = fitting_stride(row_bytes, options->height, length, 0);
    if (!stride || (stride == row_bytes && options->packing != MOTIONINTERP_PACKING_MIPI))
        return row_bytes;
    const int64_t other = fitting_stride(row_bytes, options->height, length, stride);
    if (other)
        return fail_usage("the length of %s fits rows of %" PRId64 " bytes and of %" PRId64
                          "; give the camera's as --stride",
                          name, stride, other);
    return stride;
}

static bool describe(const char *name, const InputOptions *options, VideoInfo *info)
{
    *info = (VideoInfo){MOTIONINTERP_FORMAT_GRAY, options->depth ? options->depth : 8, options->width,
                        options->height, .sensor.pattern = options->pattern};
    if (options->packing != MOTIONINTERP_PACKING_MIPI)
        return true;
    if (info->depth != 10 && info->depth != 12)
        return fail_usage("--packing mipi needs --depth 10 or 12");
    info->width = MOTIONINTERP_MIPI_ROW_BYTES(info->width, info->depth);
    info->depth = 8;
    return info->width <= MOTIONINTERP_MAX_SIDE ||
           fail("a packed row of %s has %u bytes, but at most %d are possible", name, info->width,
                MOTIONINTERP_MAX_SIDE);
}

VideoReader *raw_mosaic_reader_open(FILE *file, const char *name, const InputOptions *options)
{
    VideoInfo info;
    if (!describe(name, options, &info))
        return NULL;
    const int64_t row_bytes = (int64_t)info.width * (info.depth > 8 ? 2 : 1), length = input_remaining(file);
    const int64_t stride = find_stride(name, options, row_bytes, length);
    if (!stride)
        return NULL;
    const int64_t frame_bytes = stride * info.height, padding = stride - row_bytes;
    if (length > 0 && length % frame_bytes != 0 && (length + padding) % frame_bytes != 0) {
        fail("%s has %" PRId64 " bytes, which is no multiple of the %" PRId64
             " bytes of %u rows of %" PRId64 ADVICE,
             name, length, frame_bytes, info.height, stride);
        return NULL;
    }
    info.frames = length > 0 ? (length + padding) / frame_bytes : 0;
    info.sensor.found_stride = padding && !options->stride ? (uint32_t)stride : 0;
    RawMosaicReader *reader = allocate(1, sizeof *reader);
    if (!reader)
        return NULL;
    *reader = (RawMosaicReader){{info, KIND_RAW, name, file, .read = raw_mosaic_read},
                                (uint32_t)padding,
                                options->is_big_endian,
                                .advice = ADVICE};
    return &reader->base;
}
