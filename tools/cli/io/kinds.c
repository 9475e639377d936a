#include <string.h>
#include <strings.h>

#include "console/report.h"
#include "io/formats.h"

static const struct {
    FileKind kind;
    const char *extensions[16];
} kinds[] = {
    {KIND_Y4M, {"y4m"}},
    {KIND_RAW, {"yuv", "raw", "rgb", "rgba", "bgra", "gray", "nv12", "p010", "bayer", "bin"}},
    {KIND_PNM, {"pgm", "ppm", "pnm"}},
    {KIND_IMAGE, {"png", "tif", "tiff", "jpg", "jpeg", "bmp", "tga", "dpx", "exr", "dng"}},
    {KIND_CONTAINER, {"mp4", "m4v", "mov", "mkv", "webm", "avi", "ts", "m2ts", "mpg", "mxf", "nut", "gif"}},
    {KIND_FLO, {"flo"}},
    {KIND_NPY, {"npy"}},
};

const char *file_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}

FileKind extension_kind(const char *extension)
{
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (const char *const *known = kinds[i].extensions; *known; known++) {
            if (strcasecmp(extension, *known) == 0)
                return kinds[i].kind;
        }
    }
    return KIND_UNKNOWN;
}

FileKind file_kind_of(const char *path)
{
    return extension_kind(file_extension(path));
}

const char *output_extension(const char *path, const OutputOptions *options)
{
    return options->format ? options->format + (options->format[0] == '.') : file_extension(path);
}
