/* The video stream of a container, or a compressed image. The first frame is decoded on opening, because only
 * it tells the format for sure. */
#include "io/ffmpeg/decode.h"

#include <inttypes.h>
#include <pthread.h>

#include <libavutil/fifo.h>

#include "image/samples.h"
#include "io/container.h"
#include "io/ffmpeg/describe.h"
#include "io/ffmpeg/hdr10plus.h"
#include "io/ffmpeg/pixels.h"

struct ContainerReader {
    VideoReader base;
    Demuxer *demuxer;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame;
    Timeline timeline;
    int64_t step; /* ticks a frame */
    int64_t key;  /* after a seek, the timestamp from which frames are whole; else AV_NOPTS_VALUE */
    bool awaits_key;
    bool has_frame; /* decoded, and not delivered yet */
    bool is_damaged;
    int read_error;
    int64_t damaged_frame;

    ContainerFacts facts;
    Scaler scaler;
    MotioninterpPicture unturned;
    Orientation orientation;
    bool told_of_resize;

    bool keeps_others;
    pthread_mutex_t lock; /* guards `others` */
    AVFifo *others;
};

/* Errors before the first frame are no damage: a recording may start in the middle of a group of frames. */
static void note_damage(ContainerReader *reader)
{
    if (reader->is_damaged || !reader->timeline.started)
        return;
    reader->is_damaged = true;
    reader->damaged_frame = reader->base.next;
}

static int keep_packet(ContainerReader *reader, bool is_video)
{
    AVPacket *kept = is_video ? hdr10plus_extract(reader->demuxer->video->codecpar, reader->packet)
                              : av_packet_clone(reader->packet);
    if (!kept)
        return is_video ? 0 : AVERROR(ENOMEM);
    pthread_mutex_lock(&reader->lock);
    const int error = av_fifo_write(reader->others, &kept, 1);
    pthread_mutex_unlock(&reader->lock);
    if (error < 0)
        av_packet_free(&kept);
    return error;
}

static int read_video_packet(ContainerReader *reader)
{
    for (;; av_packet_unref(reader->packet)) {
        int error = av_read_frame(reader->demuxer->format, reader->packet);
        if (atomic_exchange(&reader->demuxer->complaints, 0))
            note_damage(reader);
        const bool is_video = reader->packet->stream_index == reader->demuxer->video->index;
        /* While the reader is being opened, nobody has been able to ask for the packets yet. */
        if (error >= 0 && (reader->keeps_others || !reader->timeline.started))
            error = keep_packet(reader, is_video);
        if (is_video && reader->packet->flags & AV_PKT_FLAG_KEY)
            reader->awaits_key = false;
        if (error < 0 || (is_video && !reader->awaits_key))
            return error;
    }
}

static void feed_decoder(ContainerReader *reader)
{
    const int error = read_video_packet(reader);
    if (error < 0 && error != AVERROR_EOF)
        reader->read_error = error;
    if (avcodec_send_packet(reader->decoder, error < 0 ? NULL : reader->packet) < 0)
        note_damage(reader);
    av_packet_unref(reader->packet);
}

