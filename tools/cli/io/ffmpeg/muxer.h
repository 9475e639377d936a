/* A container being written to an OutputFile. FFmpeg sees only the extension of its name. */
#ifndef CLI_IO_FFMPEG_MUXER_H
#define CLI_IO_FFMPEG_MUXER_H

#include "io/ffmpeg/frame_times.h"
#include "io/ffmpeg/hdr10plus.h"
#include "io/formats.h"

typedef struct Muxer {
    AVFormatContext *format;
    AVIOContext *io;
    OutputFile *output;
    int64_t *last_times;    /* of each stream, once started */
    Hdr10Plus hdr10plus;    /* for the frames of an HEVC encoder */
    FrameTimes frame_times; /* of the video; without any, its frames are evenly spaced */
    int write_error;        /* an errno value */
} Muxer;

/* By --output-format or the extension. NULL, without a message, if there is none. */
const AVOutputFormat *muxer_kind(const char *path, const OutputOptions *options);
/* Whether `kind` is one of `names`, which are separated by commas. */
bool muxer_kind_is(const AVOutputFormat *kind, const char *names);
#define MP4_KINDS "mp4,mov,ipod,3gp,3g2"
/* False if its sound has no timestamps, and simply runs from the start. */
bool muxer_kind_times_sound(const AVOutputFormat *kind);
/* Whether `kind` takes a stream as it is. */
bool muxer_kind_holds(const AVOutputFormat *kind, const AVCodecParameters *parameters);

/* `muxer` starts zeroed, must not move, and needs muxer_free() after a failure too. */
bool muxer_open(Muxer *muxer, OutputFile *output, const AVOutputFormat *kind);
/* NULL after a failure. */
AVStream *muxer_add_stream(Muxer *muxer);
bool muxer_start(Muxer *muxer);
/* Takes the packet's content, whose times are in `time_base`. */
bool muxer_write(Muxer *muxer, const AVStream *stream, AVPacket *packet, AVRational time_base);
/* Sends `frame`, or NULL at the end, and writes what comes out `delay` microseconds later. */
bool muxer_encode(Muxer *muxer, const AVStream *stream, AVCodecContext *encoder, const AVFrame *frame,
                  int64_t delay);
/* Writes the packets that are waiting for those of other streams. */
bool muxer_flush(Muxer *muxer);
bool muxer_finish(Muxer *muxer);
void muxer_free(Muxer *muxer);

#endif
