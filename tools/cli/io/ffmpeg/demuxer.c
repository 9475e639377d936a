#include "io/ffmpeg/demuxer.h"

#include <errno.h>
#include <unistd.h>

#include <libavutil/avstring.h>

#include "io/ffmpeg/extent.h"
#include "io/formats.h"

enum { BUFFER_BYTES = 1 << 15, AHEAD_BYTES = 8 << 20, LEAST_AHEAD = 4 };

static int read_file(const Demuxer *demuxer, uint8_t *bytes, int size)
{
    if (demuxer->size < 0) {
        const size_t got = ferror(demuxer->file) ? 0 : fread(bytes, 1, (size_t)size, demuxer->file);
        return got ? (int)got : ferror(demuxer->file) ? AVERROR(EIO) : AVERROR_EOF;
    }
    const ssize_t got = pread(fileno(demuxer->file), bytes, (size_t)size, demuxer->start + demuxer->position);
    return got > 0 ? (int)got : got ? AVERROR(errno) : AVERROR_EOF;
}

static int read_bytes(void *opaque, uint8_t *bytes, int size)
{
    Demuxer *demuxer = opaque;
    const int got = read_file(demuxer, bytes, size);
    if (got > 0 && demuxer->position == 0)
        memcpy(demuxer->head, bytes, FFMIN((size_t)got, sizeof demuxer->head));
    demuxer->position += FFMAX(got, 0);
    return got;
}

static int64_t seek_bytes(void *opaque, int64_t offset, int whence)
{
    Demuxer *demuxer = opaque;
    whence &= ~AVSEEK_FORCE;
    if (whence == AVSEEK_SIZE)
        return demuxer->size;
    const int64_t base = whence == SEEK_END ? demuxer->size : whence == SEEK_CUR ? demuxer->position : 0;
    if (offset < -base || offset > INT64_MAX / 2)
        return AVERROR(EINVAL);
    demuxer->position = base + offset;
    return demuxer->position;
}

bool demuxer_kind_is(const Demuxer *demuxer, const char *names)
{
    char first[32]; /* of a list such as "matroska,webm" */
    const char *all = demuxer->format->iformat->name;
    (void)snprintf(first, sizeof first, "%.*s", (int)strcspn(all, ","), all);
    return av_match_name(first, names);
}

bool demuxer_is_broadcast(const Demuxer *demuxer)
{
    return demuxer->format->iformat->flags & AVFMT_TS_DISCONT;
}

bool demuxer_holds_images(const Demuxer *demuxer)
{
    return strstr(demuxer->format->iformat->name, "_pipe") ||
           demuxer_kind_is(demuxer, "image2,image2pipe,alias_pix,brender_pix");
}

/* So far as a pipe has been read. */
static int64_t known_length(const Demuxer *demuxer)
{
    return demuxer->size < 0 ? demuxer->position : demuxer->size;
}

int64_t demuxer_most_pixels(const Demuxer *demuxer)
{
    /* A little more than 8K video is always allowed. Deflate cannot pack more than this into a byte. */
    enum { TRUSTED_PIXELS = 8192 * 4608, PIXELS_A_BYTE = 1032 };
    return av_clip64(FFMIN(known_length(demuxer), INT_MAX) * PIXELS_A_BYTE, TRUSTED_PIXELS, INT_MAX);
}

static int find_streams(Demuxer *demuxer)
{
    AVDictionary *options[MAX_STREAMS] = {0};
    for (unsigned i = 0; i < demuxer->format->nb_streams; i++)
        av_dict_set_int(&options[i], "max_pixels", demuxer_most_pixels(demuxer), 0);
    demuxer->complaints = 0;
    const int error = avformat_find_stream_info(demuxer->format, options);
    /* It has read the first packets, or all of a short file. */
    demuxer->is_damaged = atomic_exchange(&demuxer->complaints, 0) && !demuxer_is_broadcast(demuxer);
    for (size_t i = 0; i < COUNT(options); i++)
        av_dict_free(&options[i]);
    return error;
}

