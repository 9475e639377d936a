/* A player that jumps about in a film, and sees the very frames that playing from the start shows. */
#include <motioninterp/motioninterp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 96, HEIGHT = 64, SOURCE_FRAMES = 24, OUTPUT_FRAMES = 60 };

typedef uint8_t Frame[HEIGHT][WIDTH];

/* These three stand in for a container and its decoder: 23.976 frames a second, stamped in milliseconds. */

static int64_t timestamp_of(int index)
{
    return 5000 + (index * 1001 + 12) / 24;
}

static int last_frame_until(int64_t timestamp)
{
    int index = 0;
    while (index + 1 < SOURCE_FRAMES && timestamp_of(index + 1) <= timestamp)
        index++;
    return index;
}

static void decode(int index, Frame frame)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const int u = (x + index * index / 8) / 6, v = y / 6;
            frame[y][x] = (uint8_t)(u * u * 37 + v * v * 59 + u * v * 11);
        }
    }
}

static MotioninterpPicture view(Frame frame)
{
    return (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .width = WIDTH,
                                                     .height = HEIGHT, .data = {frame});
}

/* Puts `count` output frames, from number `first` on, on the screen. */
static MotioninterpStatus play(MotioninterpInterpolator *interpolator, int first, int count, Frame *screen)
{
    MotioninterpRange range = MOTIONINTERP_RANGE(.origin = timestamp_of(0), .first = first, .count = count);
    MotioninterpStatus status = motioninterp_interpolator_seek(interpolator, &range);
    int next = last_frame_until(range.start_timestamp) - (int)range.preroll;
    if (next < 0)
        next = 0;

    Frame decoded, made;
    const MotioninterpPicture in = view(decoded), out = view(made);
    while (status == MOTIONINTERP_OK) {
        MotioninterpFrameInfo info = {.struct_size = sizeof info};
        status = motioninterp_interpolator_pull(interpolator, &out, &info);
        if (status == MOTIONINTERP_OK) {
            memcpy(screen[info.index - first], made, sizeof made);
        } else if (status == MOTIONINTERP_AGAIN && next < SOURCE_FRAMES) {
            decode(next, decoded);
            status = motioninterp_interpolator_push(interpolator, &in, timestamp_of(next++), NULL);
        } else if (status == MOTIONINTERP_AGAIN) {
            status = motioninterp_interpolator_flush(interpolator);
        }
    }
    return status;
}

static bool jumps_match(MotioninterpInterpolator *interpolator)
{
    static const int jumps[] = {41, 7, 56, 0};
    static Frame whole[OUTPUT_FRAMES], part[4];
    bool match = play(interpolator, 0, OUTPUT_FRAMES, whole) == MOTIONINTERP_END;
    for (size_t i = 0; match && i < sizeof jumps / sizeof *jumps; i++) {
        match = play(interpolator, jumps[i], 4, part) == MOTIONINTERP_END &&
                memcmp(part, &whole[jumps[i]], sizeof part) == 0;
        (void)printf("after a jump to frame %d: %s\n", jumps[i], match ? "the same bytes" : "a mismatch");
    }
    return match;
}

int main(void)
{
    MotioninterpContext *context;
    MotioninterpMessage error;
    if (motioninterp_context_create(NULL, &context, &error) < 0) {
        (void)fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = WIDTH,
                                          .height = HEIGHT, .time_base = {1, 1000},
                                          .input_rate = {24000, 1001}, .output_rate = {60000, 1001});
    MotioninterpInterpolator *interpolator;
    const bool good = motioninterp_interpolator_create(context, &options, &interpolator) == MOTIONINTERP_OK &&
                      jumps_match(interpolator);
    if (!good)
        (void)fprintf(stderr, "failed: %s\n", motioninterp_context_error(context));
    motioninterp_interpolator_destroy(interpolator);
    motioninterp_context_destroy(context);
    return good ? 0 : 1;
}
