#include "io/ffmpeg/tracks.h"

#include <math.h>

#include <libavcodec/adts_parser.h>

#include "io/ffmpeg/clock.h"
#include "io/ffmpeg/metadata.h"
#include "io/ffmpeg/recode.h"
#include "io/ffmpeg/survey.h"

enum {
    GREATEST_PRIMING = AV_TIME_BASE / 10, /* more sound than this before time 0 was cut off by an edit list */
    LEAD = STREAMS_APART_SECONDS * AV_TIME_BASE,
};

typedef struct Track {
    AVStream *stream; /* NULL: its packets are dropped */
    Recoder *recoder;
    AVRational time_base; /* of the source */
    bool is_adts;         /* AAC whose packets have headers */
    bool has_ended;
    int64_t next_time; /* for a packet that has none */
} Track;

struct Tracks {
    Muxer *muxer;
    Backlog *backlog;
    AVPacket *waiting; /* taken from there, but not due yet */
    bool is_piped, told_of_late_stream;
    Placing placing;
    int64_t video_delay;
    unsigned video_index, count;
    Track tracks[]; /* by the source's stream index */
};

static AVStream *add_like(Muxer *muxer, const AVStream *source, const AVCodecContext *encoder)
{
    AVStream *stream = muxer_add_stream(muxer);
    if (!stream)
        return NULL;
    if ((encoder ? avcodec_parameters_from_context(stream->codecpar, encoder)
                 : avcodec_parameters_copy(stream->codecpar, source->codecpar)) < 0) {
        fail("out of memory");
        return NULL;
    }
    stream->codecpar->codec_tag = 0;
    stream->time_base = encoder && encoder->sample_rate ? encoder->time_base : source->time_base;
    stream->disposition = source->disposition;
    tags_copy(&stream->metadata, source->metadata);
    return stream;
}

/* `reason` is NULL if the container is to blame. */
static bool leave_out(const Tracks *tracks, const AVStream *source, const char *what, const char *reason)
{
    warning("stream %d (%s, %s) is left out: %s%s", source->index, what,
            avcodec_get_name(source->codecpar->codec_id), reason ? reason : tracks->muxer->output->name,
            reason ? "" : " cannot hold it");
    return true;
}

static bool add_cover(Tracks *tracks, const AVStream *source)
{
    const AVOutputFormat *kind = tracks->muxer->format->oformat;
    if (!source->attached_pic.size || !codec_is(source->codecpar->codec_id, "png,mjpeg") ||
        !muxer_kind_is(kind, "matroska,mp4,ipod"))
        return leave_out(tracks, source, "cover art", NULL);
    if (muxer_kind_is(kind, "matroska"))
        return cover_attach(tracks->muxer, source);
    tracks->tracks[source->index].stream = add_like(tracks->muxer, source, NULL);
    return tracks->tracks[source->index].stream != NULL;
}

static const char starts_late[] = "it starts too late to be found in a pipe; read the source from a file";

/* Why a stream cannot be copied, for a note; NULL if it can. */
static const char *why_converted(const AVOutputFormat *kind, const ContainerFacts *facts,
                                 const AVStream *source)
{
    const Demuxer *demuxer = facts->demuxer;
    if (!muxer_kind_holds(kind, source->codecpar))
        return "the output cannot hold it as it is";
    if (demuxer->changes_form[source->index] && kind->flags & AVFMT_GLOBALHEADER)
        return "its sample rate or its channels change";
    const int64_t first = demuxer->first_times[source->index];
    const bool is_late =
        first == AV_NOPTS_VALUE ||
        first > microseconds(facts->first_timestamp, demuxer->video->time_base) + GREATEST_PRIMING;
    if (source->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && !muxer_kind_times_sound(kind) &&
        (is_late || demuxer_is_broadcast(demuxer)))
        return "the output needs its pauses filled with silence";
    return NULL;
}

