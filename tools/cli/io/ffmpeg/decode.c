/* The video stream of a container, or a compressed image. The first frame is decoded on opening, because only
 * it tells the format for sure. */
#include "io/ffmpeg/decode.h"

#include <inttypes.h>
#include <pthread.h>

#include <libavutil/fifo.h>

#include "io/container.h"
#include "io/ffmpeg/pixels.h"
#include "samples.h"

struct ContainerReader {
    VideoReader base;
    Demuxer *demuxer;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame;
    bool has_frame; /* decoded, and not delivered yet */
    Timeline timeline;
    int64_t step; /* ticks a frame */
    int64_t key;  /* after a seek, the timestamp from which frames are whole; else AV_NOPTS_VALUE */
    bool awaits_key;
    int read_error;
    bool is_damaged;
    int64_t damaged_frame;

    ContainerFacts facts;
    Scaler scaler;
    Orientation orientation;
    MotioninterpPicture unturned;
    bool told_of_resize;

    pthread_mutex_t lock; /* guards `others` */
    AVFifo *others;
    bool keeps_others;
};

/* Errors before the first frame are no damage: a recording may start in the middle of a group of frames. */
static void note_damage(ContainerReader *reader)
{
    if (reader->is_damaged || !reader->timeline.started)
        return;
    reader->is_damaged = true;
    reader->damaged_frame = reader->base.next;
}

static int keep_other_packet(ContainerReader *reader)
{
    AVPacket *kept = av_packet_clone(reader->packet);
    pthread_mutex_lock(&reader->lock);
    const int error = kept ? av_fifo_write(reader->others, &kept, 1) : AVERROR(ENOMEM);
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
        if (error < 0)
            return error;
        if (reader->packet->stream_index == reader->demuxer->video->index) {
            reader->awaits_key &= !(reader->packet->flags & AV_PKT_FLAG_KEY);
            if (!reader->awaits_key)
                return 0;
        } else if ((reader->keeps_others || !reader->timeline.started) &&
                   (error = keep_other_packet(reader)) < 0) {
            return error;
        }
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

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, int64_t *timestamp)
{
    ContainerReader *reader = (ContainerReader *)base;
    if (!reader->has_frame && !decode_frame(reader))
        return finish_reading(reader);
    reader->has_frame = false;
    *timestamp = reader->frame->best_effort_timestamp;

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

static MotioninterpRational known_ratio(AVRational ratio)
{
    return ratio.num > 0 && ratio.den > 0 ? (MotioninterpRational){ratio.num, ratio.den}
                                          : (MotioninterpRational){0, 0};
}

/* FFmpeg's guess is the finest grid that all frames lie on, which for uneven video can be far above its rate.
 */
static MotioninterpRational nominal_rate(const Demuxer *demuxer)
{
    const AVRational guess = av_guess_frame_rate(demuxer->format, demuxer->video, NULL),
                     mean = demuxer->video->avg_frame_rate;
    if (!known_ratio(mean).num || (known_ratio(guess).num && av_q2d(guess) < 1.9 * av_q2d(mean)))
        return known_ratio(guess);
    return known_ratio(mean.den <= 1001 && (mean.den <= 2 || 1001 % mean.den == 0)
                           ? mean
                           : av_d2q(fmax(1, round(av_q2d(mean))), INT_MAX));
}

static void describe_timing(ContainerReader *reader)
{
    VideoInfo *info = &reader->base.info;
    const AVFormatContext *format = reader->demuxer->format;
    const AVStream *video = reader->demuxer->video;
    reader->step = 1;
    reader->timeline = timeline_of(reader->demuxer, video);
    if (reader->base.kind == KIND_IMAGE)
        return;
    info->rate = nominal_rate(reader->demuxer);
    info->time_base = known_ratio(video->time_base);
    if (!info->rate.num || !info->time_base.num)
        return;
    const AVRational period = {info->rate.den, info->rate.num};
    reader->step = FFMAX(1, av_rescale_q(1, period, video->time_base));
    if (video->duration > 0)
        info->frames = av_rescale_q(video->duration, video->time_base, period);
    else if (format->duration > 0)
        info->frames = av_rescale_q(format->duration, AV_TIME_BASE_Q, period);
}

/* H.273 has 2 for "unspecified". */
static uint32_t known_code(int code)
{
    return code == 2 ? 0 : (uint32_t)code;
}

static void describe_colour(const AVFrame *frame, bool is_image, VideoInfo *info)
{
    const bool is_rgb = format_is_rgb(info->format);
    if (is_rgb || planes_of_frame(frame).full_range || (is_image && info->format == MOTIONINTERP_FORMAT_GRAY))
        info->range = RANGE_FULL;
    else if (frame->color_range == AVCOL_RANGE_MPEG)
        info->range = RANGE_LIMITED;
    info->matrix = is_rgb ? MATRIX_UNKNOWN : known_code(frame->colorspace);
    info->primaries = known_code(frame->color_primaries);
    info->transfer = known_code(frame->color_trc);
    /* ChromaSiting counts like AVChromaLocation, as far as it goes. */
    info->siting = frame->chroma_location <= AVCHROMA_LOC_TOPLEFT ? (ChromaSiting)frame->chroma_location
                                                                  : SITING_UNKNOWN;
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). Other angles go to the nearest right one. */
static Orientation stated_orientation(const AVStream *video)
{
    int32_t m[9];
    size_t size;
    const uint8_t *data = stream_side_data(video, AV_PKT_DATA_DISPLAYMATRIX, &size);
    if (!data || size < sizeof m)
        return (Orientation){0};
    memcpy(m, data, sizeof m);
    return llabs(m[1]) > llabs(m[0]) ? (Orientation){true, m[3] < 0, m[1] < 0}
                                     : (Orientation){false, m[0] < 0, m[4] < 0};
}

static bool describe_picture(ContainerReader *reader, const InputOptions *options)
{
    VideoInfo *info = &reader->base.info;
    AVFrame *frame = reader->frame;
    const Orientation turn =
        options->keep_rotation ? (Orientation){0} : stated_orientation(reader->demuxer->video);
    if (!reader_check_size(reader->base.name, frame->width, frame->height))
        return false;
    pixel_format_choose(frame->format, turn.transposed, info);
    if (av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA && !format_is_rgb(info->format))
        warning("the transparency of %s is left out", reader->base.name);
    describe_colour(frame, reader->base.kind == KIND_IMAGE, info);
    info->width = (uint32_t)frame->width;
    info->height = (uint32_t)frame->height;
    info->interlace = reader->base.kind == KIND_IMAGE ? 'p' : frame_interlace(frame);
    info->aspect =
        known_ratio(av_guess_sample_aspect_ratio(reader->demuxer->format, reader->demuxer->video, frame));
    reader->orientation = turn;
    reader->unturned = video_picture(info);
    reader->facts.is_turned = turn.transposed || turn.flip_x || turn.flip_y;
    if (turn.transposed) {
        FFSWAP(uint32_t, info->width, info->height);
        FFSWAP(int32_t, info->aspect.num, info->aspect.den);
    }
    return !reader->facts.is_turned || picture_create(&reader->unturned);
}

static bool start(ContainerReader *reader, const InputOptions *options)
{
    const char *format_name = reader->demuxer->format->iformat->name;
    if (strstr(format_name, "_pipe") || strstr(format_name, "image2"))
        reader->base.kind = KIND_IMAGE;
    if (!open_decoder(reader))
        return false;
    describe_timing(reader);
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
    return describe_picture(reader, options);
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
