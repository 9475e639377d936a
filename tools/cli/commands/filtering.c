#include "commands/filtering.h"

#include <inttypes.h>
#include <math.h>

#include "image/fields.h"
#include "io/formats.h"
#include "pipeline/filter.h"
#include "pipeline/settings.h"

const Choice stage_presets[] = {{"fast", MOTIONINTERP_PRESET_FAST}, {"best", MOTIONINTERP_PRESET_BEST}, {0}};
const Choice field_orders[] = {{"top", 't'}, {"bottom", 'b'}, {0}};

bool filtering_command(Order *order, Usage usage, int argc, char **argv, bool (*check)(const void *opaque),
                       bool (*convert)(const void *opaque, Conversion *conversion), const void *opaque)
{
    bool done = order_read(order, usage, argc, argv) && (!check || check(opaque));
    order->common.input.numbers_frames = order->first > 0 && order->start == 0;
    done = done && order_carry_out(order, convert, opaque);
    order_free(order);
    return done;
}

bool filtering_add_stage(Conversion *conversion, StageMaker *make, const void *options, bool mixes_rows)
{
    Route *route = &conversion->route;
    const VideoInfo *info = &route->chain.info;
    const char *name = video_reader_name(route->reader);
    if (!check_fields_are_rows(route->reader))
        return false;
    if (is_interlaced(info->interlace) && !video_splits_into_fields(info))
        return fail(
            "%s is interlaced, but its %u rows make no two fields of one size, with whole rows of chroma; "
            "run 'motioninterp deinterlace' first",
            name, info->height);
    if (!conversion_start_backend(conversion))
        return false;
    if (!is_interlaced(info->interlace)) {
        route->interlace_advice = "give --order top or bottom, or run 'motioninterp deinterlace' first";
        return chain_add(&route->chain, make(route->context, info, options));
    }
    note("%s is interlaced, and stays so%s.", name, mixes_rows ? "; each field is treated by itself" : "");
    if (!mixes_rows)
        return chain_add(&route->chain, make(route->context, info, options));
    const VideoInfo field = video_of_field(info);
    Stage *top = make(route->context, &field, options),
          *bottom = top ? make(route->context, &field, options) : NULL;
    return chain_add(&route->chain, stage_for_fields(info, top, bottom));
}

/* The next range numbers its images as if this one had as many as it was asked for. */
static void warn_of_misnumbering(const Conversion *conversion)
{
    const Order *order = conversion->order;
    const Route *route = &conversion->route;
    const bool is_cut_short =
        route->written < order->count && (route->input_ended || route->input_failed || isfinite(order->end));
    if (order->count && route->written != order->count && !is_cut_short &&
        is_sequence_pattern(conversion->out))
        warning("the range has %" PRId64 " frames in the time of %" PRId64
                ", so its images and those of the next range do not follow one another by number; give each "
                "range a folder of its own",
                route->written, order->count);
}

bool filtering_run(Conversion *conversion, const VideoInfo *output, bool counts_periods)
{
    const Order *order = conversion->order;
    Route *route = &conversion->route;
    const VideoInfo *source = video_reader_info(route->reader);
    conversion->common.output.is_timed = source->rate.num || source->time_base.num;
    if (!order_check_clock(order, route->reader))
        return false;
    /* Repeat flags do not carry over, so the frames have only their own rate. */
    VideoInfo info = *output;
    if (info.is_pulled_down)
        info.rate = (MotioninterpRational){24000, 1001};
    Speeds speeds;
    speeds_set_constant(&speeds, 1);
    conversion->edit =
        (Edit){&speeds, part_grid_time(&info, order->start), part_grid_time(&info, order->end)};
    const Selection selection = {order->start, order->end,     order->first,
                                 order->count, counts_periods, order->range != NULL};
    if (!conversion_open_output(conversion, &info) ||
        !conversion_close_output(conversion,
                                 conversion_start_backend(conversion) && filter(route, &selection), ""))
        return false;
    warn_of_misnumbering(conversion);
    return true;
}
