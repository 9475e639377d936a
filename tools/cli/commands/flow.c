#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "commands/conversion.h"
#include "commands/flow_pairs.h"
#include "console/progress.h"

typedef struct Flowing {
    Order order;
    FlowOutputs outputs;
    Backend backend;
    Route route;
} Flowing;

static const Choice directions[] = {{"forward", false}, {"backward", true}, {0}};

static bool take_files(Flowing *flowing, const char *synopsis)
{
    const OperandList *files = &flowing->order.files;
    if (files->count < 2)
        return fail_usage("%s is missing: motioninterp %s", files->count ? "OUT" : "IN", synopsis);
    if (files->count > 3)
        return fail_usage("one argument too many: '%s'; name more than two pictures by a pattern such as "
                          "frame%%04d.png",
                          files->texts[3]);
    if (files->count == 3 && strcmp(files->texts[0], "-") == 0 && strcmp(files->texts[1], "-") == 0)
        return fail_usage("standard input can be only one of two pictures; for both, give a single -");
    flowing->outputs.files[MAIN_FLOW].path = files->texts[files->count - 1];
    return true;
}

static bool parse(Flowing *flowing, int argc, char **argv)
{
    Order *order = &flowing->order;
    FlowOutputs *outputs = &flowing->outputs;
    uint32_t is_backward = false;
    const Option options[] = {
        {"direction", NULL, "From each frame into the next, or from that one back. Default: forward.",
         .integer = &is_backward, .choices = directions},
        {"confidence", "FILE",
         "Also write how sure each vector is, from 0 to 255: as .npy, or as grey video or images.",
         .text = &outputs->files[MAIN_CONFIDENCE].path},
        {"backward-flow", "FILE", "Also write the backward flow, in any form that OUT can have.",
         .text = &outputs->files[BACKWARD_FLOW].path},
        {"backward-confidence", "FILE", "Also write the confidence of the backward flow.",
         .text = &outputs->files[BACKWARD_CONFIDENCE].path},
        {"scale", "PIXELS",
         "The length that gets the full colour. Default: a hundredth of the diagonal; for a single pair, "
         "what fits its motion.",
         .number = &outputs->scale, .min = 0.01, .max = MOTIONINTERP_MAX_SIDE},
        {"start", "T", "Begin with the frame at this time: 12.5 or 1:02:03.5.", .parse = parse_time,
         .target = &order->start},
        {"end", "T", "Only pairs whose first frame is before this time.", .parse = parse_time,
         .target = &order->end},
        {"range", "FIRST:COUNT",
         "Only these pairs, counted from 0. Ranges join into exactly the fields of a whole run.",
         .text = &order->range},
        {0},
    };
    const Usage usage = {
        .synopsis = "flow IN [IN2] OUT [options]",
        .description = "Finds where each pixel of a frame lies in the next one. The input is a video,\n"
                       "numbered images, or two pictures. The name of OUT chooses its form: numbered\n"
                       "Middlebury .flo files, one NumPy .npy file of (pairs, height, width, 2) floats,\n"
                       "or a video or images of the flow in colour.\n",
        .examples = "  motioninterp flow in.mp4 flow%04d.flo\n"
                    "  motioninterp flow in.mp4 flow.npy --backward-flow back.npy --confidence sure.npy\n"
                    "  motioninterp flow in.mp4 colours.mp4 --scale 20\n"
                    "  motioninterp flow first.png second.png flow.flo\n",
        .options = options,
    };
    if (!order_parse(order, usage, argc, argv))
        return false;
    outputs->is_backward = is_backward;
    return take_files(flowing, usage.synopsis) && order_check_part(order) &&
           flow_outputs_check(outputs, &order->common.output) &&
           arguments_place_start_number(&order->common, order->files.texts[0], flow_outputs_pattern(outputs));
}

static bool open_files(Flowing *flowing)
{
    Order *order = &flowing->order;
    InputOptions *input = &order->common.input;
    OutputOptions *output = &order->common.output;
    const char **names = order->files.texts;
    input->numbers_frames = order->first > 0 && order->start == 0;
    output->has_one_frame = order->files.count == 3;
    flowing->backend.options = order->common.context;
    input->backend = output->has_one_frame ? NULL : &flowing->backend;
    VideoReader *reader = flowing->route.reader = output->has_one_frame
                                                      ? video_reader_open_pair(names[0], names[1], input)
                                                      : video_reader_open(names[0], input);
    if (!reader || !order_check_clock(order, reader))
        return false;
    const VideoInfo *source = video_reader_info(reader);
    output->is_timed = source->rate.num || source->time_base.num;
    output->first_frame = order->first;
    output->ends_early = order->count > 0;
    if (flow_outputs_open(&flowing->outputs, source, output))
        return true;
    /* What was taken for OUT may be the second picture. */
    return source->frames == 1 && advise("For two pictures, give 'flow FIRST SECOND OUT'.");
}

static bool is_worth_keeping(const Flowing *flowing)
{
    const Order *order = &flowing->order;
    const Route *route = &flowing->route;
    const char *name = video_reader_name(route->reader);
    if (route->written > 0 || route->input_failed)
        return route->written > 0;
    if (order->first > 0) {
        warning("the range starts after the last pair of %s, so it has no flow", name);
        return true;
    }
    if (order->start > 0 || !route->input_ended)
        return fail("no pair of frames of %s begins from --start to --end", name);
    return fail("%s has %s, and flow needs two; for two pictures, give 'flow FIRST SECOND OUT'", name,
                route->read ? "one frame" : "no frames");
}

static void summarise(const Route *route, double seconds)
{
    note("%" PRId64 " frames in, %" PRId64 " %s out; %s backend, %s; %.2f s, %.1f pairs a second",
         route->read, route->written, route->written == 1 ? "pair" : "pairs",
         context_backend_name(route->context), context_describe(route->context).name, seconds,
         (double)route->written / seconds);
    if (route->input_failed)
        warning("the output has only the pairs that could be made from the readable input");
}

bool command_flow(int argc, char **argv)
{
    Flowing flowing = {0};
    const Order *order = &flowing.order;
    Route *route = &flowing.route;
    bool succeeded = parse(&flowing, argc, argv) && open_files(&flowing) &&
                     (route->context = backend_start(&flowing.backend)) != NULL;
    const double started = seconds_now();
    const Selection selection = {order->start, order->end, order->first, order->count};
    succeeded = succeeded && flow_of_pairs(route, &selection, &flowing.outputs) && is_worth_keeping(&flowing);
    succeeded = flow_outputs_close(&flowing.outputs, succeeded);
    if (succeeded)
        summarise(route, seconds_now() - started);
    video_reader_close(route->reader);
    motioninterp_context_destroy(flowing.backend.context);
    order_free(&flowing.order);
    return succeeded && !route->input_failed;
}
