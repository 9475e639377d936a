#include "tests/enhance/cases.h"

MotioninterpEnhancerOptions enhance_options(MipShape shape, const char *settings)
{
    MotioninterpEnhancerOptions options =
        MOTIONINTERP_ENHANCER_OPTIONS(.format = shape.format, .depth = shape.depth, .width = shape.width,
                                      .height = shape.height);
    MotioninterpMessage error;
    if (motioninterp_enhancer_options_parse(&options, settings, &error) != MOTIONINTERP_OK)
        fail_msg("%s", error.text);
    return options;
}

MotioninterpEnhancer *enhancer_for(MotioninterpContext *context, const MotioninterpEnhancerOptions *options)
{
    MotioninterpEnhancer *enhancer = NULL;
    assert_ok(context, motioninterp_enhancer_create(context, options, &enhancer));
    return enhancer;
}

TestPicture enhanced(MotioninterpContext *context, const MotioninterpEnhancerOptions *options,
                     const TestPicture *source, TestLayout layout)
{
    MotioninterpEnhancer *enhancer = enhancer_for(context, options);
    TestPicture from = test_picture_clone(context, source, layout),
                to = test_picture_create(context, mip_picture_shape(&source->view), layout);
    assert_ok(context, motioninterp_enhancer_run(enhancer, &from.view, &to.view));
    const TestPicture result = test_picture_clone(reference_context(), &to, (TestLayout){0});
    motioninterp_enhancer_destroy(enhancer);
    test_picture_destroy(&from);
    test_picture_destroy(&to);
    return result;
}
