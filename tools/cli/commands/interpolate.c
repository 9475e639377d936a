#include <inttypes.h>
#include <math.h>

#include "args/rational.h"
#include "commands/commands.h"
#include "commands/interpolate_stages.h"
#include "io/container.h"
#include "pipeline/retime.h"
#include "pipeline/settings.h"

/* One input on its way. */
typedef struct Task {
    const Request *request;
    Conversion *conversion;
    RetimeJob job;
    MotioninterpRational rate; /* the input's, for --factor; 0 if it states none */
    LoopedPart loop;
} Task;

static bool multiply_rate(MotioninterpRational *rate, MotioninterpRational multiple)
{
    return !multiple.num || rational_multiply(*rate, multiple, rate) ||
           fail_usage(
               "%d/%d times %d/%d fps is no fraction of 32-bit numbers; give a rounder --fps or factor",
               multiple.num, multiple.den, rate->num, rate->den);
}

/* What has been asked in seconds; NULL if nothing has. */
static const char *timed_option(const Request *request)
{
    if (request->has_ramp || request->cuts.times.count)
        return request->has_ramp ? "--ramp" : "a time in --cuts";
    if (request->order.start > 0 || isfinite(request->order.end))
        return request->order.start > 0 ? "--start" : "--end";
    return request->options.output_rate.num ? "--fps" : NULL;
}

/* Sets the interpolator's clock, and the rate that the output states. */
static bool choose_rates(Task *task, const VideoInfo *source, VideoInfo *output)
{
    const Request *request = task->request;
    MotioninterpInterpolatorOptions *options = &task->job.options;
    if (!source->rate.num && !source->time_base.num && timed_option(request))
        return fail_usage(
            "%s states no frame rate, which %s needs: give the input rate with --input-rate RATE%s",
            video_reader_name(task->conversion->route.reader), timed_option(request),
            options->output_rate.num ? ", or use --factor K" : "");
    const bool is_stated = source->rate.num || options->output_rate.num;
    options->time_base = source->time_base;
    /* Any rate gives the same frames; this one keeps `max_gap` meaningful. */
    options->input_rate = is_stated ? source->rate : (MotioninterpRational){ASSUMED_RATE, 1};
    MotioninterpRational rate = options->output_rate.num ? options->output_rate
                                : is_stated              ? task->rate
                                                         : options->input_rate;
    if (!multiply_rate(&rate, request->factor) ||
        (is_stated && request->factor.num && !check_output_rate(rate)))
        return false;
    if (is_stated)
        output->rate = rate;
    task->job.schedule.rate = rational_value(rate);
    options->output_rate = rate;
    const double input_rate = options->input_rate.num ? rational_value(options->input_rate) : ASSUMED_RATE;
    /* The margin is for the roundings of a factor that meets the limit exactly. */
    return check_factor(rational_value(rate) / request->speeds.slowest / input_rate * (1 - 1e-12)) &&
           multiply_rate(&options->output_rate, request->slow);
}

/* A loop begins and ends on source frames. */
static double on_source_frame(double time, MotioninterpRational rate)
{
    return rate.num ? ceil(time * rational_value(rate) - 0.05) / rational_value(rate) : time;
}

/* The output is a part of that of the whole source, so that source frames stay among its frames. */
static bool choose_frames(Task *task, const VideoInfo *source)
{
    const Request *request = task->request;
    Schedule *schedule = &task->job.schedule;
    const MotioninterpRational input_rate = task->job.options.input_rate;
    schedule->speeds = &request->speeds;
    schedule->is_ramp = request->has_ramp;
    schedule->tick =
        source->time_base.num ? source->time_base : (MotioninterpRational){input_rate.den, input_rate.num};
    schedule->origin = source->first_timestamp;
    task->loop = (LoopedPart){on_source_frame(request->order.start, input_rate),
                              on_source_frame(request->order.end, input_rate)};
    task->job.loop = request->loops ? &task->loop : NULL;
    const int64_t first =
                      schedule_frame_from(schedule, request->loops ? task->loop.start : request->order.start),
                  end = schedule_frame_from(schedule, request->loops ? task->loop.end : request->order.end);
    if (first >= end)
        return fail_usage("no output frame lies from --start to --end");
    task->conversion->edit =
        (Edit){&request->speeds, first ? schedule_time_of_frame(schedule, (double)first) : 0,
               end == NO_END ? INFINITY : schedule_time_of_frame(schedule, (double)end), request->sound};
    schedule->first = first + request->order.first;
    schedule->end = request->order.count && request->order.count < end - schedule->first
                        ? schedule->first + request->order.count
                        : end;
    return true;
}

static bool open_outputs(Task *task)
{
    const Request *request = task->request;
    Conversion *conversion = task->conversion;
    RetimeJob *job = &task->job;
    const VideoInfo *source = &conversion->route.chain.info;
    VideoInfo output = *source;
    if (source->interlace != '?')
        output.interlace = 'p';
    job->follows_fields = conversion->route.chain.count > 0;
    settings_take_shape(&job->options, source);
    if (!choose_rates(task, source, &output) || !choose_frames(task, source))
        return false;
    if (request->found_cuts_path &&
        !((job->found_cuts = output_open(request->found_cuts_path, conversion->common.output.overwrite)) &&
          cut_list_write_title(job->found_cuts)))
        return false;
    if (!conversion_open_output(conversion, &output))
        return false;
    if (conversion->common.output.copy_streams && request->sound == SOUND_DROP && !request->has_sound_mode &&
        container_has_sound(conversion->route.reader))
        note("Sound is left out at another speed. --audio stretch keeps it at its pitch, and --audio "
             "tape lets the pitch follow the speed.");
    return true;
}

static bool run(Task *task)
{
    Conversion *conversion = task->conversion;
    RetimeResult result = {0};
    const bool converted = conversion_start_backend(conversion) &&
                           add_denoiser(task->request, &conversion->route) &&
                           retime(&conversion->route, &task->job, &result);
    char details[64];
    (void)snprintf(details, sizeof details, "cuts: %" PRId64 ", repeats: %" PRId64 "; ", result.cuts,
                   result.repeats);
    return conversion_close_output(conversion, converted, details);
}

static bool convert(const void *opaque, Conversion *conversion)
{
    const Request *request = opaque;
    Task task = {request, conversion, {request->options, .cuts = request->cuts_path ? &request->cuts : NULL}};
    const bool kept = add_deinterlacer(request, conversion, &task.rate) && open_outputs(&task) && run(&task);
    return task.job.found_cuts ? output_close(task.job.found_cuts, kept) : kept;
}

bool command_interpolate(int argc, char **argv)
{
    Request request = {0};
    const bool done =
        request_read(&request, argc, argv) && order_carry_out(&request.order, convert, &request);
    request_free(&request);
    return done;
}