static bool add_timed(Tracks *tracks, const ContainerFacts *facts, const AVStream *source)
{
    const AVOutputFormat *kind = tracks->muxer->format->oformat;
    const AVCodecParameters *parameters = source->codecpar;
    const bool is_sound = parameters->codec_type == AVMEDIA_TYPE_AUDIO;
    const char *what = is_sound ? "sound" : "subtitles";
    Track *track = &tracks->tracks[source->index];
    const Edit *edit = tracks->placing.edit;
    if (is_sound && edit && edit->sound == SOUND_DROP)
        return true;
    if (is_sound && parameters->codec_id && !sound_is_described(parameters))
        return leave_out(tracks, source, what, tracks->is_piped ? starts_late : "it is empty or unreadable");
    track->is_adts = parameters->codec_id == AV_CODEC_ID_AAC && !parameters->extradata_size &&
                     demuxer_is_broadcast(facts->demuxer);
    const bool changes_speed = is_sound && edit_changes_speed(edit);
    const char *why = changes_speed ? "its speed changes" : why_converted(kind, facts, source);
    if (why) {
        const char *reason;
        track->recoder = recoder_open(source, kind, &reason);
        if (!track->recoder)
            return leave_out(tracks, source, what, reason);
        if (changes_speed && !recoder_follow(track->recoder, edit))
            return false;
        note("Stream %d (%s) is converted from %s to %s: %s.", source->index, what,
             avcodec_get_name(source->codecpar->codec_id),
             avcodec_get_name(recoder_encoder(track->recoder)->codec_id), why);
    }
    track->stream = add_like(tracks->muxer, source, track->recoder ? recoder_encoder(track->recoder) : NULL);
    return track->stream != NULL;
}

/* Data streams, such as time codes and sensor logs, describe the old frames and are dropped. */
static bool add_stream(Tracks *tracks, const ContainerFacts *facts, const AVStream *source)
{
    switch (source->codecpar->codec_type) {
    case AVMEDIA_TYPE_AUDIO:
    case AVMEDIA_TYPE_SUBTITLE:
        return add_timed(tracks, facts, source);
    case AVMEDIA_TYPE_ATTACHMENT:
        if (!muxer_kind_is(tracks->muxer->format->oformat, "matroska"))
            return leave_out(tracks, source, "an attached file", NULL);
        return add_like(tracks->muxer, source, NULL) != NULL;
    case AVMEDIA_TYPE_VIDEO:
        if (source->disposition & AV_DISPOSITION_ATTACHED_PIC)
            return add_cover(tracks, source);
        warning("stream %d is a second video, and is left out", source->index);
        return true;
    default:
        return true;
    }
}

/* Only MP4 and its kin can hide what lies before time 0. The others would move all streams, but no chapters.
 */
static bool has_edit_lists(const Tracks *tracks)
{
    return muxer_kind_is(tracks->muxer->format->oformat, MP4_KINDS);
}

/* In microseconds: the start of the sound that its own header tells players to skip. */
static int64_t padding_of(const AVStream *stream)
{
    const AVCodecParameters *sound = stream->codecpar;
    return sound->sample_rate > 0 ? av_rescale(sound->initial_padding, AV_TIME_BASE, sound->sample_rate) : 0;
}

/* The output starts with the earliest stream. Outside broadcast, sound before time 0 is not meant to be
 * heard, though a little of it primes the decoder. */
static void choose_origin(Tracks *tracks, const Demuxer *demuxer, int64_t video_start)
{
    Placing *placing = &tracks->placing;
    placing->origin = video_start;
    for (unsigned i = 0; i < tracks->count; i++) {
        const Track *track = &tracks->tracks[i];
        int64_t start = demuxer->first_times[i];
        if (!track->stream || track->stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO ||
            start < video_start - LONGEST_PAUSE)
            continue;
        if (start < 0 && !demuxer_is_broadcast(demuxer)) {
            const bool is_moved = track->stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
                                  !track->recoder && !has_edit_lists(tracks);
            if (is_moved && start < -GREATEST_PRIMING)
                track->stream->codecpar->initial_padding = 0;
            start = is_moved && start >= -GREATEST_PRIMING ? FFMIN(0, start + padding_of(track->stream)) : 0;
        }
        placing->origin = FFMIN(placing->origin, start);
    }
    tracks->video_delay = video_start - placing->origin;
}