static int open_format(Demuxer *demuxer, bool surveys)
{
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (buffer)
        demuxer->io = avio_alloc_context(buffer, BUFFER_BYTES, 0, demuxer, read_bytes, NULL,
                                         demuxer->size < 0 ? NULL : seek_bytes);
    if (!demuxer->io)
        av_free(buffer);
    demuxer->ahead = av_fifo_alloc2(64, sizeof(AVPacket *), AV_FIFO_FLAG_AUTO_GROW);
    if (!demuxer->io || !demuxer->ahead || !(demuxer->format = avformat_alloc_context()))
        return AVERROR(ENOMEM);
    av_fifo_auto_grow_limit(demuxer->ahead, INT_MAX);
    demuxer->format->pb = demuxer->io;
    demuxer->format->max_streams = MAX_STREAMS;
    demuxer->format->opaque = &demuxer->complaints;
    /* Playlists and the like would open other files, or the network. */
    if (!(demuxer->format->protocol_whitelist = av_strdup("none")))
        return AVERROR(ENOMEM);
    /* Some formats are known by nothing but their extension. */
    char name[24];
    (void)snprintf(name, sizeof name, "input.%.8s", file_extension(demuxer->name));
    AVDictionary *options = NULL;
    /* MPEG-TS: a stream goes on where a joined recording gives it another number. */
    av_dict_set(&options, "merge_pmt_versions", "1", 0);
    av_dict_set(&options, "scan_all_pmts", surveys ? "1" : NULL, 0);
    const int error = avformat_open_input(&demuxer->format, name, NULL, &options);
    av_dict_free(&options);
    /* A lone image would be decoded twice, and its one stream is known already. */
    if (error < 0 || demuxer_holds_images(demuxer))
        return error;
    if (surveys) {
        demuxer->format->flags |= AVFMT_FLAG_NOBUFFER;
        demuxer->format->probesize = demuxer->format->max_analyze_duration = INT64_MAX / 2;
    }
    return find_streams(demuxer);
}

/* Cover art is a video stream too. */
static AVStream *find_video(const AVFormatContext *format)
{
    AVStream *best = NULL;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO ||
            stream->disposition & AV_DISPOSITION_ATTACHED_PIC)
            continue;
        if (!best || (stream->disposition & ~best->disposition & AV_DISPOSITION_DEFAULT))
            best = stream;
    }
    return best;
}

static Demuxer *open_range(FILE *file, const char *name, int64_t start, int64_t size, bool surveys)
{
    Demuxer *demuxer = allocate(1, sizeof *demuxer);
    if (!demuxer)
        return NULL;
    *demuxer = (Demuxer){.file = file, .name = name, .start = start, .size = size};
    for (size_t i = 0; i < COUNT(demuxer->first_times); i++)
        demuxer->first_times[i] = demuxer->next_times[i] = AV_NOPTS_VALUE;
    libav_listen();
    const int error = open_format(demuxer, surveys);
    if (error < 0)
        libav_fail(error, "%s is no video file that can be read (raw frames need --size)", name);
    else if (!(demuxer->video = find_video(demuxer->format)))
        fail("%s holds no video", name);
    if (demuxer->video)
        return demuxer;
    demuxer_close(demuxer);
    return NULL;
}

Demuxer *demuxer_open(FILE *file, const char *name)
{
    const int64_t size = input_remaining(file);
    return open_range(file, name, size < 0 ? 0 : ftello(file), size, false);
}

Demuxer *demuxer_open_again(const Demuxer *original, bool surveys)
{
    HeldMessages ignored = {0};
    HeldMessages *holder = report_hold(&ignored);
    Demuxer *demuxer = open_range(original->file, original->name, original->start, original->size, surveys);
    report_hold(holder);
    return demuxer;
}

static void close_one(Demuxer *demuxer)
{
    for (AVPacket *packet; demuxer->ahead && av_fifo_read(demuxer->ahead, &packet, 1) >= 0;)
        av_packet_free(&packet);
    av_fifo_freep2(&demuxer->ahead);
    avformat_close_input(&demuxer->format);
    libav_free_io(&demuxer->io);
    free(demuxer);
}

