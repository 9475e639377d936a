/* Mosaics as cameras write them: frame after frame, perhaps packed, big-endian or with padded rows. */
#ifndef CLI_IO_RAW_MOSAIC_H
#define CLI_IO_RAW_MOSAIC_H

#include "io/formats.h"

typedef struct RawMosaicReader {
    VideoReader base;
    uint32_t padding; /* bytes after each row */
    bool is_big_endian;
    int64_t stated_frames; /* if not 0, what follows so many is no picture */
    const char *advice;    /* for a frame that is cut off */
} RawMosaicReader;

/* VideoReader.read for such a reader. */
ReadResult raw_mosaic_read(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp);

/* Without a header. MIPI's packing is delivered as it is, in a picture of its bytes. */
VideoReader *raw_mosaic_reader_open(FILE *file, const char *name, const InputOptions *options);
VideoReader *ser_reader_open(FILE *file, const char *name);

#endif
