/* Any sequence of interpolator calls, with any options. Frames come in order, and pushing and pulling never
 * both say "again". */
#include "tests/fuzz/calls.h"

enum { MOST_CALLS = 40, UNKNOWN_INDEX = -1 };

typedef struct Session {
    FuzzInput *input;
    MotioninterpInterpolator *interpolator;
    MotioninterpPicture pictures[2];
    uint64_t timestamp;
    int64_t next_index;
    bool starved;
} Session;

static void ignore_decision(void *opaque, const MotioninterpDecision *decision)
{
    (void)opaque;
    expect(decision->cut + decision->repeat <= 1);
}

static MotioninterpInterpolatorOptions take_options(Session *session)
{
    MotioninterpInterpolatorOptions options = {.struct_size = sizeof options};
    options.format = fuzz_take_format(session->input);
    options.depth = 8 + fuzz_take(session->input, 9);
    options.width = 1 + fuzz_take(session->input, 70);
    options.height = 1 + fuzz_take(session->input, 60);
    options.preset = fuzz_take(session->input, 3);
    options.input_rate = fuzz_take_rational(session->input);
    options.output_rate = fuzz_take_rational(session->input);
    options.time_base = fuzz_take_rational(session->input);
    options.mi_mode = fuzz_take(session->input, 4);
    options.me = fuzz_take(session->input, 10);
    options.search_param = 4 * fuzz_take(session->input, 4);
    options.mb_size = 4 * fuzz_take(session->input, 5);
    options.levels = fuzz_take(session->input, 4);
    options.subpel = (1U << fuzz_take(session->input, 6)) / 2;
    options.lookahead = fuzz_take(session->input, 3);
    options.me_mode = fuzz_take(session->input, 3);
    options.mc_mode = fuzz_take(session->input, 3);
    options.vsbmc = fuzz_take(session->input, 3);
    options.scd = fuzz_take(session->input, 4);
    options.dedupe = fuzz_take(session->input, 2);
    options.max_gap = (double)fuzz_take_number(session->input);
    options.shutter = fuzz_take(session->input, 2) ? fuzz_take(session->input, 256) * 1.5 : 0;
    options.max_repeats = fuzz_take(session->input, 5);
    options.repeat_threshold = fuzz_take(session->input, 2) ? fuzz_take(session->input, 102) : 0;
    options.cadence = fuzz_take(session->input, 3);
    options.source_frames = fuzz_take(session->input, 4) ? 0 : (int64_t)fuzz_take_number(session->input);
    options.shuffle = fuzz_take(session->input, 3);
    options.on_decision = fuzz_take(session->input, 2) ? ignore_decision : NULL;
    return options;
}

static void push(Session *session)
{
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.cut = fuzz_take(session->input, 4), .fields = fuzz_take(session->input, 4));
    const uint64_t timestamp = session->timestamp + fuzz_take_number(session->input);
    fuzz_paint(&session->pictures[0], fuzz_take(session->input, 256));
    const MotioninterpStatus status = motioninterp_interpolator_push(
        session->interpolator, &session->pictures[0], (int64_t)timestamp, &hints);
    expect(status != MOTIONINTERP_AGAIN || !session->starved);
    if (status == MOTIONINTERP_OK) {
        session->timestamp = timestamp;
        session->starved = false;
    }
}

static void pull(Session *session)
{
    MotioninterpFrameInfo info = {.struct_size = sizeof info};
    const MotioninterpStatus status =
        motioninterp_interpolator_pull(session->interpolator, &session->pictures[1], &info);
    expect(status >= 0 || status == MOTIONINTERP_ERR_STATE);
    session->starved = status == MOTIONINTERP_AGAIN;
    if (status != MOTIONINTERP_OK)
        return;
    expect(info.index == session->next_index || session->next_index == UNKNOWN_INDEX);
    expect(info.position >= 0 && info.position <= 1);
    session->next_index = info.index + 1;
}

