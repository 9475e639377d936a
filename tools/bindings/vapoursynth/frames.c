#include "frames.h"

#include <VSConstants4.h>
#include <inttypes.h>

static bool refuse_format(Node *node, const VSVideoFormat *format, const char *reason)
{
    char name[32];
    node->vs->getVideoFormatName(format, name);
    return node_fail(node, "the clip is %s, but %s; convert it first, as with resize.Bicubic(format=vs.%s)",
                     name, reason,
                     format->colorFamily == cfRGB    ? "RGB48"
                     : format->colorFamily == cfGray ? "GRAY16"
                                                     : "YUV444P16");
}

bool frames_check_clip(Node *node, const VSVideoInfo *clip)
{
    if (clip->format.colorFamily == cfUndefined || !clip->width)
        return node_fail(node, "the clip's format or size varies; give it one of each first, as with "
                               "resize.Bicubic(width, height, format)");
    if (clip->format.sampleType != stInteger || clip->format.bitsPerSample > 16)
        return refuse_format(node, &clip->format, "samples must be integers of 8 to 16 bits");
    if (clip->width > MOTIONINTERP_MAX_SIDE || clip->height > MOTIONINTERP_MAX_SIDE)
        return node_fail(node, "the clip is %dx%d; resize or crop it to at most %d pixels a side",
                         clip->width, clip->height, MOTIONINTERP_MAX_SIDE);
    return true;
}

bool frames_find_shape(Node *node)
{
    const VSVideoInfo *clip = &node->source;
    if (!frames_check_clip(node, clip))
        return false;
    MotioninterpFormatInfo layout = MOTIONINTERP_FORMAT_INFO(.component_count = clip->format.numPlanes,
                                                             .rgb = clip->format.colorFamily == cfRGB);
    for (uint32_t plane = 0; plane < layout.component_count; plane++)
        layout.components[plane] = (MotioninterpComponent){plane, 0, 1, plane ? clip->format.subSamplingW : 0,
                                                           plane ? clip->format.subSamplingH : 0};
    MotioninterpFormat format;
    if (motioninterp_format_find(&layout, clip->format.bitsPerSample, &format, NULL, NULL) != MOTIONINTERP_OK)
        return refuse_format(node, &clip->format, "chroma must be 4:4:4, 4:4:0, 4:2:2, 4:2:0 or 4:1:1");
    node->shape =
        (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = format, .depth = clip->format.bitsPerSample,
                                                  .width = clip->width, .height = clip->height);
    return true;
}

MotioninterpPicture frame_to_read(const Node *node, const VSFrame *frame)
{
    MotioninterpPicture picture = node->shape;
    for (int plane = 0; motioninterp_picture_plane_size(&picture, plane, NULL); plane++) {
        picture.data[plane] = (void *)node->vs->getReadPtr(frame, plane);
        picture.stride[plane] = node->vs->getStride(frame, plane);
    }
    return picture;
}

VSFrame *frame_create(const Node *node, MotioninterpPicture *picture)
{
    const VSVideoInfo *clip = &node->output;
    VSFrame *frame = node->vs->newVideoFrame(&clip->format, clip->width, clip->height, NULL, node->core);
    *picture = frame_to_read(node, frame);
    for (int plane = 0; plane < clip->format.numPlanes; plane++)
        picture->data[plane] = node->vs->getWritePtr(frame, plane);
    return frame;
}

int64_t frame_integer(const Node *node, const VSFrame *frame, const char *key, int64_t otherwise)
{
    int error;
    const int64_t value = node->vs->mapGetInt(node->vs->getFramePropertiesRO(frame), key, 0, &error);
    return error ? otherwise : value;
}

/* _Range has replaced _ColorRange, and counts the other way round. */
bool frame_has_full_range(const Node *node, const VSFrame *frame)
{
    return frame_integer(node, frame, "_Range", frame_integer(node, frame, "_ColorRange", 1) == 0) == 1;
}

MotioninterpFieldOrder frame_field_order(const Node *node, const VSFrame *frame)
{
    switch (frame_integer(node, frame, "_FieldBased", -1)) {
    case VSC_FIELD_PROGRESSIVE:
        return MOTIONINTERP_FIELDS_PROGRESSIVE;
    case VSC_FIELD_BOTTOM:
        return MOTIONINTERP_FIELDS_BOTTOM_FIRST;
    case VSC_FIELD_TOP:
        return MOTIONINTERP_FIELDS_TOP_FIRST;
    default:
        return MOTIONINTERP_FIELDS_UNKNOWN;
    }
}

bool frame_check_progressive(Node *node, const VSFrame *frame, int64_t number)
{
    const MotioninterpFieldOrder order = frame_field_order(node, frame);
    return (order != MOTIONINTERP_FIELDS_TOP_FIRST && order != MOTIONINTERP_FIELDS_BOTTOM_FIRST) ||
           node_fail(node,
                     "source frame %" PRId64 " is flagged interlaced (_FieldBased); call Deinterlace first, "
                     "or std.SetFieldBased(0) if the flag is wrong",
                     number);
}

void frame_set_duration(const Node *node, VSFrame *frame, int64_t num, int64_t den)
{
    VSMap *properties = node->vs->getFramePropertiesRW(frame);
    node->vs->mapSetInt(properties, "_DurationNum", num, maReplace);
    node->vs->mapSetInt(properties, "_DurationDen", den, maReplace);
}

void frame_drop_shot_marks(const Node *node, VSFrame *frame)
{
    VSMap *properties = node->vs->getFramePropertiesRW(frame);
    node->vs->mapDeleteKey(properties, STARTS_SHOT);
    node->vs->mapDeleteKey(properties, ENDS_SHOT);
}
