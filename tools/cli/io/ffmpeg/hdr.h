/* Static HDR metadata, which may stand in the container or in the coded frames, and should stand in both. */
#ifndef CLI_IO_FFMPEG_HDR_H
#define CLI_IO_FFMPEG_HDR_H

#include <libavutil/mastering_display_metadata.h>

#include "io/ffmpeg/libav.h"

typedef struct Hdr {
    bool has_display, has_light;
    bool has_hdr10plus, has_dolby_vision; /* these describe single frames, and are not in here */
    AVMasteringDisplayMetadata display;
    AVContentLightMetadata light;
} Hdr;

Hdr hdr_find(const AVStream *stream, const AVFrame *frame);
/* Before the encoder is opened with `options`. */
void hdr_tell_encoder(const Hdr *hdr, AVCodecContext *encoder, AVDictionary **options);
bool hdr_tell_stream(const Hdr *hdr, AVStream *stream);

#endif
