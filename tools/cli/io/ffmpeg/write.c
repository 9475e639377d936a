/* The writer of containers and compressed images. */
#include "image/fields.h"
#include "image/samples.h"
#include "io/container.h"
#include "io/ffmpeg/colour.h"
#include "io/ffmpeg/encoder.h"
#include "io/ffmpeg/indexed.h"
#include "io/ffmpeg/metadata.h"
#include "io/ffmpeg/pixels.h"
#include "io/ffmpeg/tracks.h"

typedef struct ContainerWriter {
    VideoWriter base;
    Muxer muxer;
    AVCodecContext *encoder;
    Gpu gpu; /* open if the encoder gets device frames */
    AVStream *stream;
    AVFrame *frame;
    AVFrame *held; /* of a GIF: the frame before, which is encoded once the next is known */
    Scaler scaler;
    Indexer indexer;
    Tracks *tracks; /* may be NULL */
    int64_t written;
} ContainerWriter;

/* Only luma lacks the padding: chroma has been rounded up already. */
static void pad_luma(const AVFrame *frame, int width, int height)
{
    const size_t step = (size_t)av_pix_fmt_desc_get(frame->format)->comp[0].step;
    for (int y = 0; y < frame->height; y++) {
        uint8_t *row = frame->data[0] + (ptrdiff_t)y * frame->linesize[0];
        if (y >= height)
            memcpy(row, row - frame->linesize[0], (size_t)width * step);
        for (int x = width; x < frame->width; x++)
            memcpy(row + x * step, row + (x - 1) * step, step);
    }
}

/* Rows of chroma belong to one field each. FFmpeg's frames have rows to spare for a field that is rounded up.
 */
static bool scale(ContainerWriter *writer, const Planes *to, const Planes *from)
{
    if (!video_has_fields(&writer->base.stored))
        return scaler_run(&writer->scaler, to, from);
    bool scaled = true;
    for (int parity = 0; scaled && parity < 2; parity++) {
        const Planes to_field = planes_of_field(to, parity), from_field = planes_of_field(from, parity);
        scaled = scaler_run(&writer->scaler, &to_field, &from_field);
    }
    return scaled;
}

static char interlace_of_frame(const ContainerWriter *writer)
{
    const char own = writer->base.showing.interlace;
    if (writer->encoder->field_order == AV_FIELD_PROGRESSIVE)
        return 'p';
    return own == 't' || own == 'b' ? own : writer->encoder->field_order == AV_FIELD_BT ? 'b' : 't';
}

static bool fill_frame(ContainerWriter *writer, const MotioninterpPicture *picture)
{
    const AVCodecContext *encoder = writer->encoder;
    AVFrame *frame = writer->frame;
    av_frame_unref(frame);
    frame->format = encoder->pix_fmt;
    frame->width = encoder->width;
    frame->height = encoder->height;
    frame->sample_aspect_ratio = encoder->sample_aspect_ratio;
    frame->color_range = encoder->color_range;
    frame->colorspace = encoder->colorspace;
    frame->color_primaries = encoder->color_primaries;
    frame->color_trc = encoder->color_trc;
    frame->chroma_location = encoder->chroma_sample_location;
    frame->quality = encoder->global_quality;
    frame->pts = writer->written;
    frame_set_interlace(frame, interlace_of_frame(writer));
    if (writer->base.takes_device_frames)
        return nvenc_fill(&writer->gpu, encoder, frame, picture);
    if (av_frame_get_buffer(frame, 0) < 0)
        return fail("out of memory");
    if (frame->format == AV_PIX_FMT_PAL8)
        return indexer_fill(&writer->indexer, frame, writer->held->data[0] ? writer->held : NULL, picture);
    const Planes from = planes_of_picture(picture, &writer->base.stored);
    Planes to = planes_of_frame(frame, &writer->base.stored);
    to.width = from.width;
    to.height = from.height;
    if (!scale(writer, &to, &from))
        return false;
    pad_luma(frame, from.width, from.height);
    return true;
}

static bool encode(ContainerWriter *writer, const AVFrame *frame)
{
    return muxer_encode(&writer->muxer, writer->stream, writer->encoder, frame,
                        writer->tracks ? tracks_video_delay(writer->tracks) : 0);
}

static bool write_frame(VideoWriter *base, const MotioninterpPicture *picture)
{
    ContainerWriter *writer = (ContainerWriter *)base;
    if (writer->written == 1 && base->output->temporary &&
        muxer_kind_is(writer->muxer.format->oformat, "image2pipe"))
        return fail("%s can hold only one frame; number the files with a pattern such as frame%%04d.%s",
                    base->output->name, file_extension(base->output->name));
    int64_t time = microseconds(writer->written, writer->encoder->time_base);
    if (base->keeps_times)
        time = microseconds(frame_times_add(&writer->muxer.frame_times, &base->showing,
                                            writer->stream->time_base, writer->encoder->time_base),
                            writer->stream->time_base);
    if (!fill_frame(writer, picture) || (writer->tracks && !tracks_write(writer->tracks, time)))
        return false;
    writer->written++;
    if (writer->encoder->codec_id == AV_CODEC_ID_GIF)
        FFSWAP(AVFrame *, writer->frame, writer->held);
    return !writer->frame->data[0] || encode(writer, writer->frame);
}

