#include "base/format.h"

#include "base/abi.h"
#include "kernels/common/integers.h"

#define PLANAR(shift_x, shift_y)                                                                    \
    {                                                                                               \
        {0, 0, 1, 0, 0}, {1, 0, 1, shift_x, shift_y}, {2, 0, 1, shift_x, shift_y}, {3, 0, 1, 0, 0}, \
    }
#define PACKED(step, red, blue)                                                              \
    {                                                                                        \
        {0, red, step, 0, 0}, {0, 1, step, 0, 0}, {0, blue, step, 0, 0}, {0, 3, step, 0, 0}, \
    }

static const MipFormat formats[] = {
    [MOTIONINTERP_FORMAT_YUV420] = {"yuv420", 3, 3, false, false, PLANAR(1, 1)},
    [MOTIONINTERP_FORMAT_YUV422] = {"yuv422", 3, 3, false, false, PLANAR(1, 0)},
    [MOTIONINTERP_FORMAT_YUV444] = {"yuv444", 3, 3, false, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_YUV440] = {"yuv440", 3, 3, false, false, PLANAR(0, 1)},
    [MOTIONINTERP_FORMAT_YUV411] = {"yuv411", 3, 3, false, false, PLANAR(2, 0)},
    [MOTIONINTERP_FORMAT_GRAY] = {"gray", 1, 1, false, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_NV12] =
        {"nv12", 2, 3, false, true, {{0, 0, 1, 0, 0}, {1, 0, 2, 1, 1}, {1, 1, 2, 1, 1}}},
    [MOTIONINTERP_FORMAT_RGB_PLANAR] = {"rgb_planar", 3, 3, true, false, PLANAR(0, 0)},
    [MOTIONINTERP_FORMAT_RGB] = {"rgb", 1, 3, true, false, PACKED(3, 0, 2)},
    [MOTIONINTERP_FORMAT_RGBA] = {"rgba", 1, 4, true, false, PACKED(4, 0, 2)},
    [MOTIONINTERP_FORMAT_BGRA] = {"bgra", 1, 4, true, false, PACKED(4, 2, 0)},
    [MOTIONINTERP_FORMAT_YUVA420] = {"yuva420", 4, 4, false, false, PLANAR(1, 1)},
    [MOTIONINTERP_FORMAT_YUVA422] = {"yuva422", 4, 4, false, false, PLANAR(1, 0)},
    [MOTIONINTERP_FORMAT_YUVA444] = {"yuva444", 4, 4, false, false, PLANAR(0, 0)},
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
    const MipStructType type = MIP_STRUCT_TYPE(MotioninterpFormatInfo, components);
    const MotioninterpStatus status = mip_struct_check(type, info, error);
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
    mip_struct_write(type, info, &ours);
    return MOTIONINTERP_OK;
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
