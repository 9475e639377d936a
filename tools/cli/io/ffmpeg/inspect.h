/* Questions about the samples of a decoded frame, in any pixel format. */
#ifndef CLI_IO_FFMPEG_INSPECT_H
#define CLI_IO_FFMPEG_INSPECT_H

#include "io/ffmpeg/libav.h"

bool frame_is_opaque(const AVFrame *frame);
/* Whether it has floating-point samples outside 0 to 1, which whole numbers cannot stand for. */
bool frame_exceeds_unit_range(const AVFrame *frame);

#endif
