/* The deinterlacer, the denoiser and the enhancer with any options. Under any sequence of calls, frames come
 * in order, and pushing and pulling never both say "again". A range of any film has the frames of the whole
 * run. */
#include <stdio.h>
#include <string.h>

#include "tests/fuzz/calls.h"

enum { MOST_CALLS = 60, MOST_FRAMES = 48, MOST_OUTPUTS = 8 * MOST_FRAMES };

typedef struct Source {
    int64_t timestamp;
    MotioninterpFrameHints hints;
    uint32_t seed;
} Source;

typedef struct Output {
    MotioninterpFrameInfo info;
    uint64_t hash;
} Output;

typedef struct Session {
    FuzzInput *input;
    MotioninterpFilter *job;
    MotioninterpPicture in, out;
    uint64_t timestamp;
    MotioninterpRange range;
    bool starved, flushed;
    Output outputs[MOST_OUTPUTS];
    int count;
} Session;

static void take_settings(FuzzInput *input, MotioninterpFilterKind kind, char *text, size_t size)
{
    static const struct {
        const char *name;
        MotioninterpFilterKind kind;
        uint32_t choices;
        double least, step;
    } keys[] = {
        {"mode", MOTIONINTERP_FILTER_DEINTERLACER, 3, 0, 1},
        {"rate", MOTIONINTERP_FILTER_DEINTERLACER, 2, 0, 1},
        {"order", MOTIONINTERP_FILTER_DEINTERLACER, 3, 0, 1},
        {"preset", MOTIONINTERP_FILTER_DEINTERLACER, 2, 1, 1},
        {"pulldown", MOTIONINTERP_FILTER_DEINTERLACER, 4, 0, 1},
        {"preset", MOTIONINTERP_FILTER_DENOISER, 2, 1, 1},
        {"sigma", MOTIONINTERP_FILTER_DENOISER, 201, 0, 0.25},
        {"strength", MOTIONINTERP_FILTER_DENOISER, 201, 0, 0.02},
        {"auto_contrast", MOTIONINTERP_FILTER_ENHANCER, 2, 0, 1},
        {"brightness", MOTIONINTERP_FILTER_ENHANCER, 201, -1, 0.01},
        {"contrast", MOTIONINTERP_FILTER_ENHANCER, 201, -10, 0.1},
        {"saturation", MOTIONINTERP_FILTER_ENHANCER, 101, 0, 0.1},
        {"gamma", MOTIONINTERP_FILTER_ENHANCER, 101, 0, 0.1},
        {"hue", MOTIONINTERP_FILTER_ENHANCER, 241, -360, 3},
        {"sharpen", MOTIONINTERP_FILTER_ENHANCER, 51, 0, 0.1},
        {"input_range", MOTIONINTERP_FILTER_ENHANCER, 2, 1, 1},
        {"output_range", MOTIONINTERP_FILTER_ENHANCER, 2, 1, 1},
        {"input_matrix", MOTIONINTERP_FILTER_ENHANCER, 3, 1, 1},
        {"output_matrix", MOTIONINTERP_FILTER_ENHANCER, 3, 1, 1},
    };
    size_t length = 0;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (keys[i].kind != kind)
            continue;
        const double value = keys[i].least + keys[i].step * fuzz_take(input, keys[i].choices);
        /* Zero stands for the default. */
        length += (size_t)snprintf(text + length, size - length, value ? "%s=%g:" : ":", keys[i].name, value);
    }
}

static Source take_source(Session *session)
{
    FuzzInput *input = session->input;
    Source source = {(int64_t)(session->timestamp + fuzz_take_number(input)), MOTIONINTERP_FRAME_HINTS()};
    source.hints.cut = fuzz_take(input, 3);
    source.hints.fields = fuzz_take(input, 5);
    source.hints.field_order = fuzz_take(input, 4);
    source.hints.tag = (uint64_t)source.timestamp;
    source.seed = fuzz_take(input, 256);
    return source;
}

static MotioninterpStatus push(Session *session, const Source *source)
{
    fuzz_paint(&session->in, source->seed);
    const MotioninterpStatus status =
        motioninterp_filter_push(session->job, &session->in, source->timestamp, &source->hints);
    expect(status != MOTIONINTERP_AGAIN || !session->starved);
    expect(status >= 0 || status == MOTIONINTERP_ERR_TIMESTAMP ||
           (status == MOTIONINTERP_ERR_STATE && session->flushed));
    if (status == MOTIONINTERP_OK) {
        session->timestamp = (uint64_t)source->timestamp;
        session->starved = false;
    }
    return status;
}

static uint64_t hash_of(const MotioninterpPicture *picture)
{
    uint64_t hash = 0;
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES; plane++) {
        size_t row_bytes;
        const size_t size = motioninterp_picture_plane_size(picture, plane, &row_bytes) * row_bytes;
        for (size_t i = 0; i < size; i++)
            hash = hash * 257 + ((const uint8_t *)picture->data[plane])[i];
    }
    return hash;
}

static bool is_in(const MotioninterpRange *range, int64_t index)
{
    return index >= range->first && (!range->count || index - range->first < range->count);
}

static MotioninterpStatus pull(Session *session)
{
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status = motioninterp_filter_pull(session->job, &session->out, &info);
    expect(status == MOTIONINTERP_OK || (status == MOTIONINTERP_AGAIN && !session->flushed) ||
           (status == MOTIONINTERP_END && (session->flushed || session->range.count)));
    session->starved = status == MOTIONINTERP_AGAIN;
    if (status != MOTIONINTERP_OK)
        return status;
    expect(is_in(&session->range, info.index) && session->count < MOST_OUTPUTS);
    expect(!session->count || info.index > session->outputs[session->count - 1].info.index);
    session->outputs[session->count++] = (Output){info, hash_of(&session->out)};
    return status;
}

