/* The backend's GPU, as a decoder or an encoder uses it. FFmpeg and a context of the library's that is only
 * for this reader or writer both work on the backend's stream. So its thread never waits for the job's, and
 * frames change hands in the order of that stream. */
#ifndef CLI_IO_FFMPEG_GPU_H
#define CLI_IO_FFMPEG_GPU_H

#include <libavutil/hwcontext.h>

#include "io/ffmpeg/libav.h"

/* FFmpeg's header wants only these two of cuda.h, and leaves it out if its version is defined. */
#define CUDA_VERSION 0
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
#include <libavutil/hwcontext_cuda.h>

/* Start it zeroed. */
typedef struct Gpu {
    AVBufferRef *device;
    MotioninterpContext *context;
} Gpu;

/* Whether FFmpeg's libraries here can give `codec` frames in CUDA memory, or get them from it. */
bool codec_knows_cuda(const AVCodec *codec);

/* `backend` describes a CUDA context. False, without a message, with the cause in `obstacle`. */
bool gpu_open(Gpu *gpu, const MotioninterpContextInfo *backend, MotioninterpMessage *obstacle);
/* Leaves it zeroed. */
void gpu_close(Gpu *gpu);

/* The library's format for the layout in which NVDEC and NVENC hold planar YUV of this format. False if they
 * hold none such. */
bool gpu_layout(uint32_t planar, uint32_t *format);
/* A frame in CUDA memory, whose samples are those of a picture like `planar`. */
MotioninterpPicture gpu_picture(const AVFrame *frame, const MotioninterpPicture *planar);

#endif
