#include "motioninterp_job.h"

#include <config.h>
#include <libavfilter/video.h>
#include <libavutil/avstring.h>
#include <libavutil/hwcontext.h>
#include <libavutil/pixdesc.h>
#if CONFIG_CUDA
#include <libavutil/hwcontext_cuda_internal.h>
#endif

#include "motioninterp_compat.h"

static int translate(MotioninterpStatus status)
{
    switch (status) {
    case MOTIONINTERP_OK:
        return 0;
    case MOTIONINTERP_AGAIN:
        return AVERROR(EAGAIN);
    case MOTIONINTERP_END:
        return AVERROR_EOF;
    case MOTIONINTERP_ERR_MEMORY:
        return AVERROR(ENOMEM);
    case MOTIONINTERP_ERR_UNAVAILABLE:
    case MOTIONINTERP_ERR_DEVICE:
        return AVERROR_EXTERNAL;
    default:
        return AVERROR(EINVAL);
    }
}

static void log_message(void *owner, MotioninterpLogLevel level, const char *message)
{
    av_log(owner, level == MOTIONINTERP_LOG_ERROR ? AV_LOG_ERROR : AV_LOG_VERBOSE, "%s\n", message);
}

Shape ff_motioninterp_shape(enum AVPixelFormat format, int width, int height, enum AVColorRange range,
                            const AVBufferRef *pool)
{
    const AVHWFramesContext *frames = format == AV_PIX_FMT_CUDA && pool ? (const void *)pool->data : NULL;
    Shape shape = {frames ? frames->sw_format : format, width, height, frames ? frames->device_ref : NULL};
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(shape.format);
    shape.is_full_range = range == AVCOL_RANGE_JPEG || av_strstart(description->name, "yuvj", NULL) ||
                          (range == AVCOL_RANGE_UNSPECIFIED && description->nb_components == 1);
    return shape;
}

static bool take_same_buffers(const Shape *a, const Shape *b)
{
    return a->format == b->format && a->width == b->width && a->height == b->height &&
           (a->device ? a->device->data : NULL) == (b->device ? b->device->data : NULL);
}

bool ff_motioninterp_job_suits(const Job *job, const Shape *shape)
{
    return take_same_buffers(&job->shape, shape) && job->shape.is_full_range == shape->is_full_range &&
           job->shape.by_fields == shape->by_fields;
}

static int count_pictures(const Job *job)
{
    return job->shape.by_fields ? 2 : 1;
}

static void stop(Job *job)
{
    motioninterp_filter_destroy(job->filters[0]);
    motioninterp_filter_destroy(job->filters[1]);
    motioninterp_context_destroy(job->context);
    av_frame_free(&job->blank);
    *job = (Job){.shape = job->shape, .pool = job->pool};
}

void ff_motioninterp_job_free(Job *job)
{
    stop(job);
    av_buffer_unref(&job->pool);
}

/* A decoder's own pool is of fixed size, and would run dry. Filters such as hwdownload take frames only from
 * the pool that they were set up with, so ours stays for as long as it can. */
static int take_shape(Job *job, const Shape *shape)
{
    if (!take_same_buffers(&job->shape, shape))
        av_buffer_unref(&job->pool);
    job->shape = *shape;
    if (!shape->device)
        return 0;
    const bool is_new = !job->pool;
    if (is_new && !(job->pool = av_hwframe_ctx_alloc(shape->device)))
        return AVERROR(ENOMEM);
    AVHWFramesContext *frames = (void *)job->pool->data;
    job->shape.device = frames->device_ref;
    if (!is_new)
        return 0;
    frames->format = AV_PIX_FMT_CUDA;
    frames->sw_format = shape->format;
    frames->width = shape->width;
    frames->height = shape->height;
    return av_hwframe_ctx_init(job->pool);
}

static int create_context(Job *job, AVFilterContext *owner, MotioninterpContextOptions options)
{
#if CONFIG_CUDA
    /* On the device's stream, our work keeps order with the decoder's and the other filters' by itself. */
    if (job->shape.device) {
        const AVCUDADeviceContext *cuda = ((const AVHWDeviceContext *)job->shape.device->data)->hwctx;
        options.cuda_context = cuda->cuda_ctx;
        options.cuda_stream = cuda->stream;
        options.use_cuda_stream = 1;
    }
#endif
    options.log = log_message;
    options.log_opaque = owner;
    MotioninterpContextInfo info = MOTIONINTERP_CONTEXT_INFO();
    MotioninterpStatus status = motioninterp_context_create(&options, &job->context, NULL);
    if (status == MOTIONINTERP_OK)
        status = motioninterp_context_info(job->context, &info);
    job->is_on_gpu = info.backend == MOTIONINTERP_BACKEND_CUDA;
    return translate(status);
}

