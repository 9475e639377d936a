/* The video stream of a container, or a compressed image. The first frame is decoded on opening, because only
 * it tells the format for sure. */
#include "io/ffmpeg/read.h"

#include <inttypes.h>

#include "image/fields.h"
#include "image/samples.h"
#include "io/container.h"
#include "io/ffmpeg/appended.h"
#include "io/ffmpeg/decoder.h"
#include "io/ffmpeg/describe.h"
#include "io/ffmpeg/inspect.h"
#include "io/ffmpeg/pixels.h"
#include "io/ffmpeg/seek.h"
#include "io/ffmpeg/timing.h"

struct ContainerReader {
    VideoReader base;
    Decoder decoder;
    bool has_frame; /* decoded, and not delivered yet */
    bool has_ended;
    bool is_damaged;
    int64_t damaged_frame;

    ContainerFacts facts;
    Scaler scaler;
    MotioninterpPicture unturned;
    Orientation orientation;
    MotioninterpPicture staged; /* on its way from the host to the device */
    bool told_of_resize;
};

static bool find_frame(ContainerReader *reader)
{
    if (!reader->has_frame && !reader->has_ended)
        reader->has_frame = decoder_next(&reader->decoder);
    reader->has_ended = !reader->has_frame;
    return reader->has_frame;
}

static void note_damage(ContainerReader *reader)
{
    if (!reader->is_damaged)
        reader->damaged_frame = reader->base.next;
    reader->is_damaged = true;
}

static ReadResult finish_reading(ContainerReader *reader)
{
    const VideoReader *base = &reader->base;
    const int ending = reader->decoder.demuxer->ending;
    if (reader->decoder.has_failed)
        return READ_FAILED;
    if (decoder_ended_in_damage(&reader->decoder) || ending == AVERROR_INVALIDDATA)
        note_damage(reader);
    if (reader->is_damaged)
        fail("%s is damaged or cut off near frame %" PRId64
             " (counted from 0); all that could be decoded was used",
             base->name, reader->damaged_frame);
    else if (ending != AVERROR_EOF)
        fail("cannot read %s beyond frame %" PRId64 ": %s", base->name, base->next, av_err2str(ending));
    else if (ends_in_unread_file(reader->decoder.demuxer))
        warning("%s goes on with another file, which cannot be read from there and is left out; convert the "
                "pieces one by one, or join them with FFmpeg's concat",
                base->name);
    return reader->is_damaged || ending != AVERROR_EOF ? READ_FAILED : READ_END;
}

/* In case the frame just delivered is the last. Finding out decodes the next. */
static int64_t last_duration(ContainerReader *reader, FrameStamp stamp)
{
    const Decoder *decoder = &reader->decoder;
    const Demuxer *demuxer = decoder->demuxer;
    const int64_t end = stated_end(demuxer), nominal = decoder->rate.num ? decoder->step : 0;
    int64_t duration = stamp.duration;
    if (end != AV_NOPTS_VALUE && !find_frame(reader)) {
        if (reader->is_damaged || decoder_ended_in_damage(decoder) || decoder->clock.offset)
            return nominal;
        duration = av_sat_sub64(end, stamp.timestamp);
    }
    if (duration == 0 && end == AV_NOPTS_VALUE)
        return 0;
    /* Lengths are rounded to milliseconds, which must not add a frame. Most formats derive them from the
     * stated rate, which may be too high. */
    const int64_t excess = microseconds(av_sat_sub64(duration, nominal), demuxer->video->time_base);
    const int64_t rounding = 2 * AV_TIME_BASE / 1000;
    const bool is_shorter = excess < -rounding && duration > 0 && demuxer_kind_is(demuxer, "mov,gif,apng");
    return is_shorter || (excess > rounding && excess <= LONGEST_PAUSE) ? duration : nominal;
}

/* The first frame is grey by now. A later one cannot be scaled or converted to match. */
static bool take_mosaic(ContainerReader *reader)
{
    const VideoReader *base = &reader->base;
    AVFrame *frame = reader->decoder.frame;
    return ((base->next == 0 || frame_take_as_mosaic(frame) == base->info.sensor.pattern) &&
            (uint32_t)frame->width == base->info.width && (uint32_t)frame->height == base->info.height) ||
           fail("%s changes its size or its Bayer pattern at frame %" PRId64, base->name, base->next);
}

static bool deliver_on_host(ContainerReader *reader, const MotioninterpPicture *picture)
{
    const VideoReader *base = &reader->base;
    AVFrame *frame = reader->decoder.frame;
    if (!nvdec_download(&reader->decoder.nvdec, frame))
        return false;
    if (frame_exceeds_unit_range(frame))
        return fail("%s has floating-point samples outside 0 to 1, which would be clipped; bring them into "
                    "that range first, as by a PQ or log curve",
                    base->name);
    const Planes to = planes_of_picture(reader->facts.is_turned ? &reader->unturned : picture, &base->info);
    const Planes from = planes_of_frame(frame, &base->info);
    if ((from.width != to.width || from.height != to.height) && !reader->told_of_resize) {
        reader->told_of_resize = true;
        warning("%s changes its size to %dx%d at frame %" PRId64 "; such frames are scaled to the first size",
                base->name, from.width, from.height, base->next);
    }
    if (!scaler_run(&reader->scaler, &to, &from))
        return false;
    if (reader->facts.is_turned)
        picture_orient(picture, &reader->unturned, reader->orientation);
    return true;
}

