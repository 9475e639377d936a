/* Decoding on the GPU: whether to, and what becomes of its frames. */
#ifndef CLI_IO_FFMPEG_NVDEC_H
#define CLI_IO_FFMPEG_NVDEC_H

#include "io/ffmpeg/demuxer.h"
#include "io/ffmpeg/gpu.h"
#include "io/video.h"

/* Start it zeroed. It must not move. */
typedef struct Nvdec {
    Gpu gpu;                    /* open if NVDEC decodes */
    enum AVPixelFormat format;  /* that software would give for the first frame; NVDEC gets no other */
    atomic_bool has_offer;      /* the decoder's latest question was answered with NVDEC */
    MotioninterpPicture planar; /* on the device, for a frame on its way to the host */
} Nvdec;

/* Before `codec` is opened: sets it up for NVDEC, or leaves it and notes why. False after a failure, such as
 * that the options demand NVDEC in vain. */
bool nvdec_start(Nvdec *nvdec, AVCodecContext *codec, Demuxer *demuxer, const InputOptions *options);
/* After the decoder and its frames have gone. */
void nvdec_free(Nvdec *nvdec);

bool frame_is_on_device(const AVFrame *frame);
/* For every frame from the decoder: crops it, and gives it the format that software would have. It may still
 * be on the device. */
bool nvdec_settle(Nvdec *nvdec, const AVStream *video, AVFrame *frame);
/* Brings such a frame to the host, if it is not there. */
bool nvdec_download(Nvdec *nvdec, AVFrame *frame);
/* Copies one that is on the device into a device picture of its format and size. */
bool nvdec_deliver(Nvdec *nvdec, const MotioninterpPicture *picture, const AVFrame *frame);

#endif