void demuxer_close(Demuxer *demuxer)
{
    if (demuxer && demuxer->surveyed)
        close_one(demuxer->surveyed);
    if (demuxer)
        close_one(demuxer);
}

/* FFmpeg cannot time the packets of sound whose sample rate it did not see at the start. */
static void time_late_sound(Demuxer *demuxer, AVPacket *packet)
{
    const AVFormatContext *known = demuxer->surveyed->format;
    const AVStream *stream =
        (unsigned)packet->stream_index < known->nb_streams ? known->streams[packet->stream_index] : NULL;
    if (!stream || stream->codecpar->sample_rate <= 0)
        return;
    if (!packet->duration)
        packet->duration = av_rescale_q(av_get_audio_frame_duration2(stream->codecpar, packet->size),
                                        (AVRational){1, stream->codecpar->sample_rate}, stream->time_base);
    int64_t *next = &demuxer->next_times[stream->index];
    if (packet_time(packet) == AV_NOPTS_VALUE)
        packet->pts = packet->dts = *next;
    if (packet_time(packet) != AV_NOPTS_VALUE)
        *next = av_sat_add64(packet_time(packet), packet->duration);
}

/* In broadcast formats FFmpeg calls a packet corrupt at every join. */
static void take_note(Demuxer *demuxer, AVPacket *packet)
{
    const AVStream *stream = demuxer->format->streams[packet->stream_index];
    if (demuxer->first_times[stream->index] == AV_NOPTS_VALUE && packet_time(packet) != AV_NOPTS_VALUE)
        demuxer->first_times[stream->index] = microseconds(packet_time(packet), stream->time_base);
    demuxer->last_packet_at = FFMAX(demuxer->last_packet_at, packet->pos);
    demuxer->marks_next |= packet->flags & AV_PKT_FLAG_CORRUPT && !demuxer_is_broadcast(demuxer);
    packet->flags &= ~AV_PKT_FLAG_CORRUPT;
    if (stream == demuxer->video && demuxer->marks_next) {
        packet->flags |= AV_PKT_FLAG_CORRUPT;
        demuxer->marks_next = false;
    }
}

static void read_packet(Demuxer *demuxer)
{
    AVPacket *packet = av_packet_alloc();
    int error = packet ? av_read_frame(demuxer->format, packet) : AVERROR(ENOMEM);
    demuxer->marks_next |= atomic_exchange(&demuxer->complaints, 0) != 0;
    if (error >= 0 && (error = av_fifo_write(demuxer->ahead, &packet, 1)) >= 0) {
        demuxer->ahead_bytes += packet_bytes(packet);
        if (demuxer->surveyed)
            time_late_sound(demuxer, packet);
        take_note(demuxer, packet);
        return;
    }
    av_packet_free(&packet);
    demuxer->ending = error;
    demuxer->is_damaged |= demuxer->marks_next || stated_extent(demuxer->format, demuxer->head,
                                                                sizeof demuxer->head) > known_length(demuxer);
}

AVPacket *demuxer_peek(Demuxer *demuxer, size_t index)
{
    while (av_fifo_can_read(demuxer->ahead) <= index && !demuxer->ending &&
           (index < LEAST_AHEAD || demuxer->ahead_bytes < AHEAD_BYTES))
        read_packet(demuxer);
    AVPacket *packet;
    return av_fifo_can_read(demuxer->ahead) > index && av_fifo_peek(demuxer->ahead, &packet, 1, index) >= 0
               ? packet
               : NULL;
}

AVPacket *demuxer_take(Demuxer *demuxer)
{
    AVPacket *packet = demuxer_peek(demuxer, 0);
    if (packet) {
        av_fifo_drain2(demuxer->ahead, 1);
        demuxer->ahead_bytes -= packet_bytes(packet);
    }
    return packet;
}
