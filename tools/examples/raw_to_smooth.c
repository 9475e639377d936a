/* From a camera's raw frames to video at twice the rate. On CUDA each mosaic is uploaded once; the colour
 * picture is made on the device and pushed into the interpolator from there.
 *
 * The camera here is simulated, so the program can check its output. With the argument "cuda" it insists on
 * that backend, and exits with 77 if there is none. */
#include <math.h>
#include <motioninterp/motioninterp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 160, HEIGHT = 96, FRAMES = 5, DEPTH = 12, BLACK = 256, WHITE = 4095, PIXELS_A_FRAME = 6 };
static const float gains[3] = {2.0f, 1.0f, 1.5f};

static uint16_t raw[HEIGHT][WIDTH];
static uint8_t rgb[HEIGHT][WIDTH][3];

/* A coloured pattern, 0 to 1, that moves to the right. `time` counts source frames. */
static double scene(int colour, int x, int y, double time)
{
    const double u = x - PIXELS_A_FRAME * time;
    return 0.4 + 0.08 * colour + 0.18 * sin(0.31 * u + 2 * sin(0.11 * y)) +
           0.15 * sin(0.27 * y + 3 * sin(0.07 * u));
}

/* What an RGGB sensor records: one colour a pixel, too green, above a black level. */
static void expose(int frame)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const int colour = x % 2 + y % 2;
            raw[y][x] =
                (uint16_t)lround(BLACK + (WHITE - BLACK) * scene(colour, x, y, frame) / gains[colour]);
        }
    }
}

/* The mean error of `rgb` in 8-bit levels, without the sides where the pattern comes and goes. */
static double error_at(double time)
{
    double sum = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = WIDTH / 4; x < WIDTH * 3 / 4; x++) {
            for (int colour = 0; colour < 3; colour++)
                sum += fabs(rgb[y][x][colour] - 255 * scene(colour, x, y, time));
        }
    }
    return sum / (HEIGHT * WIDTH * 1.5);
}

typedef struct Pipeline {
    MotioninterpContext *context;
    MotioninterpDemosaic *demosaic;
    MotioninterpInterpolator *interpolator;
    MotioninterpPicture colour; /* between the two jobs */
    int interpolated;
    double worst_error;
} Pipeline;

static MotioninterpStatus set_up(Pipeline *p)
{
    MotioninterpContextInfo info = {.struct_size = sizeof info};
    MotioninterpStatus status = motioninterp_context_info(p->context, &info);
    const int on_gpu = info.backend == MOTIONINTERP_BACKEND_CUDA;
    p->colour = (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_RGB, .width = WIDTH,
                                                          .height = HEIGHT,
                                                          .memory = on_gpu ? MOTIONINTERP_MEMORY_DEVICE
                                                                           : MOTIONINTERP_MEMORY_HOST);
    const MotioninterpDemosaicOptions sensor =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = WIDTH, .height = HEIGHT, .depth = DEPTH,
                                      .pattern = MOTIONINTERP_BAYER_RGGB, .output_depth = 8);
    const MotioninterpSensorLevels levels =
        MOTIONINTERP_SENSOR_LEVELS(.black_level = BLACK, .red_gain = gains[0], .green_gain = gains[1],
                                   .blue_gain = gains[2]);
    const MotioninterpInterpolatorOptions video =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = MOTIONINTERP_FORMAT_RGB, .width = WIDTH, .height = HEIGHT,
                                          .input_rate = {30, 1}, .output_rate = {60, 1});
    if (status == MOTIONINTERP_OK)
        status = motioninterp_picture_alloc(p->context, &p->colour);
    if (status == MOTIONINTERP_OK)
        status = motioninterp_demosaic_create(p->context, &sensor, &p->demosaic);
    if (status == MOTIONINTERP_OK)
        status = motioninterp_demosaic_set_levels(p->demosaic, &levels);
    if (status == MOTIONINTERP_OK)
        status = motioninterp_interpolator_create(p->context, &video, &p->interpolator);
    return status;
}

/* Pulls what is ready. A player or an encoder would pull into device memory too. */
static MotioninterpStatus show_frames(Pipeline *p)
{
    const MotioninterpPicture shown = MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_RGB, .width = WIDTH,
                                                           .height = HEIGHT, .data = {rgb});
    MotioninterpFrameInfo info = {.struct_size = sizeof info};
    MotioninterpStatus status;
    while ((status = motioninterp_interpolator_pull(p->interpolator, &shown, &info)) == MOTIONINTERP_OK) {
        p->interpolated += info.kind == MOTIONINTERP_FRAME_INTERPOLATED;
        if (info.kind != MOTIONINTERP_FRAME_HELD)
            p->worst_error = fmax(p->worst_error, error_at((double)info.index / 2));
    }
    return status < 0 ? status : MOTIONINTERP_OK;
}

/* Both jobs work in the order of the context's stream, so one colour picture is enough, with no wait. */
static MotioninterpStatus add_frame(Pipeline *p, int frame)
{
    const MotioninterpPicture mosaic =
        MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .depth = DEPTH, .width = WIDTH,
                             .height = HEIGHT, .data = {raw});
    MotioninterpStatus status = motioninterp_demosaic_run(p->demosaic, &mosaic, &p->colour);
    if (status == MOTIONINTERP_OK)
        status = motioninterp_interpolator_push(p->interpolator, &p->colour, frame, NULL);
    return status == MOTIONINTERP_OK ? show_frames(p) : status;
}

int main(int argc, char **argv)
{
    const int needs_cuda = argc > 1 && strcmp(argv[1], "cuda") == 0;
    const MotioninterpContextOptions options =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend =
                                         needs_cuda ? MOTIONINTERP_BACKEND_CUDA : MOTIONINTERP_BACKEND_AUTO);
    Pipeline pipeline = {0};
    MotioninterpMessage error;
    MotioninterpStatus status = motioninterp_context_create(&options, &pipeline.context, &error);
    if (status != MOTIONINTERP_OK) {
        (void)fprintf(stderr, "%s\n", error.text);
        return status == MOTIONINTERP_ERR_UNAVAILABLE ? 77 : EXIT_FAILURE;
    }
    status = set_up(&pipeline);
    for (int frame = 0; frame < FRAMES && status == MOTIONINTERP_OK; frame++) {
        expose(frame);
        status = add_frame(&pipeline, frame);
    }
    if (status == MOTIONINTERP_OK)
        status = motioninterp_interpolator_flush(pipeline.interpolator);
    if (status == MOTIONINTERP_OK)
        status = show_frames(&pipeline);
    if (status != MOTIONINTERP_OK)
        (void)fprintf(stderr, "%s\n", motioninterp_context_error(pipeline.context));
    (void)printf(
        "%d new frames from %s pictures; the worst is off by %.2f levels on average\n", pipeline.interpolated,
        pipeline.colour.memory == MOTIONINTERP_MEMORY_DEVICE ? "device" : "host", pipeline.worst_error);

    motioninterp_interpolator_destroy(pipeline.interpolator);
    motioninterp_demosaic_destroy(pipeline.demosaic);
    motioninterp_picture_free(&pipeline.colour);
    motioninterp_context_destroy(pipeline.context);
    const int right =
        status == MOTIONINTERP_OK && pipeline.interpolated == FRAMES - 1 && pipeline.worst_error < 2;
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
