#include "io/ffmpeg/hdr.h"

#include <math.h>

#include <libavutil/avstring.h>

#include "io/ffmpeg/encoder.h"

static bool find(const AVStream *stream, enum AVPacketSideDataType in_stream, const AVFrame *frame,
                 enum AVFrameSideDataType in_frame, void *value, size_t size)
{
    const AVFrameSideData *coded = av_frame_get_side_data(frame, in_frame);
    size_t found = coded ? coded->size : 0;
    const uint8_t *data = coded ? coded->data : stream_side_data(stream, in_stream, &found);
    if (!data || found < size)
        return false;
    memcpy(value, data, size);
    return true;
}

Hdr hdr_find(const AVStream *stream, const AVFrame *frame)
{
    Hdr hdr = {0};
    size_t size;
    hdr.has_display = find(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, frame,
                           AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, &hdr.display, sizeof hdr.display);
    hdr.has_light = find(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                         &hdr.light, sizeof hdr.light);
    hdr.has_hdr10plus = av_frame_get_side_data(frame, AV_FRAME_DATA_DYNAMIC_HDR_PLUS) != NULL;
    hdr.has_dolby_vision = stream_side_data(stream, AV_PKT_DATA_DOVI_CONF, &size) != NULL;
    return hdr;
}

static long in_units(AVRational value, double per_one)
{
    return value.den ? lrint(av_q2d(value) * per_one) : 0;
}

/* The notation of x264 and x265: chromaticities in 1/50000, luminances in 1/10000 of a candela per square
 * metre. */
static void spell_display(const AVMasteringDisplayMetadata *display, char *text, size_t size)
{
    static const char *const names[] = {"G", "B", "R", "WP"};
    text[0] = '\0';
    for (int i = 0; i < 4; i++) {
        const AVRational *point = i < 3 ? display->display_primaries[(i + 1) % 3] : display->white_point;
        av_strlcatf(text, size, "%s(%ld,%ld)", names[i], in_units(point[0], 50000),
                    in_units(point[1], 50000));
    }
    av_strlcatf(text, size, "L(%ld,%ld)", in_units(display->max_luminance, 10000),
                in_units(display->min_luminance, 10000));
}

void hdr_tell_encoder(const Hdr *hdr, AVCodecContext *encoder, AVDictionary **options)
{
    if (hdr->has_display)
        encoder_add_side_data(encoder, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, &hdr->display,
                              sizeof hdr->display);
    if (hdr->has_light)
        encoder_add_side_data(encoder, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, &hdr->light, sizeof hdr->light);

    /* Before FFmpeg 7 these two learn it only through their own options. */
    const bool is_x265 = strcmp(encoder->codec->name, "libx265") == 0;
    if (!is_x265 && strcmp(encoder->codec->name, "libx264") != 0)
        return;
    const char *key = is_x265 ? "x265-params" : "x264-params";
    char value[256];
    if (hdr->has_display && hdr->display.has_primaries && hdr->display.has_luminance) {
        spell_display(&hdr->display, value, sizeof value);
        encoder_prepend_parameter(options, key, is_x265 ? "master-display" : "mastering-display", value);
    }
    if (hdr->has_light) {
        (void)snprintf(value, sizeof value, "%u,%u", hdr->light.MaxCLL, hdr->light.MaxFALL);
        encoder_prepend_parameter(options, key, is_x265 ? "max-cll" : "cll", value);
    }
}

bool hdr_tell_stream(const Hdr *hdr, AVStream *stream)
{
    return (!hdr->has_display || stream_add_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA,
                                                      &hdr->display, sizeof hdr->display)) &&
           (!hdr->has_light ||
            stream_add_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, &hdr->light, sizeof hdr->light));
}
