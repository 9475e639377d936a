#include "io/ffmpeg/tracks.h"

#include <libavutil/avstring.h>

#include "io/ffmpeg/recode.h"

typedef struct Track {
    AVStream *stream; /* NULL: its packets are dropped */
    Recoder *recoder;
    Timeline timeline;
    int64_t last_duration;
} Track;

struct Tracks {
    Muxer *muxer;
    ContainerReader *source;
    int64_t origin; /* the source's time that becomes 0, in microseconds */
    int64_t video_delay;
    unsigned video_index, count;
    Track tracks[]; /* by the source's stream index */
};

void tags_copy(AVDictionary **to, const AVDictionary *from)
{
    static const char *const stale[] = {"encoder",    "major_brand", "minor_version", "compatible_brands",
                                        "timecode",   "vendor_id",   "duration",      "bps",
                                        "number_of_", "_statistics_"};
    for (const AVDictionaryEntry *tag = NULL; (tag = av_dict_get(from, "", tag, AV_DICT_IGNORE_SUFFIX));) {
        bool is_stale = false;
        for (size_t i = 0; i < COUNT(stale); i++)
            is_stale |= av_stristart(tag->key, stale[i], NULL) != 0;
        if (!is_stale)
            av_dict_set(to, tag->key, tag->value, 0);
    }
}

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

/* Matroska keeps cover art as an attached file. */
static bool attach_cover(Muxer *muxer, const AVStream *source)
{
    const AVPacket *image = &source->attached_pic;
    const bool is_png = source->codecpar->codec_id == AV_CODEC_ID_PNG;
    AVStream *stream = muxer_add_stream(muxer);
    if (!stream)
        return false;
    AVCodecParameters *parameters = stream->codecpar;
    parameters->codec_type = AVMEDIA_TYPE_ATTACHMENT;
    parameters->extradata = av_mallocz((size_t)image->size + AV_INPUT_BUFFER_PADDING_SIZE);
    if (!parameters->extradata)
        return fail("out of memory");
    memcpy(parameters->extradata, image->data, (size_t)image->size);
    parameters->extradata_size = image->size;
    av_dict_set(&stream->metadata, "filename", is_png ? "cover.png" : "cover.jpg", 0);
    av_dict_set(&stream->metadata, "mimetype", is_png ? "image/png" : "image/jpeg", 0);
    tags_copy(&stream->metadata, source->metadata);
    return true;
}

static bool leave_out(const Tracks *tracks, const AVStream *source, const char *what)
{
    warning("stream %d (%s, %s) is left out: %s cannot hold it", source->index, what,
            avcodec_get_name(source->codecpar->codec_id), tracks->muxer->output->name);
    return true;
}

static bool add_cover(Tracks *tracks, const AVStream *source)
{
    const AVOutputFormat *kind = tracks->muxer->format->oformat;
    if (!source->attached_pic.size ||
        !av_match_name(avcodec_get_name(source->codecpar->codec_id), "png,mjpeg") ||
        !muxer_kind_is(kind, "matroska,mp4,ipod"))
        return leave_out(tracks, source, "cover art");
    if (muxer_kind_is(kind, "matroska"))
        return attach_cover(tracks->muxer, source);
    tracks->tracks[source->index].stream = add_like(tracks->muxer, source, NULL);
    return tracks->tracks[source->index].stream != NULL;
}

static bool add_timed(Tracks *tracks, const AVStream *source)
{
    const AVOutputFormat *kind = tracks->muxer->format->oformat;
    const char *what = source->codecpar->codec_type == AVMEDIA_TYPE_AUDIO ? "sound" : "subtitles";
    Track *track = &tracks->tracks[source->index];
    if (!muxer_kind_holds(kind, source->codecpar)) {
        track->recoder = recoder_open(source, kind);
        if (!track->recoder)
            return leave_out(tracks, source, what);
        note("Stream %d (%s) is converted from %s to %s, which %s can hold.", source->index, what,
             avcodec_get_name(source->codecpar->codec_id),
             avcodec_get_name(recoder_encoder(track->recoder)->codec_id), tracks->muxer->output->name);
    }
    track->stream = add_like(tracks->muxer, source, track->recoder ? recoder_encoder(track->recoder) : NULL);
    return track->stream != NULL;
}

