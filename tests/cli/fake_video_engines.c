/* NVDEC and NVENC for the emulated driver, put between the program and FFmpeg's libraries by the linker.
 * Software does the coding, and frames pass through one surface in device memory, in the order of the
 * device's stream. With WITHOUT_VIDEO_ENGINES in the environment, FFmpeg meets the emulated driver as it is.
 */
#include <stdlib.h>

#include "image/samples.h"
#include "io/ffmpeg/gpu.h"
#include "io/ffmpeg/pixels.h"
#include "tests/support/wrap.h"

enum { MOST_ENGINES = 8, LEAST_WIDTH = 48 };

typedef struct Engine {
    const AVHWDeviceContext *device;
    MotioninterpContext *context;
    MotioninterpPicture surface;
    enum AVPixelFormat (*ask)(AVCodecContext *codec, const enum AVPixelFormat *offers);
    atomic_int format; /* for which the program has chosen the device */
} Engine;

static Engine engines[MOST_ENGINES];

static void check(bool holds)
{
    if (!holds)
        abort();
}

static Engine *engine_of(const void *device)
{
    Engine *engine = engines;
    while (engine->device != device)
        check(++engine < engines + MOST_ENGINES);
    return engine;
}

static void free_engine(AVHWDeviceContext *device)
{
    Engine *engine = engine_of(device);
    motioninterp_picture_free(&engine->surface);
    motioninterp_context_destroy(engine->context);
    *engine = (Engine){0};
}

WRAP(int, av_hwdevice_ctx_init, (AVBufferRef * reference))
{
    if (getenv("WITHOUT_VIDEO_ENGINES"))
        return real_av_hwdevice_ctx_init(reference);
    AVHWDeviceContext *device = (AVHWDeviceContext *)reference->data;
    const AVCUDADeviceContext *cuda = device->hwctx;
    Engine *engine = engine_of(NULL);
    *engine = (Engine){device, .format = AV_PIX_FMT_NONE};
    device->free = free_engine;
    const MotioninterpContextOptions options =
        MOTIONINTERP_CONTEXT_OPTIONS(.threads = 1, .cuda_context = cuda->cuda_ctx,
                                     .cuda_stream = cuda->stream);
    check(motioninterp_context_create(&options, &engine->context, NULL) == MOTIONINTERP_OK);
    return 0;
}

static MotioninterpPicture view_of(const AVFrame *frame)
{
    VideoInfo info = {.width = (uint32_t)frame->width, .height = (uint32_t)frame->height};
    pixel_format_choose(frame->format, false, &info);
    MotioninterpPicture view = video_picture(&info);
    for (int i = 0; i < MOTIONINTERP_MAX_PLANES; i++) {
        view.data[i] = frame->data[i];
        view.stride[i] = frame->linesize[i];
    }
    return view;
}

static void point_at_surface(Engine *engine, AVFrame *frame, MotioninterpPicture shape)
{
    MotioninterpPicture *surface = &engine->surface;
    if (surface->width != shape.width || surface->height != shape.height) {
        motioninterp_picture_free(surface);
        *surface = shape;
        surface->memory = MOTIONINTERP_MEMORY_DEVICE;
        check(motioninterp_picture_alloc(engine->context, surface) == MOTIONINTERP_OK);
    }
    for (int i = 0; i < MOTIONINTERP_MAX_PLANES; i++) {
        frame->data[i] = surface->data[i];
        frame->linesize[i] = (int)surface->stride[i];
    }
    frame->format = AV_PIX_FMT_CUDA;
}

/* Decoding. */

static enum AVPixelFormat offer_formats(AVCodecContext *codec, const enum AVPixelFormat *real_offers)
{
    (void)real_offers;
    Engine *engine = engine_of(codec->hw_device_ctx->data);
    const enum AVPixelFormat offers[] = {AV_PIX_FMT_CUDA, codec->sw_pix_fmt, AV_PIX_FMT_NONE};
    if (engine->ask(codec, offers) != AV_PIX_FMT_CUDA)
        return offers[1];
    if (codec->width < LEAST_WIDTH) {
        av_log(codec, AV_LOG_ERROR, "Video width %d not within range\n", codec->width);
        return engine->ask(codec, offers + 1);
    }
    engine->format = offers[1];
    return offers[1];
}

