/* The packets of a container, read from a FILE. FFmpeg never sees the file's name, and may open nothing else.
 */
#ifndef CLI_IO_FFMPEG_DEMUXER_H
#define CLI_IO_FFMPEG_DEMUXER_H

#include "io/ffmpeg/libav.h"

typedef struct Demuxer {
    AVFormatContext *format;
    AVStream *video;
    atomic_int complaints;

    AVIOContext *io;
    FILE *file;
    const char *name;
    int64_t start, position, size; /* in a regular file, which several demuxers can share; else size is -1 */
} Demuxer;

/* NULL after a failure. */
Demuxer *demuxer_open(FILE *file, const char *name);
/* A second demuxer of the same file, whose next key frame lies at least `preroll` frames before the last
 * frame up to `timestamp`, and after `first_timestamp`. It sets `key_timestamp`. NULL, without a message, if
 * there is no such place or the file cannot be trusted to seek. */
Demuxer *demuxer_open_at(const Demuxer *original, int64_t first_timestamp, int64_t timestamp,
                         uint32_t preroll, int64_t *key_timestamp);
void demuxer_close(Demuxer *demuxer);

/* Makes the timestamps of one stream rise, where recordings were joined or a clock jumped. */
typedef struct Timeline {
    AVRational time_base;
    bool may_leap; /* the format allows forward jumps that are no pause */
    bool started;
    int64_t last, offset;
} Timeline;

Timeline timeline_of(const Demuxer *demuxer, const AVStream *stream);
/* Corrects `timestamp`, which may be missing; `step` is the usual distance. False if it still does not rise.
 */
bool timeline_place(Timeline *timeline, int64_t *timestamp, int64_t step);

#endif
