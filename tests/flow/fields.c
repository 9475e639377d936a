#include "tests/flow/fields.h"

static TestField field_create(MotioninterpContext *context, MipShape shape, TestRandom *random)
{
    TestLayout layout = random ? test_random_layout(random) : (TestLayout){0};
    if (layout.memory == MOTIONINTERP_MEMORY_PINNED)
        layout.memory = MOTIONINTERP_MEMORY_DEVICE;
    TestField field;
    MipShape bytes = {MOTIONINTERP_FORMAT_GRAY, 8, shape.width, shape.height};
    field.confidence = test_picture_create(context, bytes, layout);
    bytes.width *= 2 * sizeof(float);
    layout.offset *= sizeof(float);
    layout.padding *= sizeof(float);
    field.vectors = test_picture_create(context, bytes, layout);
    const MotioninterpPicture *vectors = &field.vectors.view, *confidence = &field.confidence.view;
    field.view = (MotioninterpFlowField)MOTIONINTERP_FLOW_FIELD(
        vectors->memory, vectors->data[0], confidence->data[0], vectors->stride[0], confidence->stride[0]);
    return field;
}

TestFlow test_flow_create(MotioninterpContext *context, MipShape shape, TestRandom *random)
{
    TestFlow flow;
    for (int i = 0; i < 2; i++)
        flow.fields[i] = field_create(context, shape, random);
    return flow;
}

void test_flow_destroy(TestFlow *flow)
{
    for (int i = 0; i < 2; i++) {
        test_picture_destroy(&flow->fields[i].vectors);
        test_picture_destroy(&flow->fields[i].confidence);
    }
}

MotioninterpFlow *test_flow_job(MotioninterpContext *context, MipShape shape)
{
    const MotioninterpFlowOptions options =
        MOTIONINTERP_FLOW_OPTIONS(shape.format, shape.depth, shape.width, shape.height);
    MotioninterpFlow *job;
    assert_ok(context, motioninterp_flow_create(context, &options, &job));
    return job;
}

TestFlow test_flow_of(MotioninterpContext *context, const TestPicture pictures[2], TestRandom *random)
{
    const MipShape shape = mip_picture_shape(&pictures[0].view);
    TestPicture given[2];
    for (int i = 0; i < 2; i++)
        given[i] =
            test_picture_clone(context, &pictures[i], random ? test_random_layout(random) : (TestLayout){0});
    const TestFlow flow = test_flow_create(context, shape, random);
    MotioninterpFlow *job = test_flow_job(context, shape);
    assert_ok(context, motioninterp_flow_run(job, &given[0].view, &given[1].view, &flow.fields[0].view,
                                             &flow.fields[1].view));
    motioninterp_flow_destroy(job);
    for (int i = 0; i < 2; i++)
        test_picture_destroy(&given[i]);
    return flow;
}

void assert_flows_equal(const TestFlow *a, const TestFlow *b)
{
    for (int i = 0; i < 2; i++) {
        assert_true(test_pictures_equal(&a->fields[i].vectors, &b->fields[i].vectors));
        assert_true(test_pictures_equal(&a->fields[i].confidence, &b->fields[i].confidence));
    }
}

const float *test_vector_at(const TestField *field, int x, int y)
{
    return field->view.vectors + field->view.vector_stride / (int64_t)sizeof(float) * y + 2 * x;
}

int test_confidence_at(const TestField *field, int x, int y)
{
    return test_sample(&field->confidence.view, 0, x, y);
}
