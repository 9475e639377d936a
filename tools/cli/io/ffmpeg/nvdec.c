#include "io/ffmpeg/nvdec.h"

#include "io/ffmpeg/describe.h"
#include "io/ffmpeg/pixels.h"

/* Enough to keep NVDEC's queue filled. Each thread costs one of its 32 surfaces. */
enum { THREADS = 3 };

/* False if NVDEC has no layout for this format. */
static bool planar_picture(enum AVPixelFormat format, int width, int height, MotioninterpPicture *picture)
{
    VideoInfo info = {.width = (uint32_t)width, .height = (uint32_t)height};
    pixel_format_choose(format, false, &info);
    *picture = video_picture(&info);
    return pixel_format_of(info.format, info.depth) == pixel_format_plain(format) &&
           gpu_layout(info.format, &(uint32_t){0});
}

/* The decoder asks at each change of format or size, and asks again without NVDEC if that cannot start. */
static enum AVPixelFormat choose_format(AVCodecContext *codec, const enum AVPixelFormat *offers)
{
    Nvdec *nvdec = ((AVHWDeviceContext *)codec->hw_device_ctx->data)->user_opaque;
    bool has_cuda = false;
    for (; offers[1] != AV_PIX_FMT_NONE; offers++)
        has_cuda |= *offers == AV_PIX_FMT_CUDA;
    const enum AVPixelFormat software = *offers;
    if (nvdec->format == AV_PIX_FMT_NONE)
        nvdec->format = software;
    has_cuda &= software == nvdec->format && planar_picture(software, 1, 1, &(MotioninterpPicture){0});
    nvdec->has_offer = has_cuda;
    return has_cuda ? AV_PIX_FMT_CUDA : software;
}

static bool attach(const Nvdec *nvdec, AVCodecContext *codec, int threads)
{
    codec->get_format = choose_format;
    codec->thread_count = threads;
    codec->hw_device_ctx = av_buffer_ref(nvdec->gpu.device);
    return codec->hw_device_ctx != NULL;
}

/* Only a decoder that has seen a frame knows whether the hardware takes it, and by then its number of threads
 * is fixed. So another one is tried first. */
static void try_first_frame(Nvdec *nvdec, const AVCodecContext *codec, Demuxer *demuxer)
{
    AVCodecContext *trial = avcodec_alloc_context3(codec->codec);
    if (trial && avcodec_parameters_to_context(trial, demuxer->video->codecpar) >= 0 &&
        attach(nvdec, trial, 1)) {
        trial->max_pixels = codec->max_pixels;
        trial->extra_hw_frames = THREADS;
        const bool is_open = avcodec_open2(trial, NULL, NULL) >= 0;
        const AVPacket *packet;
        for (size_t i = 0; is_open && nvdec->format == AV_PIX_FMT_NONE && (packet = demuxer_peek(demuxer, i));
             i++) {
            libav_listen();
            if (packet->stream_index == demuxer->video->index)
                (void)avcodec_send_packet(trial, packet);
        }
    }
    avcodec_free_context(&trial);
}

#define EXPLAIN(obstacle, ...) ((void)snprintf((obstacle)->text, sizeof(obstacle)->text, __VA_ARGS__), false)

/* Of the other codecs, some leave the rounding to each decoder. VP9 and AV1 may change their size between key
 * frames, which FFmpeg cannot follow with NVDEC. */
static bool is_worth_it(const AVCodecContext *codec, const Demuxer *demuxer, const InputOptions *options,
                        MotioninterpMessage *obstacle)
{
    if (!codec_is(codec->codec_id, "h264,hevc"))
        return EXPLAIN(obstacle, "NVDEC might not give the same bytes for %s",
                       avcodec_get_name(codec->codec_id));
    if (orientation_turns(stated_orientation(demuxer->video, &(AVFrame){0}, options->turning)))
        return EXPLAIN(obstacle, "its frames are turned upright on the host");
    return !options->host_step || EXPLAIN(obstacle, "%s", options->host_step);
}

static bool engage(Nvdec *nvdec, AVCodecContext *codec, Demuxer *demuxer, const InputOptions *options,
                   const MotioninterpContextInfo *backend, MotioninterpMessage *obstacle)
{
    const char *name = avcodec_get_name(codec->codec_id);
    if (!codec_knows_cuda(codec->codec))
        return EXPLAIN(obstacle, "FFmpeg's decoder %s has no NVDEC here", codec->codec->name);
    if ((options->decoder == DECODER_AUTO && !is_worth_it(codec, demuxer, options, obstacle)) ||
        !gpu_open(&nvdec->gpu, backend, obstacle))
        return false;
    ((AVHWDeviceContext *)nvdec->gpu.device->data)->user_opaque = nvdec;
    nvdec->format = AV_PIX_FMT_NONE;
    try_first_frame(nvdec, codec, demuxer);
    if (nvdec->format == AV_PIX_FMT_NONE)
        return EXPLAIN(obstacle, "no frame near its start can be decoded");
    if (!nvdec->has_offer)
        return EXPLAIN(obstacle, "NVDEC does not take this %s in %s (%s)", name,
                       av_get_pix_fmt_name(nvdec->format), libav_cause(AVERROR(ENOTSUP)));
    return attach(nvdec, codec, THREADS) || EXPLAIN(obstacle, "out of memory");
}

