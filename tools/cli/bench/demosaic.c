/* The frames' luma serves as the mosaic, or as its packed bytes. Only the curve's speed depends on the
 * samples: its table is read at random where they are noise. */
#include "bench/bench.h"

enum { WIDTH = 4096, HEIGHT = 2160 };

typedef struct Case {
    const char *name;
    uint32_t method, depth, format;
    uint32_t packing; /* packed samples become 8 bits */
    bool develops;    /* with levels, a matrix and the sRGB curve */
} Case;

static const Case cases[] = {
    {"demosaic/bilinear", MOTIONINTERP_DEMOSAIC_BILINEAR, 8, MOTIONINTERP_FORMAT_RGBA},
    {"demosaic/mhc", MOTIONINTERP_DEMOSAIC_MHC, 8, MOTIONINTERP_FORMAT_RGBA},
    {"demosaic/hq", MOTIONINTERP_DEMOSAIC_HQ, 8, MOTIONINTERP_FORMAT_RGBA},
    {"demosaic/bilinear/16bit", MOTIONINTERP_DEMOSAIC_BILINEAR, 16, MOTIONINTERP_FORMAT_RGB},
    {"demosaic/mhc/16bit", MOTIONINTERP_DEMOSAIC_MHC, 16, MOTIONINTERP_FORMAT_RGB},
    {"demosaic/hq/16bit", MOTIONINTERP_DEMOSAIC_HQ, 16, MOTIONINTERP_FORMAT_RGB},
    {"demosaic/bilinear/raw10", MOTIONINTERP_DEMOSAIC_BILINEAR, 10, MOTIONINTERP_FORMAT_RGBA,
     MOTIONINTERP_PACKING_MIPI},
    {"demosaic/mhc/raw10", MOTIONINTERP_DEMOSAIC_MHC, 10, MOTIONINTERP_FORMAT_RGBA,
     MOTIONINTERP_PACKING_MIPI},
    {"demosaic/hq/raw10", MOTIONINTERP_DEMOSAIC_HQ, 10, MOTIONINTERP_FORMAT_RGBA, MOTIONINTERP_PACKING_MIPI},
    {"demosaic/bilinear/raw12/srgb", MOTIONINTERP_DEMOSAIC_BILINEAR, 12, MOTIONINTERP_FORMAT_RGBA,
     MOTIONINTERP_PACKING_MIPI, true},
    {"demosaic/mhc/raw12/srgb", MOTIONINTERP_DEMOSAIC_MHC, 12, MOTIONINTERP_FORMAT_RGBA,
     MOTIONINTERP_PACKING_MIPI, true},
    {"demosaic/hq/raw12/srgb", MOTIONINTERP_DEMOSAIC_HQ, 12, MOTIONINTERP_FORMAT_RGBA,
     MOTIONINTERP_PACKING_MIPI, true},
    {"demosaic/bilinear/16bit/srgb", MOTIONINTERP_DEMOSAIC_BILINEAR, 16, MOTIONINTERP_FORMAT_RGB,
     .develops = true},
    {"demosaic/mhc/16bit/srgb", MOTIONINTERP_DEMOSAIC_MHC, 16, MOTIONINTERP_FORMAT_RGB, .develops = true},
    {"demosaic/hq/16bit/srgb", MOTIONINTERP_DEMOSAIC_HQ, 16, MOTIONINTERP_FORMAT_RGB, .develops = true},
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

static bool develop(MotioninterpContext *context, MotioninterpDemosaic *demosaic)
{
    static const float matrix[] = {1.6f, -0.4f, -0.2f, -0.3f, 1.5f, -0.2f, 0, -0.6f, 1.6f};
    const MotioninterpSensorLevels levels =
        MOTIONINTERP_SENSOR_LEVELS(.black_level = 256, .red_gain = 1.2f, .blue_gain = 1.1f);
    return library_ok(context, motioninterp_demosaic_set_levels(demosaic, &levels)) &&
           library_ok(context, motioninterp_demosaic_set_matrix(demosaic, matrix));
}

static bool measure(Bench *bench, const Case *chosen)
{
    const bool is_packed = chosen->packing == MOTIONINTERP_PACKING_MIPI;
    MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .depth = is_packed ? 8 : chosen->depth,
                             .width = is_packed ? MOTIONINTERP_MIPI_ROW_BYTES(WIDTH, chosen->depth) : WIDTH,
                             .height = HEIGHT, .memory = bench_memory(bench));
    Stream stream = {.mosaics = bench_frames(bench, &shape)};
    shape.format = chosen->format;
    shape.width = WIDTH;
    stream.results = stream.mosaics ? bench_outputs(bench, &shape) : NULL;
    const MotioninterpDemosaicOptions options =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = WIDTH, .height = HEIGHT, .depth = chosen->depth,
                                      .pattern = MOTIONINTERP_BAYER_RGGB, .method = chosen->method,
                                      .output_format = chosen->format, .output_depth = shape.depth,
                                      .packing = chosen->packing,
                                      .curve = chosen->develops ? MOTIONINTERP_CURVE_SRGB
                                                                : MOTIONINTERP_CURVE_LINEAR);
    MotioninterpContext *context = bench_context(bench);
    if (!stream.results ||
        !library_ok(context, motioninterp_demosaic_create(context, &options, &stream.demosaic)))
        return false;
    const BenchWork work = {step, NULL, &stream, "frames", (double)WIDTH * HEIGHT};
    const bool measured =
        (!chosen->develops || develop(context, stream.demosaic)) && bench_measure(bench, chosen->name, &work);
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
