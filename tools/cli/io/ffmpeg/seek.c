#include "io/ffmpeg/seek.h"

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

static bool can_seek(const Demuxer *demuxer)
{
    return demuxer->size >= 0 && !(demuxer->format->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS));
}

Demuxer *demuxer_open_at(const Demuxer *original, int64_t first_timestamp, int64_t timestamp,
                         uint32_t preroll, int64_t *key_timestamp)
{
    if (!can_seek(original))
        return NULL;
    Demuxer *demuxer = demuxer_open_again(original, false);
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

int64_t demuxer_decoding_time_of(const Demuxer *original, int64_t first, int64_t number)
{
    Demuxer *demuxer = can_seek(original) ? demuxer_open_again(original, false) : NULL;
    int64_t time = first, count = 0;
    for (AVPacket *packet; demuxer && count <= number && (packet = demuxer_take(demuxer));
         av_packet_free(&packet)) {
        if (packet->stream_index != demuxer->video->index)
            continue;
        time = FFMAX(time, packet->dts);
        count += !(packet->flags & AV_PKT_FLAG_DISCARD);
    }
    demuxer_close(demuxer);
    return time;
}

int64_t demuxer_frames_between(const Demuxer *original, int64_t first, int64_t end)
{
    Demuxer *demuxer = demuxer_open_again(original, false);
    int64_t count = demuxer ? 0 : -1;
    bool passed = !demuxer;
    for (AVPacket *packet; !passed && (packet = demuxer_take(demuxer)); av_packet_free(&packet)) {
        if (packet->stream_index != demuxer->video->index)
            continue;
        passed = packet->dts >= end;
        count += packet->pts >= first && packet->pts < end && !(packet->flags & AV_PKT_FLAG_DISCARD);
    }
    demuxer_close(demuxer);
    return count;
}
