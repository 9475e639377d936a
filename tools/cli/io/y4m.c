/* YUV4MPEG2: a line of tags, then for each frame a line that starts with FRAME, and its planes. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "args/scan.h"
#include "console/report.h"
#include "image/samples.h"
#include "io/formats.h"

enum { MAX_LINE = 1 << 16, MAX_COLOUR_TAG = 16 };

static const char frame_marker[] = "FRAME\n";
enum { MARKER_BYTES = sizeof frame_marker - 1 };

static const char short_rows_advice[] =
    ". The likely cause: FFmpeg 5.1 writes the chroma rows of odd-width Y4M above 8 bits one byte short. "
    "Use a later FFmpeg, an even width, yuv444p16le or raw frames";

typedef struct Y4mReader {
    VideoReader base;
    char colour[MAX_COLOUR_TAG]; /* the C tag as it was spelled; empty if there was none */
    char extensions[MAX_LINE];   /* the X tags, each after a space */
    char line[MAX_LINE];
} Y4mReader;

/* The first entry of a format is the one that is written when nothing else is known. */
static const struct {
    const char *name;
    MotioninterpFormat format;
    ChromaSiting siting;
    const char *before_depth; /* NULL: 8 bits only */
} colours[] = {
    {"420jpeg", MOTIONINTERP_FORMAT_YUV420, SITING_CENTRE, NULL},
    {"420mpeg2", MOTIONINTERP_FORMAT_YUV420, SITING_LEFT, NULL},
    {"420paldv", MOTIONINTERP_FORMAT_YUV420, SITING_TOP_LEFT, NULL},
    {"420", MOTIONINTERP_FORMAT_YUV420, SITING_UNKNOWN, "p"},
    {"422", MOTIONINTERP_FORMAT_YUV422, SITING_UNKNOWN, "p"},
    {"444", MOTIONINTERP_FORMAT_YUV444, SITING_UNKNOWN, "p"},
    {"411", MOTIONINTERP_FORMAT_YUV411, SITING_UNKNOWN, NULL},
    {"mono", MOTIONINTERP_FORMAT_GRAY, SITING_UNKNOWN, ""},
};

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool starts_with_word(const char *text, const char *word)
{
    return starts_with(text, word) && (!text[strlen(word)] || text[strlen(word)] == ' ');
}

/* Reads up to the end of the line, which is dropped. False if there is none within MAX_LINE bytes. */
static bool read_line(FILE *file, char line[MAX_LINE], size_t *length)
{
    int c = 0;
    for (*length = 0; *length < MAX_LINE - 1 && (c = getc(file)) != EOF && c != '\n';)
        line[(*length)++] = (char)c;
    line[*length - (*length > 0 && line[*length - 1] == '\r')] = '\0';
    return c == '\n';
}

static bool parse_colour(const char *text, VideoInfo *info)
{
    for (size_t i = 0; i < COUNT(colours); i++) {
        if (!starts_with(text, colours[i].name))
            continue;
        const char *rest = text + strlen(colours[i].name), *before_depth = colours[i].before_depth;
        int64_t depth = 8;
        if (*rest && before_depth && starts_with(rest, before_depth)) {
            rest += strlen(before_depth);
            if (!scan_integer(&rest, 16, &depth))
                continue;
        }
        if (*rest || depth < 8)
            continue;
        info->format = colours[i].format;
        info->depth = (uint32_t)depth;
        info->siting = colours[i].siting;
        return true;
    }
    return false;
}

/* A zero on either side means unknown. */
static bool parse_ratio(const char *text, MotioninterpRational *ratio)
{
    int64_t num, den;
    if (!scan_integer(&text, INT32_MAX, &num) || *text++ != ':' || !scan_integer(&text, INT32_MAX, &den) ||
        *text)
        return false;
    *ratio = num && den ? (MotioninterpRational){(int32_t)num, (int32_t)den} : (MotioninterpRational){0, 0};
    return true;
}

static void take_extension(Y4mReader *reader, const char *tag)
{
    if (strcmp(tag, "XCOLORRANGE=FULL") == 0) {
        reader->base.info.range = RANGE_FULL;
    } else if (strcmp(tag, "XCOLORRANGE=LIMITED") == 0) {
        reader->base.info.range = RANGE_LIMITED;
    } else if (!starts_with(tag, "XLENGTH=")) {
        const size_t used = strlen(reader->extensions);
        (void)snprintf(reader->extensions + used, sizeof reader->extensions - used, " %s", tag);
    }
}

