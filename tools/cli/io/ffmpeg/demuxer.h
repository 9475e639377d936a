/* The packets of a container, read from a FILE. FFmpeg never sees the file's name, and may open nothing else.
 */
#ifndef CLI_IO_FFMPEG_DEMUXER_H
#define CLI_IO_FFMPEG_DEMUXER_H

#include <libavutil/fifo.h>

#include "io/ffmpeg/libav.h"

enum { MAX_STREAMS = 1000, HEAD_BYTES = 1024 };

typedef struct Demuxer {
    AVFormatContext *format;
    AVStream *video;
    /* Of the first packet of each stream, in microseconds; AV_NOPTS_VALUE until one has been seen. */
    int64_t first_times[MAX_STREAMS];
    bool changes_form[MAX_STREAMS]; /* after a survey: AAC whose sample rate or channels change */
    int ending;      /* once the packets have run out: AVERROR_EOF, or what stopped the reading */
    bool is_damaged; /* in a way that no packet has been marked for */

    atomic_int complaints;
    bool marks_next;
    struct Demuxer *surveyed;        /* may be NULL */
    int64_t next_times[MAX_STREAMS]; /* of sound, in its ticks */
    AVFifo *ahead;
    size_t ahead_bytes;
    AVIOContext *io;
    FILE *file;
    const char *name;
    int64_t start, position, size; /* several demuxers can share a regular file; in others, size is -1 */
    int64_t last_packet_at;        /* the furthest byte at which one has started */
    uint8_t head[HEAD_BYTES];
} Demuxer;

/* NULL after a failure. */
Demuxer *demuxer_open(FILE *file, const char *name);
/* A second demuxer of a regular file. If it `surveys`, it has been through all of it and knows all streams.
 * NULL, without a message, after a failure. */
Demuxer *demuxer_open_again(const Demuxer *original, bool surveys);
/* Accepts NULL. */
void demuxer_close(Demuxer *demuxer);

/* Whether the format is one of `names`, which are separated by commas. */
bool demuxer_kind_is(const Demuxer *demuxer, const char *names);
/* Whether it is made for broadcast, where clocks restart and a recording may begin anywhere. */
bool demuxer_is_broadcast(const Demuxer *demuxer);
/* Still images have no rate or timestamps of their own. */
bool demuxer_holds_images(const Demuxer *demuxer);
/* A picture with more pixels cannot be in a file of this length, and must not be given memory. */
int64_t demuxer_most_pixels(const Demuxer *demuxer);

/* The packet that comes `index` after the next one. NULL beyond the end, and beyond some megabytes. The first
 * video packet after damage has AV_PKT_FLAG_CORRUPT. */
AVPacket *demuxer_peek(Demuxer *demuxer, size_t index);
/* The next packet, which is then the caller's. NULL at the end. */
AVPacket *demuxer_take(Demuxer *demuxer);

#endif
