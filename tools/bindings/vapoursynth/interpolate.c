/* Interpolate: the interpolator's random access, for a clip of known rate and length. */
#include <math.h>

#include "arguments.h"
#include "frames.h"
#include "rates.h"
#include "source_cache.h"

/* Beyond this, finding the cuts would cost far more than the few frames that are kept. */
enum { MOST_PROBES_A_PERIOD = 8 };

typedef struct Interpolate {
    Node node;
    MotioninterpInterpolatorOptions options;
    MotioninterpInterpolator *interpolator;
    bool obeys_marks;
    int probes; /* for cuts, in an output period; 0 if none are marked */
} Interpolate;

static bool open_interpolator(Interpolate *self)
{
    motioninterp_interpolator_destroy(self->interpolator);
    return node_check(&self->node, motioninterp_interpolator_create(self->node.context, &self->options,
                                                                    &self->interpolator));
}

static bool init(Node *node, const VSMap *arguments)
{
    Interpolate *self = (Interpolate *)node;
    MotioninterpRational input, output;
    if (!frames_find_shape(node) || !rate_of_source(node, &input))
        return false;
    if (!input.num)
        return node_fail(node, "the clip's rate is variable or unknown; set one with std.AssumeFPS, or call "
                               "InterpolateStream, which follows the frames' durations");
    self->obeys_marks = arguments_integer(node, arguments, "sc", 1);
    Text settings = self->obeys_marks ? (Text){""} : (Text){"scd=none:"};
    if (!rate_from_arguments(node, arguments, input, &output) || !rate_set_output(node, input, output) ||
        !arguments_settings(node, arguments, &settings))
        return false;
    const double step = (double)input.num * output.den / ((double)input.den * output.num),
                 probes = ceil(2 * step);
    self->probes = self->obeys_marks && probes <= MOST_PROBES_A_PERIOD ? (int)probes : 0;
    self->options = (MotioninterpInterpolatorOptions)MOTIONINTERP_INTERPOLATOR_OPTIONS(
            .format = node->shape.format, .depth = node->shape.depth, .width = node->shape.width,
            .height = node->shape.height, .input_rate = input, .output_rate = output,
            .shuffle = node_request_spread(node), .source_frames = node->source.numFrames);
    (void)motioninterp_interpolator_options_parse(&self->options, settings.text, NULL);
    /* Without probes, requests that lie further apart than a source frame share next to none. */
    return open_interpolator(self) && source_cache_insert(node, 0, self->probes ? step : fmin(step, 1));
}

static void release(Node *node)
{
    motioninterp_interpolator_destroy(((Interpolate *)node)->interpolator);
}

static bool push(Interpolate *self, Request request, int64_t number)
{
    Node *node = &self->node;
    if (!node_has_sources(node, request, number - 1, number))
        return false;
    const VSFrame *frame = node_source(node, request, node->clips[0], number),
                  *before = node_source(node, request, node->clips[0], number ? number - 1 : 0);
    const bool is_marked = number > 0 && (frame_integer(node, frame, STARTS_SHOT, 0) ||
                                          frame_integer(node, before, ENDS_SHOT, 0));
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.cut = self->obeys_marks && is_marked ? MOTIONINTERP_CUT_FORCE
                                                                       : MOTIONINTERP_CUT_DETECT,
                                 .tag = number);
    const MotioninterpPicture picture = frame_to_read(node, frame);
    const bool pushed =
        frame_check_progressive(node, frame, number) &&
        node_check(node, motioninterp_interpolator_push(self->interpolator, &picture, number, &hints));
    node->vs->freeFrame(before);
    node->vs->freeFrame(frame);
    return pushed;
}

/* `time` counts output frames. Without a picture, it only says what the frame would be. */
static bool pull(Interpolate *self, Request request, double time, const MotioninterpPicture *picture,
                 MotioninterpFrameInfo *info)
{
    const MotioninterpMoment moment = MOTIONINTERP_MOMENT(.frames = time);
    MotioninterpStatus status;
    while ((status = picture ? motioninterp_interpolator_pull_at(self->interpolator, &moment, picture, info)
                             : motioninterp_interpolator_describe_at(self->interpolator, &moment, info)) ==
           MOTIONINTERP_AGAIN) {
        MotioninterpNeeds needs = MOTIONINTERP_NEEDS();
        if (!node_check(&self->node, motioninterp_interpolator_needs(self->interpolator, &moment, &needs)) ||
            !push(self, request, needs.missing))
            return false;
    }
    return node_check(&self->node, status);
}

