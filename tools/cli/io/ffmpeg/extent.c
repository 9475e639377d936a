#include "io/ffmpeg/extent.h"

#include <string.h>

#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>

/* The 8 bytes that lie `distance` after the start of `key`; NULL if they are not there. */
static const uint8_t *field(const uint8_t *head, size_t size, const char *key, size_t key_size,
                            size_t distance)
{
    const uint8_t *found = memmem(head, size, key, key_size);
    return found && (size_t)(found - head) + distance + 8 <= size ? found + distance : NULL;
}

static int64_t indexed_extent(const AVFormatContext *format)
{
    int64_t extent = 0;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        const AVIndexEntry *last =
            avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
        if (last && stream->codecpar->codec_type != AVMEDIA_TYPE_DATA)
            extent = FFMAX(extent, av_sat_add64(last->pos, last->size));
    }
    return extent;
}

/* A writer that cannot seek leaves zeros or ones in these fields. */
int64_t stated_extent(const AVFormatContext *format, const uint8_t *head, size_t size)
{
    if (format->iformat == av_find_input_format("mov"))
        return indexed_extent(format);
    if (memcmp(head, "RIFF", 4) == 0 && memcmp(head + 8, "AVI ", 4) == 0)
        return AV_RL32(head + 4) < INT32_MAX ? AV_RL32(head + 4) : 0;

    static const char flv_key[] = "\0\010filesize\0"; /* a counted name, then the mark of a double */
    const uint8_t *value = field(head, size, flv_key, sizeof flv_key - 1, sizeof flv_key - 1);
    if (value && memcmp(head, "FLV", 3) == 0) {
        const double bytes = av_int2double(AV_RB64(value));
        return bytes > 0 && bytes < 0x1p62 ? (int64_t)bytes : 0;
    }

    enum { ASF_SIZE_AT = 40, ASF_FLAGS_AT = 88, ASF_IS_LIVE = 1 };
    static const char asf_properties[] = "\xA1\xDC\xAB\x8C\x47\xA9\xCF\x11\x8E\xE4\x00\xC0\x0C\x20\x53\x65";
    value = field(head, size, asf_properties, sizeof asf_properties - 1, ASF_FLAGS_AT);
    if (value && memcmp(head, "\x30\x26\xB2\x75", 4) == 0 && !(*value & ASF_IS_LIVE))
        return (int64_t)AV_RL64(value - ASF_FLAGS_AT + ASF_SIZE_AT);
    return 0;
}
