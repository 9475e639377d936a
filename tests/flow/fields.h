/* Arrays for a flow job's results, with guard bytes, in any memory and layout. */
#ifndef MIP_TESTS_FLOW_FIELDS_H
#define MIP_TESTS_FLOW_FIELDS_H

#include "tests/support/pictures.h"

/* The arrays are grey pictures; that of the vectors is eight times as wide. */
typedef struct TestField {
    TestPicture vectors, confidence;
    MotioninterpFlowField view;
} TestField;

/* The forward and the backward field. */
typedef struct TestFlow {
    TestField fields[2];
} TestFlow;

/* In host memory without padding, or with `random` in any layout. */
TestFlow test_flow_create(MotioninterpContext *context, MipShape shape, TestRandom *random);
void test_flow_destroy(TestFlow *flow);

MotioninterpFlow *test_flow_job(MotioninterpContext *context, MipShape shape);

/* The flow of two host pictures. With `random`, they go in and it comes out in any layout. */
TestFlow test_flow_of(MotioninterpContext *context, const TestPicture pictures[2], TestRandom *random);

void assert_flows_equal(const TestFlow *a, const TestFlow *b);

/* Of a field in host memory. */
const float *test_vector_at(const TestField *field, int x, int y);
int test_confidence_at(const TestField *field, int x, int y);

#endif