/* The times at which a frame is looked at: its own, as probe 0, and those up to both its neighbours. */
static int first_probe(const Interpolate *self, Request request)
{
    return request.number > 0 ? -self->probes : 0;
}

static int last_probe(const Interpolate *self, Request request)
{
    return request.number + 1 < self->node.output.numFrames ? self->probes : 0;
}

static double probe_time(const Interpolate *self, Request request, int probe)
{
    return probe ? (double)((int64_t)request.number * self->probes + probe) / self->probes : request.number;
}

/* Asks for all at once, so that the filters before this one can work on several frames in parallel. */
static bool gather_sources(Interpolate *self, Request request)
{
    int64_t first = INT64_MAX, last = -1;
    for (int probe = first_probe(self, request); probe <= last_probe(self, request); probe++) {
        const MotioninterpMoment moment = MOTIONINTERP_MOMENT(.frames = probe_time(self, request, probe));
        MotioninterpNeeds needs = MOTIONINTERP_NEEDS();
        if (!node_check(&self->node, motioninterp_interpolator_needs(self->interpolator, &moment, &needs)))
            return false;
        if (needs.missing >= 0) {
            first = needs.missing < first ? needs.missing : first;
            last = needs.first + needs.count > last ? needs.first + needs.count - 1 : last;
        }
    }
    return node_has_sources(&self->node, request, first - 1, last);
}

typedef struct Findings {
    int64_t shown; /* the source frame that is copied, or else the one before */
    bool starts_shot, ends_shot;
} Findings;

/* Probes are at most half a source frame apart, so the last one of a shot is held at the cut. */
static bool examine(Interpolate *self, Request request, Findings *findings)
{
    MotioninterpFrameInfo before = MOTIONINTERP_FRAME_INFO(), info = before;
    *findings = (Findings){0};
    for (int probe = first_probe(self, request); probe <= last_probe(self, request); probe++, before = info) {
        if (!pull(self, request, probe_time(self, request, probe), NULL, &info))
            return false;
        if (before.kind == MOTIONINTERP_FRAME_HELD_AT_CUT && info.tag != before.tag)
            *(probe > 0 ? &findings->ends_shot : &findings->starts_shot) = true;
        if (probe == 0)
            findings->shown = (int64_t)info.tag;
    }
    return true;
}

/* The shutter's range is fixed when the interpolator is created, but only a frame can tell it. */
static bool follow_range(Interpolate *self, const VSFrame *shown)
{
    const bool full_range = self->options.shutter > 0 && frame_has_full_range(&self->node, shown);
    if (full_range == self->options.full_range)
        return true;
    self->options.full_range = full_range;
    return open_interpolator(self);
}

static VSFrame *draw(Interpolate *self, Request request, const VSFrame *shown, Findings findings)
{
    Node *node = &self->node;
    MotioninterpPicture picture;
    VSFrame *frame = frame_create(node, &picture);
    if (!pull(self, request, request.number, &picture, NULL)) {
        node->vs->freeFrame(frame);
        return NULL;
    }
    VSMap *properties = node->vs->getFramePropertiesRW(frame);
    node->vs->copyMap(node->vs->getFramePropertiesRO(shown), properties);
    frame_set_duration(node, frame, node->output.fpsDen, node->output.fpsNum);
    frame_drop_shot_marks(node, frame);
    if (self->probes) {
        node->vs->mapSetInt(properties, STARTS_SHOT, findings.starts_shot, maReplace);
        node->vs->mapSetInt(properties, ENDS_SHOT, findings.ends_shot, maReplace);
    }
    return frame;
}

static const VSFrame *serve(Node *node, Request request)
{
    Interpolate *self = (Interpolate *)node;
    Findings findings;
    if ((!self->interpolator && !open_interpolator(self)) || !gather_sources(self, request) ||
        !examine(self, request, &findings))
        return NULL;
    const VSFrame *shown = node_source(node, request, node->clips[0], findings.shown);
    const VSFrame *frame = shown && follow_range(self, shown) ? draw(self, request, shown, findings) : NULL;
    node->vs->freeFrame(shown);
    return frame;
}

const Function interpolate_function = {
    .name = "Interpolate",
    .clips = {"clip"},
    .arguments = RATE_ARGUMENTS "sc:int:opt;",
    .kind = MOTIONINTERP_FILTER_INTERPOLATOR,
    .pattern = rpGeneral,
    .size = sizeof(Interpolate),
    .init = init,
    .serve = serve,
    .release = release,
};
