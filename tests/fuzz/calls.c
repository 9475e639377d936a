/* Any sequence of interpolator calls, with any options. Frames come in order, and pushing and pulling never
 * both say "again". */
#include "tests/fuzz/fuzz.h"

enum { MOST_CALLS = 40, UNKNOWN_INDEX = -1 };

typedef struct Session {
    const uint8_t *data;
    size_t size;
    MotioninterpInterpolator *interpolator;
    MotioninterpPicture pictures[2];
    uint64_t timestamp;
    int64_t next_index;
    bool starved;
} Session;

static uint32_t take(Session *session, uint32_t choices)
{
    if (session->size == 0)
        return 0;
    session->size--;
    return *session->data++ % choices;
}

/* Mostly small, sometimes near any power of two. */
static uint64_t take_number(Session *session)
{
    const uint64_t byte = take(session, 256);
    return byte < 192 ? byte : ((uint64_t)1 << (byte - 192)) + take(session, 4) - 2;
}

static MotioninterpRational take_rational(Session *session)
{
    const int32_t num = (int32_t)(take_number(session) & INT32_MAX);
    return (MotioninterpRational){num, num ? (int32_t)(take_number(session) & INT32_MAX) : 0};
}

static void ignore_decision(void *opaque, const MotioninterpDecision *decision)
{
    (void)opaque;
    expect(decision->cut + decision->repeat <= 1);
}

static MotioninterpInterpolatorOptions take_options(Session *session)
{
    MotioninterpInterpolatorOptions options = {.struct_size = sizeof options};
    options.format = take(session, MOTIONINTERP_FORMAT_YUVA444 + 1);
    options.depth = 8 + take(session, 9);
    options.width = 1 + take(session, 70);
    options.height = 1 + take(session, 60);
    options.preset = take(session, 3);
    options.input_rate = take_rational(session);
    options.output_rate = take_rational(session);
    options.time_base = take_rational(session);
    options.mi_mode = take(session, 4);
    options.me = take(session, 10);
    options.search_param = 4 * take(session, 4);
    options.mb_size = 4 * take(session, 5);
    options.levels = take(session, 4);
    options.subpel = (1U << take(session, 6)) / 2;
    options.lookahead = take(session, 3);
    options.me_mode = take(session, 3);
    options.mc_mode = take(session, 3);
    options.vsbmc = take(session, 3);
    options.scd = take(session, 4);
    options.dedupe = take(session, 2);
    options.max_gap = (double)take_number(session);
    options.shutter = take(session, 2) ? take(session, 256) * 1.5 : 0;
    options.max_repeats = take(session, 5);
    options.repeat_threshold = take(session, 2) ? take(session, 102) : 0;
    options.cadence = take(session, 3);
    options.source_frames = take(session, 4) ? 0 : (int64_t)take_number(session);
    options.shuffle = take(session, 3);
    options.on_decision = take(session, 2) ? ignore_decision : NULL;
    return options;
}

/* The same seed gives a repeat. Deep samples may exceed their depth. */
static void paint(Session *session, const MotioninterpPicture *picture)
{
    const uint32_t seed = take(session, 256);
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES; plane++) {
        size_t row_bytes;
        const size_t size = motioninterp_picture_plane_size(picture, plane, &row_bytes) * row_bytes;
        for (size_t i = 0; i < size; i++) {
            const size_t x = (i % row_bytes + seed % 16) / 3, y = i / row_bytes / 3;
            ((uint8_t *)picture->data[plane])[i] =
                (uint8_t)((x * x + x * y + 3 * y) * (seed / 16) * 17 - seed % 2);
        }
    }
}

static void push(Session *session)
{
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.cut = take(session, 4), .fields = take(session, 4));
    const uint64_t timestamp = session->timestamp + take_number(session);
    paint(session, &session->pictures[0]);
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
        MOTIONINTERP_MOMENT(.timestamp = (int64_t)(session->timestamp - take(session, 8)));
    moment.frames = (double)take_number(session) / 16;
    moment.speed = (float)take_number(session) / 8;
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
    range.first = (int64_t)take_number(session);
    range.count = (int64_t)take_number(session);
    if (motioninterp_interpolator_seek(session->interpolator, &range) == MOTIONINTERP_OK) {
        session->next_index = range.first;
        session->timestamp = (uint64_t)range.start_timestamp - take_number(session);
    }
}

static void between(Session *session)
{
    const MotioninterpPicture *later = &session->pictures[1];
    const bool fresh = take(session, 2);
    paint(session, later);
    (void)motioninterp_interpolator_between(session->interpolator, fresh ? &session->pictures[0] : NULL,
                                            fresh ? later : NULL, take(session, 256) / 250.0, later);
}

static void read_motion(Session *session)
{
    MotioninterpMotionField field = {.struct_size = sizeof field, .backward = take(session, 2)};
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const calls[13])(Session *) = {push, push,    push,        pull,  pull,  pull,   pull,
                                                 seek, between, read_motion, flush, reset, pull_at};
    Session session = {.data = data, .size = size};
    MotioninterpContext *context = fuzz_context(take(&session, 4) == 0);
    const MotioninterpInterpolatorOptions options = take_options(&session);
    if (motioninterp_interpolator_create(context, &options, &session.interpolator) == MOTIONINTERP_OK) {
        for (int i = 0; i < 2; i++) {
            session.pictures[i] =
                (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = options.format, .depth = options.depth,
                                                          .width = options.width, .height = options.height);
            fuzz_picture_alloc(&session.pictures[i]);
            paint(&session, &session.pictures[i]);
        }
        for (int i = 0; i < MOST_CALLS && session.size > 0; i++)
            calls[take(&session, 13)](&session);
        for (int i = 0; i < 2; i++)
            fuzz_picture_free(&session.pictures[i]);
    }
    motioninterp_interpolator_destroy(session.interpolator);
    motioninterp_context_destroy(context);
    return 0;
}