static bool deliver(ContainerReader *reader, const MotioninterpPicture *picture)
{
    const VideoReader *base = &reader->base;
    if (picture->memory != MOTIONINTERP_MEMORY_DEVICE)
        return deliver_on_host(reader, picture);
    const AVFrame *frame = reader->decoder.frame;
    const Planes to = planes_of_picture(picture, &base->info), from = planes_of_frame(frame, &base->info);
    if (frame_is_on_device(frame) && planes_are_alike(&to, &from))
        return nvdec_deliver(&reader->decoder.nvdec, picture, frame);
    if (!reader->staged.data[0]) {
        note("%s changes at frame %" PRId64 ", and such frames go through software on the host.", base->name,
             base->next);
        reader->staged = video_picture(&base->info);
        if (!picture_create(&reader->staged))
            return false;
    }
    return deliver_on_host(reader, &reader->staged) && reader_copy(base, picture, &reader->staged);
}

/* Upside down, the first row of an even number of them is an odd one. */
static char turned_interlace(const ContainerReader *reader, char interlace)
{
    const bool swaps = reader->orientation.flip_y && reader->base.info.height % 2 == 0;
    return !swaps || !is_interlaced(interlace) ? interlace : interlace == 't' ? 'b' : 't';
}

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    ContainerReader *reader = (ContainerReader *)base;
    reader->decoder.looks_ahead = base->is_scouted;
    if (!find_frame(reader))
        return finish_reading(reader);
    reader->has_frame = false;
    *stamp = reader->decoder.stamp;
    stamp->interlace = turned_interlace(reader, stamp->interlace);
    if (stamp->follows_damage)
        note_damage(reader);
    if ((base->info.sensor.pattern && !take_mosaic(reader)) || !deliver(reader, picture))
        return READ_FAILED;
    stamp->duration = last_duration(reader, *stamp);
    return READ_FRAME;
}

static bool seek(VideoReader *base, int64_t timestamp, uint32_t preroll)
{
    ContainerReader *reader = (ContainerReader *)base;
    Decoder *decoder = &reader->decoder;
    const int64_t first = base->info.first_timestamp;
    if (!decoder_seek(decoder, first, timestamp, preroll))
        return true;
    reader->has_frame = false;
    base->next = base->options.numbers_frames ? demuxer_frames_between(decoder->demuxer, first, decoder->key)
                                              : (decoder->key - first) / decoder->step;
    return base->next >= 0 || fail("cannot count the frames of %s", base->name);
}

static int64_t timestamp_of(VideoReader *base, int64_t number)
{
    return demuxer_decoding_time_of(((ContainerReader *)base)->decoder.demuxer, base->info.first_timestamp,
                                    number);
}

static void release(VideoReader *base)
{
    ContainerReader *reader = (ContainerReader *)base;
    picture_destroy(&reader->unturned);
    picture_destroy(&reader->staged);
    scaler_free(&reader->scaler);
    decoder_free(&reader->decoder);
}

static bool take_shape(ContainerReader *reader, const InputOptions *options)
{
    VideoInfo *info = &reader->base.info;
    AVFrame *frame = reader->decoder.frame;
    const Orientation turn = stated_orientation(reader->decoder.demuxer->video, frame, options->turning);
    if (!reader_check_size(reader->base.name, frame->width, frame->height))
        return false;
    if (options->wants_mosaic)
        info->sensor.pattern = frame_take_as_mosaic(frame);
    describe_picture(reader->decoder.demuxer, frame, turn.transposed, info);
    reader->orientation = turn;
    info->interlace = turned_interlace(reader, info->interlace);
    reader->unturned = video_picture(info);
    reader->unturned.width = (uint32_t)frame->width;
    reader->unturned.height = (uint32_t)frame->height;
    reader->facts.is_turned = orientation_turns(turn);
    if (frame_is_on_device(frame) && !reader->facts.is_turned)
        reader->base.gpu = reader->decoder.nvdec.gpu.context;
    return !reader->facts.is_turned || picture_create(&reader->unturned);
}

static bool start(ContainerReader *reader, const InputOptions *options)
{
    Decoder *decoder = &reader->decoder;
    if (!decoder_open(decoder, reader->base.file, reader->base.name, options, &reader->base.info))
        return false;
    const Demuxer *demuxer = decoder->demuxer;
    if (demuxer_holds_images(demuxer))
        reader->base.kind = KIND_IMAGE;
    if (!find_frame(reader))
        return decoder_fail(decoder, AVERROR_INVALIDDATA);
    reader->facts.hdr = hdr_find(demuxer->video, decoder->frame);
    reader->facts.first_timestamp = decoder->stamp.timestamp;
    if (reader->base.info.time_base.num) {
        reader->base.info.first_timestamp = reader->facts.first_timestamp;
        reader->base.seek = seek;
        reader->base.timestamp_of = timestamp_of;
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
    if (start(reader, options))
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
    facts.demuxer = reader->decoder.demuxer;
    return facts;
}

static bool has_stream(const VideoReader *reader, enum AVMediaType type)
{
    if (!reader || reader->read != read_frame)
        return false;
    const AVFormatContext *format = ((const ContainerReader *)reader)->decoder.demuxer->format;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        if (format->streams[i]->codecpar->codec_type == type)
            return true;
    }
    return false;
}

bool container_has_sound(const VideoReader *reader)
{
    return has_stream(reader, AVMEDIA_TYPE_AUDIO);
}

bool container_has_other_streams(const VideoReader *reader)
{
    return container_has_sound(reader) || has_stream(reader, AVMEDIA_TYPE_SUBTITLE);
}

Backlog *container_keep_packets(ContainerReader *reader)
{
    reader->decoder.keeps_others = true;
    return reader->decoder.others;
}
