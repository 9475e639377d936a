#include "io/ffmpeg/gpu.h"

bool codec_knows_cuda(const AVCodec *codec)
{
    const AVCodecHWConfig *config;
    for (int i = 0; (config = avcodec_get_hw_config(codec, i)); i++) {
        if (config->pix_fmt == AV_PIX_FMT_CUDA)
            return true;
    }
    return false;
}

bool gpu_open(Gpu *gpu, const MotioninterpContextInfo *backend, MotioninterpMessage *obstacle)
{
    libav_listen();
    int error = AVERROR(ENOMEM);
    if ((gpu->device = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA))) {
        AVCUDADeviceContext *cuda = ((AVHWDeviceContext *)gpu->device->data)->hwctx;
        cuda->cuda_ctx = backend->cuda_context;
        cuda->stream = backend->cuda_stream;
        error = av_hwdevice_ctx_init(gpu->device);
    }
    const MotioninterpContextOptions options =
        MOTIONINTERP_CONTEXT_OPTIONS(.threads = 1, .cuda_context = backend->cuda_context,
                                     .cuda_stream = backend->cuda_stream);
    if (error < 0)
        (void)snprintf(obstacle->text, sizeof obstacle->text, "FFmpeg's libraries cannot use the GPU (%s)",
                       libav_cause(error));
    else if (motioninterp_context_create(&options, &gpu->context, obstacle) == MOTIONINTERP_OK)
        return true;
    gpu_close(gpu);
    return false;
}

void gpu_close(Gpu *gpu)
{
    motioninterp_context_destroy(gpu->context);
    av_buffer_unref(&gpu->device);
    *gpu = (Gpu){0};
}

bool gpu_layout(uint32_t planar, uint32_t *format)
{
    *format = planar == MOTIONINTERP_FORMAT_YUV420   ? MOTIONINTERP_FORMAT_NV12
              : planar == MOTIONINTERP_FORMAT_YUV422 ? MOTIONINTERP_FORMAT_NV16
              : planar == MOTIONINTERP_FORMAT_YUV444 ? MOTIONINTERP_FORMAT_YUV444_MSB
                                                     : planar;
    return *format != planar;
}

MotioninterpPicture gpu_picture(const AVFrame *frame, const MotioninterpPicture *planar)
{
    MotioninterpPicture picture =
        MOTIONINTERP_PICTURE(.depth = planar->depth, .width = planar->width, .height = planar->height,
                             .memory = MOTIONINTERP_MEMORY_DEVICE);
    (void)gpu_layout(planar->format, &picture.format);
    for (int i = 0; i < MOTIONINTERP_MAX_PLANES; i++) {
        picture.data[i] = frame->data[i];
        picture.stride[i] = frame->linesize[i];
    }
    return picture;
}
