/* The window as a filter uses it: one output for each source frame, from a radius of frames around it. */
#include "tests/support/pictures.h"
#include "window/window.h"

enum { FRAMES = 150, GAP_BEFORE = 100, MOST_SLOTS = 100, SIDE = 1 };

/* Each frame is one pixel that holds its number. */
typedef struct Filter {
    MipFrameStore frames;
    MipWindow window;
    int radius;
    int analysed[MOST_SLOTS]; /* for each slot, the later frame of the pair that was last analysed there */
    int analyses;
    int first[FRAMES], last[FRAMES]; /* the frames that each output saw; 0 in `last` if it was not made */
} Filter;

static MotioninterpPicture pixel_at(uint8_t *pixel)
{
    return (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .depth = 8,
                                                     .width = SIDE, .height = SIDE, .data = {pixel},
                                                     .stride = {SIDE});
}

static int frame_in(Filter *filter, int slot)
{
    uint8_t number = 0;
    const MotioninterpPicture picture = pixel_at(&number);
    mip_frames_copy(&filter->frames, slot, &picture);
    return number;
}

static void analyse(void *owner, MipPair pair)
{
    Filter *filter = owner;
    filter->analysed[pair.later] = frame_in(filter, pair.later);
    assert_int_equal(frame_in(filter, pair.earlier), filter->analysed[pair.later] - 1);
    filter->analyses++;
}

static int64_t timestamp_of(int frame)
{
    return 1000 + 40 * frame + (frame >= GAP_BEFORE ? 5000 : 0);
}

static void filter_open(Filter *filter, int radius)
{
    const MipWindowSettings settings = {.rates = {.time_base = {1, 1000}}, .reach = {radius, radius - 1}};
    *filter = (Filter){.radius = radius};
    require(mip_window_slots(&settings) <= MOST_SLOTS);
    assert_ok(test_context(), mip_frames_init(&filter->frames, test_context(),
                                              (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, SIDE, SIDE},
                                              &(MipPyramid){0}, mip_window_slots(&settings)));
    assert_ok(test_context(), mip_window_init(&filter->window, &settings, &filter->frames,
                                              (MipPairHooks){filter, analyse, NULL}));
}

static void filter_close(Filter *filter)
{
    mip_window_free(&filter->window);
    mip_frames_free(&filter->frames);
}

/* Makes the output at the cursor, if all its frames are there, and moves on to the next source frame. */
static bool filter_pull(Filter *filter)
{
    MipWindow *window = &filter->window;
    const int current = mip_window_source_at(window, window->state.cursor);
    if (current < 0 || window->sources[current].stamp.time != window->state.cursor)
        return false;
    const int after = mip_window_pairs_after(window, current, filter->radius);
    if (after == MIP_STILL_TO_COME)
        return false;
    const int before = mip_window_pairs_before(window, current, filter->radius);
    const int number = frame_in(filter, window->sources[current].pair.later);
    for (int i = -before; i <= after; i++) {
        const int slot = window->sources[current + i].pair.later;
        assert_int_equal(frame_in(filter, slot), number + i);
        assert_true(i == -before || filter->analysed[slot] == number + i);
    }
    filter->first[number] = number - before;
    filter->last[number] = number + after;
    const MipTime next =
        current + 1 < window->state.kept ? window->sources[current + 1].stamp.time : MIP_NEVER;
    window->state.cursor = next < window->state.until ? next : MIP_NEVER;
    return true;
}

/* Pulls only when it must, so that the window is always full. */
static void filter_run(Filter *filter, int first_pushed)
{
    for (int frame = first_pushed; frame < FRAMES; frame++) {
        uint8_t number = (uint8_t)frame;
        const MotioninterpPicture picture = pixel_at(&number);
        MotioninterpStatus status;
        while ((status = mip_window_push(&filter->window, &picture, timestamp_of(frame),
                                         &(MotioninterpFrameHints){0})) == MOTIONINTERP_AGAIN)
            assert_true(filter_pull(filter));
        assert_ok(test_context(), status);
    }
    mip_window_flush(&filter->window);
    while (filter_pull(filter))
        continue;
}

static void assert_outputs(const Filter *filter, int first, int end)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        const bool wanted = frame >= first && frame < end, after_gap = frame >= GAP_BEFORE;
        assert_int_equal(filter->first[frame],
                         wanted ? mip_max(frame - filter->radius, after_gap ? GAP_BEFORE : 0) : 0);
        assert_int_equal(filter->last[frame],
                         wanted ? mip_min(frame + filter->radius, (after_gap ? FRAMES : GAP_BEFORE) - 1) : 0);
    }
}

static const int radii[] = {1, 2, 3, 7, 16, 45};

static void every_output_has_its_radius_of_analysed_pairs(void **state)
{
    (void)state;
    for (size_t i = 0; i < MIP_COUNT(radii); i++) {
        Filter filter;
        filter_open(&filter, radii[i]);
        filter_run(&filter, 0);
        assert_outputs(&filter, 0, FRAMES);
        assert_int_equal(filter.analyses, FRAMES - 2);
        filter_close(&filter);
    }
}

static void a_range_sees_the_same_frames_after_its_preroll(void **state)
{
    (void)state;
    for (size_t i = 0; i < MIP_COUNT(radii); i++) {
        for (int first = 0; first < FRAMES; first++) {
            const int end = mip_min(first + 1 + first % 3, FRAMES);
            Filter filter;
            filter_open(&filter, radii[i]);
            const MipTime tick = filter.window.clock.tick;
            const MipTime from = (timestamp_of(first) - timestamp_of(0)) * tick;
            mip_window_seek(&filter.window, timestamp_of(0), from, from,
                            (timestamp_of(end - 1) - timestamp_of(0)) * tick + 1);
            assert_int_equal(mip_window_start_timestamp(&filter.window), timestamp_of(first));
            filter_run(&filter, mip_max(first - (int)mip_window_preroll(&filter.window), 0));
            assert_outputs(&filter, first, end);
            assert_in_range(filter.analyses, 1, end - first + 2 * radii[i]);
            filter_close(&filter);
        }
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest window[] = {
        cmocka_unit_test(every_output_has_its_radius_of_analysed_pairs),
        cmocka_unit_test(a_range_sees_the_same_frames_after_its_preroll),
    };
    return RUN_SUITE(window, argc, argv);
}
