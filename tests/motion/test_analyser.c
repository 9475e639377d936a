/* The window and the analyser as a job uses them that draws nothing. */
#include "core/job.h"
#include "motion/analyser.h"
#include "tests/interpolate/film.h"

enum { WIDTH = 96, HEIGHT = 64, BLOCK = 8, RADIUS = 4, FRAMES = 2 * RADIUS + 1, CUT_AT = 7 };

typedef struct Tracker {
    MipJob job;
    MipMotionPlan plan;
    MipFrameStore frames;
    MipAnalyser analyser;
    MipWindow window;
} Tracker;

static MotioninterpStatus init(void *job, const void *motion_settings)
{
    Tracker *tracker = job;
    const MipWindowSettings settings = {.rates = {.time_base = {1, 25}}, .reach = {RADIUS, RADIUS - 1}};
    const int slots = mip_window_slots(&settings);
    mip_motion_plan(&tracker->plan, motion_settings, mip_vector(WIDTH, HEIGHT));
    MotioninterpStatus status = mip_frames_init(&tracker->frames, tracker->job.context,
                                                (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, WIDTH, HEIGHT},
                                                &tracker->plan.pyramid, slots);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&tracker->analyser, &tracker->plan, &tracker->frames, slots,
                                   (MipPairSequel){0});
    if (status == MOTIONINTERP_OK)
        status = mip_window_init(&tracker->window, &settings, &tracker->frames,
                                 mip_analyser_hooks(&tracker->analyser));
    return status;
}

static void release(void *job)
{
    Tracker *tracker = job;
    mip_window_free(&tracker->window);
    mip_analyser_free(&tracker->analyser);
    mip_frames_free(&tracker->frames);
}

static const MipJobType tracker_type = {"tracker", sizeof(Tracker), init, release};

/* Each frame pans by one pixel more than the one before. */
static void push_frames(Tracker *tracker)
{
    TestPicture picture = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, WIDTH, HEIGHT});
    for (int i = 0; i < FRAMES; i++) {
        film_paint(&picture.view, (FilmFrame){.shot = i < CUT_AT ? 1 : 2, .position = i * (i - 1) / 2});
        assert_ok(test_context(),
                  mip_window_push(&tracker->window, &picture.view, i, &(MotioninterpFrameHints){0}));
    }
    test_picture_destroy(&picture);
}

static void assert_pan(const Tracker *tracker, MipPair pair, int pixels)
{
    enum { COLUMNS = WIDTH / BLOCK, ROWS = HEIGHT / BLOCK };
    for (int backward = 0; backward < 2; backward++) {
        MotioninterpBlockMotion blocks[ROWS][COLUMNS];
        mip_analyser_read_field(&tracker->analyser, pair, backward, blocks[0]);
        for (int row = 0; row < ROWS; row++) {
            for (int column = 1; column < COLUMNS - 1; column++)
                assert_in_range(mip_distance(mip_vector(blocks[row][column].x, blocks[row][column].y),
                                             mip_vector(pixels * MIP_PIXEL, 0)),
                                0, 1);
        }
    }
}

static void every_pair_of_the_radius_has_its_field_and_verdict(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Tracker *tracker = NULL;
    assert_ok(context, mip_job_create(&tracker_type, context,
                                      &(MipMotionSettings){.cut_rule = MIP_CUT_BY_MOTION}, &tracker));
    assert_ok(context, mip_enter(context));
    push_frames(tracker);
    assert_int_equal(mip_window_pairs_before(&tracker->window, RADIUS, RADIUS), RADIUS);
    assert_int_equal(mip_window_pairs_after(&tracker->window, RADIUS, RADIUS), RADIUS);
    for (int i = 1; i < FRAMES; i++) {
        const MipPair pair = tracker->window.sources[i].pair;
        assert_int_equal(mip_analyser_is_cut(&tracker->analyser, pair), i == CUT_AT);
        if (i != CUT_AT)
            assert_pan(tracker, pair, i - 1);
    }
    assert_ok(context, mip_leave(context, MOTIONINTERP_OK));
    mip_job_destroy(&tracker_type, tracker);
}

static void any_two_slots_can_be_a_pair(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Tracker *tracker = NULL;
    assert_ok(context, mip_job_create(&tracker_type, context, &(MipMotionSettings){0}, &tracker));
    assert_ok(context, mip_enter(context));
    push_frames(tracker);
    const MipPair backwards_by_three = {tracker->window.sources[4].pair.later,
                                        tracker->window.sources[1].pair.later};
    mip_analyse(&tracker->analyser, backwards_by_three);
    assert_pan(tracker, backwards_by_three, -(1 + 2 + 3));
    assert_ok(context, mip_leave(context, MOTIONINTERP_OK));
    mip_job_destroy(&tracker_type, tracker);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest analyser[] = {
        cmocka_unit_test(every_pair_of_the_radius_has_its_field_and_verdict),
        cmocka_unit_test(any_two_slots_can_be_a_pair),
    };
    return RUN_SUITE(analyser, argc, argv);
}