static void place(Tracks *tracks, const ContainerFacts *facts)
{
    const Edit *edit = tracks->placing.edit;
    const int64_t video_start = microseconds(facts->first_timestamp, facts->demuxer->video->time_base);
    if (edit_moves_start(edit))
        tracks->placing.origin = video_start + llround(edit->start * AV_TIME_BASE);
    else
        choose_origin(tracks, facts->demuxer, video_start);
    tracks->placing.end =
        edit && isfinite(edit->end) ? video_start + llround(edit->end * AV_TIME_BASE) : INT64_MAX;
}

static bool add_streams(Tracks *tracks, const ContainerFacts *facts, const AVFormatContext *from)
{
    for (unsigned i = 0; i < tracks->count; i++) {
        tracks->tracks[i].time_base = from->streams[i]->time_base;
        if (i != tracks->video_index && !add_stream(tracks, facts, from->streams[i]))
            return false;
    }
    return true;
}

Tracks *tracks_open(Muxer *muxer, ContainerReader *source, const Edit *edit)
{
    const ContainerFacts facts = container_facts(source);
    const AVFormatContext *from = demuxer_survey(facts.demuxer);
    Tracks *tracks = allocate(1, sizeof *tracks + from->nb_streams * sizeof(Track));
    if (tracks)
        *tracks = (Tracks){muxer,
                           container_keep_packets(source),
                           .is_piped = facts.demuxer->size < 0,
                           .placing.edit = edit,
                           .video_index = (unsigned)facts.demuxer->video->index,
                           .count = from->nb_streams};
    const bool added = tracks && add_streams(tracks, &facts, from);
    if (added)
        place(tracks, &facts);
    if (added && chapters_copy(muxer->format, facts.demuxer->format, &tracks->placing))
        return tracks;
    tracks_free(tracks);
    return NULL;
}

bool tracks_are_timed(const Tracks *tracks)
{
    for (const Track *track = tracks->tracks; track < tracks->tracks + tracks->count; track++) {
        if (track->stream && track->stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO)
            return true;
    }
    return false;
}

int64_t tracks_video_delay(const Tracks *tracks)
{
    return tracks->video_delay;
}

/* For a packet whose time counts from the start of the output. */
static bool is_cut_off(const Tracks *tracks, const Track *track, const AVPacket *packet)
{
    if (track->stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE)
        return packet->pts < 0 && av_sat_add64(packet->pts, packet->duration) <= 0;
    if (packet->pts >= 0)
        return packet->flags & AV_PKT_FLAG_DISCARD &&
               packet->pts > av_rescale_q(tracks->video_delay, AV_TIME_BASE_Q, track->time_base);
    if (edit_moves_start(tracks->placing.edit) &&
        microseconds(av_sat_add64(packet->pts, packet->duration), track->time_base) < -GREATEST_PRIMING)
        return true;
    return !track->recoder && !has_edit_lists(tracks) &&
           microseconds(av_sat_add64(packet->pts, packet->duration / 2), track->time_base) <
               -padding_of(track->stream);
}

/* A muxer gives up the whole file at such a packet. */
static bool has_broken_header(const Track *track, const AVPacket *packet)
{
    uint32_t samples;
    uint8_t frames;
    return track->is_adts && (packet->size <= AV_AAC_ADTS_HEADER_SIZE ||
                              av_adts_header_parse(packet->data, &samples, &frames) < 0);
}

/* Sound only shifts here: its samples change speed in the recoder. */
static void place_packet(const Tracks *tracks, const Track *track, AVPacket *packet)
{
    const Placing shift = {NULL, tracks->placing.origin, INT64_MAX};
    const bool is_subtitle = track->stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
    const Placing *placing = is_subtitle ? &tracks->placing : &shift;
    const int64_t time = packet_time(packet);
    packet->pts = packet->dts = placed_time(placing, time, track->time_base);
    if (is_subtitle && packet->duration > 0)
        packet->duration = av_sat_sub64(
            placed_time(placing, av_sat_add64(time, packet->duration), track->time_base), packet->pts);
}

