/* Each frame is scored against the one before it, through the queue. */
#include "bench/bench.h"

typedef struct Case {
    const char *name;
    uint32_t width, height, depth, aim;
} Case;

static const Case cases[] = {
    {"adm/1080p", 1920, 1080, 8},
    {"adm/1080p/aim", 1920, 1080, 8, 1},
    {"adm/1080p/10bit", 1920, 1080, 10},
    {"adm/2160p", 3840, 2160, 8},
};

typedef struct Stream {
    MotioninterpAdm *adm;
    const BenchFrames *frames;
} Stream;

static MotioninterpStatus pull(const Stream *stream)
{
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    return motioninterp_adm_pull(stream->adm, &scores);
}

/* Two frames on at each step, so that a pair does not find one of its pictures in the cache. */
static MotioninterpStatus step(void *state, int64_t n)
{
    const Stream *stream = state;
    const MotioninterpPicture *reference = bench_frame(stream->frames, 2 * n);
    const MotioninterpPicture *distorted = bench_frame(stream->frames, 2 * n + 1);
    MotioninterpStatus status = motioninterp_adm_push(stream->adm, reference, distorted);
    if (status == MOTIONINTERP_AGAIN && (status = pull(stream)) == MOTIONINTERP_OK)
        status = motioninterp_adm_push(stream->adm, reference, distorted);
    return status;
}

static MotioninterpStatus drain(void *state)
{
    MotioninterpStatus status = MOTIONINTERP_OK;
    while (status == MOTIONINTERP_OK)
        status = pull(state);
    return status == MOTIONINTERP_AGAIN ? MOTIONINTERP_OK : status;
}

static bool measure(Bench *bench, const Case *chosen)
{
    const MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.depth = chosen->depth, .width = chosen->width, .height = chosen->height,
                             .memory = bench_memory(bench));
    const MotioninterpAdmOptions options =
        MOTIONINTERP_ADM_OPTIONS(.depth = shape.depth, .width = shape.width, .height = shape.height,
                                 .aim = chosen->aim);
    MotioninterpContext *context = bench_context(bench);
    Stream stream = {.frames = bench_frames(bench, &shape)};
    if (!stream.frames || !library_ok(context, motioninterp_adm_create(context, &options, &stream.adm)))
        return false;
    const BenchWork work = {step, drain, &stream, "pairs", (double)shape.width * shape.height};
    const bool measured = bench_measure(bench, chosen->name, &work);
    motioninterp_adm_destroy(stream.adm);
    return measured;
}

bool bench_adm(Bench *bench)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (bench_wants(bench, cases[i].name) && !measure(bench, &cases[i]))
            return false;
    }
    return true;
}
