/* What goes from one container to the next without packets. */
#ifndef CLI_IO_FFMPEG_METADATA_H
#define CLI_IO_FFMPEG_METADATA_H

#include "io/ffmpeg/muxer.h"
#include "io/ffmpeg/placing.h"

/* Copies tags, except those about the old encoding. */
void tags_copy(AVDictionary **to, const AVDictionary *from);
bool chapters_copy(AVFormatContext *to, const AVFormatContext *from, const Placing *placing);
/* Adds cover art as Matroska keeps it: as an attached file. */
bool cover_attach(Muxer *muxer, const AVStream *source);

#endif
