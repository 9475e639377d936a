/* New frames a second at twice the rate. A step pushes one frame, and pulls a source frame and a new one.
 * With a shutter, a step is one frame from 60 to 24 frames a second. */
#include "bench/bench.h"
#include "pipeline/settings.h"

enum { SHUFFLE = 8 };

typedef enum Place { ON_DEVICE, IN_PINNED_MEMORY, IN_ORDINARY_MEMORY } Place;

typedef struct Case {
    const char *name;
    const char *settings;
    uint32_t height;
    Place place;
    bool is_p010;
    bool reports_memory;
    bool shuffles;
    bool goes_in_turn;
} Case;

/* Cases that use the same frames are neighbours. */
static const Case cases[] = {
    {"interpolate/fast/1080p", "preset=fast", 1080},
    {"interpolate/balanced/1080p", "preset=balanced", 1080, .reports_memory = true},
    {"interpolate/best/1080p", "preset=best", 1080, .reports_memory = true},
    {"interpolate/balanced/1080p/in_turn", "preset=balanced", 1080, .goes_in_turn = true},
    {"interpolate/balanced/1080p/shuffled", "preset=balanced", 1080, .shuffles = true,
     .reports_memory = true},
    {"interpolate/best/1080p/shuffled", "preset=best", 1080, .shuffles = true, .reports_memory = true},
    {"interpolate/balanced/1080p/shutter", "shutter=180:fps=10", 1080, .reports_memory = true},
    {"interpolate/me=esa/1080p", "me=esa:search_param=32", 1080},
    {"interpolate/me=tss/1080p", "me=tss", 1080},
    {"interpolate/me=tdls/1080p", "me=tdls", 1080},
    {"interpolate/me=ntss/1080p", "me=ntss", 1080},
    {"interpolate/me=fss/1080p", "me=fss", 1080},
    {"interpolate/me=ds/1080p", "me=ds", 1080},
    {"interpolate/me=hexbs/1080p", "me=hexbs", 1080},
    {"interpolate/me=epzs/1080p", "me=epzs", 1080},
    {"interpolate/me=umh/1080p", "me=umh", 1080},
    {"interpolate/balanced/1080p/pinned", "preset=balanced", 1080, IN_PINNED_MEMORY},
    {"interpolate/balanced/1080p/host", "preset=balanced", 1080, IN_ORDINARY_MEMORY},
    {"interpolate/balanced/1080p/p010", "preset=balanced", 1080, .is_p010 = true},
    {"interpolate/fast/2160p", "preset=fast", 2160},
    {"interpolate/balanced/2160p", "preset=balanced", 2160, .reports_memory = true},
    {"interpolate/best/2160p", "preset=best", 2160},
};

typedef struct Stream {
    MotioninterpContext *context;
    MotioninterpInterpolator *interpolator;
    const BenchFrames *frames, *outputs;
    int pulls_a_step;
    int64_t pushed, pulled;
} Stream;

/* A real caller fills or reads a pinned picture between two uses, so it has to wait for the earlier one. */
static MotioninterpStatus reclaim(const Stream *stream, const MotioninterpPicture *picture)
{
    return picture->memory == MOTIONINTERP_MEMORY_PINNED ? motioninterp_picture_wait(stream->context, picture)
                                                         : MOTIONINTERP_OK;
}

/* Keeping the queue full lets the analysis of one frame overlap the drawing of another. */
static MotioninterpStatus fill_queue(Stream *stream)
{
    for (;; stream->pushed++) {
        const MotioninterpPicture *frame = bench_frame(stream->frames, stream->pushed);
        MotioninterpStatus status = reclaim(stream, frame);
        if (status == MOTIONINTERP_OK)
            status = motioninterp_interpolator_push(stream->interpolator, frame, stream->pushed, NULL);
        if (status != MOTIONINTERP_OK)
            return status;
    }
}

static MotioninterpStatus step(void *state, int64_t n)
{
    Stream *stream = state;
    MotioninterpStatus status = MOTIONINTERP_OK;
    while (status >= MOTIONINTERP_OK && stream->pulled < stream->pulls_a_step * (n + 1)) {
        const MotioninterpPicture *output = bench_output(stream->outputs, stream->pulled);
        status = fill_queue(stream);
        if (status >= MOTIONINTERP_OK)
            status = reclaim(stream, output);
        if (status >= MOTIONINTERP_OK)
            status = motioninterp_interpolator_pull(stream->interpolator, output, NULL);
        stream->pulled += status == MOTIONINTERP_OK;
    }
    return status;
}

