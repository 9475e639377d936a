#include "commands/conversion.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "commands/folder.h"
#include "console/progress.h"
#include "image/comparison.h"
#include "io/backend.h"
#include "io/container.h"

/* What all inputs share. */
typedef struct Session {
    const Order *order;
    bool (*convert)(const void *opaque, Conversion *conversion);
    const void *opaque;
    Backend backend;
} Session;

static bool check_files(const Order *order, const char *synopsis)
{
    const OperandList *files = &order->files;
    if (files->count < (order->output_dir ? 1 : 2))
        return fail_usage("%s is missing: motioninterp %s", files->count ? "OUT" : "IN", synopsis);
    return order->output_dir || files->count == 2 ||
           fail_usage("one argument too many: '%s'; several inputs need --output-dir FOLDER",
                      files->texts[2]);
}

static bool read_range(Order *order, const char *text)
{
    const char *at = text, *colon = strchr(text, ':');
    if (strcasecmp(text, "full") == 0 || strcasecmp(text, "limited") == 0)
        return fail_usage("--range chooses frames; for the range of levels, enhance has --output-range");
    if (!scan_integer(&at, INT64_MAX / 16, &order->first) || *at++ != ':' ||
        (*at && !(scan_integer(&at, INT64_MAX / 16, &order->count) && order->count > 0 && !*at)))
        return fail_usage(
            "--range takes FIRST:COUNT with a count above 0, or FIRST: for all the rest, not '%s'; "
            "for times there are --start and --end",
            text);
    if (colon - text <= 2 && strlen(colon + 1) == 2 && order->count < 60 &&
        (text[0] == '0' || colon[1] == '0'))
        note("--range %s counts frames: %" PRId64 " of them from frame %" PRId64
             ". For seconds, give --start and --end.",
             text, order->count, order->first);
    return true;
}

bool order_parse(Order *order, Usage usage, int argc, char **argv)
{
    order->end = INFINITY;
    if (!(order->files.texts = allocate((size_t)argc, sizeof *order->files.texts)))
        return false;
    usage.list = &order->files;
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT | TAKES_DECODER | TAKES_OUTPUT, &order->common, argc,
                    argv);
    return true;
}

bool order_check_part(Order *order)
{
    return (!order->range || read_range(order, order->range)) &&
           (order->start < order->end ||
            fail_usage("--end is at %g s, which is not after the start at %g s; both are times in the source",
                       order->end, order->start));
}

bool order_read(Order *order, Usage usage, int argc, char **argv)
{
    return order_parse(order, usage, argc, argv) && check_files(order, usage.synopsis) &&
           order_check_part(order);
}

bool order_check_clock(const Order *order, const VideoReader *reader)
{
    const VideoInfo *source = video_reader_info(reader);
    return source->rate.num || source->time_base.num || (order->start == 0 && !isfinite(order->end)) ||
           fail_usage("%s states no frame rate, which %s needs: give the input rate with --input-rate RATE",
                      video_reader_name(reader), order->start > 0 ? "--start" : "--end");
}

void order_free(Order *order)
{
    free((void *)order->files.texts);
}

static bool convert_file(void *opaque, const char *in, const char *out)
{
    Session *session = opaque;
    Conversion conversion = {
        session->order, session->order->common, out, {.compare = session->order->compares}};
    Route *route = &conversion.route;
    if (!arguments_place_start_number(&conversion.common, in, out))
        return false;
    if (!route->compare && container_holds_rotation(out, &conversion.common.output))
        conversion.common.input.turning = TURN_UNLESS_RESTATED;
    conversion.common.input.backend = &session->backend;
    if (route->compare)
        conversion.common.input.host_step = "--compare puts the frames side by side on the host";
    else
        conversion.common.output.backend = &session->backend;
    if (!(route->reader = video_reader_open(in, &conversion.common.input)))
        return false;
    route->chain = chain_of(video_reader_info(route->reader));
    const bool converted = session->convert(session->opaque, &conversion) && !route->input_failed;
    video_writer_close(route->writer, false);
    chain_free(&route->chain);
    video_reader_close(route->reader);
    return converted;
}

bool order_carry_out(const Order *order, bool (*convert)(const void *opaque, Conversion *conversion),
                     const void *opaque)
{
    Session session = {order, convert, opaque, {order->common.context}};
    const bool done = order->output_dir
                          ? convert_into_folder(&order->files, order->output_dir, &order->common.output,
                                                convert_file, &session)
                          : convert_file(&session, order->files.texts[0], order->files.texts[1]);
    motioninterp_context_destroy(session.backend.context);
    return done;
}

bool conversion_start_backend(Conversion *conversion)
{
    Route *route = &conversion->route;
    route->context = backend_start(conversion->common.input.backend);
    conversion->started = conversion->started ? conversion->started : seconds_now();
    return route->context != NULL;
}

bool conversion_open_output(Conversion *conversion, const VideoInfo *info)
{
    const Order *order = conversion->order;
    Route *route = &conversion->route;
    route->output = *info;
    if (route->compare && !comparison_info(info, &route->output))
        return false;
    OutputOptions *output = &conversion->common.output;
    output->first_frame = order->first;
    output->ends_early = order->count > 0;
    output->copy_streams = !order->range && !conversion->common.input.rate.num;
    output->edit = &conversion->edit;
    route->writer = video_writer_open(conversion->out, &route->output, output, route->reader);
    if (route->writer && !output->copy_streams && container_has_other_streams(route->reader))
        note("Sound, subtitles and chapters are left out: %s.",
             order->range ? "add them when you join the ranges"
                          : "they would not keep time with the picture");
    return route->writer != NULL;
}

static bool is_worth_keeping(const Conversion *conversion)
{
    const Order *order = conversion->order;
    const Route *route = &conversion->route;
    const char *name = video_reader_name(route->reader);
    if (route->written == 0 && route->input_failed)
        return false;
    if (route->written == 0 && order->start > 0 && !order->range)
        return route->input_ended || !isfinite(order->end)
                   ? fail("%s ends before --start, which is at %g s", name, order->start)
                   : fail("no frame of %s lies from --start to --end", name);
    /* A second run would take it for finished. */
    return !(route->input_failed && order->output_dir) ||
           advise("To keep the %" PRId64 " frames that could be made, convert %s without --output-dir.",
                  route->written, name);
}

bool conversion_close_output(Conversion *conversion, bool converted, const char *details)
{
    Route *route = &conversion->route;
    const bool kept = video_writer_close(route->writer, converted && is_worth_keeping(conversion));
    route->writer = NULL;
    if (!kept)
        return false;
    const double seconds = seconds_now() - conversion->started;
    chain_summarise(&route->chain);
    note("%" PRId64 " frames in, %" PRId64 " out; %s%s backend, %s; %.2f s, %.1f frames a second",
         route->read, route->written, details, context_backend_name(route->context),
         context_describe(route->context).name, seconds, (double)route->written / seconds);
    if (conversion->order->range && route->written == 0)
        warning("the range starts after the end of the output, so it has no frames");
    if (route->input_failed)
        warning("the output has only the %" PRId64 " frames that could be made from the readable input",
                route->written);
    return true;
}