static bool write_packet(Tracks *tracks, Track *track, AVPacket *packet)
{
    const enum AVMediaType type = track->stream->codecpar->codec_type;
    const bool has_time = type != AVMEDIA_TYPE_VIDEO && packet_time(packet) != AV_NOPTS_VALUE;
    track->has_ended =
        has_time ? is_beyond_end(&tracks->placing, packet_time(packet), track->time_base) : track->has_ended;
    if (has_time)
        place_packet(tracks, track, packet);
    else
        packet->pts = packet->dts = track->next_time;
    track->next_time = av_sat_add64(packet->pts, packet->duration);
    if (track->has_ended || is_cut_off(tracks, track, packet) || has_broken_header(track, packet))
        return true;
    if (type == AVMEDIA_TYPE_SUBTITLE && packet->pts < 0) {
        packet->duration = track->next_time;
        packet->pts = packet->dts = 0;
    }
    if (track->recoder)
        return recoder_write(track->recoder, tracks->muxer, track->stream, packet);
    return muxer_write(tracks->muxer, track->stream, packet, track->time_base);
}

/* In microseconds from the first frame of the output. */
static int64_t time_in_video(const Tracks *tracks, const AVPacket *packet)
{
    const int64_t time = microseconds(packet_time(packet), tracks->tracks[packet->stream_index].time_base);
    return placed_time(&tracks->placing, time, AV_TIME_BASE_Q) - tracks->video_delay;
}

/* Subtitles may lie far ahead in the file, and must not hold up the sound behind them. */
static bool is_due(const Tracks *tracks, const AVPacket *packet, int64_t time)
{
    const unsigned index = (unsigned)packet->stream_index;
    const AVStream *stream = index < tracks->count ? tracks->tracks[index].stream : NULL;
    return !stream || stream->codecpar->codec_type != AVMEDIA_TYPE_AUDIO ||
           time_in_video(tracks, packet) - LEAD <= time;
}

/* Takes `packet` over. */
static bool pass_on(Tracks *tracks, AVPacket *packet)
{
    const unsigned index = (unsigned)packet->stream_index;
    if (index == tracks->video_index) {
        const bool is_shown =
            !is_beyond_end(&tracks->placing, packet_time(packet), tracks->tracks[index].time_base);
        packet->pts = time_in_video(tracks, packet);
        if (is_shown)
            hdr10plus_add(&tracks->muxer->hdr10plus, packet);
        else
            av_packet_free(&packet);
        return true;
    }
    if (index >= tracks->count && !tracks->told_of_late_stream) {
        tracks->told_of_late_stream = true;
        warning("stream %u is left out: %s", index,
                tracks->is_piped ? starts_late : "the file announces it only after its start");
    }
    const bool written = index >= tracks->count || !tracks->tracks[index].stream ||
                         write_packet(tracks, &tracks->tracks[index], packet);
    av_packet_free(&packet);
    return written;
}

bool tracks_write(Tracks *tracks, int64_t time)
{
    while (tracks->waiting || backlog_take(tracks->backlog, &tracks->waiting)) {
        AVPacket *packet = tracks->waiting;
        if (!packet || !is_due(tracks, packet, time))
            return true;
        tracks->waiting = NULL;
        if (!pass_on(tracks, packet))
            return false;
    }
    return false;
}

/* Some muxers would hold all the rest back while they wait for a frame. */
bool tracks_finish(Tracks *tracks)
{
    bool written = tracks_write(tracks, 0);
    while (written && tracks->waiting)
        written = tracks_write(tracks, time_in_video(tracks, tracks->waiting)) && muxer_flush(tracks->muxer);
    for (Track *track = tracks->tracks; written && track < tracks->tracks + tracks->count; track++)
        written = !track->recoder || recoder_write(track->recoder, tracks->muxer, track->stream, NULL);
    return written;
}

void tracks_free(Tracks *tracks)
{
    if (!tracks)
        return;
    for (unsigned i = 0; i < tracks->count; i++)
        recoder_free(tracks->tracks[i].recoder);
    av_packet_free(&tracks->waiting);
    free(tracks);
}