/* Data streams, such as time codes and sensor logs, describe the old frames and are dropped. */
static bool add_stream(Tracks *tracks, const AVStream *source)
{
    switch (source->codecpar->codec_type) {
    case AVMEDIA_TYPE_AUDIO:
    case AVMEDIA_TYPE_SUBTITLE:
        return add_timed(tracks, source);
    case AVMEDIA_TYPE_ATTACHMENT:
        if (!muxer_kind_is(tracks->muxer->format->oformat, "matroska"))
            return leave_out(tracks, source, "an attached file");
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

static bool copy_chapters(const Tracks *tracks, const AVFormatContext *from)
{
    AVFormatContext *to = tracks->muxer->format;
    for (unsigned i = 0; i < from->nb_chapters; i++) {
        const AVChapter *old = from->chapters[i];
        AVChapter *chapter = av_mallocz(sizeof *chapter);
        int count = (int)to->nb_chapters;
        if (!chapter || av_dynarray_add_nofree(&to->chapters, &count, chapter) < 0) {
            av_free(chapter);
            return fail("out of memory");
        }
        to->nb_chapters = (unsigned)count;
        const int64_t shift = av_rescale_q(tracks->origin, AV_TIME_BASE_Q, old->time_base);
        *chapter = (AVChapter){.id = old->id,
                               .time_base = old->time_base,
                               .start = FFMAX(0, av_sat_sub64(old->start, shift)),
                               .end = FFMAX(0, av_sat_sub64(old->end, shift))};
        av_dict_copy(&chapter->metadata, old->metadata, 0);
    }
    return true;
}

/* The output starts with the earliest stream. Sound before time 0 only primes its decoder, and stays there.
 */
static void choose_origin(Tracks *tracks, const ContainerFacts *facts)
{
    const int64_t video_start =
        av_rescale_q(facts->first_timestamp, facts->demuxer->video->time_base, AV_TIME_BASE_Q);
    const int64_t start = facts->demuxer->format->start_time;
    tracks->origin = start == AV_NOPTS_VALUE ? video_start : FFMIN(video_start, FFMAX(start, 0));
    bool has_timed_track = false;
    for (unsigned i = 0; i < tracks->count; i++)
        has_timed_track |=
            tracks->tracks[i].stream && tracks->tracks[i].stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO;
    if (!has_timed_track)
        tracks->origin = video_start;
    tracks->video_delay = video_start - tracks->origin;
}

Tracks *tracks_open(Muxer *muxer, ContainerReader *source)
{
    const ContainerFacts facts = container_facts(source);
    const AVFormatContext *from = facts.demuxer->format;
    Tracks *tracks = allocate(1, sizeof *tracks + from->nb_streams * sizeof(Track));
    if (!tracks)
        return NULL;
    *tracks = (Tracks){muxer, source, .video_index = (unsigned)facts.demuxer->video->index,
                       .count = from->nb_streams};
    bool added = true;
    for (unsigned i = 0; i < tracks->count && added; i++) {
        tracks->tracks[i].timeline = timeline_of(facts.demuxer, from->streams[i]);
        added = from->streams[i] == facts.demuxer->video || add_stream(tracks, from->streams[i]);
    }
    choose_origin(tracks, &facts);
    if (!added || !copy_chapters(tracks, from)) {
        tracks_free(tracks);
        return NULL;
    }
    container_keep_packets(source);
    return tracks;
}

int64_t tracks_video_delay(const Tracks *tracks)
{
    return tracks->video_delay;
}

static bool write_packet(Tracks *tracks, Track *track, AVPacket *packet)
{
    const enum AVMediaType type = track->stream->codecpar->codec_type;
    const AVRational time_base = track->timeline.time_base;
    int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (type == AVMEDIA_TYPE_AUDIO)
        (void)timeline_place(&track->timeline, &time, track->last_duration);
    track->last_duration = packet->duration;
    time = time == AV_NOPTS_VALUE
               ? 0
               : av_sat_sub64(time, av_rescale_q(tracks->origin, AV_TIME_BASE_Q, time_base));
    packet->pts = packet->dts = type == AVMEDIA_TYPE_VIDEO ? 0 : time;
    if (track->recoder)
        return recoder_write(track->recoder, tracks->muxer, track->stream, packet);
    return muxer_write(tracks->muxer, track->stream, packet, time_base);
}

bool tracks_write(Tracks *tracks)
{
    bool written = true;
    for (AVPacket *packet; written && (packet = container_next_packet(tracks->source));) {
        const unsigned index = (unsigned)packet->stream_index;
        if (index == tracks->video_index) {
            const int64_t time =
                av_rescale_q(packet->pts, tracks->tracks[index].timeline.time_base, AV_TIME_BASE_Q);
            packet->pts = av_sat_sub64(time, tracks->origin + tracks->video_delay);
            hdr10plus_add(&tracks->muxer->hdr10plus, packet);
            continue;
        }
        if (index < tracks->count && tracks->tracks[index].stream)
            written = write_packet(tracks, &tracks->tracks[index], packet);
        av_packet_free(&packet);
    }
    return written;
}

bool tracks_finish(Tracks *tracks)
{
    bool written = tracks_write(tracks);
    for (Track *track = tracks->tracks; written && track < tracks->tracks + tracks->count; track++)
        written = !track->recoder || recoder_write(track->recoder, tracks->muxer, track->stream, NULL);
    return written;
}

void tracks_free(Tracks *tracks)
{
    for (unsigned i = 0; tracks && i < tracks->count; i++)
        recoder_free(tracks->tracks[i].recoder);
    free(tracks);
}
