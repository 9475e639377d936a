#include "io/ffmpeg/muxer.h"

#include <errno.h>
#include <unistd.h>

#include <libavutil/avstring.h>

#include "io/container.h"

enum { BUFFER_BYTES = 1 << 16 };

const AVOutputFormat *muxer_kind(const char *path, const OutputOptions *options)
{
    char name[24];
    const char *extension = output_extension(path, options);
    (void)snprintf(name, sizeof name, "output.%.8s", extension);
    const AVOutputFormat *kind = options->format ? av_guess_format(extension, NULL, NULL) : NULL;
    if (!kind)
        kind = av_guess_format(NULL, name, NULL);
    if (kind && muxer_kind_is(kind, "image2"))
        return av_guess_format("image2pipe", NULL, NULL);
    /* The others of this sort open files or connections of their own. */
    return kind && !(kind->flags & AVFMT_NOFILE) ? kind : NULL;
}

bool muxer_kind_is(const AVOutputFormat *kind, const char *names)
{
    return av_match_name(kind->name, names);
}

bool muxer_kind_times_sound(const AVOutputFormat *kind)
{
    return !muxer_kind_is(kind, "avi,mxf");
}

bool container_holds_rotation(const char *path, const OutputOptions *options)
{
    const AVOutputFormat *kind = muxer_kind(path, options);
    return kind && muxer_kind_is(kind, MP4_KINDS);
}

/* avformat_query_codec() says yes to some that a muxer then refuses, so a header is written on trial. */
static bool accepts_header(const AVOutputFormat *kind, const AVCodecParameters *parameters)
{
    AVFormatContext *trial = NULL;
    if (avformat_alloc_output_context2(&trial, kind, NULL, NULL) < 0)
        return false;
    trial->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    AVStream *stream = avformat_new_stream(trial, NULL);
    bool accepted = stream && avcodec_parameters_copy(stream->codecpar, parameters) >= 0 &&
                    avio_open_dyn_buf(&trial->pb) >= 0;
    if (accepted) {
        stream->codecpar->codec_tag = 0;
        accepted = avformat_init_output(trial, NULL) >= 0;
        uint8_t *bytes;
        avio_close_dyn_buf(trial->pb, &bytes);
        av_free(bytes);
    }
    avformat_free_context(trial);
    libav_listen();
    return accepted;
}

bool muxer_kind_holds(const AVOutputFormat *kind, const AVCodecParameters *parameters)
{
    const char *codec = avcodec_get_name(parameters->codec_id);
    /* These muxers write more than players read, and the second does not say what. */
    if (muxer_kind_is(kind, MP4_KINDS ",avi") && av_match_name(codec, "vorbis"))
        return false;
    if (muxer_kind_is(kind, "mpegts"))
        return av_match_name(codec,
                             "aac,aac_latm,ac3,eac3,mp2,mp3,dts,truehd,opus,dvb_subtitle,dvb_teletext");
    return avformat_query_codec(kind, parameters->codec_id, FF_COMPLIANCE_NORMAL) == 1 &&
           accepts_header(kind, parameters);
}

/* Unbuffered, because moving an MP4's index to the front reads the file back. */
static int write_bytes(void *opaque, WrittenByte *bytes, int size)
{
    Muxer *muxer = opaque;
    for (int done = 0; done < size;) {
        const ssize_t written = write(fileno(muxer->output->file), bytes + done, (size_t)(size - done));
        if (written < 0) {
            muxer->write_error = errno;
            return AVERROR(errno);
        }
        done += (int)written;
    }
    return size;
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence)
{
    const Muxer *muxer = opaque;
    if (whence & AVSEEK_SIZE)
        return AVERROR(ENOSYS);
    const off_t position = lseek(fileno(muxer->output->file), offset, whence & ~AVSEEK_FORCE);
    return position < 0 ? AVERROR(errno) : position;
}

bool muxer_open(Muxer *muxer, OutputFile *output, const AVOutputFormat *kind)
{
    muxer->output = output;
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (buffer)
        muxer->io = avio_alloc_context(buffer, BUFFER_BYTES, 1, muxer, NULL, write_bytes,
                                       output->temporary ? seek_bytes : NULL);
    if (!muxer->io)
        av_free(buffer);
    if (!muxer->io || avformat_alloc_output_context2(&muxer->format, kind, NULL, NULL) < 0)
        return fail("out of memory");
    AVFormatContext *format = muxer->format;
    format->pb = muxer->io;
    format->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    format->url = av_asprintf("file:%s", output->temporary ? output->temporary : "");
    format->protocol_whitelist = av_strdup("file");
    return (format->url && format->protocol_whitelist) || fail("out of memory");
}

