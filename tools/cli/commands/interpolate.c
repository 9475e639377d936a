#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "args/rational.h"
#include "commands/commands.h"
#include "commands/folder.h"
#include "commands/interpolate_request.h"
#include "console/progress.h"
#include "image/comparison.h"
#include "io/container.h"
#include "pipeline/retime.h"
#include "pipeline/settings.h"

/* What all inputs share. */
typedef struct Session {
    Request request;
    MotioninterpContext *context; /* opened with the first input that is fit for it */
} Session;

/* One input on its way. */
typedef struct Task {
    const Request *request;
    CommonOptions common;
    RetimeJob job;
    Edit edit;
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
    if (request->start > 0 || isfinite(request->end))
        return request->start > 0 ? "--start" : "--end";
    return request->options.output_rate.num ? "--fps" : NULL;
}

/* Sets the interpolator's clock, and the rate that the output states. */
static bool choose_rates(Task *task, const VideoInfo *source)
{
    const Request *request = task->request;
    MotioninterpInterpolatorOptions *options = &task->job.options;
    if (!source->rate.num && !source->time_base.num && timed_option(request))
        return fail_usage(
            "%s states no frame rate, which %s needs: give the input rate with --input-rate RATE%s",
            video_reader_name(task->job.reader), timed_option(request),
            options->output_rate.num ? ", or use --factor K" : "");
    const bool is_stated = source->rate.num || options->output_rate.num;
    options->time_base = source->time_base;
    /* Any rate gives the same frames; this one keeps `max_gap` meaningful. */
    options->input_rate = is_stated ? source->rate : (MotioninterpRational){ASSUMED_RATE, 1};
    MotioninterpRational rate = options->output_rate.num ? options->output_rate : options->input_rate;
    if (!multiply_rate(&rate, request->factor) ||
        (is_stated && request->factor.num && !check_output_rate(rate)))
        return false;
    if (is_stated)
        task->job.output.rate = rate;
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
    task->loop =
        (LoopedPart){on_source_frame(request->start, input_rate), on_source_frame(request->end, input_rate)};
    task->job.loop = request->loops ? &task->loop : NULL;
    const int64_t first = schedule_frame_from(schedule, request->loops ? task->loop.start : request->start),
                  end = schedule_frame_from(schedule, request->loops ? task->loop.end : request->end);
    if (first >= end)
        return fail_usage("no output frame lies from --start to --end");
    task->edit =
        (Edit){&request->speeds, first ? schedule_time_of_frame(schedule, (double)first) : 0,
               end == NO_END ? INFINITY : schedule_time_of_frame(schedule, (double)end), request->sound};
    schedule->first = first + request->first;
    schedule->end =
        request->count && request->count < end - schedule->first ? schedule->first + request->count : end;
    return true;
}

static void explain_sound(const Task *task, bool copies_streams)
{
    const Request *request = task->request;
    if (!copies_streams && container_has_other_streams(task->job.reader))
        note("Sound, subtitles and chapters are left out: %s.",
             request->has_range ? "add them when you join the ranges"
                                : "they would not keep time with the picture");
    else if (request->sound == SOUND_DROP && !request->has_sound_mode &&
             container_has_sound(task->job.reader))
        note("Sound is left out at another speed. --audio stretch keeps it at its pitch, and --audio "
             "tape lets the "
             "pitch follow the speed.");
}

static bool open_outputs(Task *task, const char *path)
{
    const Request *request = task->request;
    RetimeJob *job = &task->job;
    const VideoInfo *source = video_reader_info(job->reader);
    job->output = *source;
    settings_take_shape(&job->options, source);
    if (!check_progressive(job->reader, request->allows_interlaced) ||
        (job->compare && !comparison_info(source, &job->output)) || !choose_rates(task, source) ||
        !choose_frames(task, source))
        return false;
    if (source->interlace != '?')
        job->output.interlace = 'p';

    OutputOptions *output = &task->common.output;
    if (request->found_cuts_path &&
        !((job->found_cuts = output_open(request->found_cuts_path, output->overwrite)) &&
          cut_list_write_title(job->found_cuts)))
        return false;
    output->first_frame = request->first;
    output->ends_early = request->count > 0;
    output->copy_streams = !request->has_range && !task->common.input.rate.num;
    output->edit = &task->edit;
    job->writer = video_writer_open(path, &job->output, output, job->reader);
    if (job->writer)
        explain_sound(task, output->copy_streams);
    return job->writer != NULL;
}

static void summarise(const Task *task, const RetimeResult *result, double seconds)
{
    MotioninterpContext *context = task->job.context;
    note("%" PRId64 " frames in, %" PRId64 " out; cuts: %" PRId64 ", repeats: %" PRId64
         "; %s backend, %s; %.2f s, %.1f frames a second",
         result->read, result->written, result->cuts, result->repeats, context_backend_name(context),
         context_describe(context).name, seconds, (double)result->written / seconds);
    if (task->request->has_range && result->written == 0)
        warning("the range starts after the end of the output, so it has no frames");
}

static bool is_worth_keeping(const Task *task, const RetimeResult *result)
{
    const Request *request = task->request;
    const char *name = video_reader_name(task->job.reader);
    if (result->written == 0 && request->start > 0 && !request->has_range)
        return fail("%s ends before --start, which is at %g s", name, request->start);
    /* A second run would take it for finished. */
    return !(result->input_failed && request->output_dir) ||
           advise("To keep the %" PRId64 " frames that could be made, convert %s without --output-dir.",
                  result->written, name);
}

static bool run(Session *session, Task *task)
{
    RetimeJob *job = &task->job;
    if (!session->context)
        session->context = context_open(&task->common.context);
    job->context = session->context;
    const double started = seconds_now();
    RetimeResult result = {0};
    const bool kept = video_writer_close(job->writer, job->context && retime(job, &result) &&
                                                          is_worth_keeping(task, &result));
    if (kept)
        summarise(task, &result, seconds_now() - started);
    if (kept && result.input_failed)
        warning("the output has only the %" PRId64 " frames that could be made from the readable input",
                result.written);
    const bool has_cuts = !job->found_cuts || output_close(job->found_cuts, kept);
    job->found_cuts = NULL;
    return kept && has_cuts && !result.input_failed;
}

static bool convert(void *opaque, const char *in, const char *out)
{
    Session *session = opaque;
    const Request *request = &session->request;
    Task task = {request,
                 request->common,
                 {.options = request->options,
                  .compare = request->compares,
                  .cuts = request->cuts_path ? &request->cuts : NULL}};
    if (!arguments_place_start_number(&task.common, in, out))
        return false;
    if (!request->compares && container_holds_rotation(out, &task.common.output))
        task.common.input.turning = TURN_UNLESS_RESTATED;
    task.job.reader = video_reader_open(in, &task.common.input);
    const bool converted = task.job.reader && open_outputs(&task, out) && run(session, &task);
    output_close(task.job.found_cuts, false);
    video_reader_close(task.job.reader);
    return converted;
}

bool command_interpolate(int argc, char **argv)
{
    Session session = {0};
    const Request *request = &session.request;
    bool done = request_read(&session.request, argc, argv);
    if (done && request->output_dir)
        done = convert_into_folder(&request->files, request->output_dir, &request->common.output, convert,
                                   &session);
    else if (done)
        done = convert(&session, request->files.texts[0], request->files.texts[1]);
    motioninterp_context_destroy(session.context);
    request_free(&session.request);
    return done;
}
