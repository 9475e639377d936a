/* The flow with any format and size. Under any sequence of calls, each pair comes out once, with finite
 * vectors. */
#include <math.h>

#include "tests/fuzz/calls.h"

enum { MOST_CALLS = 8, MOST_SIDE = 64 };

typedef struct Session {
    MotioninterpFlow *flow;
    MotioninterpPicture picture;
    int held; /* pictures that the job still needs */
} Session;

static void push(Session *session, FuzzInput *input)
{
    fuzz_paint(&session->picture, fuzz_take(input, 256));
    const MotioninterpStatus status = motioninterp_flow_push(session->flow, &session->picture);
    expect(status == MOTIONINTERP_OK || (status == MOTIONINTERP_AGAIN && session->held > 1));
    session->held += status == MOTIONINTERP_OK;
}

/* The arrays have exactly their size, so that AddressSanitizer sees any overrun. */
static void pull(Session *session, FuzzInput *input)
{
    const size_t pixels = (size_t)session->picture.width * session->picture.height;
    const MotioninterpFlowField field =
        MOTIONINTERP_FLOW_FIELD(.vectors = calloc(2 * pixels, sizeof(float)), .confidence = malloc(pixels));
    const uint32_t wanted = fuzz_take(input, 3);
    const MotioninterpStatus status =
        motioninterp_flow_pull(session->flow, wanted == 0 ? &field : NULL, wanted == 1 ? &field : NULL);
    expect(status == (session->held > 1 ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN));
    session->held -= status == MOTIONINTERP_OK;
    for (size_t i = 0; i < 2 * pixels; i++)
        expect(isfinite(field.vectors[i]));
    free(field.vectors);
    free(field.confidence);
}

void fuzz_flow(MotioninterpContext *context, FuzzInput *input)
{
    MotioninterpFlowOptions options = MOTIONINTERP_FLOW_OPTIONS(.format = fuzz_take_format(input));
    options.depth = 8 + fuzz_take(input, 9);
    options.width = 1 + fuzz_take(input, MOST_SIDE);
    options.height = 1 + fuzz_take(input, MOST_SIDE);
    Session session = {
        .picture = MOTIONINTERP_PICTURE(options.format, options.depth, options.width, options.height)};
    if (motioninterp_flow_create(context, &options, &session.flow) != MOTIONINTERP_OK)
        return;
    fuzz_picture_alloc(&session.picture);
    for (int i = 0; i < MOST_CALLS && input->size; i++) {
        const uint32_t call = fuzz_take(input, 8);
        if (call < 4) {
            push(&session, input);
        } else if (call < 7) {
            pull(&session, input);
        } else {
            expect(motioninterp_flow_reset(session.flow) == MOTIONINTERP_OK);
            session.held = 0;
        }
    }
    fuzz_picture_free(&session.picture);
    motioninterp_flow_destroy(session.flow);
}
