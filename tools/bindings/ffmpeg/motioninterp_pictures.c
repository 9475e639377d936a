#include "motioninterp_pictures.h"

#include <libavutil/pixdesc.h>

#include "motioninterp_compat.h"

bool ff_motioninterp_find_layout(enum AVPixelFormat format, Layout *layout)
{
    const uint64_t foreign = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_HWACCEL |
                             AV_PIX_FMT_FLAG_BAYER | AV_PIX_FMT_FLAG_FLOAT;
    const AVPixFmtDescriptor *theirs = av_pix_fmt_desc_get(format);
    if (!theirs || (theirs->flags & foreign))
        return false;
    const int depth = theirs->comp[0].depth, shift = theirs->comp[0].shift, bytes = depth > 8 ? 2 : 1;
    const bool is_big_endian = theirs->flags & AV_PIX_FMT_FLAG_BE;
    if ((bytes > 1 && is_big_endian != AV_HAVE_BIGENDIAN) || (shift && shift + depth != 16))
        return false;

    MotioninterpFormatInfo ours =
        MOTIONINTERP_FORMAT_INFO(.component_count = theirs->nb_components,
                                 .rgb = (theirs->flags & AV_PIX_FMT_FLAG_RGB) != 0, .high_bits = shift != 0);
    for (int i = 0; i < theirs->nb_components; i++) {
        const AVComponentDescriptor *component = &theirs->comp[i];
        const bool is_chroma = i == 1 || i == 2;
        if (component->depth != depth || component->shift != shift)
            return false;
        ours.components[i] = (MotioninterpComponent){
            component->plane, component->offset / bytes, component->step / bytes,
            is_chroma ? theirs->log2_chroma_w : 0, is_chroma ? theirs->log2_chroma_h : 0};
    }
    *layout = (Layout){.depth = depth};
    return motioninterp_format_find(&ours, depth, &layout->format, layout->planes, NULL) == MOTIONINTERP_OK;
}

MotioninterpPicture ff_motioninterp_view(const Layout *layout, const AVFrame *frame, int first, int step)
{
    MotioninterpPicture picture =
        MOTIONINTERP_PICTURE(.format = layout->format, .depth = layout->depth, .width = frame->width,
                             .height = frame->height / step,
                             .memory = frame->format == AV_PIX_FMT_CUDA ? MOTIONINTERP_MEMORY_DEVICE
                                                                        : MOTIONINTERP_MEMORY_HOST);
    for (uint32_t i = 0; motioninterp_picture_plane_size(&picture, i, NULL); i++) {
        const int64_t stride = frame->linesize[layout->planes[i]];
        picture.data[i] = frame->data[layout->planes[i]] + first * stride;
        picture.stride[i] = step * stride;
    }
    return picture;
}
