/* Writes flow as Middlebury's .flo, and flow or its confidence as NumPy's .npy. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "io/formats.h"

typedef struct ArrayWriter {
    VideoWriter base;
    bool is_single; /* the array has no axis for the frames */
    off_t start;    /* of the header */
    int64_t frames;
} ArrayWriter;

static bool write_flo(VideoWriter *base, const MotioninterpPicture *picture)
{
    OutputFile *output = base->output;
    /* Readers take the first field of a file and ignore the rest. A pipe is read field by field. */
    if (((ArrayWriter *)base)->frames++ && output->temporary)
        return fail("%s can hold the flow of one pair, and the input has more; name numbered files such as "
                    "flow%%04d.flo, or a .npy file",
                    output->name);
    const uint32_t size[] = {picture->width, picture->height};
    return output_write(output, "PIEH", 4) && output_write(output, size, sizeof size) &&
           planes_write(output, picture);
}

/* Version 1.0. It has one length for any shape, so that the number of frames can be filled in at the end. */
static bool write_npy_header(const ArrayWriter *writer, OutputFile *output)
{
    enum { BYTES = 128, LEAD = 10 };
    const VideoInfo *info = &writer->base.stored;
    const bool is_flow = info->quantity == QUANTITY_FLOW;
    char frames[32] = "", header[BYTES] = "\x93NUMPY\1";
    if (!writer->is_single)
        (void)snprintf(frames, sizeof frames, "%" PRId64 ", ", writer->frames);
    header[LEAD - 2] = BYTES - LEAD;
    const int end =
        LEAD + snprintf(header + LEAD, BYTES - LEAD,
                        "{'descr': '%s', 'fortran_order': False, 'shape': (%s%u, %u%s), }",
                        is_flow ? "<f4" : "|u1", frames, info->height, info->width, is_flow ? ", 2" : "");
    memset(header + end, ' ', (size_t)(BYTES - end));
    header[BYTES - 1] = '\n';
    return output_write(output, header, BYTES);
}

static bool write_npy(VideoWriter *base, const MotioninterpPicture *picture)
{
    ((ArrayWriter *)base)->frames++;
    return planes_write(base->output, picture);
}

static bool count_npy_frames(VideoWriter *base)
{
    const ArrayWriter *writer = (ArrayWriter *)base;
    OutputFile *output = base->output;
    if (fseeko(output->file, writer->start, SEEK_SET) != 0)
        return output_fail(output, errno);
    return write_npy_header(writer, output) &&
           (fseeko(output->file, 0, SEEK_END) == 0 || output_fail(output, errno));
}

static ArrayWriter *array_writer(const WriteRequest *request)
{
    ArrayWriter *writer = allocate(1, sizeof *writer);
    if (writer)
        *writer = (ArrayWriter){{.stored = *request->info}, request->options->has_one_frame};
    return writer;
}

VideoWriter *flo_writer_open(OutputFile *output, const WriteRequest *request)
{
    if (request->info->quantity != QUANTITY_FLOW) {
        fail_usage("%s cannot be a .flo file, which holds only the vectors of 'motioninterp flow'",
                   output->name);
        return NULL;
    }
    ArrayWriter *writer = array_writer(request);
    if (writer)
        writer->base.write = write_flo;
    return (VideoWriter *)writer;
}

VideoWriter *npy_writer_open(OutputFile *output, const WriteRequest *request)
{
    if (request->info->quantity == QUANTITY_LIGHT) {
        fail_usage("%s cannot be a .npy file; only 'motioninterp flow' writes those", output->name);
        return NULL;
    }
    const off_t start = ftello(output->file);
    if (!request->options->has_one_frame && (start < 0 || fcntl(fileno(output->file), F_GETFL) & O_APPEND)) {
        fail_usage(
            "a .npy file begins with its length, which cannot be filled in afterwards in %s; name a file, "
            "or give --output-format flo for a stream",
            output->name);
        return NULL;
    }
    ArrayWriter *writer = array_writer(request);
    if (!writer || !write_npy_header(writer, output)) {
        free(writer);
        return NULL;
    }
    writer->start = start;
    writer->base.write = write_npy;
    writer->base.finish = writer->is_single ? NULL : count_npy_frames;
    return &writer->base;
}
