#include "io/ffmpeg/describe.h"

#include "args/rational.h"
#include "image/fields.h"
#include "io/ffmpeg/inspect.h"
#include "io/ffmpeg/pixels.h"
#include "io/ffmpeg/timing.h"

/* H.273 has 2 for "unspecified". */
static uint32_t known_code(int code)
{
    return code == 2 ? 0 : (uint32_t)code;
}

static void describe_colour(const AVFrame *frame, bool is_image, VideoInfo *info)
{
    const bool is_rgb = format_is_rgb(info->format);
    if (is_rgb || frame_is_full_range(frame) || (is_image && info->format == MOTIONINTERP_FORMAT_GRAY))
        info->range = RANGE_FULL;
    else if (frame->color_range == AVCOL_RANGE_MPEG)
        info->range = RANGE_LIMITED;
    info->matrix = is_rgb ? MATRIX_UNKNOWN : known_code(frame->colorspace);
    /* Whatever their size. */
    if (is_image && format_has_chroma(info->format) && !info->matrix)
        info->matrix = MATRIX_BT470;
    info->primaries = known_code(frame->color_primaries);
    info->transfer = known_code(frame->color_trc);
    info->siting = (ChromaSiting)frame->chroma_location; /* they count alike */
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). Other angles go to the nearest right one. */
static Orientation orientation_of_matrix(const uint8_t *data, size_t size)
{
    int32_t m[9];
    if (!data || size < sizeof m)
        return (Orientation){0};
    memcpy(m, data, sizeof m);
    return llabs(m[1]) > llabs(m[0]) ? (Orientation){true, m[3] < 0, m[1] < 0}
                                     : (Orientation){false, m[0] < 0, m[4] < 0};
}

/* For WebP, older libraries only pass on EXIF's number. */
static Orientation orientation_of_frame(const AVFrame *frame)
{
    const AVFrameSideData *matrix = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (matrix)
        return orientation_of_matrix(matrix->data, matrix->size);
    const AVDictionaryEntry *tag = av_dict_get(frame->metadata, "Orientation", NULL, 0);
    return orientation_by_exif(tag ? strtol(tag->value, NULL, 10) : 1);
}

Orientation stated_orientation(const AVStream *video, const AVFrame *frame, Turning turning)
{
    size_t size = 0;
    const uint8_t *matrix = stream_side_data(video, AV_PKT_DATA_DISPLAYMATRIX, &size);
    const Orientation stated = orientation_of_matrix(matrix, size);
    if (turning == TURN_NEVER || (turning == TURN_UNLESS_RESTATED && orientation_turns(stated)))
        return (Orientation){0};
    return orientation_turns(stated) ? stated : orientation_of_frame(frame);
}

/* FFmpeg writes TB for top first and BT for bottom first, whatever its names say. Broadcast formats state no
 * order of their own. */
char stated_interlace(const Demuxer *demuxer, const AVFrame *frame)
{
    const AVCodecParameters *video = demuxer->video->codecpar;
    if (demuxer_holds_images(demuxer))
        return 0;
    if (frame_interlace(frame) != 'p' || codec_flags_fields(video->codec_id) ||
        demuxer_is_broadcast(demuxer) || video->field_order <= AV_FIELD_PROGRESSIVE)
        return frame_interlace(frame);
    return video->field_order == AV_FIELD_TT || video->field_order == AV_FIELD_TB ? 't' : 'b';
}

/* Discs and broadcasts flag each frame by itself. They have 50 or 60 fields a second, and at most the rows of
 * HD. */
static bool may_be_interlaced(const Demuxer *demuxer, const VideoInfo *info)
{
    const double rate = info->rate.num ? rational_value(info->rate) : 0;
    const enum AVCodecID codec = demuxer->video->codecpar->codec_id;
    return (codec == AV_CODEC_ID_MPEG2VIDEO ||
            (codec_flags_fields(codec) && demuxer_is_broadcast(demuxer))) &&
           (rate >= 25 || info->is_pulled_down) && rate <= 30 && info->height <= 1152;
}

void describe_picture(const Demuxer *demuxer, AVFrame *frame, bool transposed, VideoInfo *info)
{
    pixel_format_choose(frame->format, transposed, info);
    describe_colour(frame, demuxer_holds_images(demuxer), info);
    info->was_float = av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_FLOAT;
    info->starts_opaque = frame_is_opaque(frame);
    info->width = (uint32_t)frame->width;
    info->height = (uint32_t)frame->height;
    info->interlace = stated_interlace(demuxer, frame);
    info->may_be_interlaced = info->interlace == 'p' && !transposed && may_be_interlaced(demuxer, info);
    info->has_turned_fields = is_interlaced(info->interlace) && transposed;
    info->aspect = known_ratio(av_guess_sample_aspect_ratio(demuxer->format, demuxer->video, frame));
    if (transposed) {
        video_resize(info, info->height, info->width);
        FFSWAP(int32_t, info->aspect.num, info->aspect.den);
    }
}