bool nvdec_start(Nvdec *nvdec, AVCodecContext *codec, Demuxer *demuxer, const InputOptions *options)
{
    if (!options->backend || options->decoder == DECODER_SOFTWARE || demuxer_holds_images(demuxer))
        return true;
    MotioninterpContext *context = backend_start(options->backend);
    if (!context)
        return false;
    const MotioninterpContextInfo backend = context_describe(context);
    const bool is_demanded = options->decoder == DECODER_NVDEC;
    if (backend.backend != MOTIONINTERP_BACKEND_CUDA)
        return !is_demanded ||
               fail("--decoder nvdec needs the CUDA backend, and this is the CPU's (%s)", backend.reason);
    MotioninterpMessage obstacle;
    const bool is_engaged = engage(nvdec, codec, demuxer, options, &backend, &obstacle);
    libav_listen();
    if (is_engaged) {
        note("%s is decoded by NVDEC.", demuxer->name);
        return true;
    }
    gpu_close(&nvdec->gpu);
    if (is_demanded)
        return fail("%s cannot be decoded as --decoder nvdec asks: %s", demuxer->name, obstacle.text);
    note("%s is decoded in software: %s.", demuxer->name, obstacle.text);
    return true;
}

void nvdec_free(Nvdec *nvdec)
{
    motioninterp_picture_free(&nvdec->planar);
    gpu_close(&nvdec->gpu);
}

bool frame_is_on_device(const AVFrame *frame)
{
    return frame->hw_frames_ctx != NULL;
}

bool nvdec_deliver(Nvdec *nvdec, const MotioninterpPicture *picture, const AVFrame *frame)
{
    const MotioninterpPicture decoded = gpu_picture(frame, picture);
    return library_ok(nvdec->gpu.context, motioninterp_picture_repack(nvdec->gpu.context, picture, &decoded));
}

static bool fetch(Nvdec *nvdec, AVFrame *copy, const AVFrame *frame)
{
    MotioninterpContext *context = nvdec->gpu.context;
    MotioninterpPicture host;
    (void)planar_picture(nvdec->format, frame->width, frame->height, &host);
    if (nvdec->planar.width != host.width || nvdec->planar.height != host.height) {
        motioninterp_picture_free(&nvdec->planar);
        nvdec->planar = host;
        nvdec->planar.memory = MOTIONINTERP_MEMORY_DEVICE;
        if (!library_ok(context, motioninterp_picture_alloc(context, &nvdec->planar)))
            return false;
    }
    copy->format = nvdec->format;
    copy->width = frame->width;
    copy->height = frame->height;
    if (av_frame_get_buffer(copy, 0) < 0 || av_frame_copy_props(copy, frame) < 0)
        return fail("out of memory");
    for (int i = 0; i < MOTIONINTERP_MAX_PLANES; i++) {
        host.data[i] = copy->data[i];
        host.stride[i] = copy->linesize[i];
    }
    return nvdec_deliver(nvdec, &nvdec->planar, frame) &&
           library_ok(context, motioninterp_picture_copy(context, &host, &nvdec->planar));
}

bool nvdec_download(Nvdec *nvdec, AVFrame *frame)
{
    if (!frame_is_on_device(frame))
        return true;
    AVFrame *copy = av_frame_alloc();
    const bool is_fetched = copy ? fetch(nvdec, copy, frame) : fail("out of memory");
    if (is_fetched) {
        av_frame_unref(frame);
        av_frame_move_ref(frame, copy);
    }
    av_frame_free(&copy);
    return is_fetched;
}

/* On the device, FFmpeg crops only at the right and the bottom. `flags` are those that it would have used. */
static bool finish_cropping(Nvdec *nvdec, AVFrame *frame, int flags)
{
    if (!frame_is_on_device(frame) || !(frame->crop_left || frame->crop_top))
        return true;
    if (!nvdec_download(nvdec, frame))
        return false;
    (void)av_frame_apply_cropping(frame, flags);
    return true;
}

bool nvdec_settle(Nvdec *nvdec, const AVStream *video, AVFrame *frame)
{
    if (!finish_cropping(nvdec, frame, 0))
        return false;
    if (stream_crop(video, frame) && !finish_cropping(nvdec, frame, AV_FRAME_CROP_UNALIGNED))
        return false;
    if (frame_is_on_device(frame))
        frame->format = nvdec->format;
    return true;
}
