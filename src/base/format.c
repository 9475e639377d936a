#include "base/format.h"

#include <string.h>

#include "base/abi.h"
#include "kernels/common/integers.h"

#define INFO_TYPE MIP_STRUCT_TYPE(MotioninterpFormatInfo, components)

#define PLANAR(shift_x, shift_y)                                                                    \
    {                                                                                               \
        {0, 0, 1, 0, 0}, {1, 0, 1, shift_x, shift_y}, {2, 0, 1, shift_x, shift_y}, {3, 0, 1, 0, 0}, \
    }
#define PACKED(step, red, blue)                                                              \
    {                                                                                        \
        {0, red, step, 0, 0}, {0, 1, step, 0, 0}, {0, blue, step, 0, 0}, {0, 3, step, 0, 0}, \
    }
#define SEMI_PLANAR(shift_y)                                           \
    {                                                                  \
        {0, 0, 1, 0, 0}, {1, 0, 2, 1, shift_y}, {1, 1, 2, 1, shift_y}, \
    }

static const MipFormat formats[] = {
    [MOTIONINTERP_FORMAT_YUV420] = {"yuv420", 3, 3, false, false, PLANAR(1, 1)},
    [MOTIONINTERP_FORMAT_YUV422] = {"yuv422", 3, 3, false, false, PLANAR(1, 0)},
    [MOTIONINTERP_FORMAT_YUV444] = {"yuv444", 3, 3, false, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_YUV440] = {"yuv440", 3, 3, false, false, PLANAR(0, 1)},
    [MOTIONINTERP_FORMAT_YUV411] = {"yuv411", 3, 3, false, false, PLANAR(2, 0)},
    [MOTIONINTERP_FORMAT_GRAY] = {"gray", 1, 1, false, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_NV12] = {"nv12", 2, 3, false, true, SEMI_PLANAR(1)},
    [MOTIONINTERP_FORMAT_RGB_PLANAR] = {"rgb_planar", 3, 3, true, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_RGB] = {"rgb", 1, 3, true, false, PACKED(3, 0, 2)},
    [MOTIONINTERP_FORMAT_RGBA] = {"rgba", 1, 4, true, false, PACKED(4, 0, 2)},
    [MOTIONINTERP_FORMAT_BGRA] = {"bgra", 1, 4, true, false, PACKED(4, 2, 0)},
    [MOTIONINTERP_FORMAT_YUVA420] = {"yuva420", 4, 4, false, false, PLANAR(1, 1)},
    [MOTIONINTERP_FORMAT_YUVA422] = {"yuva422", 4, 4, false, false, PLANAR(1, 0)},
    [MOTIONINTERP_FORMAT_YUVA444] = {"yuva444", 4, 4, false, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_BGR] = {"bgr", 1, 3, true, false, PACKED(3, 2, 0)},
    [MOTIONINTERP_FORMAT_RGBA_PLANAR] = {"rgba_planar", 4, 4, true, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_NV16] = {"nv16", 2, 3, false, true, SEMI_PLANAR(0)},
    [MOTIONINTERP_FORMAT_YUV444_MSB] = {"yuv444_msb", 3, 3, false, true, PLANAR(0, 0)},
};

const MipFormat *mip_format(uint32_t format)
{
    return format < MIP_COUNT(formats) ? &formats[format] : NULL;
}

const char *motioninterp_format_name(MotioninterpFormat format)
{
    const MipFormat *found = mip_format(format);
    return found ? found->name : NULL;
}

MotioninterpStatus motioninterp_format_info(MotioninterpFormat format, MotioninterpFormatInfo *info,
                                            MotioninterpMessage *error)
{
    const MotioninterpStatus status = mip_struct_check(INFO_TYPE, info, error);
    const MipFormat *found = mip_format(format);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!found)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "format %u is no MotioninterpFormat",
                          (unsigned)format);
    MotioninterpFormatInfo ours = {.planes = found->planes,
                                   .component_count = found->component_count,
                                   .rgb = found->rgb,
                                   .alpha = found->component_count == 4,
                                   .high_bits = found->high_bits};
    for (int c = 0; c < found->component_count; c++)
        ours.components[c] = found->components[c];
    mip_struct_write(INFO_TYPE, info, &ours);
    return MOTIONINTERP_OK;
}

/* If so, `planes` holds the layout's plane for each of the format's. */
static bool lies_like(const MipFormat *format, const MotioninterpFormatInfo *layout, uint32_t depth,
                      uint32_t planes[MOTIONINTERP_MAX_PLANES])
{
    const bool alignment_counts = depth > 8 && depth < 16;
    if (format->component_count != layout->component_count || format->rgb != (layout->rgb != 0) ||
        (alignment_counts && format->high_bits != (layout->high_bits != 0)))
        return false;
    for (int c = 0; c < format->component_count; c++) {
        const MotioninterpComponent ours = format->components[c], theirs = layout->components[c];
        if (ours.offset != theirs.offset || ours.step != theirs.step || ours.shift_x != theirs.shift_x ||
            ours.shift_y != theirs.shift_y || theirs.plane >= MOTIONINTERP_MAX_PLANES)
            return false;
        for (int before = 0; before < c; before++) {
            if ((format->components[before].plane == ours.plane) !=
                (layout->components[before].plane == theirs.plane))
                return false;
        }
        planes[ours.plane] = theirs.plane;
    }
    return true;
}

MotioninterpStatus motioninterp_format_find(const MotioninterpFormatInfo *layout, uint32_t depth,
                                            MotioninterpFormat *format, uint32_t *planes,
                                            MotioninterpMessage *error)
{
    MotioninterpFormatInfo wanted;
    const MotioninterpStatus status = mip_struct_read(INFO_TYPE, &wanted, layout, error);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!format)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "the place for the format is NULL");
    if (depth < 8 || depth > 16)
        return mip_report(error, MOTIONINTERP_ERR_FORMAT, "depth %u is outside 8..16", depth);
    for (uint32_t i = 0; i < MIP_COUNT(formats); i++) {
        uint32_t order[MOTIONINTERP_MAX_PLANES] = {0};
        if (!lies_like(&formats[i], &wanted, depth, order))
            continue;
        *format = (MotioninterpFormat)i;
        if (planes)
            memcpy(planes, order, sizeof order);
        return MOTIONINTERP_OK;
    }
    return mip_report(error, MOTIONINTERP_ERR_FORMAT,
                      "no format has this layout of %u %s components; planar YUV, NV12, grey, and planar or "
                      "packed RGB are known",
                      wanted.component_count, wanted.rgb ? "RGB" : "YUV");
}

MotioninterpStatus mip_shape_validate(const char *what, MipShape *shape, MotioninterpMessage *error)
{
    if (shape->depth == 0)
        shape->depth = 8;
    if (!mip_format(shape->format))
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "%s: format %u is no MotioninterpFormat", what,
                          shape->format);
    if (shape->depth < 8 || shape->depth > 16)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "%s: depth %u is outside 8..16", what,
                          shape->depth);
    if (shape->width < 1 || shape->width > MOTIONINTERP_MAX_SIDE || shape->height < 1 ||
        shape->height > MOTIONINTERP_MAX_SIDE)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "%s: size %ux%u is outside 1..%d pixels a side",
                          what, shape->width, shape->height, MOTIONINTERP_MAX_SIDE);
    return MOTIONINTERP_OK;
}
