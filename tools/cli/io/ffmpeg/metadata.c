#include "io/ffmpeg/metadata.h"

#include <libavutil/avstring.h>

void tags_copy(AVDictionary **to, const AVDictionary *from)
{
    static const char *const stale[] = {"encoder",    "major_brand",  "minor_version", "compatible_brands",
                                        "timecode",   "vendor_id",    "duration",      "bps",
                                        "number_of_", "_statistics_", "alpha_mode"};
    for (const AVDictionaryEntry *tag = NULL; (tag = av_dict_get(from, "", tag, AV_DICT_IGNORE_SUFFIX));) {
        bool is_stale = false;
        for (size_t i = 0; i < COUNT(stale); i++)
            is_stale |= av_stristart(tag->key, stale[i], NULL) != 0;
        if (!is_stale)
            av_dict_set(to, tag->key, tag->value, 0);
    }
}

bool chapters_copy(AVFormatContext *to, const AVFormatContext *from, const Placing *placing)
{
    for (unsigned i = 0; i < from->nb_chapters; i++) {
        const AVChapter *old = from->chapters[i];
        const int64_t start = placed_time(placing, old->start, old->time_base),
                      end = placed_time(placing, old->end, old->time_base);
        if ((start < 0 && end <= 0 && old->end != AV_NOPTS_VALUE) ||
            is_beyond_end(placing, old->start, old->time_base))
            continue;
        AVChapter *chapter = av_mallocz(sizeof *chapter);
        int count = (int)to->nb_chapters;
        if (!chapter || av_dynarray_add_nofree(&to->chapters, &count, chapter) < 0) {
            av_free(chapter);
            return fail("out of memory");
        }
        to->nb_chapters = (unsigned)count;
        *chapter = (AVChapter){
            .id = old->id, .time_base = old->time_base, .start = FFMAX(0, start), .end = FFMAX(0, end)};
        av_dict_copy(&chapter->metadata, old->metadata, 0);
    }
    return true;
}

bool cover_attach(Muxer *muxer, const AVStream *source)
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
