/* What all jobs on a stream promise alike, and the four of them in a chain. */
#include "tests/interpolate/film.h"

static const struct {
    MotioninterpFilterKind kind;
    const char *settings;
} cases[] = {
    {MOTIONINTERP_FILTER_DEINTERLACER, "rate=frame:preset=fast"},
    {MOTIONINTERP_FILTER_DENOISER, "preset=fast"},
    {MOTIONINTERP_FILTER_DENOISER, "preset=best"},
    {MOTIONINTERP_FILTER_ENHANCER, "gamma=2"},
    {MOTIONINTERP_FILTER_ENHANCER, "auto_contrast=1"},
};

/* These make one frame of each. */
static void frames_come_after_the_stated_latency_and_one_may_be_ahead(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    TestPicture in = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, 4, 4}),
                out = test_picture_host(mip_picture_shape(&in.view));
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpFilter *job =
            test_filter(context, cases[i].kind, mip_picture_shape(&in.view), cases[i].settings);
        MotioninterpFilterTiming timing = MOTIONINTERP_FILTER_TIMING();
        assert_ok(context, motioninterp_filter_timing(job, &timing));
        const int count = (int)timing.latency + 3;
        int pulled = 0;
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        for (int n = 0; n < count; n++) {
            if (n <= (int)timing.latency)
                assert_int_equal(motioninterp_filter_pull(job, &out.view, NULL), MOTIONINTERP_AGAIN);
            if (n == count - 1) {
                assert_ok(context, motioninterp_filter_pull(job, &out.view, &info));
                assert_int_equal(info.index, pulled++);
            }
            assert_ok(context, motioninterp_filter_push(
                                   job, &in.view, n - 7,
                                   &(MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.tag = (uint64_t)n)));
        }
        for (; pulled < 3; pulled++)
            assert_ok(context, motioninterp_filter_pull(job, &out.view, NULL));
        assert_int_equal(motioninterp_filter_pull(job, &out.view, NULL), MOTIONINTERP_AGAIN);
        assert_ok(context, motioninterp_filter_flush(job));
        assert_ok(context, motioninterp_filter_flush(job));
        for (; pulled < count; pulled++) {
            assert_ok(context, motioninterp_filter_pull(job, &out.view, &info));
            assert_true(info.index == pulled && info.timestamp == pulled - 7 && info.tag == (uint64_t)pulled);
        }
        assert_int_equal(motioninterp_filter_pull(job, &out.view, NULL), MOTIONINTERP_END);
        motioninterp_filter_destroy(job);
    }
    test_picture_destroy(&in);
    test_picture_destroy(&out);
}

static void calls_out_of_order_are_refused_and_change_nothing(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    TestPicture picture = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, 4, 4});
    const MotioninterpPicture *view = &picture.view;
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        MotioninterpFilter *job =
            test_filter(context, cases[i].kind, mip_picture_shape(view), cases[i].settings);
        assert_ok(context, motioninterp_filter_push(job, view, -5, NULL));
        assert_refused(context, motioninterp_filter_push(job, view, -5, NULL), MOTIONINTERP_ERR_TIMESTAMP,
                       "not later");
        assert_refused(context, motioninterp_filter_push(job, view, INT64_MAX, NULL),
                       MOTIONINTERP_ERR_TIMESTAMP, "too far");
        assert_refused(context,
                       motioninterp_filter_push(job, view, 0,
                                                &(MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.cut = 3)),
                       MOTIONINTERP_ERR_ARGUMENT, "cut is 3");
        assert_refused(context,
                       motioninterp_filter_seek(job, &(MotioninterpRange)MOTIONINTERP_RANGE(.first = -1)),
                       MOTIONINTERP_ERR_ARGUMENT, "negative");
        assert_ok(context, motioninterp_filter_flush(job));
        assert_refused(context, motioninterp_filter_push(job, view, 0, NULL), MOTIONINTERP_ERR_STATE,
                       "after the flush");
        assert_ok(context, motioninterp_filter_pull(job, view, NULL));
        assert_int_equal(motioninterp_filter_pull(job, view, NULL), MOTIONINTERP_END);

        assert_ok(context, motioninterp_filter_seek(
                               job, &(MotioninterpRange)MOTIONINTERP_RANGE(.origin = 10, .first = 2)));
        assert_refused(context, motioninterp_filter_push(job, view, 9, NULL), MOTIONINTERP_ERR_TIMESTAMP,
                       "before the origin");
        assert_refused(context, motioninterp_filter_push(job, view, 13, NULL), MOTIONINTERP_ERR_TIMESTAMP,
                       "starts at 12");
        assert_ok(context, motioninterp_filter_reset(job));
        assert_ok(context, motioninterp_filter_flush(job));
        assert_int_equal(motioninterp_filter_pull(job, view, NULL), MOTIONINTERP_END);
        motioninterp_filter_destroy(job);
    }
    test_picture_destroy(&picture);
}

enum { SOURCES = 4, RESULTS = 16, KINDS = 4 };

/* Each job pulls into one picture, again and again, from which the next job is fed. */
typedef struct Chain {
    MotioninterpContext *context;
    MotioninterpFilter *jobs[KINDS];
    TestPicture sources[SOURCES], links[KINDS - 1], results[RESULTS + 1];
    int count;
} Chain;

