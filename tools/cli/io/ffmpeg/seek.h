/* Finds the place in a container from which a range can be decoded. */
#ifndef CLI_IO_FFMPEG_SEEK_H
#define CLI_IO_FFMPEG_SEEK_H

#include "io/ffmpeg/demuxer.h"

/* A second demuxer of the same file, whose next key frame lies at least `preroll` frames before the last
 * frame up to `timestamp`, and after `first_timestamp`. It sets `key_timestamp`. NULL, without a message, if
 * there is no such place or the file cannot be trusted to seek. */
Demuxer *demuxer_open_at(const Demuxer *original, int64_t first_timestamp, int64_t timestamp,
                         uint32_t preroll, int64_t *key_timestamp);

/* How many frames of a regular file lie from one timestamp to just before another. It reads all packets up to
 * there. Negative, without a message, after a failure. */
int64_t demuxer_frames_between(const Demuxer *original, int64_t first, int64_t end);
/* When the frame of this number is decoded, which is no later than it is shown. `first` if seeking is of no
 * use. */
int64_t demuxer_decoding_time_of(const Demuxer *original, int64_t first, int64_t number);

#endif
