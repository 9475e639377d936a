/* Converts one second of generated grey frames from 24 to 60 frames a second. */
#include <motioninterp/motioninterp.h>
#include <stdio.h>

enum { WIDTH = 160, HEIGHT = 96, FRAMES = 24 };
static uint8_t source[HEIGHT][WIDTH], result[HEIGHT][WIDTH];

int main(void)
{
    MotioninterpContext *context;
    MotioninterpMessage error;
    if (motioninterp_context_create(NULL, &context, &error) < 0) { /* CUDA if it works, else the CPU */
        (void)fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    MotioninterpPicture in = MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .width = WIDTH,
                                                  .height = HEIGHT, .data = {source});
    MotioninterpPicture out = in;
    out.data[0] = result;
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = in.format, .width = WIDTH, .height = HEIGHT,
                                          .input_rate = {24, 1}, .output_rate = {60, 1});
    MotioninterpInterpolator *interpolator;
    MotioninterpStatus status = motioninterp_interpolator_create(context, &options, &interpolator);

    int made = 0;
    for (int n = 0; n < FRAMES && status >= 0; n++) {
        for (int i = 0; i < WIDTH * HEIGHT; i++) /* a bar that moves to the right */
            source[i / WIDTH][i % WIDTH] = i % WIDTH >= 5 * n && i % WIDTH < 5 * n + 30 ? 220 : 40;
        /* Pulling only to make room lets a GPU work on several frames at once. */
        while ((status = motioninterp_interpolator_push(interpolator, &in, n, NULL)) == MOTIONINTERP_AGAIN &&
               (status = motioninterp_interpolator_pull(interpolator, &out, NULL)) >= 0)
            made += status == MOTIONINTERP_OK; /* `result` now holds a frame */
    }
    if (status >= 0)
        status = motioninterp_interpolator_flush(interpolator);
    while (status >= 0 &&
           (status = motioninterp_interpolator_pull(interpolator, &out, NULL)) == MOTIONINTERP_OK)
        made++;
    if (status < 0)
        (void)fprintf(stderr, "%s\n", motioninterp_context_error(context));
    (void)printf("%d frames\n", made);
    motioninterp_interpolator_destroy(interpolator);
    motioninterp_context_destroy(context);
    return made == 60 ? 0 : 1;
}
