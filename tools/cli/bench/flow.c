/* The flow between each frame and the next, with its confidence. The results stay where they are made. */
#include "bench/bench.h"

enum { FIELD_BYTES = 2 * sizeof(float) + 1 }; /* for each pixel */

typedef struct Case {
    const char *name;
    uint32_t width, height;
    int directions;
} Case;

static const Case cases[] = {
    {"flow/1080p", 1920, 1080, 2},
    {"flow/1080p/forward", 1920, 1080, 1},
    {"flow/2160p", 3840, 2160, 2},
};

typedef struct Stream {
    MotioninterpFlow *flow;
    const BenchFrames *frames, *outputs;
    int directions;
    int64_t pushed;
} Stream;

static MotioninterpFlowField field_at(const Stream *stream, int64_t n)
{
    const MotioninterpPicture *storage = bench_output(stream->outputs, n);
    const size_t pixels = (size_t)storage->width * storage->height * 3 / FIELD_BYTES;
    float *vectors = storage->data[0];
    return (MotioninterpFlowField)MOTIONINTERP_FLOW_FIELD(storage->memory, vectors,
                                                          (uint8_t *)(vectors + 2 * pixels));
}

static MotioninterpStatus step(void *state, int64_t n)
{
    Stream *stream = state;
    MotioninterpStatus status;
    while ((status = motioninterp_flow_push(stream->flow, bench_frame(stream->frames, stream->pushed))) ==
           MOTIONINTERP_OK)
        stream->pushed++;
    const MotioninterpFlowField forward = field_at(stream, 2 * n), backward = field_at(stream, 2 * n + 1);
    return status == MOTIONINTERP_AGAIN
               ? motioninterp_flow_pull(stream->flow, &forward, stream->directions > 1 ? &backward : NULL)
               : status;
}

static bool measure(Bench *bench, const Case *chosen)
{
    MotioninterpContext *context = bench_context(bench);
    const MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.depth = 8, .width = chosen->width, .height = chosen->height,
                             .memory = bench_memory(bench));
    /* A picture is the way to device memory without CUDA's headers. */
    MotioninterpPicture storage = shape;
    storage.format = MOTIONINTERP_FORMAT_RGB;
    storage.height = shape.height * FIELD_BYTES / 3;
    const MotioninterpFlowOptions options =
        MOTIONINTERP_FLOW_OPTIONS(.width = shape.width, .height = shape.height);
    Stream stream = {.frames = bench_frames(bench, &shape), .directions = chosen->directions};
    stream.outputs = stream.frames ? bench_outputs(bench, &storage) : NULL;
    const uint64_t bytes_before = bench_device_bytes(bench);
    if (!stream.outputs || !library_ok(context, motioninterp_flow_create(context, &options, &stream.flow)))
        return false;
    const BenchWork work = {step,
                            NULL,
                            &stream,
                            "fields",
                            (double)shape.width * shape.height,
                            .units_a_step = chosen->directions};
    const bool measured = bench_measure(bench, chosen->name, &work);
    if (measured && chosen->directions > 1)
        bench_record_bytes(bench, chosen->name, bench_device_bytes(bench) - bytes_before);
    motioninterp_flow_destroy(stream.flow);
    return measured;
}

bool bench_flow(Bench *bench)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (bench_wants(bench, cases[i].name) && !measure(bench, &cases[i]))
            return false;
    }
    return true;
}