/* A noisy pan of two pixels a field. */
static TestPicture interlaced_frame(MipShape shape, int frame)
{
    TestRandom random = {(uint64_t)frame};
    TestPicture woven = test_picture_host(shape), field = test_picture_host(shape);
    test_fill_noise(&woven.view, &random);
    for (int parity = 0; parity < 2; parity++) {
        film_paint(&field.view, (FilmFrame){.shot = 1, .position = 4 * frame + 2 * parity});
        for (int y = parity; y < (int)shape.height; y += 2) {
            for (int x = 0; x < (int)shape.width; x++)
                test_set_sample(&woven.view, 0, x, y,
                                (test_sample(&field.view, 0, x, y) + 64 + test_random_range(&random, 0, 31))
                                    << (shape.depth - 9));
        }
    }
    test_picture_destroy(&field);
    return woven;
}

static Chain chain_open(MotioninterpContext *context, MipShape shape)
{
    static const char *const settings[] = {"", "", "saturation=1.2:sharpen=1:auto_contrast=1", "fps=100"};
    const TestLayout device = {MOTIONINTERP_MEMORY_DEVICE};
    Chain chain = {context};
    MotioninterpFilterTiming timing = MOTIONINTERP_FILTER_TIMING(.rate = {25, 1});
    for (int kind = 0; kind < KINDS; kind++) {
        const MotioninterpFilterOptions options = MOTIONINTERP_FILTER_OPTIONS(
            MOTIONINTERP_FILTER_DEINTERLACER + kind, shape.format, shape.depth, shape.width, shape.height,
            timing.time_base, timing.rate, .settings = settings[kind]);
        assert_ok(context, motioninterp_filter_create(context, &options, &chain.jobs[kind]));
        assert_ok(context, motioninterp_filter_timing(chain.jobs[kind], &timing));
    }
    for (int i = 0; i < SOURCES; i++) {
        TestPicture frame = interlaced_frame(shape, i);
        chain.sources[i] = test_picture_clone(context, &frame, device);
        test_picture_destroy(&frame);
    }
    for (size_t i = 0; i < MIP_COUNT(chain.links); i++)
        chain.links[i] = test_picture_create(context, shape, device);
    for (size_t i = 0; i < MIP_COUNT(chain.results); i++)
        chain.results[i] = test_picture_create(context, shape, device);
    return chain;
}

static void chain_close(Chain *chain)
{
    for (int kind = 0; kind < KINDS; kind++)
        motioninterp_filter_destroy(chain->jobs[kind]);
    for (int i = 0; i < SOURCES; i++)
        test_picture_destroy(&chain->sources[i]);
    for (size_t i = 0; i < MIP_COUNT(chain->links); i++)
        test_picture_destroy(&chain->links[i]);
    for (size_t i = 0; i < MIP_COUNT(chain->results); i++)
        test_picture_destroy(&chain->results[i]);
}

/* Moves all that is ready from the job `first` on. A job is asked again once those after it have nothing. */
static void chain_drain(Chain *chain, int first)
{
    for (int kind = first; kind >= first;) {
        const bool is_last = kind == KINDS - 1;
        require(chain->count <= RESULTS);
        const MotioninterpPicture *picture =
            is_last ? &chain->results[chain->count].view : &chain->links[kind].view;
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        /* To tell a frame's kind, the interpolator would wait for the verdict on a cut. */
        const MotioninterpStatus status =
            motioninterp_filter_pull(chain->jobs[kind], picture, is_last ? NULL : &info);
        require(status >= MOTIONINTERP_OK);
        if (status != MOTIONINTERP_OK) {
            kind--;
        } else if (is_last) {
            chain->count++;
        } else {
            kind++;
            assert_ok(chain->context,
                      motioninterp_filter_push(chain->jobs[kind], picture, info.timestamp, NULL));
        }
    }
}

static void chain_run(Chain *chain)
{
    for (int i = 0; i < SOURCES; i++) {
        assert_ok(chain->context, motioninterp_filter_push(chain->jobs[0], &chain->sources[i].view, i, NULL));
        chain_drain(chain, 0);
    }
    for (int kind = 0; kind < KINDS; kind++) {
        assert_ok(chain->context, motioninterp_filter_flush(chain->jobs[kind]));
        chain_drain(chain, kind);
    }
    assert_int_equal(chain->count, RESULTS);
}

static void the_jobs_chain_on_the_device_with_the_cpus_bytes(void **state)
{
    (void)state;
    const bool large = test_backend() == TEST_GPU;
    const MipShape shape = {MOTIONINTERP_FORMAT_NV12, 10, large ? 360 : 40, large ? 288 : 24};
    Chain chain = chain_open(test_context(), shape), expected = chain_open(reference_context(), shape);
    const EmulatorControl *emulator = test_emulator(), before = emulator ? *emulator : (EmulatorControl){0};
    chain_run(&chain);
    if (emulator) {
        assert_int_equal(emulator->host_waits, before.host_waits);
        assert_int_equal(emulator->device_bytes, before.device_bytes);
    }
    chain_run(&expected);
    for (int i = 0; i < RESULTS; i++)
        assert_true(test_pictures_equal(&chain.results[i], &expected.results[i]));
    chain_close(&chain);
    chain_close(&expected);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest streams[] = {
        cmocka_unit_test(frames_come_after_the_stated_latency_and_one_may_be_ahead),
        cmocka_unit_test(calls_out_of_order_are_refused_and_change_nothing),
        cmocka_unit_test(the_jobs_chain_on_the_device_with_the_cpus_bytes),
    };
    return RUN_SUITE(streams, argc, argv);
}
