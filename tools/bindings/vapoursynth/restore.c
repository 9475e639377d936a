/* Denoise and Deinterlace: jobs that run forward over a short jump, and seek at any other. */
#include <VSHelper4.h>

#include "arguments.h"
#include "frames.h"
#include "rates.h"
#include "sequence.h"
#include "source_cache.h"

typedef struct Restore {
    Sequence sequence;
    bool is_film;
    int subdivision; /* output ticks in a source frame */
    int period;      /* output ticks in an output frame */
    int preroll, latency, longest_run;
    VSFrame *latest; /* that was pulled; NULL after a seek */
    int64_t latest_tick;
} Restore;

static bool is_deinterlacer(const Node *node)
{
    return node->function->kind == MOTIONINTERP_FILTER_DEINTERLACER;
}

/* Film can leave its last period empty, which the frame before must then fill. */
static int64_t first_tick(const Restore *self, int64_t number)
{
    const int lead = self->is_film ? 2 : 0;
    return number > lead ? (number - lead) * self->period : 0;
}

static int64_t first_source(const Restore *self, int64_t number)
{
    const int64_t first = first_tick(self, number) / self->subdivision - self->preroll;
    return first > 0 ? first : 0;
}

static bool seek(Restore *self, int64_t number)
{
    Sequence *sequence = &self->sequence;
    MotioninterpRange range = MOTIONINTERP_RANGE(.first = first_tick(self, number));
    if (!node_check(&sequence->node, motioninterp_filter_seek(sequence->filter, &range)))
        return false;
    self->preroll = (int)range.preroll;
    sequence_restart(sequence, first_source(self, number), number);
    sequence->node.vs->freeFrame(self->latest);
    self->latest = NULL;
    return true;
}

static bool open_job(Restore *self, const Text *settings, MotioninterpRational rate,
                     MotioninterpFilterTiming *timing)
{
    Sequence *sequence = &self->sequence;
    Node *node = &sequence->node;
    if (!frames_find_shape(node) ||
        !sequence_open(sequence,
                       (MotioninterpFilterOptions)MOTIONINTERP_FILTER_OPTIONS(.input_rate = rate,
                                                                              .settings = settings->text)) ||
        !node_check(node, motioninterp_filter_timing(sequence->filter, timing)))
        return false;
    const MotioninterpRational tick = timing->time_base;
    self->subdivision = (int)((int64_t)tick.den * rate.den / ((int64_t)tick.num * rate.num));
    self->period = (int)((int64_t)tick.den * timing->rate.den / ((int64_t)tick.num * timing->rate.num));
    self->latency = (int)timing->latency;
    self->longest_run = node_request_spread(node);
    return seek(self, 0) && source_cache_insert(node, self->preroll + 1 + self->latency,
                                                (double)self->period / self->subdivision);
}

/* Timestamps count frames, so the rate matters only for what film is assumed to be. */
static const MotioninterpRational any_rate = {25, 1};

static bool init_denoise(Node *node, const VSMap *arguments)
{
    Text settings = {""};
    MotioninterpFilterTiming timing = MOTIONINTERP_FILTER_TIMING();
    return arguments_settings(node, arguments, &settings) &&
           open_job((Restore *)node, &settings, any_rate, &timing);
}

static bool init_deinterlace(Node *node, const VSMap *arguments)
{
    Restore *self = (Restore *)node;
    Text settings = {""};
    MotioninterpRational rate;
    if (!arguments_settings(node, arguments, &settings) || !rate_of_source(node, &rate))
        return false;
    MotioninterpDeinterlacerOptions options = MOTIONINTERP_DEINTERLACER_OPTIONS();
    (void)motioninterp_deinterlacer_options_parse(&options, settings.text, NULL);
    self->is_film = options.mode == MOTIONINTERP_DEINTERLACE_FILM;
    if (options.mode == MOTIONINTERP_DEINTERLACE_AUTO)
        return node_fail(node,
                         "with mode='auto' the clip's length would depend on its pictures; give 'video' "
                         "or 'film'");
    if (self->is_film && !rate.num)
        return node_fail(node, "mode='film' needs a clip with a constant rate; set one with std.AssumeFPS");
    if (self->is_film && arguments_has(node, arguments, "rate"))
        return node_fail(node, "mode='film' gives the film's own rate, so it cannot go with rate");
    const MotioninterpRational nominal = rate.num ? rate : any_rate;
    MotioninterpFilterTiming timing = MOTIONINTERP_FILTER_TIMING();
    if (!open_job(self, &settings, nominal, &timing) || !rate_set_output(node, nominal, timing.rate))
        return false;
    if (!rate.num)
        node->output.fpsNum = node->output.fpsDen = 0;
    return true;
}

static void release(Node *node)
{
    Restore *self = (Restore *)node;
    node->vs->freeFrame(self->latest);
    sequence_close(&self->sequence);
}

