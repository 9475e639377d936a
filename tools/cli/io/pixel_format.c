#include "io/pixel_format.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "args/scan.h"
#include "console/report.h"
#include "image/mosaic.h"

const char pixel_format_names[] = "yuv420p, yuv422p, yuv444p, yuv440p, yuv411p, yuva420p, yuva422p, "
                                  "yuva444p, gray, gbrp and rgbp, each also with a depth (yuv420p10le); "
                                  "nv12, p010, p012, p016, rgb24, rgb48, rgba, rgba64, bgra and bgra64; for "
                                  "demosaic also the likes of bayer_rggb8, bayer_grbg16be and SBGGR10P";

static const struct {
    const char *name;
    MotioninterpFormat format;
    uint32_t depth; /* 0: it may follow the name */
} layouts[] = {
    {"yuv420p", MOTIONINTERP_FORMAT_YUV420, 0},   {"yuv422p", MOTIONINTERP_FORMAT_YUV422, 0},
    {"yuv444p", MOTIONINTERP_FORMAT_YUV444, 0},   {"yuv440p", MOTIONINTERP_FORMAT_YUV440, 0},
    {"yuv411p", MOTIONINTERP_FORMAT_YUV411, 0},   {"gray", MOTIONINTERP_FORMAT_GRAY, 0},
    {"yuva420p", MOTIONINTERP_FORMAT_YUVA420, 0}, {"yuva422p", MOTIONINTERP_FORMAT_YUVA422, 0},
    {"yuva444p", MOTIONINTERP_FORMAT_YUVA444, 0}, {"gbrp", MOTIONINTERP_FORMAT_RGB_PLANAR, 0},
    {"rgbp", MOTIONINTERP_FORMAT_RGB_PLANAR, 0},  {"nv12", MOTIONINTERP_FORMAT_NV12, 8},
    {"p010", MOTIONINTERP_FORMAT_NV12, 10},       {"p012", MOTIONINTERP_FORMAT_NV12, 12},
    {"p016", MOTIONINTERP_FORMAT_NV12, 16},       {"rgb24", MOTIONINTERP_FORMAT_RGB, 8},
    {"rgb48", MOTIONINTERP_FORMAT_RGB, 16},       {"rgba", MOTIONINTERP_FORMAT_RGBA, 8},
    {"rgba64", MOTIONINTERP_FORMAT_RGBA, 16},     {"bgra", MOTIONINTERP_FORMAT_BGRA, 8},
    {"bgra64", MOTIONINTERP_FORMAT_BGRA, 16},
};

/* FFmpeg's bayer_rggb16le, Video4Linux's SRGGB10P, or libcamera's SRGGB10_CSI2P. */
static bool parse_mosaic(const char *name, InputOptions *options)
{
    const char *rest = name + (strncasecmp(name, "bayer_", 6) == 0 ? 6 : strncasecmp(name, "s", 1) == 0);
    const uint32_t pattern = rest > name ? pattern_by_name(rest) : 0;
    rest += pattern ? 4 : 0;
    int64_t depth;
    if (!pattern || !scan_integer(&rest, 16, &depth) || depth < 8)
        return false;
    const bool is_packed =
        (depth == 10 || depth == 12) && (strcasecmp(rest, "p") == 0 || strcasecmp(rest, "_csi2p") == 0);
    options->format = MOTIONINTERP_FORMAT_GRAY;
    options->depth = (uint32_t)depth;
    options->pattern = pattern;
    options->packing = is_packed ? MOTIONINTERP_PACKING_MIPI : MOTIONINTERP_PACKING_LOW_BITS;
    options->is_big_endian = strcasecmp(rest, "be") == 0;
    return !*rest || is_packed || options->is_big_endian || strcasecmp(rest, "le") == 0;
}

bool pixel_format_parse(const char *name, InputOptions *options)
{
    for (size_t i = 0; i < COUNT(layouts); i++) {
        const size_t length = strlen(layouts[i].name);
        if (strncasecmp(name, layouts[i].name, length) != 0)
            continue;
        const char *rest = name + length;
        int64_t depth = layouts[i].depth;
        if (!depth && !scan_integer(&rest, 16, &depth))
            depth = 8;
        if (depth < 8 || (*rest && strcasecmp(rest, "le") != 0))
            continue;
        options->format = layouts[i].format;
        options->depth = (uint32_t)depth;
        options->green_first = strcmp(layouts[i].name, "gbrp") == 0;
        return true;
    }
    return parse_mosaic(name, options);
}

void pixel_format_name(uint32_t format, uint32_t depth, char name[PIXEL_FORMAT_NAME_BYTES])
{
    name[0] = '\0';
    for (size_t i = 0; i < COUNT(layouts) && !name[0]; i++) {
        if (layouts[i].format != format || (layouts[i].depth && layouts[i].depth != depth))
            continue;
        if (depth > 8 && !layouts[i].depth)
            (void)snprintf(name, PIXEL_FORMAT_NAME_BYTES, "%s%ule", layouts[i].name, depth);
        else
            (void)snprintf(name, PIXEL_FORMAT_NAME_BYTES, "%s%s", layouts[i].name, depth > 8 ? "le" : "");
    }
}