/* Steps over what cannot be decoded; the timestamps keep the rest in its place. False at the end. */
static bool decode_frame(ContainerReader *reader)
{
    enum { MAX_ERRORS_IN_A_ROW = 1000 };
    AVFrame *frame = reader->frame;
    for (int errors = 0; errors < MAX_ERRORS_IN_A_ROW;) {
        const int error = avcodec_receive_frame(reader->decoder, frame);
        if (error == AVERROR_EOF)
            return false;
        if (error == AVERROR(EAGAIN)) {
            feed_decoder(reader);
            errors = 0;
            continue;
        }
        if (error < 0 || frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
            note_damage(reader);
        errors += error < 0;
        if (error >= 0 && frame->best_effort_timestamp >= reader->key &&
            timeline_place(&reader->timeline, &frame->best_effort_timestamp, reader->step))
            return true;
    }
    return false;
}

static ReadResult finish_reading(const ContainerReader *reader)
{
    const VideoReader *base = &reader->base;
    if (reader->read_error)
        fail("cannot read %s beyond frame %" PRId64 ": %s", base->name, base->next,
             av_err2str(reader->read_error));
    else if (reader->is_damaged)
        fail("%s is damaged or cut off near frame %" PRId64
             " (counted from 0); all that could be decoded was used",
             base->name, reader->damaged_frame);
    return reader->read_error || reader->is_damaged ? READ_FAILED : READ_END;
}

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    ContainerReader *reader = (ContainerReader *)base;
    if (!reader->has_frame && !decode_frame(reader))
        return finish_reading(reader);
    reader->has_frame = false;
    stamp->timestamp = reader->frame->best_effort_timestamp;

    const Planes to =
        planes_of_picture(reader->facts.is_turned ? &reader->unturned : picture, base->info.range);
    Planes from = planes_of_frame(reader->frame);
    if (reader->frame->color_range == AVCOL_RANGE_UNSPECIFIED)
        from.full_range = to.full_range;
    if ((from.width != to.width || from.height != to.height) && !reader->told_of_resize) {
        reader->told_of_resize = true;
        warning("%s changes its size to %dx%d at frame %" PRId64 "; such frames are scaled to the first size",
                base->name, from.width, from.height, base->next);
    }
    if (!scaler_run(&reader->scaler, &to, &from, base->info.matrix))
        return READ_FAILED;
    if (reader->facts.is_turned)
        picture_orient(picture, &reader->unturned, reader->orientation);
    return READ_FRAME;
}

static bool seek(VideoReader *base, int64_t timestamp, uint32_t preroll)
{
    ContainerReader *reader = (ContainerReader *)base;
    int64_t key;
    Demuxer *moved = demuxer_open_at(reader->demuxer, base->info.first_timestamp, timestamp, preroll, &key);
    if (!moved)
        return true;
    demuxer_close(reader->demuxer);
    avcodec_flush_buffers(reader->decoder);
    reader->demuxer = moved;
    reader->key = key;
    reader->awaits_key = true;
    reader->has_frame = false;
    reader->timeline.started = false;
    base->next = (key - base->info.first_timestamp) / reader->step;
    return true;
}

static void release(VideoReader *base)
{
    ContainerReader *reader = (ContainerReader *)base;
    for (AVPacket *packet; reader->others && (packet = container_next_packet(reader));)
        av_packet_free(&packet);
    av_fifo_freep2(&reader->others);
    pthread_mutex_destroy(&reader->lock);
    picture_destroy(&reader->unturned);
    scaler_free(&reader->scaler);
    av_frame_free(&reader->frame);
    av_packet_free(&reader->packet);
    avcodec_free_context(&reader->decoder);
    demuxer_close(reader->demuxer);
}

static bool open_decoder(ContainerReader *reader)
{
    const AVStream *video = reader->demuxer->video;
    const AVCodecParameters *parameters = video->codecpar;
    if (parameters->width && !reader_check_size(reader->base.name, parameters->width, parameters->height))
        return false;
    const AVCodec *codec = avcodec_find_decoder(parameters->codec_id);
    if (!codec)
        return fail("%s holds %s video, which FFmpeg's libraries here cannot decode", reader->base.name,
                    avcodec_get_name(parameters->codec_id));
    reader->decoder = avcodec_alloc_context3(codec);
    reader->packet = av_packet_alloc();
    reader->frame = av_frame_alloc();
    reader->others = av_fifo_alloc2(64, sizeof(AVPacket *), AV_FIFO_FLAG_AUTO_GROW);
    if (!reader->decoder || !reader->packet || !reader->frame || !reader->others)
        return fail("out of memory");
    av_fifo_auto_grow_limit(reader->others, INT_MAX);
    int error = avcodec_parameters_to_context(reader->decoder, parameters);
    reader->decoder->pkt_timebase = video->time_base;
    reader->decoder->thread_count = reader->base.kind == KIND_IMAGE ? 1 : 0;
    if (error < 0 || (error = avcodec_open2(reader->decoder, codec, NULL)) < 0)
        return libav_fail(error, "cannot decode %s", reader->base.name);
    return true;
}