AVStream *muxer_add_stream(Muxer *muxer)
{
    AVStream *stream = avformat_new_stream(muxer->format, NULL);
    if (!stream)
        fail("out of memory");
    return stream;
}

static bool check(const Muxer *muxer, int error)
{
    if (muxer->write_error)
        return output_fail(muxer->output, muxer->write_error);
    return error >= 0 || libav_fail(error, "cannot write %s", muxer->output->name);
}

bool muxer_start(Muxer *muxer)
{
    AVDictionary *options = NULL;
    if (muxer_kind_is(muxer->format->oformat, MP4_KINDS))
        av_dict_set(&options, "movflags",
                    muxer->output->temporary ? "+faststart" : "+frag_keyframe+delay_moov", 0);
    libav_listen();
    const int error = avformat_write_header(muxer->format, &options);
    av_dict_free(&options);
    if (!check(muxer, error) || !(muxer->last_times = allocate(muxer->format->nb_streams, sizeof(int64_t))))
        return false;
    for (unsigned i = 0; i < muxer->format->nb_streams; i++)
        muxer->last_times[i] = AV_NOPTS_VALUE;
    return true;
}

/* Coarse clocks give neighbouring packets of sound or text one timestamp, which most muxers refuse. */
static void keep_order(Muxer *muxer, AVPacket *packet)
{
    int64_t *last = &muxer->last_times[packet->stream_index];
    const int64_t least = av_sat_add64(*last, !(muxer->format->oformat->flags & AVFMT_TS_NONSTRICT));
    if (packet->dts < least)
        packet->pts = packet->dts = least;
    *last = packet->dts;
}

bool muxer_write(Muxer *muxer, const AVStream *stream, AVPacket *packet, AVRational time_base)
{
    av_packet_rescale_ts(packet, time_base, stream->time_base);
    packet->stream_index = stream->index;
    packet->pos = -1;
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO)
        keep_order(muxer, packet);
    libav_listen();
    return check(muxer, av_interleaved_write_frame(muxer->format, packet));
}

bool muxer_encode(Muxer *muxer, const AVStream *stream, AVCodecContext *encoder, const AVFrame *frame,
                  int64_t delay)
{
    AVPacket *packet = av_packet_alloc();
    const int64_t ticks = av_rescale_q(delay, AV_TIME_BASE_Q, stream->time_base);
    int error = packet ? avcodec_send_frame(encoder, frame) : AVERROR(ENOMEM);
    bool written = true;
    while (written && error >= 0 && (error = avcodec_receive_packet(encoder, packet)) >= 0) {
        AVRational tick = encoder->time_base;
        if (encoder->codec_type == AVMEDIA_TYPE_VIDEO)
            packet->duration = 1;
        if (encoder->codec_type == AVMEDIA_TYPE_VIDEO && muxer->frame_times.count) {
            tick = stream->time_base;
            frame_times_apply(&muxer->frame_times, packet, tick, encoder->time_base);
        }
        if (encoder->codec_id == AV_CODEC_ID_HEVC)
            written = hdr10plus_insert(&muxer->hdr10plus, packet, tick);
        av_packet_rescale_ts(packet, tick, stream->time_base);
        packet->pts += packet->pts == AV_NOPTS_VALUE ? 0 : ticks;
        packet->dts += packet->dts == AV_NOPTS_VALUE ? 0 : ticks;
        written = written && muxer_write(muxer, stream, packet, stream->time_base);
    }
    av_packet_free(&packet);
    return written && (error == AVERROR(EAGAIN) || error == AVERROR_EOF ||
                       libav_fail(error, "the encoder %s failed", encoder->codec->name));
}

bool muxer_flush(Muxer *muxer)
{
    return check(muxer, av_interleaved_write_frame(muxer->format, NULL));
}

bool muxer_finish(Muxer *muxer)
{
    const int error = av_write_trailer(muxer->format);
    avio_flush(muxer->io);
    return check(muxer, error);
}

void muxer_free(Muxer *muxer)
{
    free(muxer->last_times);
    hdr10plus_clear(&muxer->hdr10plus);
    avformat_free_context(muxer->format);
    libav_free_io(&muxer->io);
}