static void flush(Session *session)
{
    expect(motioninterp_filter_flush(session->job) == MOTIONINTERP_OK);
    session->flushed = true;
}

static void start_again(Session *session, MotioninterpRange range)
{
    session->range = range;
    session->starved = session->flushed = false;
    session->count = 0;
}

static bool seek(Session *session, MotioninterpRange range)
{
    const bool accepted = motioninterp_filter_seek(session->job, &range) == MOTIONINTERP_OK;
    if (accepted)
        start_again(session, range);
    return accepted;
}

static MotioninterpRange take_range(FuzzInput *input)
{
    MotioninterpRange range = MOTIONINTERP_RANGE(.first = (int64_t)fuzz_take_number(input));
    range.count = (int64_t)fuzz_take_number(input);
    return range;
}

static void make_any_call(Session *session)
{
    const uint32_t call = fuzz_take(session->input, 8);
    if (call < 3) {
        const Source source = take_source(session);
        push(session, &source);
    } else if (call < 5) {
        pull(session);
    } else if (call == 5) {
        flush(session);
    } else if (call == 6) {
        expect(motioninterp_filter_reset(session->job) == MOTIONINTERP_OK);
        start_again(session, (MotioninterpRange){0});
    } else {
        MotioninterpRange range = take_range(session->input);
        range.origin = (int64_t)session->timestamp;
        if (seek(session, range))
            session->timestamp = (uint64_t)session->range.start_timestamp - fuzz_take_number(session->input);
    }
}

/* It pulls after every push. Returns how many frames the job took. */
static int play_whole(Session *session, Source *film, int length)
{
    const FuzzInput frames = *session->input;
    int count = 0;
    for (int i = 0; i < length; i++) {
        if (session->input->size == 0)
            *session->input = frames;
        film[count] = take_source(session);
        count += push(session, &film[count]) == MOTIONINTERP_OK;
        while (pull(session) == MOTIONINTERP_OK) {
        }
    }
    flush(session);
    while (pull(session) == MOTIONINTERP_OK) {
    }
    return count;
}

/* It pulls only when it must. */
static void play_range(Session *session, const Source *film, int count)
{
    int next = count - 1;
    while (next > 0 && film[next].timestamp > session->range.start_timestamp)
        next--;
    next = next > (int)session->range.preroll ? next - (int)session->range.preroll : 0;
    do {
        MotioninterpStatus status = MOTIONINTERP_OK;
        while (next < count && (status = push(session, &film[next])) == MOTIONINTERP_OK)
            next++;
        expect(status >= 0);
        if (next == count)
            flush(session);
    } while (pull(session) != MOTIONINTERP_END);
}

static void compare_a_range(Session *session)
{
    static Source film[MOST_FRAMES];
    static Output whole[MOST_OUTPUTS];
    const int length = 1 + (int)fuzz_take(session->input, MOST_FRAMES);
    MotioninterpRange range = take_range(session->input);
    const int count = play_whole(session, film, length), outputs = session->count;
    memcpy(whole, session->outputs, sizeof whole);
    range.origin = film[0].timestamp;
    if (!count || !seek(session, range))
        return;
    play_range(session, film, count);
    const Output *got = session->outputs;
    for (const Output *wanted = whole; wanted < whole + outputs; wanted++) {
        if (!is_in(&range, wanted->info.index))
            continue;
        expect(got < session->outputs + session->count && got->hash == wanted->hash);
        expect(got->info.index == wanted->info.index && got->info.timestamp == wanted->info.timestamp &&
               got->info.kind == wanted->info.kind && got->info.tag == wanted->info.tag);
        got++;
    }
    expect(got == session->outputs + session->count);
}

void fuzz_restorer(MotioninterpContext *context, MotioninterpFilterKind kind, FuzzInput *input)
{
    char settings[512];
    MotioninterpFilterOptions setup =
        MOTIONINTERP_FILTER_OPTIONS(kind, fuzz_take_format(input), .settings = settings);
    setup.depth = 8 + fuzz_take(input, 9);
    setup.width = 1 + fuzz_take(input, 40);
    setup.height = 1 + fuzz_take(input, 24);
    setup.input_rate = fuzz_take_rational(input);
    setup.time_base = fuzz_take_rational(input);
    take_settings(input, kind, settings, sizeof settings);
    expect(motioninterp_filter_check(kind, settings, NULL) == MOTIONINTERP_OK);
    if (kind != MOTIONINTERP_FILTER_DEINTERLACER)
        setup.input_rate = setup.time_base = (MotioninterpRational){0};

    Session session = {input};
    if (motioninterp_filter_create(context, &setup, &session.job) != MOTIONINTERP_OK) {
        expect(kind == MOTIONINTERP_FILTER_DEINTERLACER); /* for its rates */
        return;
    }
    session.in = session.out =
        (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = setup.format, .depth = setup.depth,
                                                  .width = setup.width, .height = setup.height);
    fuzz_picture_alloc(&session.in);
    fuzz_picture_alloc(&session.out);
    if (fuzz_take(input, 2)) {
        compare_a_range(&session);
    } else {
        for (int i = 0; i < MOST_CALLS && input->size > 0; i++)
            make_any_call(&session);
    }
    fuzz_picture_free(&session.in);
    fuzz_picture_free(&session.out);
    motioninterp_filter_destroy(session.job);
}