/* As a live source must: all that a frame allows is pulled before the next one comes. */
static MotioninterpStatus step_in_turn(void *state, int64_t n)
{
    Stream *stream = state;
    MotioninterpStatus status =
        motioninterp_interpolator_push(stream->interpolator, bench_frame(stream->frames, n), n, NULL);
    while (status == MOTIONINTERP_OK) {
        status = motioninterp_interpolator_pull(stream->interpolator,
                                                bench_output(stream->outputs, stream->pulled), NULL);
        stream->pulled += status == MOTIONINTERP_OK;
    }
    return status;
}

static MotioninterpStatus hand_over(const Stream *stream, int64_t frame)
{
    const MotioninterpMoment moment = MOTIONINTERP_MOMENT(.frames = (double)frame);
    MotioninterpNeeds needs = MOTIONINTERP_NEEDS();
    MotioninterpStatus status = motioninterp_interpolator_needs(stream->interpolator, &moment, &needs);
    while (status == MOTIONINTERP_OK && needs.missing >= 0) {
        status = motioninterp_interpolator_push(
            stream->interpolator, bench_frame(stream->frames, needs.missing), needs.missing, NULL);
        if (status == MOTIONINTERP_OK)
            status = motioninterp_interpolator_needs(stream->interpolator, &moment, &needs);
    }
    return status;
}

/* Like the stream it pushes ahead: it hands over what a request needs when that comes in, and answers later.
 * A step is a whole shuffled group, since its requests differ greatly in their cost. */
static MotioninterpStatus shuffled_step(void *state, int64_t n)
{
    static const int order[SHUFFLE] = {5, 2, 7, 0, 1, 6, 3, 4};
    Stream *stream = state;
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (; status == MOTIONINTERP_OK && stream->pulled < SHUFFLE * (n + 1); stream->pulled++) {
        for (; status == MOTIONINTERP_OK && stream->pushed <= stream->pulled + SHUFFLE; stream->pushed++)
            status = hand_over(stream, stream->pushed / SHUFFLE * SHUFFLE + order[stream->pushed % SHUFFLE]);
        const int64_t frame = stream->pulled / SHUFFLE * SHUFFLE + order[stream->pulled % SHUFFLE];
        const MotioninterpMoment moment = MOTIONINTERP_MOMENT(.frames = (double)frame);
        if (status == MOTIONINTERP_OK)
            status = hand_over(stream, frame); /* whatever has been displaced since */
        if (status == MOTIONINTERP_OK)
            status = motioninterp_interpolator_pull_at(stream->interpolator, &moment,
                                                       bench_output(stream->outputs, frame), NULL);
    }
    return status;
}

static bool run_case(Bench *bench, const Case *chosen)
{
    const VideoInfo info = {chosen->is_p010 ? MOTIONINTERP_FORMAT_NV12 : MOTIONINTERP_FORMAT_YUV420,
                            chosen->is_p010 ? 10 : 8, chosen->height * 16 / 9, chosen->height};
    const MotioninterpMemory memories[] = {bench_memory(bench), MOTIONINTERP_MEMORY_PINNED,
                                           MOTIONINTERP_MEMORY_HOST};
    MotioninterpPicture shape = video_picture(&info);
    shape.memory = memories[chosen->place];
    MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.input_rate = {25, 1}, .output_rate = {50, 1},
                                          .source_frames = chosen->shuffles ? INT32_MAX : 0,
                                          .shuffle = 2 * SHUFFLE);
    settings_take_shape(&options, &info);
    Stream stream = {bench_context(bench), .frames = bench_frames(bench, &shape)};
    if (!stream.frames || !(stream.outputs = bench_outputs(bench, &shape)) ||
        !parse_settings(chosen->settings, &options))
        return false;

    stream.pulls_a_step = options.shutter > 0 ? 1 : 2;
    const uint64_t bytes_before = bench_device_bytes(bench);
    if (!library_ok(stream.context,
                    motioninterp_interpolator_create(stream.context, &options, &stream.interpolator)))
        return false;
    const bool measured = bench_measure(bench, chosen->name,
                                        &(BenchWork){chosen->shuffles       ? shuffled_step
                                                     : chosen->goes_in_turn ? step_in_turn
                                                                            : step,
                                                     .state = &stream, .unit = "new frames",
                                                     .units_a_step = chosen->shuffles ? SHUFFLE / 2 : 1});
    if (measured && chosen->reports_memory)
        bench_record_bytes(bench, chosen->name, bench_device_bytes(bench) - bytes_before);
    motioninterp_interpolator_destroy(stream.interpolator);
    return measured;
}

bool bench_interpolate(Bench *bench)
{
    const bool has_device = bench_memory(bench) == MOTIONINTERP_MEMORY_DEVICE;
    for (size_t i = 0; i < COUNT(cases); i++) {
        if ((has_device || cases[i].place == ON_DEVICE) && bench_wants(bench, cases[i].name) &&
            !run_case(bench, &cases[i]))
            return false;
    }
    return true;
}
