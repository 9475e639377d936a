/* Sends frames that no file could hold through a graph, as a program that embeds libavfilter does:
 *
 *     probe GRAPH TIME_BASE RATE
 *
 * Each line of the input is a flat frame, as "pts=0 luma=10" and so on, or the end, as "end=TIME". Each line
 * of the output is a frame that came out, in JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/pixdesc.h>

#if LIBAVUTIL_VERSION_MAJOR >= 58
#define DURATION duration
#else
#define DURATION pkt_duration
#endif

enum { SIDE = 32 };

static void must(int result)
{
    if (result < 0) {
        (void)fprintf(stderr, "probe: %s\n", av_err2str(result));
        exit(1);
    }
}

static const char *text_of(const AVDictionary *line, const char *key, const char *fallback)
{
    const AVDictionaryEntry *entry = av_dict_get(line, key, NULL, 0);
    return entry ? entry->value : fallback;
}

static int64_t number_of(const AVDictionary *line, const char *key, int64_t fallback)
{
    const char *text = text_of(line, key, NULL);
    return text ? strtoll(text, NULL, 10) : fallback;
}

static void attach(AVFrame *frame, enum AVFrameSideDataType type, const char *hex)
{
    const AVFrameSideData *data = *hex ? av_frame_new_side_data(frame, type, strlen(hex) / 2) : NULL;
    for (size_t i = 0; data && i < data->size; i++)
        data->data[i] = (uint8_t)strtol((char[]){hex[2 * i], hex[2 * i + 1], 0}, NULL, 16);
}

static void print_attached(const char *key, const AVFrame *frame, enum AVFrameSideDataType type)
{
    const AVFrameSideData *data = av_frame_get_side_data(frame, type);
    printf("\"%s\": \"", key);
    for (size_t i = 0; data && i < data->size; i++)
        printf("%02x", data->data[i]);
    printf("\", ");
}

static void make_frame(AVFrame *frame, const AVDictionary *line)
{
    frame->format = av_get_pix_fmt(text_of(line, "format", "yuv420p"));
    frame->width = frame->height = (int)number_of(line, "side", SIDE);
    must(av_frame_get_buffer(frame, 0));
    memset(frame->buf[0]->data, (int)number_of(line, "luma", 0), frame->buf[0]->size);
    frame->pts = number_of(line, "pts", AV_NOPTS_VALUE);
    frame->DURATION = number_of(line, "duration", 0);
    frame->repeat_pict = (int)number_of(line, "repeat", 0);
    frame->color_trc = (enum AVColorTransferCharacteristic)number_of(line, "transfer", AVCOL_TRC_UNSPECIFIED);
    frame->pict_type = AV_PICTURE_TYPE_I;
    must(av_dict_set(&frame->metadata, "note", text_of(line, "note", ""), 0));
    attach(frame, AV_FRAME_DATA_A53_CC, text_of(line, "captions", ""));
    attach(frame, AV_FRAME_DATA_S12M_TIMECODE, text_of(line, "timecode", ""));
    attach(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, text_of(line, "light", ""));
}

static void print_frame(const AVFrame *frame, const AVFilterContext *sink, int given)
{
    const AVRational tick = av_buffersink_get_time_base(sink), rate = av_buffersink_get_frame_rate(sink);
#ifdef AV_FRAME_FLAG_INTERLACED
    const int is_interlaced = (frame->flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
    const int is_interlaced = frame->interlaced_frame;
#endif
    printf("{");
    print_attached("captions", frame, AV_FRAME_DATA_A53_CC);
    print_attached("timecode", frame, AV_FRAME_DATA_S12M_TIMECODE);
    print_attached("light", frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    printf("\"pts\": %" PRId64 ", \"duration\": %" PRId64 ", \"tick\": \"%d/%d\", \"rate\": \"%d/%d\", ",
           frame->pts, frame->DURATION, tick.num, tick.den, rate.num, rate.den);
    printf("\"side\": %d, \"format\": \"%s\", \"luma\": %d, \"transfer\": %d, \"note\": \"%s\", ",
           frame->width, av_get_pix_fmt_name(frame->format), frame->data[0][0], frame->color_trc,
           text_of(frame->metadata, "note", ""));
    printf("\"repeat\": %d, \"interlaced\": %d, \"type\": \"%c\", \"given\": %d}\n", frame->repeat_pict,
           is_interlaced, av_get_picture_type_char(frame->pict_type), given);
}

int main(int argc, char **argv)
{
    must(argc == 4 ? 0 : AVERROR(EINVAL));
    char text[4096];
    (void)snprintf(
        text, sizeof text,
        "buffer@source=video_size=%dx%d:pix_fmt=yuv420p:time_base=%s:frame_rate=%s,%s,buffersink@sink", SIDE,
        SIDE, argv[2], argv[3], argv[1]);
    AVFilterGraph *graph = avfilter_graph_alloc();
    must(avfilter_graph_parse_ptr(graph, text, NULL, NULL, NULL));
    must(avfilter_graph_config(graph, NULL));
    AVFilterContext *source = avfilter_graph_get_filter(graph, "buffer@source"),
                    *sink = avfilter_graph_get_filter(graph, "buffersink@sink");
    AVFrame *frame = av_frame_alloc();
    int result = 0;
    for (int given = 1; scanf(" %4095[^\n]", text) == 1; given++) {
        AVDictionary *line = NULL;
        must(av_dict_parse_string(&line, text, "=", " ", 0));
        if (text_of(line, "end", NULL)) {
            must(av_buffersrc_close(source, number_of(line, "end", 0), AV_BUFFERSRC_FLAG_PUSH));
        } else {
            make_frame(frame, line);
            must(av_buffersrc_add_frame_flags(source, frame, AV_BUFFERSRC_FLAG_PUSH));
        }
        av_dict_free(&line);
        for (; (result = av_buffersink_get_frame(sink, frame)) >= 0; av_frame_unref(frame))
            print_frame(frame, sink, given);
        must(result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result);
    }
    av_frame_free(&frame);
    avfilter_graph_free(&graph);
    return result != AVERROR_EOF;
}