static bool take_shape(ContainerReader *reader, const InputOptions *options)
{
    VideoInfo *info = &reader->base.info;
    AVFrame *frame = reader->frame;
    const Orientation turn =
        options->keep_rotation ? (Orientation){0} : stated_orientation(reader->demuxer->video);
    if (!reader_check_size(reader->base.name, frame->width, frame->height))
        return false;
    describe_picture(reader->demuxer, frame, turn.transposed, info);
    if (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA && !format_is_rgb(info->format))
        warning("the transparency of %s is left out", reader->base.name);
    reader->orientation = turn;
    reader->unturned = video_picture(info);
    reader->unturned.width = (uint32_t)frame->width;
    reader->unturned.height = (uint32_t)frame->height;
    reader->facts.is_turned = turn.transposed || turn.flip_x || turn.flip_y;
    return !reader->facts.is_turned || picture_create(&reader->unturned);
}

static bool start(ContainerReader *reader, const InputOptions *options)
{
    if (holds_images(reader->demuxer))
        reader->base.kind = KIND_IMAGE;
    if (!open_decoder(reader))
        return false;
    reader->step = describe_timing(reader->demuxer, &reader->base.info);
    reader->timeline = timeline_of(reader->demuxer, reader->demuxer->video);
    reader->has_frame = decode_frame(reader);
    if (!reader->has_frame)
        return libav_fail(AVERROR_INVALIDDATA, "no frame of %s can be decoded%s", reader->base.name,
                          reader->demuxer->size < 0 ? " (most MP4 and MOV files cannot come through a pipe)"
                                                    : "");
    reader->facts.hdr = hdr_find(reader->demuxer->video, reader->frame);
    reader->facts.first_timestamp = reader->frame->best_effort_timestamp;
    if (reader->base.info.time_base.num) {
        reader->base.info.first_timestamp = reader->facts.first_timestamp;
        reader->base.seek = seek;
    }
    return take_shape(reader, options);
}

VideoReader *container_reader_open(FILE *file, const char *name, const InputOptions *options)
{
    ContainerReader *reader = allocate(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->base = (VideoReader){
        .kind = KIND_CONTAINER, .name = name, .file = file, .read = read_frame, .release = release};
    reader->key = AV_NOPTS_VALUE;
    pthread_mutex_init(&reader->lock, NULL);
    reader->demuxer = demuxer_open(file, name);
    if (reader->demuxer && start(reader, options))
        return &reader->base;
    video_reader_close(&reader->base);
    return NULL;
}

ContainerReader *as_container(VideoReader *reader)
{
    return reader && reader->read == read_frame ? (ContainerReader *)reader : NULL;
}

ContainerFacts container_facts(const ContainerReader *reader)
{
    ContainerFacts facts = reader->facts;
    facts.demuxer = reader->demuxer;
    return facts;
}

bool container_has_other_streams(const VideoReader *reader)
{
    if (!reader || reader->read != read_frame)
        return false;
    const AVFormatContext *format = ((const ContainerReader *)reader)->demuxer->format;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        const enum AVMediaType type = format->streams[i]->codecpar->codec_type;
        if (type == AVMEDIA_TYPE_AUDIO || type == AVMEDIA_TYPE_SUBTITLE)
            return true;
    }
    return false;
}

void container_keep_packets(ContainerReader *reader)
{
    reader->keeps_others = true;
}

AVPacket *container_next_packet(ContainerReader *reader)
{
    AVPacket *packet = NULL;
    pthread_mutex_lock(&reader->lock);
    (void)av_fifo_read(reader->others, &packet, 1);
    pthread_mutex_unlock(&reader->lock);
    return packet;
}
