/* Serves the frames of a conversion from 24 to 60 frames a second in any order, handing over only the source
 * frames that are missing. Each is checked against a run from start to end. */
#include <motioninterp/motioninterp.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, FRAMES = 16, OUTPUTS = 40 };
static uint8_t source[HEIGHT][WIDTH], served[HEIGHT][WIDTH], whole[OUTPUTS][HEIGHT][WIDTH];

static MotioninterpPicture picture_of(void *samples)
{
    return (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .width = WIDTH,
                                                     .height = HEIGHT, .data = {samples});
}

/* A bar that speeds up. */
static MotioninterpStatus push(MotioninterpInterpolator *interpolator, int64_t n)
{
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        source[i / WIDTH][i % WIDTH] = i % WIDTH >= n * n / 4 && i % WIDTH < n * n / 4 + 30 ? 220 : 40;
    const MotioninterpPicture picture = picture_of(source);
    return motioninterp_interpolator_push(interpolator, &picture, n, NULL);
}

static MotioninterpStatus serve(MotioninterpInterpolator *server, int n)
{
    const MotioninterpMoment moment = MOTIONINTERP_MOMENT(.frames = n);
    const MotioninterpPicture picture = picture_of(served);
    MotioninterpStatus status;
    while ((status = motioninterp_interpolator_pull_at(server, &moment, &picture, NULL)) ==
           MOTIONINTERP_AGAIN) {
        MotioninterpNeeds needs = MOTIONINTERP_NEEDS();
        if ((status = motioninterp_interpolator_needs(server, &moment, &needs)) < 0 ||
            (status = push(server, needs.missing)) < 0)
            break;
    }
    return status;
}

static MotioninterpStatus convert_whole(MotioninterpInterpolator *stream)
{
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (int pushed = 0, made = 0; made < OUTPUTS && status == MOTIONINTERP_OK;) {
        const MotioninterpPicture picture = picture_of(whole[made]);
        status = motioninterp_interpolator_pull(stream, &picture, NULL);
        made += status == MOTIONINTERP_OK;
        if (status == MOTIONINTERP_AGAIN)
            status = pushed < FRAMES ? push(stream, pushed++) : motioninterp_interpolator_flush(stream);
    }
    return status;
}

int main(void)
{
    MotioninterpContext *context;
    MotioninterpMessage error;
    if (motioninterp_context_create(NULL, &context, &error) < 0) {
        (void)fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = WIDTH,
                                          .height = HEIGHT, .input_rate = {24, 1}, .output_rate = {60, 1});
    MotioninterpInterpolator *stream = NULL, *server = NULL;
    MotioninterpStatus status = motioninterp_interpolator_create(context, &options, &stream);
    options.source_frames = FRAMES;
    if (status == MOTIONINTERP_OK)
        status = motioninterp_interpolator_create(context, &options, &server);
    if (status == MOTIONINTERP_OK)
        status = convert_whole(stream);

    int equal = 0;
    for (int i = 0; i < OUTPUTS && status == MOTIONINTERP_OK; i++) {
        const int n = i * 17 % OUTPUTS;
        status = serve(server, n);
        equal += status == MOTIONINTERP_OK && memcmp(served, whole[n], sizeof served) == 0;
    }
    if (status < 0)
        (void)fprintf(stderr, "%s\n", motioninterp_context_error(context));
    (void)printf("%d of %d frames are those of the whole run\n", equal, OUTPUTS);
    motioninterp_interpolator_destroy(server);
    motioninterp_interpolator_destroy(stream);
    motioninterp_context_destroy(context);
    return equal == OUTPUTS ? 0 : 1;
}