static bool check_shape(AVFilterContext *owner, const Shape *shape, uint32_t backend, Layout *layout)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(shape->format);
    if (!ff_motioninterp_find_layout(shape->format, layout))
        av_log(owner, AV_LOG_ERROR, "frames of %s cannot be taken; convert them with %s first\n",
               format->name, shape->device ? "scale_cuda" : "scale");
    else if (shape->device && backend == MOTIONINTERP_BACKEND_CPU)
        av_log(owner, AV_LOG_ERROR, "backend=cpu cannot take CUDA frames; put hwdownload first\n");
    else if (shape->by_fields && shape->height % (2 << format->log2_chroma_h))
        av_log(
            owner, AV_LOG_ERROR,
            "the frames are interlaced, but their %d rows make no two fields of one size, with whole rows of "
            "chroma; put libmotioninterp_deinterlace first\n",
            shape->height);
    else
        return true;
    return false;
}

int ff_motioninterp_job_start(Job *job, AVFilterContext *owner, MotioninterpContextOptions backend,
                              MotioninterpFilterOptions options, const Shape *shape)
{
    stop(job);
    if (!check_shape(owner, shape, backend.backend, &job->layout))
        return AVERROR(EINVAL);
    int result = take_shape(job, shape);
    if (result >= 0)
        result = create_context(job, owner, backend);
    options.format = job->layout.format;
    options.depth = job->layout.depth;
    options.width = shape->width;
    options.height = shape->height / count_pictures(job);
    options.full_range = shape->is_full_range;
    for (int i = 0; result >= 0 && i < count_pictures(job); i++)
        result = translate(motioninterp_filter_create(job->context, &options, &job->filters[i]));
    return result;
}

int ff_motioninterp_job_push(Job *job, const AVFrame *frame, int64_t time,
                             const MotioninterpFrameHints *hints)
{
    for (const int count = count_pictures(job); job->pushed < count; job->pushed++) {
        const MotioninterpPicture picture = ff_motioninterp_view(&job->layout, frame, job->pushed, count);
        const int result =
            translate(motioninterp_filter_push(job->filters[job->pushed], &picture, time, hints));
        if (result < 0)
            return result;
    }
    job->pushed = 0;
    return 0;
}

int ff_motioninterp_job_flush(Job *job)
{
    int result = 0;
    for (int i = 0; result >= 0 && i < count_pictures(job); i++)
        result = translate(motioninterp_filter_flush(job->filters[i]));
    job->is_flushed = true;
    return result;
}

static int allocate_blank(Job *job, AVFilterLink *output)
{
    const Shape *shape = &job->shape;
    if (shape->format == output->format && shape->width == output->w && shape->height == output->h) {
        job->blank = ff_get_video_buffer(output, output->w, output->h);
        return job->blank ? 0 : AVERROR(ENOMEM);
    }
    if (!(job->blank = av_frame_alloc()))
        return AVERROR(ENOMEM);
    job->blank->format = shape->format;
    job->blank->width = shape->width;
    job->blank->height = shape->height;
    const int result =
        job->pool ? av_hwframe_get_buffer(job->pool, job->blank, 0) : av_frame_get_buffer(job->blank, 0);
    if (result < 0)
        av_frame_free(&job->blank);
    return result;
}

int ff_motioninterp_job_pull(Job *job, AVFilterLink *output, AVFrame **frame, MotioninterpFrameInfo *info)
{
    int result = job->blank ? 0 : allocate_blank(job, output);
    for (const int count = count_pictures(job); result >= 0 && job->pulled < count;
         job->pulled += result >= 0) {
        const MotioninterpPicture picture =
            ff_motioninterp_view(&job->layout, job->blank, job->pulled, count);
        result = translate(motioninterp_filter_pull(job->filters[job->pulled], &picture, info));
    }
    if (result < 0)
        return result;
    job->pulled = 0;
    *frame = job->blank;
    job->blank = NULL;
    return 0;
}
