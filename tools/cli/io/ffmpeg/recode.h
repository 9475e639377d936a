/* Sound and text subtitles that the output container cannot hold as they are, such as AAC in WebM or SRT in
 * MP4, and sound that changes its speed. */
#ifndef CLI_IO_FFMPEG_RECODE_H
#define CLI_IO_FFMPEG_RECODE_H

#include "io/ffmpeg/muxer.h"

typedef struct Recoder Recoder;

/* NULL, without a message, if `source` cannot be turned into anything that `kind` holds. `*reason` then says
 * why, or is NULL if `kind` holds nothing of the sort. */
Recoder *recoder_open(const AVStream *source, const AVOutputFormat *kind, const char **reason);
/* Makes sound follow the speeds of an edit. Its packets then have the source's times, from the edit's start.
 */
bool recoder_follow(Recoder *recoder, const Edit *edit);
const AVCodecContext *recoder_encoder(const Recoder *recoder);
/* `packet` has the source's time base; NULL at the end. What cannot be decoded is passed over. */
bool recoder_write(Recoder *recoder, Muxer *muxer, const AVStream *stream, AVPacket *packet);
/* Accepts NULL. */
void recoder_free(Recoder *recoder);

#endif