static bool take_tag(Y4mReader *reader, const char *tag, int64_t size[2])
{
    VideoInfo *info = &reader->base.info;
    const char *value = tag + 1;
    switch (tag[0]) {
    case 'W':
    case 'H':
        return scan_integer(&value, INT64_MAX, &size[tag[0] == 'H']) && !*value;
    case 'F':
        return parse_ratio(value, &info->rate);
    case 'A':
        return parse_ratio(value, &info->aspect);
    case 'I':
        info->interlace = *value;
        return strlen(value) == 1 && strchr("ptbm?", *value);
    case 'C':
        (void)snprintf(reader->colour, sizeof reader->colour, "%s", value);
        return strlen(value) < sizeof reader->colour && parse_colour(value, info);
    case 'X':
        take_extension(reader, tag);
        return true;
    default:
        return true;
    }
}

static bool read_header(Y4mReader *reader)
{
    const char *name = reader->base.name;
    size_t length;
    const bool is_whole = read_line(reader->base.file, reader->line, &length);
    if (!starts_with_word(reader->line, "YUV4MPEG2"))
        return fail("%s is not Y4M: it does not start with YUV4MPEG2", name);
    if (!is_whole)
        return fail("%s: the Y4M header is cut off, or longer than %d bytes", name, MAX_LINE - 2);
    int64_t size[2] = {-1, -1};
    char *rest = NULL;
    for (char *tag = strtok_r(reader->line + strlen("YUV4MPEG2"), " ", &rest); tag;
         tag = strtok_r(NULL, " ", &rest)) {
        if (!take_tag(reader, tag, size))
            return fail("%s: the Y4M tag '%.40s' is %s", name, tag,
                        tag[0] == 'C'
                            ? "none of 420, 420jpeg, 420mpeg2, 420paldv, 411, 422, 444 and mono, or "
                              "their deep forms such as 420p10 and mono16"
                            : "malformed");
    }
    if (size[0] < 0 || size[1] < 0)
        return fail("%s: the Y4M header lacks the width (W) or the height (H)", name);
    reader->base.info.width = (uint32_t)size[0];
    reader->base.info.height = (uint32_t)size[1];
    return reader_check_size(name, size[0], size[1]);
}

static bool may_have_short_rows(const VideoInfo *info)
{
    return info->width % 2 && info->depth > 8 &&
           (info->format == MOTIONINTERP_FORMAT_YUV420 || info->format == MOTIONINTERP_FORMAT_YUV422);
}

static ReadResult fail_marker(const VideoReader *reader, int64_t frame, const char *advice)
{
    fail("%s: frame %" PRId64 " (counted from 0) does not start with the FRAME marker%s", reader->name, frame,
         advice);
    return READ_FAILED;
}

/* In a mixed video, a frame's tag Ixyz says by x which field is first, and by y whether they are of one time.
 */
static char interlace_of_frame(const char *line)
{
    const char *tag = strstr(line, " I");
    if (!tag || !tag[2])
        return 'm';
    return tag[3] == 'p' || !strchr("tTbB", tag[2]) ? 'p' : (char)tolower(tag[2]);
}

static ReadResult read_frame(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    char *line = ((Y4mReader *)reader)->line;
    size_t length;
    const bool is_whole = read_line(reader->file, line, &length);
    if (!is_whole && length == 0 && !ferror(reader->file))
        return READ_END;
    if (!is_whole && (feof(reader->file) || ferror(reader->file)) &&
        strncmp(line, "FRAME", length < 5 ? length : 5) == 0)
        return reader_fail_short(reader, "");
    if (!is_whole || !starts_with_word(line, "FRAME"))
        return fail_marker(reader, reader->next, "");
    if (reader->info.interlace == 'm')
        stamp->interlace = interlace_of_frame(line);

    const bool is_suspect = reader->next == 0 && may_have_short_rows(&reader->info);
    if (planes_read(reader->file, picture) < picture_bytes(picture))
        return reader_fail_short(reader, is_suspect ? short_rows_advice : "");
    /* With short rows the first frame is garbled too, so it must not be delivered. */
    char following[4];
    if (is_suspect &&
        memcmp(following, frame_marker, input_peek(reader->file, following, sizeof following)) != 0)
        return fail_marker(reader, 1, short_rows_advice);
    return READ_FRAME;
}

static int64_t plain_frame_bytes(const VideoInfo *info)
{
    const MotioninterpPicture shape = video_picture(info);
    return MARKER_BYTES + (int64_t)picture_bytes(&shape);
}

/* Parameters after FRAME move the frames; then the marker is not where expected, and nothing is skipped. */
static bool seek(VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    const int64_t target = reader_seek_target(reader, timestamp, preroll);
    const off_t start = ftello(reader->file), expected = start + target * plain_frame_bytes(&reader->info);
    char marker[MARKER_BYTES];
    if (fseeko(reader->file, expected, SEEK_SET) == 0 && fread(marker, sizeof marker, 1, reader->file) == 1 &&
        memcmp(marker, frame_marker, sizeof marker) == 0)
        reader->next = target;
    return fseeko(reader->file, reader->next ? expected : start, SEEK_SET) == 0 ||
           fail("cannot seek in %s: %s", reader->name, strerror(errno));
}

