/* Frames a second with every control of colour in use. The bytes are one reading and one writing of each. */
#include "bench/bench.h"

typedef enum Extra { PLAIN, SHARPEN, AUTO_CONTRAST } Extra;

typedef struct Case {
    const char *name;
    uint32_t height;
    Extra extra;
    uint32_t format, depth;
} Case;

/* Cases that use the same frames are neighbours. */
static const Case cases[] = {
    {"enhance/1080p", 1080},
    {"enhance/1080p/sharpen", 1080, SHARPEN},
    {"enhance/1080p/auto_contrast", 1080, AUTO_CONTRAST},
    {"enhance/2160p", 2160},
    {"enhance/2160p/sharpen", 2160, SHARPEN},
    {"enhance/2160p/p010", 2160, PLAIN, MOTIONINTERP_FORMAT_NV12, 10},
    {"enhance/2160p/rgba", 2160, PLAIN, MOTIONINTERP_FORMAT_RGBA},
};

static MotioninterpStatus push(void *job, const MotioninterpPicture *picture, int64_t timestamp)
{
    return motioninterp_enhancer_push(job, picture, timestamp, NULL);
}

static MotioninterpStatus pull(void *job, const MotioninterpPicture *picture)
{
    return motioninterp_enhancer_pull(job, picture, NULL);
}

/* In a ring, not back and forth: at the turns the cache would still hold a frame. */
static MotioninterpStatus run_step(void *state, int64_t n)
{
    const BenchStream *stream = state;
    return motioninterp_enhancer_run(stream->job, bench_output(stream->frames, n),
                                     bench_output(stream->outputs, n));
}

static double bytes_of(const MotioninterpPicture *picture)
{
    double bytes = 0;
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES; plane++) {
        size_t row_bytes = 0;
        const uint32_t rows = motioninterp_picture_plane_size(picture, plane, &row_bytes);
        bytes += (double)rows * (double)row_bytes;
    }
    return bytes;
}

static bool measure(Bench *bench, const Case *chosen)
{
    const MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.format = chosen->format, .depth = chosen->depth,
                             .width = chosen->height * 16 / 9, .height = chosen->height,
                             .memory = bench_memory(bench));
    BenchStream stream = {NULL, push, pull, bench_frame, bench_frames(bench, &shape)};
    if (!stream.frames || !(stream.outputs = bench_outputs(bench, &shape)))
        return false;
    const MotioninterpEnhancerOptions options =
        MOTIONINTERP_ENHANCER_OPTIONS(.format = shape.format, .depth = shape.depth, .width = shape.width,
                                      .height = shape.height, .auto_contrast = chosen->extra == AUTO_CONTRAST,
                                      .input_matrix = MOTIONINTERP_MATRIX_BT709,
                                      .output_matrix = MOTIONINTERP_MATRIX_BT2020, .brightness = 0.02,
                                      .contrast_change = 0.1, .saturation_change = 0.2, .hue = 5,
                                      .gamma = 1.1, .sharpen = chosen->extra == SHARPEN);
    MotioninterpEnhancer *enhancer;
    if (!library_ok(bench_context(bench),
                    motioninterp_enhancer_create(bench_context(bench), &options, &enhancer)))
        return false;
    stream.job = enhancer;
    const BenchWork work = {options.auto_contrast ? bench_stream_step : run_step, .state = &stream,
                            .bytes = 2 * bytes_of(&shape)};
    const bool measured = bench_measure(bench, chosen->name, &work);
    motioninterp_enhancer_destroy(enhancer);
    return measured;
}

bool bench_enhance(Bench *bench)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (bench_wants(bench, cases[i].name) && !measure(bench, &cases[i]))
            return false;
    }
    return true;
}
