/* InterpolateStream: for a player's clip, whose frames come in order, have durations of their own, and end
 * without warning. */
#include <limits.h>
#include <math.h>
#include <stdatomic.h>

#include "arguments.h"
#include "frames.h"
#include "rates.h"
#include "sequence.h"

/* Matroska's clock. The library takes it for rounded, and puts frames back onto the nominal rate's grid. */
enum { TICKS_A_SECOND = 1000 };

/* A property of mpv's frames points into memory that mpv frees once this many later frames have been
 * asked for. */
enum { FRAMES_THAT_MPV_KEEPS = 4 };

typedef struct Stream {
    Sequence sequence;
    Text settings;
    MotioninterpFilterOptions options;
    bool has_shutter;
    double elapsed;   /* the seconds before the frame `next_source` */
    int64_t earliest; /* the least timestamp that can still be pushed */
    char reason_for_end[MESSAGE_SIZE];
} Stream;

/* mpv builds its script anew at each seek. Without another user, the driver would shut the GPU down and start
 * it again each time. So one context stays for the life of the process, as the plugin does. */
static void keep_gpu_running(MotioninterpContext *context)
{
    static atomic_flag is_kept = ATOMIC_FLAG_INIT;
    static MotioninterpContext *keeper;
    MotioninterpContextInfo info = MOTIONINTERP_CONTEXT_INFO();
    if (motioninterp_context_info(context, &info) != MOTIONINTERP_OK ||
        info.backend != MOTIONINTERP_BACKEND_CUDA || atomic_flag_test_and_set(&is_kept))
        return;
    const MotioninterpContextOptions options =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = info.backend, .device = info.device, .threads = 1);
    (void)motioninterp_context_create(&options, &keeper, NULL);
}

static bool init(Node *node, const VSMap *arguments)
{
    Stream *self = (Stream *)node;
    MotioninterpFilterOptions *options = &self->options;
    *options = (MotioninterpFilterOptions)MOTIONINTERP_FILTER_OPTIONS(.time_base = {1, TICKS_A_SECOND},
                                                                      .settings = self->settings.text);
    self->sequence.ignores_marks = !arguments_integer(node, arguments, "sc", 1);
    if (self->sequence.ignores_marks)
        self->settings = (Text){"scd=none:"};
    self->has_shutter = arguments_has(node, arguments, "shutter");
    if (!frames_find_shape(node) || !rate_of_source(node, &options->input_rate) ||
        !rate_from_text(node, arguments, "input_fps", &options->input_rate) ||
        !rate_from_arguments(node, arguments, options->input_rate, &options->output_rate) ||
        !arguments_settings(node, arguments, &self->settings) || !sequence_open(&self->sequence, *options))
        return false;
    node->output.fpsNum = options->output_rate.num;
    node->output.fpsDen = options->output_rate.den;
    node->output.numFrames = INT_MAX;
    keep_gpu_running(node->context);
    return true;
}

static void release(Node *node)
{
    sequence_close(&((Stream *)node)->sequence);
}

/* In seconds; 0 if it is unknown. mpv rounds it to microseconds, which would add up to 29 ms in an hour of
 * film. So what comes that close to whole nominal periods is taken for them. */
static double duration_of(const Stream *self, const VSFrame *frame)
{
    const Node *node = &self->sequence.node;
    const MotioninterpRational rate = self->options.input_rate;
    const double period = rate.num ? (double)rate.den / rate.num : 0;
    const int64_t num = frame_integer(node, frame, "_DurationNum", -1),
                  den = frame_integer(node, frame, "_DurationDen", 0);
    if (num < 0 || den <= 0)
        return period;
    const double stated = (double)num / (double)den, whole = rate.num ? round(stated / period) * period : 0;
    return fabs(stated - whole) < 1e-6 ? whole : stated;
}

/* A frame that shares its tick with the one before is left out. */
static bool push(Stream *self, const VSFrame *frame)
{
    Sequence *sequence = &self->sequence;
    Node *node = &sequence->node;
    const double duration = duration_of(self, frame);
    if (sequence->next_source == 0) {
        if (!self->options.input_rate.num && !frame_integer(node, frame, "_DurationDen", 0))
            return node_fail(node, "the clip has no rate, and its frames have no duration; give input_fps");
        /* The shutter's range is fixed when the filter is created, but only a frame can tell it. */
        self->options.full_range = self->has_shutter && frame_has_full_range(node, frame);
        if (self->options.full_range && !sequence_open(sequence, self->options))
            return false;
    }
    const int64_t timestamp = llround(self->elapsed * TICKS_A_SECOND),
                  end = llround((self->elapsed + duration) * TICKS_A_SECOND);
    if (timestamp < self->earliest)
        sequence->next_source++;
    else if (!sequence_push(sequence, frame, timestamp,
                            (MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.duration = end - timestamp)))
        return false;
    self->earliest = timestamp + 1;
    self->elapsed += duration;
    return true;
}

/* It waits for the source frame itself, since the error of a frame that was requested in the usual way would
 * fail this request too. VapourSynth starts another thread for the time. */
static bool feed(Stream *self)
{
    Sequence *sequence = &self->sequence;
    Node *node = &sequence->node;
    sequence_forget_before(sequence, sequence->next_source + 1 - FRAMES_THAT_MPV_KEEPS);
    const VSFrame *frame = sequence->next_source == node->source.numFrames
                               ? NULL
                               : node->vs->getFrame((int)sequence->next_source, node->clips[0],
                                                    self->reason_for_end, sizeof self->reason_for_end);
    if (!frame)
        return node_check(node, motioninterp_filter_flush(sequence->filter));
    const bool pushed = push(self, frame);
    node->vs->freeFrame(frame);
    return pushed;
}

static const VSFrame *make(Sequence *sequence, Request request)
{
    Stream *self = (Stream *)sequence;
    Node *node = &sequence->node;
    VSFrame *frame;
    MotioninterpFrameInfo info;
    MotioninterpStatus status;
    while ((status = sequence_pull(sequence, &frame, &info)) == MOTIONINTERP_AGAIN) {
        if (!feed(self))
            return NULL;
    }
    if (status == MOTIONINTERP_END)
        (void)node_fail(node, "the source has ended before frame %d%s%s", request.number,
                        self->reason_for_end[0] ? ": " : "", self->reason_for_end);
    if (status != MOTIONINTERP_OK)
        return NULL;
    frame_set_duration(node, frame, node->output.fpsDen, node->output.fpsNum);
    frame_drop_shot_marks(node, frame);
    return frame;
}

/* A frame's time is known only from all the durations before it, so the way back leads over the start. */
static const VSFrame *serve(Node *node, Request request)
{
    Stream *self = (Stream *)node;
    Sequence *sequence = &self->sequence;
    const VSFrame *early = sequence_take_early(sequence, request.number);
    if (early)
        return early;
    if (request.number < sequence->next_output) {
        if (!node_check(node, motioninterp_filter_reset(sequence->filter)))
            return NULL;
        sequence_restart(sequence, 0, 0);
        self->elapsed = 0;
        self->earliest = 0;
    }
    return sequence_run_to(sequence, request, make);
}

const Function interpolate_stream_function = {
    .name = "InterpolateStream",
    .clips = {"clip"},
    .arguments = RATE_ARGUMENTS "sc:int:opt;input_fps:data:opt;",
    .kind = MOTIONINTERP_FILTER_INTERPOLATOR,
    .pattern = rpNoFrameReuse,
    .size = sizeof(Stream),
    .init = init,
    .serve = serve,
    .release = release,
};