VideoReader *y4m_reader_open(FILE *file, const char *name)
{
    Y4mReader *reader = allocate(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->base = (VideoReader){{.depth = 8}, KIND_Y4M, name, file, .read = read_frame};
    if (!read_header(reader)) {
        free(reader);
        return NULL;
    }
    const int64_t length = input_remaining(file), each = plain_frame_bytes(&reader->base.info);
    reader->base.info.frames = length > 0 ? length / each : 0;
    reader->base.seek = length > 0 && length % each == 0 ? seek : NULL;
    return &reader->base;
}

/* The nearest layout that other programs read from Y4M. */
static VideoInfo storable(const VideoInfo *info)
{
    uint32_t format = info->format, depth = info->depth;
    if (format == MOTIONINTERP_FORMAT_NV12 || format == MOTIONINTERP_FORMAT_YUVA420)
        format = MOTIONINTERP_FORMAT_YUV420;
    else if ((format == MOTIONINTERP_FORMAT_YUV411 && depth > 8) || format == MOTIONINTERP_FORMAT_YUVA422)
        format = MOTIONINTERP_FORMAT_YUV422;
    else if (format == MOTIONINTERP_FORMAT_YUV440 || format == MOTIONINTERP_FORMAT_YUVA444 ||
             format_is_rgb(format))
        format = MOTIONINTERP_FORMAT_YUV444;
    if ((depth > 10 && depth % 2) || (depth == 14 && format == MOTIONINTERP_FORMAT_GRAY))
        depth = 16;
    return video_converted(info, format, depth);
}

static void spell_colour(const VideoInfo *info, char text[MAX_COLOUR_TAG])
{
    text[0] = '\0';
    for (size_t i = 0; i < COUNT(colours); i++) {
        if (colours[i].format != info->format)
            continue;
        if (info->depth > 8 && colours[i].before_depth)
            (void)snprintf(text, MAX_COLOUR_TAG, "%s%s%u", colours[i].name, colours[i].before_depth,
                           info->depth);
        else if (!text[0] || (info->siting != SITING_UNKNOWN && colours[i].siting == info->siting))
            (void)snprintf(text, MAX_COLOUR_TAG, "%s", colours[i].name);
    }
}

/* `original` is a Y4M source of the same layout, or NULL. */
static bool write_header(OutputFile *output, const VideoInfo *info, const Y4mReader *original)
{
    static const char *const ranges[] = {"", " XCOLORRANGE=LIMITED", " XCOLORRANGE=FULL"};
    char spelled[MAX_COLOUR_TAG];
    spell_colour(info, spelled);
    const char *colour = original ? original->colour : spelled;
    /* Mixed interlacing would need a tag on every frame. */
    const char interlace = info->interlace == 'm' ? '?' : info->interlace ? info->interlace : 'p';
    return fprintf(output->file, "YUV4MPEG2 W%u H%u F%d:%d I%c A%d:%d%s%s%s%s\n", info->width, info->height,
                   info->rate.num, info->rate.den, interlace, info->aspect.num, info->aspect.den,
                   colour[0] ? " C" : "", colour, original ? original->extensions : "",
                   ranges[info->range]) > 0 ||
           output_fail(output, errno);
}

static bool write_frame(VideoWriter *writer, const MotioninterpPicture *picture)
{
    return output_write(writer->output, frame_marker, MARKER_BYTES) && planes_write(writer->output, picture);
}

VideoWriter *y4m_writer_open(OutputFile *output, const WriteRequest *request)
{
    const VideoReader *source = request->source;
    const bool keeps_layout = source && source->read == read_frame &&
                              source->info.format == request->info->format &&
                              source->info.depth == request->info->depth;
    const VideoInfo stored = keeps_layout ? *request->info : storable(request->info);
    if (format_has_chroma(stored.format) && video_matrix(&stored) != video_assumed_matrix(&stored))
        note("Y4M cannot state the source's colour matrix, which is not the %s that players assume at this "
             "size.",
             video_assumed_matrix(&stored) == MATRIX_BT709 ? "BT.709" : "BT.601");
    if (!write_header(output, &stored, keeps_layout ? (const Y4mReader *)source : NULL))
        return NULL;
    VideoWriter *writer = allocate(1, sizeof *writer);
    if (writer)
        *writer = (VideoWriter){.stored = stored, .write = write_frame};
    return writer;
}
