#include "io/ffmpeg/nvenc.h"

#include "io/ffmpeg/colour.h"

/* AV_PIX_FMT_NONE if the pictures must be padded or converted, which is done on the host. */
static enum AVPixelFormat device_layout(const AVCodecContext *encoder, const VideoInfo *info)
{
    const VideoInfo stored = colour_before_encoder(encoder, info);
    if (info->format != MOTIONINTERP_FORMAT_YUV420 || video_needs_converting(&stored, info) ||
        encoder->width != (int)info->width || encoder->height != (int)info->height)
        return AV_PIX_FMT_NONE;
    if (info->depth == 8 && (encoder->pix_fmt == AV_PIX_FMT_YUV420P || encoder->pix_fmt == AV_PIX_FMT_NV12))
        return AV_PIX_FMT_NV12;
    return info->depth == 10 && encoder->pix_fmt == AV_PIX_FMT_P010 ? AV_PIX_FMT_P010 : AV_PIX_FMT_NONE;
}

/* The pool grows to as many frames as the encoder holds. */
static bool make_pool(const Gpu *gpu, AVCodecContext *encoder, enum AVPixelFormat layout)
{
    if (!(encoder->hw_frames_ctx = av_hwframe_ctx_alloc(gpu->device)))
        return fail("out of memory");
    AVHWFramesContext *pool = (AVHWFramesContext *)encoder->hw_frames_ctx->data;
    pool->format = encoder->pix_fmt = AV_PIX_FMT_CUDA;
    pool->sw_format = layout;
    pool->width = encoder->width;
    pool->height = encoder->height;
    const int error = av_hwframe_ctx_init(encoder->hw_frames_ctx);
    return error >= 0 || libav_fail(error, "cannot make frames on the GPU for %s", encoder->codec->name);
}

bool nvenc_start(Gpu *gpu, AVCodecContext *encoder, const WriteRequest *request)
{
    if (!request->options->backend || !codec_knows_cuda(encoder->codec))
        return true;
    MotioninterpContext *context = backend_start(request->options->backend);
    if (!context)
        return false;
    const MotioninterpContextInfo backend = context_describe(context);
    if (backend.backend != MOTIONINTERP_BACKEND_CUDA)
        return true;
    const enum AVPixelFormat layout = device_layout(encoder, request->info);
    MotioninterpMessage obstacle = {"they need converting or padding, or are not 4:2:0 at 8 or 10 bits"};
    if (layout != AV_PIX_FMT_NONE && gpu_open(gpu, &backend, &obstacle)) {
        note("%s gets its frames on the GPU.", encoder->codec->name);
        return make_pool(gpu, encoder, layout);
    }
    note("%s gets its frames through the host: %s.", encoder->codec->name, obstacle.text);
    return true;
}

bool nvenc_fill(const Gpu *gpu, const AVCodecContext *encoder, AVFrame *frame,
                const MotioninterpPicture *picture)
{
    const int error = av_hwframe_get_buffer(encoder->hw_frames_ctx, frame, 0);
    if (error < 0)
        return libav_fail(error, "cannot make a frame on the GPU for %s", encoder->codec->name);
    const MotioninterpPicture target = gpu_picture(frame, picture);
    return library_ok(gpu->context, motioninterp_picture_repack(gpu->context, &target, picture));
}
