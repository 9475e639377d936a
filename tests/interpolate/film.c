#include "tests/interpolate/film.h"

#include <stdlib.h>

void film_add(Film *film, int64_t timestamp, int shot, int position)
{
    require(film->count < FILM_FRAMES);
    film->frames[film->count++] = (FilmFrame){timestamp, shot, position, MOTIONINTERP_CUT_DETECT};
}

Film film_of_levels(const int *levels, int count)
{
    Film film = {0};
    for (int i = 0; i < count; i++)
        film_add(&film, i, FLAT_SHOT, levels[i]);
    return film;
}

static int lattice(int shot, int x, int y)
{
    TestRandom random = {(uint64_t)shot << 40 | (uint64_t)x << 20 | (uint64_t)y};
    return (int)(test_random(&random) % 256);
}

/* Random values every four pixels, joined linearly. */
static int texture(int shot, int x, int y)
{
    const int u = x % 4, v = y % 4;
    const int top = (4 - u) * lattice(shot, x / 4, y / 4) + u * lattice(shot, x / 4 + 1, y / 4);
    const int bottom = (4 - u) * lattice(shot, x / 4, y / 4 + 1) + u * lattice(shot, x / 4 + 1, y / 4 + 1);
    return ((4 - v) * top + v * bottom) / 16;
}

void film_paint(const MotioninterpPicture *picture, FilmFrame frame)
{
    const int left = (1 << 16) - frame.position;
    for (int y = 0; y < (int)picture->height; y++) {
        for (int x = 0; x < (int)picture->width; x++)
            test_set_sample(picture, 0, x, y,
                            frame.shot == FLAT_SHOT ? frame.position : texture(frame.shot, left + x, y));
    }
}

uint64_t film_hash(const MotioninterpPicture *picture)
{
    return test_hash_picture(0, picture);
}

FilmOptions film_blend_options(MotioninterpRational input_rate, MotioninterpRational output_rate)
{
    return (FilmOptions)MOTIONINTERP_INTERPOLATOR_OPTIONS(.width = 8, .height = 2, .input_rate = input_rate,
                                                          .output_rate = output_rate,
                                                          .mi_mode = MOTIONINTERP_MI_BLEND,
                                                          .scd = MOTIONINTERP_SCD_NONE);
}

static void record_decision(void *opaque, const MotioninterpDecision *decision)
{
    Take *take = opaque;
    require(take->decision_count < FILM_FRAMES && decision->struct_size == sizeof *decision);
    take->decisions[take->decision_count++] = *decision;
}

Projector *projector_open(FilmOptions options, bool decisions)
{
    MotioninterpContext *context = test_context();
    Projector *projector = calloc(1, sizeof *projector);
    require(projector);
    options.format = MOTIONINTERP_FORMAT_GRAY;
    options.on_decision = decisions ? record_decision : NULL;
    options.decision_opaque = &projector->take;
    projector->in = projector->out =
        (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = options.format, .width = options.width,
                                                  .height = options.height);
    assert_ok(context, motioninterp_picture_alloc(context, &projector->in));
    assert_ok(context, motioninterp_picture_alloc(context, &projector->out));
    assert_ok(context, motioninterp_interpolator_create(context, &options, &projector->interpolator));
    return projector;
}

void projector_close(Projector *projector)
{
    motioninterp_interpolator_destroy(projector->interpolator);
    motioninterp_picture_free(&projector->in);
    motioninterp_picture_free(&projector->out);
    free(projector);
}

MotioninterpStatus projector_push(Projector *projector, const Film *film, int index)
{
    const FilmFrame frame = film->frames[index];
    const MotioninterpFrameHints hints =
        MOTIONINTERP_FRAME_HINTS(.cut = frame.hint, .tag = (uint64_t)index, .duration = frame.duration,
                                 .fields = frame.fields);
    film_paint(&projector->in, frame);
    const MotioninterpStatus status =
        motioninterp_interpolator_push(projector->interpolator, &projector->in, frame.timestamp, &hints);
    projector->pushed += status == MOTIONINTERP_OK;
    return status;
}

static MotioninterpStatus record(Projector *projector, MotioninterpStatus status, MotioninterpFrameInfo info)
{
    if (status == MOTIONINTERP_AGAIN || status == MOTIONINTERP_END)
        return status;
    assert_ok(test_context(), status);
    require(projector->take.count < TAKE_FRAMES);
    projector->take.frames[projector->take.count++] = (TakeFrame){
        info, film_hash(&projector->out), test_sample(&projector->out, 0, 0, 0), projector->pushed};
    return status;
}

MotioninterpStatus projector_pull(Projector *projector)
{
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status =
        motioninterp_interpolator_pull(projector->interpolator, &projector->out, &info);
    return record(projector, status, info);
}

MotioninterpStatus projector_pull_at(Projector *projector, MotioninterpMoment moment)
{
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status =
        motioninterp_interpolator_pull_at(projector->interpolator, &moment, &projector->out, &info);
    return record(projector, status, info);
}

MotioninterpStatus projector_drain(Projector *projector)
{
    MotioninterpStatus status;
    while ((status = projector_pull(projector)) == MOTIONINTERP_OK)
        continue;
    return status;
}

