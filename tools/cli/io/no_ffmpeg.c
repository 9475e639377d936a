#include "console/report.h"
#include "image/convert.h"
#include "io/container.h"
#include "io/converter.h"

const char *container_support(void)
{
    return "none (built without FFmpeg's libraries); Y4M, raw and PNM work";
}

VideoReader *container_reader_open(FILE *file, const char *name, const InputOptions *options)
{
    (void)file;
    (void)options;
    fail("%s is not Y4M or PNM, and this build has no FFmpeg libraries. Let ffmpeg decode it:", name);
    advise("  ffmpeg -i IN -strict -1 -f yuv4mpegpipe - | motioninterp interpolate - - --fps 60 | ffmpeg -i "
           "- OUT");
    advise("For raw frames, give --size and --pixel-format.");
    return NULL;
}

VideoWriter *container_writer_open(OutputFile *output, const WriteRequest *request)
{
    (void)request;
    fail("cannot write %s: this build has no FFmpeg libraries, and writes .y4m, .yuv, .raw, .pgm and .ppm. "
         "Let ffmpeg encode it:",
         output->name);
    advise("  motioninterp interpolate IN - --fps 60 | ffmpeg -i - OUT");
    return NULL;
}

bool container_has_other_streams(const VideoReader *reader)
{
    (void)reader;
    return false;
}

bool container_has_sound(const VideoReader *reader)
{
    (void)reader;
    return false;
}

bool container_holds_rotation(const char *path, const OutputOptions *options)
{
    (void)path;
    (void)options;
    return false;
}

bool container_writes_mp4(void)
{
    return false;
}

bool container_names_image(const char *path)
{
    (void)path;
    return false;
}

bool converter_run(Converter **converter, const MotioninterpPicture *to, const VideoInfo *target,
                   const MotioninterpPicture *from, const VideoInfo *source)
{
    (void)converter;
    return picture_convert(to, target, from, source);
}

Scaling converter_scaling(void)
{
    return (Scaling){"the built-in bilinear scaler", 2};
}

void converter_free(Converter *converter)
{
    (void)converter;
}
