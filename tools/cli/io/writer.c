#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "console/report.h"
#include "image/fields.h"
#include "image/samples.h"
#include "io/container.h"

static FileKind kind_without_extension(const WriteRequest *request)
{
    const VideoReader *source = request->source;
    if (source && (source->kind == KIND_RAW || source->kind == KIND_PNM))
        return source->kind;
    const bool became_rgb =
        format_is_rgb(request->info->format) && !(source && format_is_rgb(source->info.format));
    return became_rgb ? KIND_PNM : KIND_Y4M;
}

static FileKind kind_to_write(const WriteRequest *request)
{
    const char *extension = output_extension(request->path, request->options);
    return extension[0] ? extension_kind(extension) : kind_without_extension(request);
}

static VideoWriter *open_kind(OutputFile *output, const WriteRequest *request)
{
    static VideoWriter *(*const uncompressed[])(OutputFile *,
                                                const WriteRequest *) = {[KIND_Y4M] = y4m_writer_open,
                                                                         [KIND_RAW] = raw_writer_open,
                                                                         [KIND_PNM] = pnm_writer_open,
                                                                         [KIND_FLO] = flo_writer_open,
                                                                         [KIND_NPY] = npy_writer_open};
    const FileKind kind = kind_to_write(request);
    if (kind >= COUNT(uncompressed) || !uncompressed[kind])
        return container_writer_open(output, request);
    if (request->options->encoder || request->options->encoder_options) {
        fail_usage("%s is written uncompressed; for an encoder, name a container such as .mkv or give "
                   "--output-format",
                   output->name);
        return NULL;
    }
    if (request->options->copy_streams && container_has_other_streams(request->source))
        note("%s holds only pictures, so sound and subtitles are left out.", output->name);
    VideoWriter *writer = uncompressed[kind](output, request);
    if (writer)
        writer->discards = output_leads_nowhere(output);
    return writer;
}

VideoWriter *file_writer_open(const WriteRequest *request)
{
    OutputFile *output = output_open(request->path, request->options->overwrite);
    VideoWriter *writer = output ? open_kind(output, request) : NULL;
    if (!writer) {
        output_close(output, false);
        return NULL;
    }
    writer->output = output;
    writer->given = *request->info;
    const VideoInfo *given = &writer->given, *stored = &writer->stored;
    writer->converted = video_picture(stored);
    writer->drops_alpha |= !format_has_alpha(stored->format);
    if (video_needs_converting(stored, given) && !picture_create(&writer->converted)) {
        video_writer_close(writer, false);
        return NULL;
    }
    return writer;
}

VideoWriter *video_writer_open(const char *path, const VideoInfo *info, const OutputOptions *options,
                               VideoReader *source)
{
    const WriteRequest request = {path, info, options, source};
    return is_sequence_pattern(path) ? sequence_writer_open(&request) : file_writer_open(&request);
}

bool video_writer_carries_streams(const VideoWriter *writer)
{
    return writer->carries_streams;
}

bool video_writer_keeps_times(const VideoWriter *writer)
{
    return writer->keeps_times;
}

bool video_writer_takes_device_frames(const VideoWriter *writer)
{
    return writer->takes_device_frames || writer->discards;
}

/* Rows of chroma belong to one field each. */
static bool convert(VideoWriter *writer, const MotioninterpPicture *picture)
{
    if (!video_has_fields(&writer->given) || !video_splits_into_fields(&writer->stored))
        return converter_run(&writer->converter, &writer->converted, &writer->stored, picture,
                             &writer->given);
    const VideoInfo stored = video_of_field(&writer->stored), given = video_of_field(&writer->given);
    bool converted = true;
    for (int parity = 0; converted && parity < 2; parity++) {
        const MotioninterpPicture to = picture_field(&writer->converted, parity),
                                  from = picture_field(picture, parity);
        converted = converter_run(&writer->converter, &to, &stored, &from, &given);
    }
    return converted;
}

bool video_write(VideoWriter *writer, const MotioninterpPicture *picture, const Showing *showing)
{
    if (writer->discards)
        return true;
    writer->showing = showing ? *showing : (Showing){0};
    if (writer->drops_alpha && !picture_is_opaque(picture)) {
        writer->drops_alpha = false;
        warning(
            "the transparency is left out of %s; WebM, PNG, GIF and MOV with --encoder prores_ks can hold it",
            writer->output->name);
    }
    if (writer->converted.data[0]) {
        if (!convert(writer, picture))
            return false;
        picture = &writer->converted;
    }
    if (!writer->write(writer, picture))
        return false;
    /* The program at the other end of a pipe should not wait for the frame's last bytes. */
    OutputFile *output = writer->output;
    return !output || output->temporary || fflush(output->file) == 0 || output_fail(output, errno);
}

bool video_writer_close(VideoWriter *writer, bool keep)
{
    if (!writer)
        return false;
    keep = keep && (!writer->finish || writer->finish(writer));
    if (writer->release)
        writer->release(writer);
    if (writer->output)
        keep = output_close(writer->output, keep);
    picture_destroy(&writer->converted);
    converter_free(writer->converter);
    free(writer);
    return keep;
}
