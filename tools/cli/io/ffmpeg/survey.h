/* What a writer must know of the streams before their packets come. */
#ifndef CLI_IO_FFMPEG_SURVEY_H
#define CLI_IO_FFMPEG_SURVEY_H

#include "io/ffmpeg/demuxer.h"

/* All streams of the file. Some formats describe a stream only when it starts; unless they come through a
 * pipe, this reads them to the end. */
const AVFormatContext *demuxer_survey(Demuxer *demuxer);

#endif
