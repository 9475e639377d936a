/* The flow's queue of pairs, the results that may be left out, and what is refused. */
#include "tests/flow/fields.h"
#include "tests/interpolate/scene.h"

static const MipShape shape = {MOTIONINTERP_FORMAT_YUV420, 8, 41, 27};
static const Scene scene = {.seed = 1, .pan_x = 2, .pan_y = -1, .acceleration_x = 0.5};

static void pull_and_compare(MotioninterpFlow *job, const TestPicture pair[2], TestRandom *random)
{
    TestFlow expected = test_flow_of(reference_context(), pair, NULL),
             got = test_flow_create(test_context(), shape, random);
    assert_ok(test_context(), motioninterp_flow_pull(job, &got.fields[0].view, &got.fields[1].view));
    assert_flows_equal(&got, &expected);
    test_flow_destroy(&expected);
    test_flow_destroy(&got);
}

static void a_video_gives_the_flow_of_each_pair(void **state)
{
    (void)state;
    TestRandom random = {1};
    Clip clip = clip_of_scene(&scene, shape, 6);
    MotioninterpFlow *job = test_flow_job(test_context(), shape);
    int pulled = 0;
    for (int i = 0; i < clip.count; i++) {
        if (i < 2)
            assert_int_equal(motioninterp_flow_pull(job, NULL, NULL), MOTIONINTERP_AGAIN);
        MotioninterpStatus status;
        while ((status = motioninterp_flow_push(job, &clip.frames[i].view)) == MOTIONINTERP_AGAIN)
            pull_and_compare(job, &clip.frames[pulled++], &random);
        assert_int_equal(status, MOTIONINTERP_OK);
    }
    assert_in_range(pulled, 1, clip.count - 2);
    while (pulled < clip.count - 1)
        pull_and_compare(job, &clip.frames[pulled++], &random);
    assert_int_equal(motioninterp_flow_pull(job, NULL, NULL), MOTIONINTERP_AGAIN);
    motioninterp_flow_destroy(job);
    clip_destroy(&clip);
}

static void running_dropping_and_resetting(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Clip clip = clip_of_scene(&scene, shape, 4);
    const TestPicture *frames = clip.frames;
    MotioninterpFlow *job = test_flow_job(context, shape);
    assert_ok(context, motioninterp_flow_push(job, &frames[3].view));
    assert_ok(context, motioninterp_flow_run(job, &frames[0].view, &frames[1].view, NULL, NULL));
    for (int i = 2; i < 4; i++)
        assert_ok(context, motioninterp_flow_push(job, &frames[i].view));
    assert_refused(context, motioninterp_flow_run(job, &frames[0].view, &frames[1].view, NULL, NULL),
                   MOTIONINTERP_ERR_STATE, "has not been pulled");
    pull_and_compare(job, &frames[1], NULL);
    assert_ok(context, motioninterp_flow_reset(job));
    assert_int_equal(motioninterp_flow_pull(job, NULL, NULL), MOTIONINTERP_AGAIN);
    for (int i = 0; i < 3; i++)
        assert_ok(context, motioninterp_flow_push(job, &frames[i].view));
    assert_ok(context, motioninterp_flow_pull(job, NULL, NULL));
    pull_and_compare(job, &frames[1], NULL);
    motioninterp_flow_destroy(job);
    clip_destroy(&clip);
}

static void each_array_is_the_same_alone(void **state)
{
    (void)state;
    TestRandom random = {2};
    Clip clip = clip_of_scene(&scene, shape, 2);
    TestFlow expected = test_flow_of(reference_context(), clip.frames, NULL),
             got = test_flow_create(test_context(), shape, &random);
    MotioninterpFlow *job = test_flow_job(test_context(), shape);
    for (int i = 0; i < 4; i++) {
        MotioninterpFlowField field = got.fields[i / 2].view;
        field.vectors = i % 2 ? NULL : field.vectors;
        field.confidence = i % 2 ? field.confidence : NULL;
        assert_ok(test_context(), motioninterp_flow_run(job, &clip.frames[0].view, &clip.frames[1].view,
                                                        i / 2 ? NULL : &field, i / 2 ? &field : NULL));
    }
    assert_flows_equal(&got, &expected);
    motioninterp_flow_destroy(job);
    test_flow_destroy(&expected);
    test_flow_destroy(&got);
    clip_destroy(&clip);
}

static void bad_fields_are_refused_and_the_pair_stays(void **state)
{
    (void)state;
    MotioninterpContext *context = test_context();
    Clip clip = clip_of_scene(&scene, shape, 2);
    MotioninterpFlow *job = test_flow_job(context, shape);
    for (int i = 0; i < 2; i++)
        assert_ok(context, motioninterp_flow_push(job, &clip.frames[i].view));
    float vector;
    uint8_t byte;
    const struct {
        MotioninterpFlowField field;
        const char *words;
    } cases[] = {
        {MOTIONINTERP_FLOW_FIELD(MOTIONINTERP_MEMORY_HOST), "both NULL"},
        {MOTIONINTERP_FLOW_FIELD(MOTIONINTERP_MEMORY_PINNED, &vector), "memory 2"},
        {MOTIONINTERP_FLOW_FIELD(.vectors = &vector, .vector_stride = 324), "vector_stride 324 must be 328"},
        {MOTIONINTERP_FLOW_FIELD(.vectors = &vector, .vector_stride = 330), "multiples of 4"},
        {MOTIONINTERP_FLOW_FIELD(.vectors = &vector, .vector_stride = INT64_MIN), "vector_stride -9"},
        {MOTIONINTERP_FLOW_FIELD(.confidence = &byte, .confidence_stride = -40), "confidence_stride -40"},
    };
    for (size_t i = 0; i < MIP_COUNT(cases); i++) {
        assert_refused(context, motioninterp_flow_pull(job, &cases[i].field, NULL), MOTIONINTERP_ERR_ARGUMENT,
                       cases[i].words);
        assert_refused(context, motioninterp_flow_pull(job, NULL, &cases[i].field), MOTIONINTERP_ERR_ARGUMENT,
                       "the backward field");
    }
    const MotioninterpFlowField on_device = MOTIONINTERP_FLOW_FIELD(MOTIONINTERP_MEMORY_DEVICE, &vector);
    if (test_backend() == TEST_CPU)
        assert_refused(context, motioninterp_flow_pull(job, &on_device, NULL), MOTIONINTERP_ERR_ARGUMENT,
                       "needs a CUDA context");
    pull_and_compare(job, clip.frames, NULL);
    motioninterp_flow_destroy(job);
    clip_destroy(&clip);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest flow_calls[] = {
        cmocka_unit_test(a_video_gives_the_flow_of_each_pair),
        cmocka_unit_test(running_dropping_and_resetting),
        cmocka_unit_test(each_array_is_the_same_alone),
        cmocka_unit_test(bad_fields_are_refused_and_the_pair_stays),
    };
    return RUN_SUITE(flow_calls, argc, argv);
}
