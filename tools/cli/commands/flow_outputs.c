#include "commands/flow_outputs.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "io/formats.h"

static bool is_confidence(int index)
{
    return index == MAIN_CONFIDENCE || index == BACKWARD_CONFIDENCE;
}

/* --output-format is for OUT, and for other names that have no extension. The encoder is for the files of
 * OUT's kind. */
static OutputOptions options_of(const FlowOutputs *outputs, int index, const OutputOptions *given)
{
    const char *path = outputs->files[index].path;
    OutputOptions options = *given;
    if (index != MAIN_FLOW && file_extension(path)[0])
        options.format = NULL;
    if (!output_extension(path, &options)[0])
        options.format = "y4m";
    if (index != MAIN_FLOW && strcasecmp(output_extension(path, &options),
                                         output_extension(outputs->files[MAIN_FLOW].path, given)) != 0)
        options.encoder = options.encoder_options = NULL;
    options.has_one_frame |= is_sequence_pattern(path);
    return options;
}

static bool holds_numbers(const char *path, const OutputOptions *options)
{
    const FileKind kind = extension_kind(output_extension(path, options));
    return kind == KIND_FLO || kind == KIND_NPY;
}

bool flow_outputs_check(const FlowOutputs *outputs, const OutputOptions *options)
{
    const FlowOutput *files = outputs->files;
    if (outputs->is_backward && (files[BACKWARD_FLOW].path || files[BACKWARD_CONFIDENCE].path))
        return fail_usage("with --direction backward, OUT and --confidence are backward already; for both "
                          "directions, leave it out");
    bool has_colours = false;
    for (int i = 0; i < FLOW_OUTPUTS; i++) {
        if (!files[i].path)
            continue;
        const OutputOptions own = options_of(outputs, i, options);
        has_colours |= !is_confidence(i) && !holds_numbers(files[i].path, &own);
        for (int j = 0; j < i; j++) {
            if (files[j].path && outputs_coincide(files[i].path, files[j].path))
                return fail_usage("two outputs cannot both go to '%s'", files[i].path);
        }
    }
    return outputs->scale == 0 || has_colours ||
           fail_usage("--scale is for flow in colour; .flo and .npy files hold the vectors in pixels");
}

const char *flow_outputs_pattern(const FlowOutputs *outputs)
{
    for (const FlowOutput *file = outputs->files; file < outputs->files + FLOW_OUTPUTS; file++) {
        if (file->path && is_sequence_pattern(file->path))
            return file->path;
    }
    return NULL;
}

static VideoInfo describe(const VideoInfo *source, Quantity quantity)
{
    VideoInfo info = {MOTIONINTERP_FORMAT_RGB, 8, source->width, source->height,
                      /* Repeat flags do not carry over. */
                      .rate = source->is_pulled_down ? (MotioninterpRational){24000, 1001} : source->rate,
                      .time_base = source->time_base, .frames = source->frames ? source->frames - 1 : 0,
                      .aspect = source->aspect, .interlace = 'p', .range = RANGE_FULL, .quantity = quantity};
    if (quantity == QUANTITY_CONFIDENCE)
        info.format = MOTIONINTERP_FORMAT_GRAY;
    if (quantity == QUANTITY_FLOW) {
        info.format = MOTIONINTERP_FORMAT_RGBA;
        info.depth = 16;
    }
    return info;
}

static bool prepare_colours(FlowOutputs *outputs, FlowOutput *file)
{
    file->vectors = allocate((size_t)file->info.width * file->info.height, 2 * sizeof *file->vectors);
    return file->vectors && (outputs->wheel || (outputs->wheel = wheel_create()));
}

