/* The mosaics of a SER file, as astronomy's capture programs write it: a header, plain frames, and perhaps
 * their times. FFmpeg passes over its depth, and takes its flag for the byte order at its word. */
#include <string.h>
#include <unistd.h>

#include "image/mosaic.h"
#include "image/samples.h"
#include "io/raw_mosaic.h"

enum { SER_MONO = 0, SER_RGGB = 8, SER_BGGR = 11, SER_RGB = 100 };

typedef struct __attribute__((packed)) SerHeader {
    char magic[14];
    uint32_t camera, colour, byte_order, width, height, depth, frames;
    char names_and_dates[136];
} SerHeader;

static bool check_header(const char *name, const SerHeader *header)
{
    if (memcmp(header->magic, "LUCAM-RECORDER", sizeof header->magic) != 0 || header->depth < 1 ||
        header->depth > 16)
        return fail("%s does not start with a whole, sound SER header", name);
    if (header->colour >= SER_RGB)
        return fail("%s is in colour already, and holds no Bayer mosaic", name);
    if (header->colour != SER_MONO && (header->colour < SER_RGGB || header->colour > SER_BGGR))
        return fail("%s has SER's colour filter %u, which is no Bayer pattern of red, green and blue", name,
                    header->colour);
    return reader_check_size(name, header->width, header->height);
}

/* The mean rate, from the times after the frames, which count tenths of a microsecond. */
static MotioninterpRational stated_rate(FILE *file, int64_t frames, int64_t frame_bytes)
{
    uint64_t first, last;
    const off_t times = ftello(file) + frames * frame_bytes;
    if (frames < 2 || pread(fileno(file), &first, sizeof first, times) != sizeof first ||
        pread(fileno(file), &last, sizeof last, times + (frames - 1) * (off_t)sizeof last) != sizeof last ||
        last <= first)
        return (MotioninterpRational){0, 0};
    return rate_near((double)(frames - 1) * 1e7 / (double)(last - first));
}

/* It proves the size, and tells the byte order. The header's flag cannot: the format's description has 1 for
 * little-endian, but many programs write 0 for it. */
static bool read_first_frame(RawMosaicReader *reader)
{
    MotioninterpPicture *first = &reader->base.first;
    *first = video_picture(&reader->base.info);
    if (!picture_create(first))
        return false;
    const ReadResult result = raw_mosaic_read(&reader->base, first, NULL);
    if (result != READ_FRAME)
        return result == READ_END && fail("%s has no frames", reader->base.name);
    reader->is_big_endian = first->depth > 8 && mosaic_looks_swapped(first);
    if (reader->is_big_endian)
        mosaic_swap_bytes(first);
    return true;
}

VideoReader *ser_reader_open(FILE *file, const char *name)
{
    SerHeader header;
    if (fread(&header, sizeof header, 1, file) != 1)
        header = (SerHeader){0};
    RawMosaicReader *reader = check_header(name, &header) ? allocate(1, sizeof *reader) : NULL;
    if (!reader)
        return NULL;
    /* Fewer bits than 8 stand at the top of their byte. */
    VideoInfo info = {MOTIONINTERP_FORMAT_GRAY, header.depth < 8 ? 8 : header.depth, header.width,
                      header.height, .frames = header.frames};
    if (header.colour != SER_MONO)
        info.sensor.pattern = MOTIONINTERP_BAYER_RGGB + header.colour - SER_RGGB;
    const MotioninterpPicture shape = video_picture(&info);
    info.rate = stated_rate(file, info.frames, (int64_t)picture_bytes(&shape));
    /* A capture that was broken off states no frames. */
    *reader = (RawMosaicReader){{info, KIND_CONTAINER, name, file, .read = raw_mosaic_read},
                                .stated_frames = info.frames,
                                .advice = ""};
    if (read_first_frame(reader))
        return &reader->base;
    video_reader_close(&reader->base);
    return NULL;
}
