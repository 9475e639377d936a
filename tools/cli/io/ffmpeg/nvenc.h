/* Giving an NVENC encoder its frames on the device. */
#ifndef CLI_IO_FFMPEG_NVENC_H
#define CLI_IO_FFMPEG_NVENC_H

#include "io/ffmpeg/gpu.h"
#include "io/formats.h"

/* Just before any encoder is opened. If it can take the pictures on the device as they are, this opens `gpu`
 * and makes AV_PIX_FMT_CUDA its format. False after a failure. */
bool nvenc_start(Gpu *gpu, AVCodecContext *encoder, const WriteRequest *request);
/* Gives `frame` device memory, and the samples of a device picture. */
bool nvenc_fill(const Gpu *gpu, const AVCodecContext *encoder, AVFrame *frame,
                const MotioninterpPicture *picture);

#endif
