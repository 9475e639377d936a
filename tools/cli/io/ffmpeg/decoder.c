#include "io/ffmpeg/decoder.h"

#include <inttypes.h>

#include "io/ffmpeg/describe.h"
#include "io/ffmpeg/hdr10plus.h"
#include "io/ffmpeg/seek.h"
#include "io/ffmpeg/timing.h"
#include "io/formats.h"

static bool check_size(const Demuxer *demuxer, int width, int height)
{
    if (width && !reader_check_size(demuxer->name, width, height))
        return false;
    return (int64_t)width * height <= demuxer_most_pixels(demuxer) ||
           fail("%s is cut off or damaged: it is too short for pictures of %dx%d", demuxer->name, width,
                height);
}

bool decoder_fail(const Decoder *decoder, int error)
{
    const Demuxer *demuxer = decoder->demuxer;
    int width, height;
    if (decoder->has_failed || (libav_refused_size(&width, &height) && !check_size(demuxer, width, height)))
        return false;
    const bool is_piped_mp4 = demuxer->size < 0 && demuxer_kind_is(demuxer, "mov");
    return libav_fail(error, "no frame of %s can be decoded (%s)", demuxer->name,
                      is_piped_mp4 ? "most MP4 and MOV files cannot come through a pipe"
                                   : "it may be damaged or cut off");
}

/* FFmpeg's own decoders of VP8 and VP9 pass over alpha. */
static const AVCodec *choose_codec(const Demuxer *demuxer)
{
    const enum AVCodecID id = demuxer->video->codecpar->codec_id;
    const AVDictionaryEntry *alpha = av_dict_get(demuxer->video->metadata, "alpha_mode", NULL, 0);
    if (alpha && strcmp(alpha->value, "1") == 0 && codec_is(id, "vp8,vp9")) {
        const AVCodec *codec = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP9 ? "libvpx-vp9" : "libvpx");
        if (codec)
            return codec;
        warning("the transparency of %s is left out, because FFmpeg's libraries here lack libvpx",
                demuxer->name);
    }
    return avcodec_find_decoder(id);
}

static bool open_codec(Decoder *decoder, const InputOptions *options)
{
    Demuxer *demuxer = decoder->demuxer;
    const AVStream *video = demuxer->video;
    const AVCodec *codec = choose_codec(demuxer);
    if (!codec)
        return fail("%s holds %s video, which FFmpeg's libraries here cannot decode", demuxer->name,
                    avcodec_get_name(video->codecpar->codec_id));
    AVCodecContext *context = decoder->codec = avcodec_alloc_context3(codec);
    if (!context || !(decoder->frame = av_frame_alloc()))
        return fail("out of memory");
    int error = avcodec_parameters_to_context(context, video->codecpar);
    context->pkt_timebase = video->time_base;
    context->max_pixels = demuxer_most_pixels(demuxer);
    context->thread_count = demuxer_holds_images(demuxer) ? 1 : 0;
    /* Half a JPEG would pass for a whole one. */
    if (demuxer_holds_images(demuxer) && codec->id == AV_CODEC_ID_MJPEG)
        context->err_recognition |= AV_EF_EXPLODE;
    if (error >= 0 && !nvdec_start(&decoder->nvdec, context, demuxer, options))
        return false;
    if (error < 0 || (error = avcodec_open2(context, codec, NULL)) < 0)
        return decoder_fail(decoder, error);
    return true;
}

bool decoder_open(Decoder *decoder, FILE *file, const char *name, const InputOptions *options,
                  VideoInfo *info)
{
    decoder->key = AV_NOPTS_VALUE;
    decoder->damage_at = INT64_MAX;
    if (!(decoder->others = backlog_create()) || !(decoder->demuxer = demuxer_open(file, name)))
        return false;
    decoder->step = describe_timing(decoder->demuxer, info);
    decoder->rate = info->rate;
    clock_start(&decoder->clock, decoder->demuxer, info->rate);
    (void)demuxer_peek(decoder->demuxer, 0); /* so that the length of a piped image is known */
    const AVCodecParameters *stated = decoder->demuxer->video->codecpar;
    return check_size(decoder->demuxer, stated->width, stated->height) && open_codec(decoder, options);
}

/* Errors before the first frame are no damage: a recording may start in the middle of a group of frames. */
static void note_error(Decoder *decoder)
{
    if (decoder->started)
        decoder->damage_at = INT64_MIN;
}

static void note_concealment(Decoder *decoder, int64_t up_to)
{
    for (PacketInWork *work = decoder->in_work; work < decoder->in_work + PACKETS_IN_WORK; work++) {
        if (work->time <= up_to && atomic_exchange(&work->was_concealed, false))
            note_error(decoder);
    }
}

