#include "io/ffmpeg/survey.h"

#include <libavutil/intreadwrite.h>

/* The profile, the sample rate and the channels that a packet of AAC states for itself; 0 if it does not. */
static unsigned adts_form(const AVPacket *packet)
{
    return packet->size >= 4 && AV_RB16(packet->data) >> 4 == 0xFFF
               ? (AV_RB16(packet->data + 2) & 0xFDC0U) | 1
               : 0;
}

/* Reads all packets of `format`. True if it met a stream that `demuxer` cannot describe. */
static bool scan(Demuxer *demuxer, AVFormatContext *format)
{
    const AVFormatContext *known = demuxer->format;
    unsigned forms[MAX_STREAMS] = {0};
    bool met_unknown = false;
    AVPacket *packet = av_packet_alloc();
    for (; packet && av_read_frame(format, packet) >= 0; av_packet_unref(packet)) {
        const int index = packet->stream_index;
        const AVCodecParameters *parameters = format->streams[index]->codecpar;
        met_unknown |=
            (unsigned)index >= known->nb_streams || (parameters->codec_type == AVMEDIA_TYPE_AUDIO &&
                                                     !sound_is_described(known->streams[index]->codecpar));
        const unsigned form = parameters->codec_id == AV_CODEC_ID_AAC ? adts_form(packet) : 0;
        demuxer->changes_form[index] |= form && forms[index] && form != forms[index];
        forms[index] = form ? form : forms[index];
    }
    av_packet_free(&packet);
    return met_unknown;
}

const AVFormatContext *demuxer_survey(Demuxer *demuxer)
{
    if (!demuxer->surveyed && demuxer->size >= 0 && demuxer_kind_is(demuxer, "mpegts,mpeg,flv")) {
        Demuxer *scout = demuxer_open_again(demuxer, false);
        if (scout && scan(demuxer, scout->format))
            demuxer->surveyed = demuxer_open_again(demuxer, true);
        demuxer_close(scout);
    }
    return (demuxer->surveyed ? demuxer->surveyed : demuxer)->format;
}