WRAP(int, avcodec_receive_frame, (AVCodecContext * codec, AVFrame *frame))
{
    const int error = real_avcodec_receive_frame(codec, frame);
    if (error < 0 || !codec->hw_device_ctx)
        return error;
    Engine *engine = engine_of(codec->hw_device_ctx->data);
    if (frame->format == engine->format && frame->width >= LEAST_WIDTH) {
        const MotioninterpPicture planar = view_of(frame);
        MotioninterpPicture packed = planar;
        packed.format = planar.format == MOTIONINTERP_FORMAT_YUV420   ? MOTIONINTERP_FORMAT_NV12
                        : planar.format == MOTIONINTERP_FORMAT_YUV422 ? MOTIONINTERP_FORMAT_NV16
                                                                      : MOTIONINTERP_FORMAT_YUV444_MSB;
        point_at_surface(engine, frame, packed);
        check((frame->hw_frames_ctx = av_buffer_alloc(1)) && picture_create(&packed) &&
              motioninterp_picture_repack(engine->context, &packed, &planar) == MOTIONINTERP_OK &&
              motioninterp_picture_copy(engine->context, &engine->surface, &packed) == MOTIONINTERP_OK);
        picture_destroy(&packed);
    }
    return av_frame_apply_cropping(frame, 0);
}

/* Encoding: x264 stands in, and takes NV12. */

WRAP(const AVCodec *, avcodec_find_encoder_by_name, (const char *name))
{
    return real_avcodec_find_encoder_by_name(name && strcmp(name, "h264_nvenc") == 0 ? "libx264" : name);
}

WRAP(const AVCodecHWConfig *, avcodec_get_hw_config, (const AVCodec *codec, int index))
{
    static const AVCodecHWConfig cuda = {AV_PIX_FMT_CUDA};
    return strcmp(codec->name, "libx264") == 0 && index == 0 ? &cuda
                                                             : real_avcodec_get_hw_config(codec, index);
}

WRAP(int, av_hwframe_ctx_init, (AVBufferRef * pool))
{
    return ((AVHWFramesContext *)pool->data)->sw_format == AV_PIX_FMT_NV12 ? 0 : AVERROR(ENOSYS);
}

WRAP(int, av_hwframe_get_buffer, (AVBufferRef * reference, AVFrame *frame, int flags))
{
    (void)flags;
    const AVHWFramesContext *pool = (AVHWFramesContext *)reference->data;
    point_at_surface(engine_of(pool->device_ctx), frame,
                     (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_NV12,
                                                               .width = pool->width, .height = pool->height));
    return (frame->hw_frames_ctx = av_buffer_ref(reference)) ? 0 : AVERROR(ENOMEM);
}

WRAP(int, avcodec_send_frame, (AVCodecContext * codec, const AVFrame *frame))
{
    if (!frame || !codec->hw_frames_ctx)
        return real_avcodec_send_frame(codec, frame);
    check(frame->format == AV_PIX_FMT_CUDA);
    const Engine *engine = engine_of(((AVHWFramesContext *)frame->hw_frames_ctx->data)->device_ctx);
    AVFrame *copy = av_frame_alloc();
    check(copy && av_frame_copy_props(copy, frame) >= 0);
    copy->format = codec->pix_fmt = AV_PIX_FMT_NV12;
    copy->width = frame->width;
    copy->height = frame->height;
    check(av_frame_get_buffer(copy, 0) >= 0);
    MotioninterpPicture view = view_of(copy);
    view.format = MOTIONINTERP_FORMAT_NV12;
    check(motioninterp_picture_copy(engine->context, &view, &engine->surface) == MOTIONINTERP_OK);
    const int error = real_avcodec_send_frame(codec, copy);
    av_frame_free(&copy);
    return error;
}

/* Both. */

WRAP(int, avcodec_open2, (AVCodecContext * codec, const AVCodec *kind, AVDictionary **options))
{
    if (codec->hw_device_ctx) {
        engine_of(codec->hw_device_ctx->data)->ask = codec->get_format;
        codec->get_format = offer_formats;
        codec->apply_cropping = 0;
    }
    AVBufferRef *pool = codec->hw_frames_ctx;
    if (!pool)
        return real_avcodec_open2(codec, kind, options);
    codec->hw_frames_ctx = NULL;
    codec->pix_fmt = AV_PIX_FMT_NV12;
    const int error = real_avcodec_open2(codec, kind, options);
    codec->hw_frames_ctx = pool;
    codec->pix_fmt = AV_PIX_FMT_CUDA;
    return error;
}