/* On the way to a key frame. A subtitle may stay up for long, but sound needs only a little to start from. */
static bool is_passed_over(const Decoder *decoder, const AVPacket *packet)
{
    const AVStream *stream = decoder->demuxer->format->streams[packet->stream_index],
                   *video = decoder->demuxer->video;
    if (!decoder->walks || !decoder->awaits_key || stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return false;
    if (stream == video)
        return packet->pts < decoder->key;
    return microseconds(packet_time(packet), stream->time_base) <
           microseconds(decoder->key, video->time_base) - AV_TIME_BASE;
}

/* NULL at the end. */
static AVPacket *next_video_packet(Decoder *decoder)
{
    for (AVPacket *packet; !decoder->has_failed && (packet = clock_take(&decoder->clock));) {
        if (is_passed_over(decoder, packet)) {
            av_packet_free(&packet);
            continue;
        }
        const AVStream *video = decoder->demuxer->video;
        const bool is_video = packet->stream_index == video->index;
        const bool keeps = decoder->keeps_others || decoder->looks_ahead || !decoder->started;
        AVPacket *kept = !keeps ? NULL : is_video ? hdr10plus_extract(video->codecpar, packet) : packet;
        decoder->has_failed = kept && !backlog_add(decoder->others, kept);
        decoder->awaits_key &= !(is_video && packet->flags & AV_PKT_FLAG_KEY);
        if (is_video && !decoder->awaits_key)
            return packet;
        if (kept != packet)
            av_packet_free(&packet);
    }
    return NULL;
}

/* The decoder's threads take packets many frames ahead, so a mark is kept until its frame comes out. */
static void feed(Decoder *decoder)
{
    AVPacket *packet = next_video_packet(decoder);
    if (packet && packet->flags & AV_PKT_FLAG_CORRUPT)
        decoder->damage_at =
            FFMIN(decoder->damage_at, packet->dts != AV_NOPTS_VALUE ? packet->dts : packet->pts);
    if (packet) {
        const int64_t before = decoder->in_work[decoder->fed % PACKETS_IN_WORK].time;
        PacketInWork *work = &decoder->in_work[++decoder->fed % PACKETS_IN_WORK];
        work->time =
            packet_time(packet) != AV_NOPTS_VALUE ? packet_time(packet) : av_sat_add64(before, decoder->step);
        decoder->codec->opaque = &work->was_concealed;
    }
    if (avcodec_send_packet(decoder->codec, packet) < 0)
        note_error(decoder);
    av_packet_free(&packet);
}

/* False for a frame that comes too late or too early to be used. */
static bool stamp_frame(Decoder *decoder)
{
    int64_t timestamp = decoder->frame->best_effort_timestamp;
    if (timestamp < decoder->key)
        return false;
    const Clock *clock = &decoder->clock;
    if (timestamp == AV_NOPTS_VALUE ||
        (decoder->started && clock->started &&
         microseconds(timestamp, decoder->codec->pkt_timebase) > clock->latest + LONGEST_PAUSE))
        timestamp = decoder->started ? av_sat_add64(decoder->stamp.timestamp, decoder->step) : 0;
    if (decoder->started && timestamp <= decoder->stamp.timestamp)
        return false;
    note_concealment(decoder, timestamp);
    const bool is_after_damage = timestamp >= decoder->damage_at;
    const bool may_start_anywhere = !decoder->started && demuxer_is_broadcast(decoder->demuxer);
    decoder->stamp = (FrameStamp){timestamp, FFMAX(0, frame_duration(decoder->frame)),
                                  is_after_damage && !may_start_anywhere, 2 + decoder->frame->repeat_pict,
                                  stated_interlace(decoder->demuxer, decoder->frame)};
    if (is_after_damage)
        decoder->damage_at = INT64_MAX;
    decoder->started = true;
    return true;
}

bool decoder_next(Decoder *decoder)
{
    enum { MAX_ERRORS_IN_A_ROW = 1000 };
    AVFrame *frame = decoder->frame;
    for (int errors = 0; errors < MAX_ERRORS_IN_A_ROW;) {
        const int error = avcodec_receive_frame(decoder->codec, frame);
        if (error == AVERROR_EOF) {
            note_concealment(decoder, INT64_MAX);
            return false;
        }
        if (error == AVERROR(EAGAIN)) {
            feed(decoder);
            errors = 0;
            continue;
        }
        if (error < 0 || frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT)
            note_error(decoder);
        errors += error < 0;
        if (error >= 0 && stamp_frame(decoder)) {
            const bool is_settled = nvdec_settle(&decoder->nvdec, decoder->demuxer->video, frame);
            decoder->has_failed |= !is_settled;
            return is_settled;
        }
    }
    return false;
}

bool decoder_ended_in_damage(const Decoder *decoder)
{
    return decoder->damage_at != INT64_MAX || decoder->demuxer->is_damaged;
}

static bool has_been_fed(const Decoder *decoder, int64_t timestamp)
{
    for (size_t i = 0; i < FFMIN(decoder->fed, PACKETS_IN_WORK); i++) {
        if (decoder->in_work[(decoder->fed - i) % PACKETS_IN_WORK].time >= timestamp)
            return true;
    }
    return false;
}

bool decoder_seek(Decoder *decoder, int64_t first_timestamp, int64_t timestamp, uint32_t preroll)
{
    int64_t key;
    Demuxer *moved = demuxer_open_at(decoder->demuxer, first_timestamp, timestamp, preroll, &key);
    if (!moved || (decoder->keeps_others && has_been_fed(decoder, key))) {
        demuxer_close(moved);
        return false;
    }
    decoder->walks = decoder->keeps_others;
    if (!decoder->walks) {
        FFSWAP(Demuxer *, decoder->demuxer, moved);
        clock_start(&decoder->clock, decoder->demuxer, decoder->rate);
    }
    demuxer_close(moved);
    avcodec_flush_buffers(decoder->codec);
    decoder->key = key;
    decoder->damage_at = INT64_MAX;
    decoder->awaits_key = true;
    decoder->started = false;
    note_concealment(decoder, INT64_MAX);
    return true;
}

void decoder_free(Decoder *decoder)
{
    backlog_free(decoder->others);
    av_frame_free(&decoder->frame);
    avcodec_free_context(&decoder->codec);
    nvdec_free(&decoder->nvdec);
    demuxer_close(decoder->demuxer);
}