bool flow_outputs_open(FlowOutputs *outputs, const VideoInfo *source, const OutputOptions *options)
{
    /* A video's scale follows from its size alone, so that it is the same in all frames and ranges. */
    if (outputs->scale == 0 && source->frames != 2)
        outputs->scale = ceil(hypot(source->width, source->height) / 100);
    for (int i = 0; i < FLOW_OUTPUTS; i++) {
        FlowOutput *file = &outputs->files[i];
        if (!file->path)
            continue;
        file->options = options_of(outputs, i, options);
        file->info = describe(source, is_confidence(i)                            ? QUANTITY_CONFIDENCE
                                      : holds_numbers(file->path, &file->options) ? QUANTITY_FLOW
                                                                                  : QUANTITY_LIGHT);
        file->writer = video_writer_open(file->path, &file->info, &file->options, NULL);
        if (!file->writer || (file->info.quantity == QUANTITY_LIGHT && !prepare_colours(outputs, file)))
            return false;
    }
    return true;
}

bool flow_outputs_start(FlowOutputs *outputs, MotioninterpContext *context)
{
    for (FlowOutput *file = outputs->files; file < outputs->files + FLOW_OUTPUTS; file++) {
        if (file->writer &&
            !(file->behind = write_behind_start(context, file->writer, &file->info, ACCESS_BY_HOST)))
            return false;
    }
    return true;
}

static MotioninterpFlowField field_for(const FlowOutput *flow, const FlowOutput *confidence)
{
    MotioninterpFlowField field = MOTIONINTERP_FLOW_FIELD(.vectors = flow->vectors);
    if (flow->picture && !flow->vectors) {
        field.vectors = flow->picture->data[0];
        field.vector_stride = flow->picture->stride[0];
    }
    if (confidence->picture) {
        field.confidence = confidence->picture->data[0];
        field.confidence_stride = confidence->picture->stride[0];
    }
    return field;
}

static void paint(FlowOutputs *outputs, const FlowOutput *file)
{
    wheel_measure(outputs->wheel, file->vectors, (size_t)file->info.width * file->info.height);
    if (outputs->scale == 0)
        outputs->scale = fmax(wheel_usual_length(outputs->wheel), 1);
    wheel_paint(outputs->wheel, file->picture, file->vectors, outputs->scale);
}

bool flow_outputs_write(FlowOutputs *outputs, MotioninterpContext *context, MotioninterpFlow *flow,
                        const Showing *showing)
{
    FlowOutput *files = outputs->files;
    for (FlowOutput *file = files; file < files + FLOW_OUTPUTS; file++) {
        if (file->behind && !(file->picture = write_behind_picture(file->behind)))
            return false;
    }
    const MotioninterpFlowField first = field_for(&files[MAIN_FLOW], &files[MAIN_CONFIDENCE]),
                                second = field_for(&files[BACKWARD_FLOW], &files[BACKWARD_CONFIDENCE]);
    const MotioninterpFlowField *backward = second.vectors || second.confidence ? &second : NULL;
    if (!library_ok(context, outputs->is_backward ? motioninterp_flow_pull(flow, NULL, &first)
                                                  : motioninterp_flow_pull(flow, &first, backward)))
        return false;
    for (const FlowOutput *file = files; file < files + FLOW_OUTPUTS; file++) {
        if (file->vectors)
            paint(outputs, file);
        if (file->behind && !write_behind_submit(file->behind, showing))
            return false;
    }
    return true;
}

bool flow_outputs_flush(FlowOutputs *outputs)
{
    for (FlowOutput *file = outputs->files; file < outputs->files + FLOW_OUTPUTS; file++) {
        if (file->behind && !write_behind_flush(file->behind))
            return false;
    }
    return true;
}

bool flow_outputs_close(FlowOutputs *outputs, bool keep)
{
    for (FlowOutput *file = outputs->files; file < outputs->files + FLOW_OUTPUTS; file++) {
        if (file->behind)
            keep = write_behind_stop(file->behind) && keep;
    }
    for (FlowOutput *file = outputs->files; file < outputs->files + FLOW_OUTPUTS; file++) {
        if (file->writer)
            keep = video_writer_close(file->writer, keep);
        free(file->vectors);
    }
    if (keep && outputs->wheel && wheel_usual_length(outputs->wheel) > 0)
        note("The colours are full at %g pixels (--scale); 99%% of the vectors are shorter than %g.",
             outputs->scale, wheel_usual_length(outputs->wheel));
    free(outputs->wheel);
    return keep;
}
