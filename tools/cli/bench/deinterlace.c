/* Fields a second, each of which becomes a frame. */
#include "bench/bench.h"

enum { WIDTH = 1920, HEIGHT = 1080 };

static MotioninterpStatus push(void *job, const MotioninterpPicture *picture, int64_t timestamp)
{
    return motioninterp_deinterlacer_push(job, picture, timestamp, NULL);
}

static MotioninterpStatus pull(void *job, const MotioninterpPicture *picture)
{
    return motioninterp_deinterlacer_pull(job, picture, NULL);
}

static bool measure(Bench *bench, const char *name, MotioninterpPreset preset)
{
    if (!bench_wants(bench, name))
        return true;
    const MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.width = WIDTH, .height = HEIGHT, .memory = bench_memory(bench));
    BenchStream stream = {NULL, push, pull, bench_output, bench_interlaced_frames(bench, &shape)};
    if (!stream.frames || !(stream.outputs = bench_outputs(bench, &shape)))
        return false;
    const MotioninterpDeinterlacerOptions options =
        MOTIONINTERP_DEINTERLACER_OPTIONS(.width = WIDTH, .height = HEIGHT, .preset = preset,
                                          .input_rate = {25, 1});
    const uint64_t bytes_before = bench_device_bytes(bench);
    MotioninterpDeinterlacer *deinterlacer;
    if (!library_ok(bench_context(bench),
                    motioninterp_deinterlacer_create(bench_context(bench), &options, &deinterlacer)))
        return false;
    stream.job = deinterlacer;
    const bool measured =
        bench_measure(bench, name, &(BenchWork){bench_stream_step, .state = &stream, .unit = "fields"});
    if (measured)
        bench_record_bytes(bench, name, bench_device_bytes(bench) - bytes_before);
    motioninterp_deinterlacer_destroy(deinterlacer);
    return measured;
}

bool bench_deinterlace(Bench *bench)
{
    return measure(bench, "deinterlace/fast/1080p", MOTIONINTERP_PRESET_FAST) &&
           measure(bench, "deinterlace/best/1080p", MOTIONINTERP_PRESET_BEST);
}