/* With `random`, it pushes until the interpolator is full about as often as it pulls first. */
static void run_from(Projector *projector, const Film *film, int next, TestRandom *random)
{
    bool must_fit = false;
    while (next < film->count) {
        const MotioninterpStatus pushed = projector_push(projector, film, next);
        if (pushed != MOTIONINTERP_AGAIN || must_fit) {
            assert_ok(test_context(), pushed);
            next++;
        }
        MotioninterpStatus pulled = MOTIONINTERP_OK;
        if (!random || test_random(random) % 4 == 0)
            pulled = projector_drain(projector);
        else if (pushed == MOTIONINTERP_AGAIN)
            pulled = projector_pull(projector);
        if (pulled == MOTIONINTERP_END)
            return;
        must_fit = pulled == MOTIONINTERP_AGAIN;
    }
    assert_ok(test_context(), motioninterp_interpolator_flush(projector->interpolator));
    assert_int_equal(projector_drain(projector), MOTIONINTERP_END);
}

static void begin_take(Projector *projector)
{
    assert_ok(test_context(), motioninterp_interpolator_reset(projector->interpolator));
    projector->take.count = projector->take.decision_count = projector->pushed = 0;
}

const Take *projector_run(Projector *projector, const Film *film)
{
    begin_take(projector);
    run_from(projector, film, 0, NULL);
    return &projector->take;
}

const Take *projector_run_at(Projector *projector, const Film *film, const MotioninterpMoment *moments,
                             int count)
{
    begin_take(projector);
    bool flushed = false;
    while (projector->take.count < count) {
        const MotioninterpStatus status = projector_pull_at(projector, moments[projector->take.count]);
        if (status == MOTIONINTERP_END)
            break;
        if (status == MOTIONINTERP_OK)
            continue;
        require(!flushed);
        flushed = projector->pushed == film->count;
        assert_ok(test_context(), flushed ? motioninterp_interpolator_flush(projector->interpolator)
                                          : projector_push(projector, film, projector->pushed));
    }
    return &projector->take;
}

static void serve(Projector *projector, const Film *film, int n)
{
    const MotioninterpMoment moment = MOTIONINTERP_MOMENT(.frames = n);
    projector->take.count = n;
    for (uint32_t pushes = 0;; pushes++) {
        MotioninterpNeeds needs = MOTIONINTERP_NEEDS();
        assert_ok(test_context(), motioninterp_interpolator_needs(projector->interpolator, &moment, &needs));
        assert_int_equal(projector_pull_at(projector, moment),
                         needs.missing < 0 ? MOTIONINTERP_OK : MOTIONINTERP_AGAIN);
        if (needs.missing < 0)
            return;
        require(pushes < needs.count && needs.missing >= needs.first &&
                needs.missing < needs.first + needs.count);
        assert_ok(test_context(), projector_push(projector, film, (int)needs.missing));
    }
}

const Take *projector_serve(Projector *projector, const Film *film, int count, int shuffle,
                            TestRandom *random)
{
    begin_take(projector);
    int order[TAKE_FRAMES];
    require(count <= TAKE_FRAMES);
    for (int n = 0; n < count; n++) {
        const int other = test_random_range(random, n / shuffle * shuffle, n);
        order[n] = n;
        order[n] = order[other];
        order[other] = n;
    }
    for (int i = 0; i < count; i++)
        serve(projector, film, order[i]);
    projector->take.count = count;
    return &projector->take;
}

void projector_run_range(Projector *projector, const Film *film, int64_t first, int64_t count,
                         TestRandom *random)
{
    MotioninterpRange range =
        MOTIONINTERP_RANGE(.origin = film->frames[0].timestamp, .first = first, .count = count);
    assert_ok(test_context(), motioninterp_interpolator_seek(projector->interpolator, &range));
    int last = film->count - 1;
    while (film->frames[last].timestamp > range.start_timestamp)
        last--;
    run_from(projector, film, mip_max(0, last - (int)range.preroll), random);
}

void assert_same_frames(const Take *a, const Take *b)
{
    assert_int_equal(a->count, b->count);
    for (int i = 0; i < a->count; i++) {
        const TakeFrame *left = &a->frames[i], *right = &b->frames[i];
        if (left->hash != right->hash || left->info.index != right->info.index ||
            left->info.kind != right->info.kind || left->info.tag != right->info.tag ||
            left->info.position != right->info.position)
            fail_msg("frame %d differs: kind %u at %g against kind %u at %g", i, left->info.kind,
                     left->info.position, right->info.kind, right->info.position);
    }
}

void projector_check_ranges(Projector *projector, const Film *film, int longest, TestRandom *random)
{
    const Take whole = *projector_run(projector, film);
    Take *joined = &projector->take;
    joined->count = joined->decision_count = 0;
    for (int first = 0; first < whole.count;) {
        const int count = test_random_range(random, 1, longest);
        /* An open range at the end also covers the source frames after the last output frame. */
        projector_run_range(projector, film, first, first + count < whole.count ? count : 0, random);
        first += count;
    }
    assert_same_frames(&whole, joined);
    assert_int_equal(whole.decision_count, joined->decision_count);
    assert_memory_equal(whole.decisions, joined->decisions,
                        (size_t)whole.decision_count * sizeof *whole.decisions);
}
