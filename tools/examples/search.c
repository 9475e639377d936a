/* Finds where each 16x16 block of a picture was in the picture before it. */
#include <motioninterp/motioninterp.h>
#include <stdio.h>

enum { WIDTH = 64, HEIGHT = 48, BLOCKS = (WIDTH + 15) / 16 * ((HEIGHT + 15) / 16) };
static uint8_t before[HEIGHT][WIDTH], now[HEIGHT][WIDTH];

int main(void)
{
    for (int y = 20; y < 28; y++) { /* a square that moves 3 pixels to the right and 1 up */
        for (int x = 18; x < 26; x++)
            before[y][x] = now[y - 1][x + 3] = 200;
    }
    MotioninterpContext *context;
    MotioninterpMessage error;
    if (motioninterp_context_create(NULL, &context, &error) < 0) {
        (void)fprintf(stderr, "%s\n", error.text);
        return 1;
    }
    const MotioninterpPicture source = MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY,
                                                            .width = WIDTH, .height = HEIGHT, .data = {now});
    MotioninterpPicture reference = source;
    reference.data[0] = before;

    MotioninterpVector vectors[BLOCKS] = {0};
    const MotioninterpSearchOptions options = MOTIONINTERP_SEARCH_OPTIONS(.width = WIDTH, .height = HEIGHT);
    const MotioninterpSearchRequest request =
        MOTIONINTERP_SEARCH_REQUEST(.source = &source, .reference = &reference, .vectors = vectors);
    MotioninterpSearch *search;
    if (motioninterp_search_create(context, &options, &search) < 0 ||
        motioninterp_search_run(search, &request) < 0)
        (void)fprintf(stderr, "%s\n", motioninterp_context_error(context));
    motioninterp_search_destroy(search);
    motioninterp_context_destroy(context);

    const MotioninterpVector found = vectors[5]; /* the second block of the second row */
    (void)printf("%d, %d quarter pixels\n", found.x, found.y);
    return found.x == -12 && found.y == 4 ? 0 : 1;
}
