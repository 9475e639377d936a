/* HDR10+ describes each frame in an SEI message of HEVC, which FFmpeg's encoders do not all write. The
 * messages are lifted out of the source's packets, and each new frame gets that of the source frame before
 * it. */
#ifndef CLI_IO_FFMPEG_HDR10PLUS_H
#define CLI_IO_FFMPEG_HDR10PLUS_H

#include "io/ffmpeg/libav.h"

/* A packet with the same times and stream that holds only the message; NULL if there is none. */
AVPacket *hdr10plus_extract(const AVCodecParameters *parameters, const AVPacket *packet);

enum { HDR10PLUS_WINDOW = 1024 }; /* source frames: more than any encoder holds back */

/* Start it zeroed. */
typedef struct Hdr10Plus {
    AVPacket *messages[HDR10PLUS_WINDOW];
    size_t count;
} Hdr10Plus;

/* Takes a message whose `pts` has been changed to microseconds from the first frame. */
void hdr10plus_add(Hdr10Plus *store, AVPacket *message);
/* Puts the message that is due into a packet from an HEVC encoder. */
bool hdr10plus_insert(const Hdr10Plus *store, AVPacket *packet, AVRational time_base);
void hdr10plus_clear(Hdr10Plus *store);

#endif
