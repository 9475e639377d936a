/* The frames' luma serves as the mosaic: no method's speed depends on the samples. */
#include "bench/bench.h"

enum { WIDTH = 4096, HEIGHT = 2160 };

typedef struct Case {
    const char *name;
    uint32_t method, depth, format;
} Case;

static const Case cases[] = {
    {"demosaic/bilinear", MOTIONINTERP_DEMOSAIC_BILINEAR, 8, MOTIONINTERP_FORMAT_RGBA},
    {"demosaic/mhc", MOTIONINTERP_DEMOSAIC_MHC, 8, MOTIONINTERP_FORMAT_RGBA},
    {"demosaic/hq", MOTIONINTERP_DEMOSAIC_HQ, 8, MOTIONINTERP_FORMAT_RGBA},
    {"demosaic/bilinear/16bit", MOTIONINTERP_DEMOSAIC_BILINEAR, 16, MOTIONINTERP_FORMAT_RGB},
    {"demosaic/mhc/16bit", MOTIONINTERP_DEMOSAIC_MHC, 16, MOTIONINTERP_FORMAT_RGB},
    {"demosaic/hq/16bit", MOTIONINTERP_DEMOSAIC_HQ, 16, MOTIONINTERP_FORMAT_RGB},
};

typedef struct Stream {
    MotioninterpDemosaic *demosaic;
    const BenchFrames *mosaics, *results;
} Stream;

/* In a ring, not back and forth: at the turns the cache would still hold a mosaic. */
static MotioninterpStatus step(void *state, int64_t n)
{
    const Stream *stream = state;
    return motioninterp_demosaic_run(stream->demosaic, &stream->mosaics->pictures[n % stream->mosaics->count],
                                     bench_output(stream->results, n));
}

static bool measure(Bench *bench, const Case *chosen)
{
    MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .depth = chosen->depth, .width = WIDTH,
                             .height = HEIGHT, .memory = bench_memory(bench));
    Stream stream = {.mosaics = bench_frames(bench, &shape)};
    shape.format = chosen->format;
    stream.results = stream.mosaics ? bench_outputs(bench, &shape) : NULL;
    const MotioninterpDemosaicOptions options =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = WIDTH, .height = HEIGHT, .depth = chosen->depth,
                                      .pattern = MOTIONINTERP_BAYER_RGGB, .method = chosen->method,
                                      .output_format = chosen->format);
    MotioninterpContext *context = bench_context(bench);
    if (!stream.results ||
        !library_ok(context, motioninterp_demosaic_create(context, &options, &stream.demosaic)))
        return false;
    const BenchWork work = {step, NULL, &stream, "frames", (double)WIDTH * HEIGHT};
    const bool measured = bench_measure(bench, chosen->name, &work);
    motioninterp_demosaic_destroy(stream.demosaic);
    return measured;
}

bool bench_demosaic(Bench *bench)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (bench_wants(bench, cases[i].name) && !measure(bench, &cases[i]))
            return false;
    }
    return true;
}