static bool feed(Restore *self, Request request)
{
    Sequence *sequence = &self->sequence;
    Node *node = &sequence->node;
    const int64_t number = sequence->next_source;
    if (number == node->source.numFrames)
        return node_check(node, motioninterp_filter_flush(sequence->filter));
    const VSFrame *frame = node_source(node, request, node->clips[0], number);
    if (!frame)
        return false;
    MotioninterpFrameHints hints = MOTIONINTERP_FRAME_HINTS(.field_order = frame_field_order(node, frame));
    /* Telecined film is often flagged progressive, although two frames in five are combed. */
    if (self->is_film && hints.field_order == MOTIONINTERP_FIELDS_PROGRESSIVE)
        hints.field_order = MOTIONINTERP_FIELDS_UNKNOWN;
    const bool pushed = (is_deinterlacer(node) || frame_check_progressive(node, frame, number)) &&
                        sequence_push(sequence, frame, number, hints);
    node->vs->freeFrame(frame);
    return pushed;
}

static void describe_deinterlaced(const Restore *self, VSFrame *frame, int64_t tick)
{
    const Node *node = &self->sequence.node;
    VSMap *properties = node->vs->getFramePropertiesRW(frame);
    node->vs->mapSetInt(properties, "_FieldBased", 0, maReplace);
    node->vs->mapDeleteKey(properties, "_Field");
    node->vs->mapDeleteKey(properties, "_Combed");
    if (self->is_film) {
        frame_set_duration(node, frame, node->output.fpsDen, node->output.fpsNum);
        frame_drop_shot_marks(node, frame);
    } else if (self->subdivision > self->period) {
        int64_t num = frame_integer(node, frame, "_DurationNum", 0),
                den = frame_integer(node, frame, "_DurationDen", 0);
        if (num > 0 && den > 0 && den <= INT64_MAX / 2) {
            vsh_muldivRational(&num, &den, 1, 2);
            frame_set_duration(node, frame, num, den);
        }
        const char *inner_side = tick % 2 ? STARTS_SHOT : ENDS_SHOT;
        if (frame_integer(node, frame, inner_side, 0))
            node->vs->mapSetInt(properties, inner_side, 0, maReplace);
    }
}

/* A period gets the first frame that is not before it. So where an edit has shifted film against the periods,
 * a frame is repeated or left out, and the clip stays in sync. */
static const VSFrame *make(Sequence *sequence, Request request)
{
    Restore *self = (Restore *)sequence;
    Node *node = &sequence->node;
    MotioninterpStatus status = MOTIONINTERP_OK;
    while (status != MOTIONINTERP_END &&
           (!self->latest || self->latest_tick < sequence->next_output * self->period)) {
        VSFrame *frame;
        MotioninterpFrameInfo info;
        status = sequence_pull(sequence, &frame, &info);
        if (status < 0 || (status == MOTIONINTERP_AGAIN && !feed(self, request)))
            return NULL;
        if (status != MOTIONINTERP_OK)
            continue;
        if (is_deinterlacer(node))
            describe_deinterlaced(self, frame, info.index);
        node->vs->freeFrame(self->latest);
        self->latest = frame;
        self->latest_tick = info.index;
    }
    if (self->latest)
        return node->vs->addFrameRef(self->latest);
    (void)node_fail(node, "the source has ended before frame %d", request.number);
    return NULL;
}

/* It seeks only once the source frames are there, for by then the requests before it may have caught up. */
static const VSFrame *serve(Node *node, Request request)
{
    Restore *self = (Restore *)node;
    Sequence *sequence = &self->sequence;
    const int64_t number = request.number, distance = number - sequence->next_output;
    const VSFrame *early = sequence_take_early(sequence, number);
    if (early)
        return early;
    const bool jumps = distance < 0 || distance > self->longest_run;
    if (!node_has_sources(node, request, jumps ? first_source(self, number) : sequence->next_source,
                          number * self->period / self->subdivision + self->latency) ||
        (jumps && !seek(self, number)))
        return NULL;
    return sequence_run_to(sequence, request, make);
}

const Function denoise_function = {
    .name = "Denoise",
    .clips = {"clip"},
    .arguments = "",
    .kind = MOTIONINTERP_FILTER_DENOISER,
    .pattern = rpGeneral,
    .size = sizeof(Restore),
    .init = init_denoise,
    .serve = serve,
    .release = release,
};

const Function deinterlace_function = {
    .name = "Deinterlace",
    .clips = {"clip"},
    .arguments = "",
    .kind = MOTIONINTERP_FILTER_DEINTERLACER,
    .pattern = rpGeneral,
    .size = sizeof(Restore),
    .init = init_deinterlace,
    .serve = serve,
    .release = release,
};