static bool finish(VideoWriter *base)
{
    ContainerWriter *writer = (ContainerWriter *)base;
    return (!writer->held->data[0] || encode(writer, writer->held)) && encode(writer, NULL) &&
           (!writer->tracks || tracks_finish(writer->tracks)) && muxer_finish(&writer->muxer);
}

static void release(VideoWriter *base)
{
    ContainerWriter *writer = (ContainerWriter *)base;
    tracks_free(writer->tracks);
    scaler_free(&writer->scaler);
    indexer_free(&writer->indexer);
    av_frame_free(&writer->frame);
    av_frame_free(&writer->held);
    avcodec_free_context(&writer->encoder);
    gpu_close(&writer->gpu);
    muxer_free(&writer->muxer);
}

static bool add_video_stream(ContainerWriter *writer, const Hdr *hdr)
{
    const AVCodecContext *encoder = writer->encoder;
    AVStream *stream = writer->stream = muxer_add_stream(&writer->muxer);
    if (!stream)
        return false;
    if (avcodec_parameters_from_context(stream->codecpar, encoder) < 0 ||
        !(writer->frame = av_frame_alloc()) || !(writer->held = av_frame_alloc()))
        return fail("out of memory");
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
    stream->disposition = AV_DISPOSITION_DEFAULT;
    /* Apple's players know HEVC only by this tag. */
    if (encoder->codec_id == AV_CODEC_ID_HEVC && muxer_kind_is(writer->muxer.format->oformat, "mp4,mov"))
        stream->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    return hdr_tell_stream(hdr, stream);
}

static bool copy_side_data(AVStream *to, const AVStream *from, enum AVPacketSideDataType type)
{
    size_t size;
    const uint8_t *data = stream_side_data(from, type, &size);
    return !data || stream_add_side_data(to, type, data, size);
}

static bool inherit(ContainerWriter *writer, const ContainerFacts *facts, const WriteRequest *request)
{
    const AVStream *from = facts->demuxer->video;
    AVStream *to = writer->stream;
    tags_copy(&writer->muxer.format->metadata, facts->demuxer->format->metadata);
    tags_copy(&to->metadata, from->metadata);
    const bool keeps_hdr10plus = request->options->copy_streams &&
                                 from->codecpar->codec_id == AV_CODEC_ID_HEVC &&
                                 writer->encoder->codec_id == AV_CODEC_ID_HEVC &&
                                 !(facts->demuxer->format->iformat->flags & AVFMT_TS_DISCONT);
    if (facts->hdr.has_dolby_vision || (facts->hdr.has_hdr10plus && !keeps_hdr10plus))
        note("The %s data of single frames is left out; the static HDR metadata stays.",
             facts->hdr.has_dolby_vision ? "Dolby Vision" : "HDR10+");
    const bool same_view = request->info->width == request->source->info.width;
    return copy_side_data(to, from, AV_PKT_DATA_ICC_PROFILE) &&
           (facts->is_turned || copy_side_data(to, from, AV_PKT_DATA_DISPLAYMATRIX)) &&
           (!same_view || (copy_side_data(to, from, AV_PKT_DATA_SPHERICAL) &&
                           copy_side_data(to, from, AV_PKT_DATA_STEREO3D)));
}

static bool start(ContainerWriter *writer, OutputFile *output, const WriteRequest *request)
{
    const AVOutputFormat *kind = muxer_kind(request->path, request->options);
    if (!kind && request->options->format)
        return fail_usage(
            "--output-format '%s' is not y4m, raw, pnm, or an FFmpeg muxer that writes one file",
            request->options->format);
    if (!kind)
        return fail_usage("the extension of %s names no kind of video file; use .mp4, .mkv or .y4m, or give "
                          "--output-format",
                          request->path);
    ContainerReader *source = as_container(request->source);
    const ContainerFacts facts = source ? container_facts(source) : (ContainerFacts){0};
    libav_listen();
    if (!muxer_open(&writer->muxer, output, kind) ||
        !(writer->encoder = encoder_open(kind, request, &facts.hdr, &writer->gpu)) ||
        !add_video_stream(writer, &facts.hdr) || (source && !inherit(writer, &facts, request)))
        return false;
    const AVCodecContext *encoder = writer->encoder;
    const AVRational tick = frame_times_tick(kind, request->info, encoder->time_base);
    writer->base.keeps_times = request->options->is_timed && tick.num;
    if (writer->base.keeps_times)
        writer->stream->time_base = tick;
    writer->base.takes_device_frames = encoder->pix_fmt == AV_PIX_FMT_CUDA;
    writer->base.stored =
        writer->base.takes_device_frames ? *request->info : colour_before_encoder(encoder, request->info);
    writer->base.drops_alpha = !pixel_format_has_alpha(encoder->pix_fmt);
    if (source && request->options->copy_streams &&
        !(writer->tracks = tracks_open(&writer->muxer, source, request->options->edit)))
        return false;
    writer->base.carries_streams = writer->tracks && tracks_are_timed(writer->tracks);
    return muxer_start(&writer->muxer);
}

VideoWriter *container_writer_open(OutputFile *output, const WriteRequest *request)
{
    ContainerWriter *writer = allocate(1, sizeof *writer);
    if (!writer)
        return NULL;
    writer->base = (VideoWriter){.write = write_frame, .finish = finish, .release = release};
    if (start(writer, output, request))
        return &writer->base;
    video_writer_close(&writer->base, false);
    return NULL;
}
