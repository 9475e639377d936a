#include "io/ffmpeg/demuxer.h"

#include <errno.h>
#include <unistd.h>

#include "io/formats.h"

enum { BUFFER_BYTES = 1 << 15 };

/* A longer step back, or forward where the format allows it, starts a new clock. */
static const double stumble_seconds = 0.25, leap_seconds = 10;

static int read_bytes(void *opaque, uint8_t *bytes, int size)
{
    Demuxer *demuxer = opaque;
    if (demuxer->size < 0) {
        const size_t got = ferror(demuxer->file) ? 0 : fread(bytes, 1, (size_t)size, demuxer->file);
        return got ? (int)got : ferror(demuxer->file) ? AVERROR(EIO) : AVERROR_EOF;
    }
    const ssize_t got = pread(fileno(demuxer->file), bytes, (size_t)size, demuxer->start + demuxer->position);
    if (got <= 0)
        return got ? AVERROR(errno) : AVERROR_EOF;
    demuxer->position += got;
    return (int)got;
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

static int open_format(Demuxer *demuxer)
{
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (buffer)
        demuxer->io = avio_alloc_context(buffer, BUFFER_BYTES, 0, demuxer, read_bytes, NULL,
                                         demuxer->size < 0 ? NULL : seek_bytes);
    if (!demuxer->io)
        av_free(buffer);
    if (!demuxer->io || !(demuxer->format = avformat_alloc_context()))
        return AVERROR(ENOMEM);
    demuxer->format->pb = demuxer->io;
    demuxer->format->opaque = &demuxer->complaints;
    /* Playlists and the like would open other files, or the network. */
    if (!(demuxer->format->protocol_whitelist = av_strdup("none")))
        return AVERROR(ENOMEM);
    /* Some formats are known by nothing but their extension. */
    char name[24];
    (void)snprintf(name, sizeof name, "input.%.8s", file_extension(demuxer->name));
    const int error = avformat_open_input(&demuxer->format, name, NULL, NULL);
    /* A lone image would be decoded twice, and its one stream is known already. */
    if (error < 0 || strstr(demuxer->format->iformat->name, "_pipe"))
        return error;
    return avformat_find_stream_info(demuxer->format, NULL);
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

static Demuxer *open_range(FILE *file, const char *name, int64_t start, int64_t size)
{
    Demuxer *demuxer = allocate(1, sizeof *demuxer);
    if (!demuxer)
        return NULL;
    *demuxer = (Demuxer){.file = file, .name = name, .start = start, .size = size};
    libav_listen();
    const int error = open_format(demuxer);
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
    return open_range(file, name, size < 0 ? 0 : ftello(file), size);
}

/* Seeks, and counts the frames from the first key frame there up to `timestamp` without decoding them. */
static bool count_frames(Demuxer *demuxer, int64_t target, int64_t timestamp, int64_t *key, int64_t *count)
{
    AVPacket *packet = av_packet_alloc();
    bool is_sound =
        packet && av_seek_frame(demuxer->format, demuxer->video->index, target, AVSEEK_FLAG_BACKWARD) >= 0;
    *key = AV_NOPTS_VALUE;
    *count = 0;
    for (bool passed = false; is_sound && !passed && av_read_frame(demuxer->format, packet) >= 0;
         av_packet_unref(packet)) {
        if (packet->stream_index != demuxer->video->index)
            continue;
        is_sound = packet->pts != AV_NOPTS_VALUE;
        if (*key == AV_NOPTS_VALUE && packet->flags & AV_PKT_FLAG_KEY)
            *key = packet->pts;
        passed = packet->pts > timestamp;
        *count += *key != AV_NOPTS_VALUE && packet->pts >= *key && !passed &&
                  !(packet->flags & AV_PKT_FLAG_DISCARD);
    }
    av_packet_free(&packet);
    return is_sound;
}

Demuxer *demuxer_open_at(const Demuxer *original, int64_t first_timestamp, int64_t timestamp,
                         uint32_t preroll, int64_t *key_timestamp)
{
    if (original->size < 0 || original->format->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS))
        return NULL;
    HeldMessages ignored = {0};
    HeldMessages *holder = report_hold(&ignored);
    Demuxer *demuxer = open_range(original->file, original->name, original->start, original->size);
    report_hold(holder);
    int64_t margin = FFMAX(1, av_rescale_q(1, (AVRational){1, 4}, original->video->time_base)), count;
    for (; demuxer && margin < av_sat_sub64(timestamp, first_timestamp);
         margin = av_sat_add64(margin, margin)) {
        if (!count_frames(demuxer, timestamp - margin, timestamp, key_timestamp, &count) ||
            (count > 0 && *key_timestamp <= first_timestamp))
            break;
        if (count > preroll && av_seek_frame(demuxer->format, demuxer->video->index, timestamp - margin,
                                             AVSEEK_FLAG_BACKWARD) >= 0)
            return demuxer;
    }
    demuxer_close(demuxer);
    return NULL;
}

void demuxer_close(Demuxer *demuxer)
{
    if (!demuxer)
        return;
    avformat_close_input(&demuxer->format);
    libav_free_io(&demuxer->io);
    free(demuxer);
}

Timeline timeline_of(const Demuxer *demuxer, const AVStream *stream)
{
    return (Timeline){stream->time_base, demuxer->format->iformat->flags & AVFMT_TS_DISCONT};
}

bool timeline_place(Timeline *timeline, int64_t *timestamp, int64_t step)
{
    const int64_t expected = timeline->started ? av_sat_add64(timeline->last, FFMAX(step, 1)) : 0;
    int64_t placed = *timestamp == AV_NOPTS_VALUE ? expected : av_sat_add64(*timestamp, timeline->offset);
    const double seconds = (double)av_sat_sub64(placed, timeline->last) * av_q2d(timeline->time_base);
    if (timeline->started && (seconds < -stumble_seconds || (timeline->may_leap && seconds > leap_seconds))) {
        timeline->offset = av_sat_sub64(expected, *timestamp);
        placed = expected;
    }
    *timestamp = placed;
    if (timeline->started && placed <= timeline->last)
        return false;
    timeline->started = true;
    timeline->last = placed;
    return true;
}
