/* Light and shadow that sweep over a scene, on footage that a codec has damaged. The emulator runs the first
 * case. */
#include <math.h>

#include "tests/interpolate/measures.h"
#include "tests/motion/codec.h"

enum { FRAMES = 4, SPEED = 28 };

static const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, 320, 128};

typedef struct Beam {
    double width;
    double offset, gain; /* that it adds in its middle */
    double pan;          /* of the scene */
} Beam;

/* The scene at `time`, under the mean of the beams `spread` before and after that. */
static TestPicture *add_lit_frame(Clip *clip, Beam beam, double time, double spread)
{
    const Scene scene = {.seed = 1, .level = 90, .contrast = 60, .pan_x = beam.pan};
    TestPicture *picture = clip_add(clip, &scene, shape, time);
    FOR_EACH_PIXEL (picture) {
        double light = 0;
        for (int side = -1; side <= 1; side += 2)
            light += exp(-pow((x - 80 - SPEED * (time + side * spread)) / beam.width, 2)) / 2;
        const int level = test_sample(&picture->view, 0, x, y);
        test_set_sample(&picture->view, 0, x, y,
                        (int)lround(level + light * (beam.offset + beam.gain * level)));
    }
    return picture;
}

static void the_scene_keeps_its_place_and_the_light_is_blended(void **state)
{
    (void)state;
    static const Beam beams[] = {
        {35, 100, 0, 0}, {35, 0, 0.7, 0}, {30, 0, -0.5, 0}, {90, 100, 0, 0}, {25, 90, 0, -4}};
    for (size_t i = 0; i < cases(2 * MIP_COUNT(beams)); i++) {
        Clip source = {0}, truth = {0};
        for (int n = 0; n < FRAMES; n++)
            add_lit_frame(&source, beams[i / 2], n, 0);
        codec_damage_clip(&source, 10);
        Clip result = clip_interpolate(test_context(), &source, i % 2 ? "preset=fast" : "", 2, NULL);
        for (int n = 1; n < 2 * FRAMES - 1; n += 2) {
            const TestPicture *expected = add_lit_frame(&truth, beams[i / 2], n / 2.0, 0.5);
            assert_int_equal(result.kinds[n], MOTIONINTERP_FRAME_INTERPOLATED);
            assert_true(is_at_least("the PSNR", picture_psnr(&result.frames[n], expected, 0, 8), 39));
        }
        clip_destroy(&result);
        clip_destroy(&truth);
        clip_destroy(&source);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest light[] = {
        cmocka_unit_test(the_scene_keeps_its_place_and_the_light_is_blended),
    };
    return RUN_SUITE(light, argc, argv);
}