/* Under random access, it hands over the first frames that are missing. */
static void pull_at(Session *session)
{
    MotioninterpMoment moment =
        MOTIONINTERP_MOMENT(.timestamp = (int64_t)(session->timestamp - fuzz_take(session->input, 8)));
    moment.frames = (double)fuzz_take_number(session->input) / 16;
    moment.speed = (float)fuzz_take_number(session->input) / 8;
    MotioninterpNeeds needs = MOTIONINTERP_NEEDS(.missing = -1);
    for (int left = MOST_CALLS; left > 0; left--) {
        if (motioninterp_interpolator_needs(session->interpolator, &moment, &needs) != MOTIONINTERP_OK ||
            needs.missing < 0)
            break;
        expect(motioninterp_interpolator_push(session->interpolator, &session->pictures[left % 2],
                                              needs.missing, NULL) == MOTIONINTERP_OK);
    }
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status =
        motioninterp_interpolator_pull_at(session->interpolator, &moment, &session->pictures[1], &info);
    expect(!needs.count || (status == MOTIONINTERP_OK) == (needs.missing < 0));
    if (status >= 0) {
        session->starved = status == MOTIONINTERP_AGAIN;
        session->next_index = status == MOTIONINTERP_OK ? info.index + 1 : UNKNOWN_INDEX;
    }
}

static void seek(Session *session)
{
    MotioninterpRange range = MOTIONINTERP_RANGE(.origin = (int64_t)session->timestamp);
    range.first = (int64_t)fuzz_take_number(session->input);
    range.count = (int64_t)fuzz_take_number(session->input);
    if (motioninterp_interpolator_seek(session->interpolator, &range) == MOTIONINTERP_OK) {
        session->next_index = range.first;
        session->timestamp = (uint64_t)range.start_timestamp - fuzz_take_number(session->input);
    }
}

static void between(Session *session)
{
    const MotioninterpPicture *later = &session->pictures[1];
    const bool fresh = fuzz_take(session->input, 2);
    fuzz_paint(later, fuzz_take(session->input, 256));
    (void)motioninterp_interpolator_between(session->interpolator, fresh ? &session->pictures[0] : NULL,
                                            fresh ? later : NULL, fuzz_take(session->input, 256) / 250.0,
                                            later);
}

static void read_motion(Session *session)
{
    MotioninterpMotionField field = {.struct_size = sizeof field, .backward = fuzz_take(session->input, 2)};
    expect(motioninterp_interpolator_motion(session->interpolator, &field) == MOTIONINTERP_OK);
    field.capacity = field.columns * field.rows;
    field.blocks = field.capacity ? calloc(field.capacity, sizeof *field.blocks) : NULL;
    const MotioninterpStatus status = motioninterp_interpolator_motion(session->interpolator, &field);
    expect(status == MOTIONINTERP_OK || status == MOTIONINTERP_ERR_STATE);
    free(field.blocks);
}

static void flush(Session *session)
{
    expect(motioninterp_interpolator_flush(session->interpolator) == MOTIONINTERP_OK);
}

static void reset(Session *session)
{
    expect(motioninterp_interpolator_reset(session->interpolator) == MOTIONINTERP_OK);
    session->next_index = 0;
}

void fuzz_interpolator(MotioninterpContext *context, FuzzInput *input)
{
    static void (*const calls[13])(Session *) = {push, push,    push,        pull,  pull,  pull,   pull,
                                                 seek, between, read_motion, flush, reset, pull_at};
    Session session = {input};
    const MotioninterpInterpolatorOptions options = take_options(&session);
    if (motioninterp_interpolator_create(context, &options, &session.interpolator) == MOTIONINTERP_OK) {
        for (int i = 0; i < 2; i++) {
            session.pictures[i] =
                (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = options.format, .depth = options.depth,
                                                          .width = options.width, .height = options.height);
            fuzz_picture_alloc(&session.pictures[i]);
            fuzz_paint(&session.pictures[i], fuzz_take(input, 256));
        }
        for (int i = 0; i < MOST_CALLS && input->size > 0; i++)
            calls[fuzz_take(input, 13)](&session);
        for (int i = 0; i < 2; i++)
            fuzz_picture_free(&session.pictures[i]);
    }
    motioninterp_interpolator_destroy(session.interpolator);
}
