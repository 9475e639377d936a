/* Clean frames a second, from noisy ones whose noise is not told. */
#include "bench/bench.h"

enum { WIDTH = 1920, HEIGHT = 1080 };

static MotioninterpStatus push(void *job, const MotioninterpPicture *picture, int64_t timestamp)
{
    return motioninterp_denoiser_push(job, picture, timestamp, NULL);
}

static MotioninterpStatus pull(void *job, const MotioninterpPicture *picture)
{
    return motioninterp_denoiser_pull(job, picture, NULL);
}

static bool measure(Bench *bench, const char *name, MotioninterpPreset preset)
{
    if (!bench_wants(bench, name))
        return true;
    const MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.width = WIDTH, .height = HEIGHT, .memory = bench_memory(bench));
    BenchStream stream = {NULL, push, pull, bench_frame, bench_noisy_frames(bench, &shape)};
    if (!stream.frames || !(stream.outputs = bench_outputs(bench, &shape)))
        return false;
    const MotioninterpDenoiserOptions options =
        MOTIONINTERP_DENOISER_OPTIONS(.width = WIDTH, .height = HEIGHT, .preset = preset);
    const uint64_t bytes_before = bench_device_bytes(bench);
    MotioninterpDenoiser *denoiser;
    if (!library_ok(bench_context(bench),
                    motioninterp_denoiser_create(bench_context(bench), &options, &denoiser)))
        return false;
    stream.job = denoiser;
    const bool measured = bench_measure(bench, name, &(BenchWork){bench_stream_step, .state = &stream});
    if (measured)
        bench_record_bytes(bench, name, bench_device_bytes(bench) - bytes_before);
    motioninterp_denoiser_destroy(denoiser);
    return measured;
}

bool bench_denoise(Bench *bench)
{
    return measure(bench, "denoise/fast/1080p", MOTIONINTERP_PRESET_FAST) &&
           measure(bench, "denoise/best/1080p", MOTIONINTERP_PRESET_BEST);
}
