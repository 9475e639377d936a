/* The window and the timeline against stand-ins for storing, analysing and drawing. Their "frames"
 * are hashes of all that the real ones may read, for every reach, and they fail on a stale slot. That makes
 * thousands of random sources and ranges cheap. */
#include <string.h>

#include "interpolate/shutter.h"
#include "tests/interpolate/film.h"
#include "tests/support/wrap.h"

typedef struct Slot {
    uint64_t frame;
    uint64_t pair;     /* what the two frames alone give; 0 if not analysed */
    uint64_t analysis; /* that, and the history */
    uint64_t earlier;
} Slot;

static struct {
    MipReach reach;
    bool has_poses;
    Slot slots[256];
    uint64_t exposed;
    int exposed_weight;
    int ring_slots, last_loaded;
    int analyses, repeated_analyses, comparisons, verdicts, loads_out_of_order;
} fake;

static uint64_t mix(uint64_t a, uint64_t b)
{
    return ((a << 23 | a >> 41) ^ b) * 0x9e3779b97f4a7c15U + 1;
}

static uint64_t analysis_of(MipPair pair)
{
    const Slot *slot = &fake.slots[pair.later];
    require(slot->pair && slot->earlier == fake.slots[pair.earlier].frame);
    return slot->analysis;
}

static void write_hash(const MotioninterpPicture *picture, uint64_t hash)
{
    memcpy(picture->data[0], &hash, sizeof hash);
}

WRAP(void, mip_interpolate_plan, (MipInterpolatePlan * plan, const FilmOptions *options))
{
    real_mip_interpolate_plan(plan, options);
    plan->window.reach = fake.reach;
    fake.ring_slots = mip_window_slots(&plan->window);
    require(fake.ring_slots <= (int)MIP_COUNT(fake.slots));
    fake.last_loaded = fake.ring_slots - 1;
    fake.analyses = fake.repeated_analyses = fake.comparisons = fake.verdicts = fake.loads_out_of_order = 0;
}

WRAP(void, mip_frames_load, (MipFrameStore * store, int slot, const MotioninterpPicture *picture))
{
    (void)store;
    require(slot >= 0 && slot < fake.ring_slots);
    fake.loads_out_of_order += slot != (fake.last_loaded + 1) % fake.ring_slots;
    fake.last_loaded = slot;
    fake.slots[slot] = (Slot){.frame = film_hash(picture)};
}

WRAP(void, mip_frames_copy, (MipFrameStore * store, int slot, const MotioninterpPicture *picture))
{
    (void)store;
    write_hash(picture, fake.slots[slot].frame);
}

WRAP(MipDifference, mip_frames_difference,
     (const MipFrameStore *store, int earlier, int later, int tolerance))
{
    (void)store, (void)tolerance;
    fake.comparisons++;
    return (MipDifference){.slight = fake.slots[earlier].frame == fake.slots[later].frame};
}

WRAP(MipPose, mip_frames_pose, (const MipFrameStore *store, int before, int frame, int after))
{
    (void)store;
    const uint64_t hash =
        mix(mix(fake.slots[before].frame, fake.slots[frame].frame), fake.slots[after].frame);
    if (!fake.has_poses || fake.slots[before].frame == fake.slots[after].frame)
        return MIP_POSE_NONE;
    if (fake.slots[before].frame == fake.slots[frame].frame)
        return MIP_POSE_ENDS;
    return fake.slots[after].frame == fake.slots[frame].frame || hash >> 63 ? MIP_POSE_BEGINS : MIP_POSE_ENDS;
}

static void analyse(void *owner, MipPair pair)
{
    (void)owner;
    const Slot *earlier = &fake.slots[pair.earlier];
    Slot *slot = &fake.slots[pair.later];
    require(earlier->pair || !pair.has_previous);
    fake.repeated_analyses += slot->pair != 0;
    slot->earlier = earlier->frame;
    slot->pair = mix(earlier->frame, slot->frame);
    slot->analysis = mix(slot->pair, fake.reach.history && pair.has_previous ? earlier->pair : 0);
    fake.analyses++;
}

static bool is_cut(void *owner, MipPair pair)
{
    (void)owner;
    fake.verdicts++;
    return pair.hint ? pair.hint == MOTIONINTERP_CUT_FORCE : analysis_of(pair) % 7 == 0;
}

WRAP(bool, mip_analyser_is_cut, (const MipAnalyser *analyser, MipPair pair))
{
    (void)analyser;
    return is_cut(NULL, pair);
}

WRAP(MipPairHooks, mip_analyser_hooks, (MipAnalyser * analyser))
{
    return (MipPairHooks){analyser, analyse, is_cut};
}

static uint64_t drawing_of(const MipDrawRequest *draw)
{
    require(draw->t >= 0 && draw->t <= MIP_T_ONE);
    uint64_t hash = mix(mix(analysis_of(draw->pair), (uint64_t)draw->t), draw->later_at_cut);
    for (int i = 0; i < draw->before_count; i++) {
        require(draw->before[i].pair.later == (i ? draw->before[i - 1].pair : draw->pair).earlier);
        hash = mix(mix(hash, analysis_of(draw->before[i].pair)), (uint64_t)draw->before[i].span);
    }
    for (int i = 0; i < draw->after_count; i++) {
        require(draw->after[i].pair.earlier == (i ? draw->after[i - 1].pair : draw->pair).later);
        hash = mix(mix(hash, analysis_of(draw->after[i].pair)), (uint64_t)draw->after[i].span);
    }
    return hash;
}

WRAP(void, mip_draw, (MipDrawing * drawing, const MipDrawRequest *draw, const MotioninterpPicture *picture))
{
    (void)drawing;
    write_hash(picture, drawing_of(draw));
}

WRAP(MipPace, mip_shutter_pace, (const MipShutter *shutter, MipPair pair))
{
    (void)shutter;
    return (MipPace){(uint32_t)(analysis_of(pair) >> 55), analysis_of(pair) % 11 == 0};
}

WRAP(void, mip_shutter_expose,
     (const MipShutter *shutter, const MipDrawRequest *draw, int weight, bool is_first))
{
    (void)shutter;
    require(weight > 0 && !is_cut(NULL, draw->pair));
    fake.exposed = mix(mix(is_first ? 0 : fake.exposed, drawing_of(draw)), (uint64_t)weight);
    fake.exposed_weight = (is_first ? 0 : fake.exposed_weight) + weight;
}

WRAP(void, mip_shutter_develop, (const MipShutter *shutter, int weight, const MotioninterpPicture *picture))
{
    (void)shutter;
    require(weight == fake.exposed_weight && weight <= MIP_MOST_EXPOSURE);
    write_hash(picture, fake.exposed);
}

/* Repeats at random, or as padding from one rate to another, whose phase an edit may break. */
static int next_position(TestRandom *random, int position, int repeats, int *phase)
{
    static const int paddings[][2] = {{4, 5}, {5, 6}, {2, 5}, {2, 3}, {3, 5}};
    if (repeats >= 0)
        return position + (test_random_range(random, 0, 9) >= repeats);
    const int *padding = paddings[-repeats - 1];
    *phase += padding[0] + (test_random(random) % 16 == 0 ? test_random_range(random, 0, padding[1]) : 0);
    position += *phase >= padding[1];
    *phase %= padding[1];
    return position;
}

/* About 24 frames a second in milliseconds, with jitter, bursts, gaps, repeats and hints. */
static Film random_film(TestRandom *random)
{
    Film film = {0};
    const int count = test_random_range(random, 1, test_random(random) % 4 ? 50 : 120);
    const int repeats = test_random_range(random, -5, 8),
              unrest = test_random_range(random, 0, repeats < 0 ? 1 : 12);
    int64_t microseconds = test_random_range(random, 0, 5000);
    for (int position = 0, phase = 0; film.count < count;
         position = next_position(random, position, repeats, &phase)) {
        film_add(&film, microseconds / 1000 - 2, 1, position);
        if (test_random(random) % (repeats < 0 ? 40 : 12) == 0)
            film.frames[film.count - 1].hint = (MotioninterpCut)test_random_range(random, 1, 2);
        static const int odd_steps[] = {1000, 1000, 3000, 17000, 83417, 310000};
        microseconds +=
            test_random_range(random, 0, 19) < unrest ? odd_steps[test_random(random) % 6] : 41708;
    }
    return film;
}

static FilmOptions random_options(TestRandom *random)
{
    static const MotioninterpRational rates[] = {{60000, 1001}, {60, 1}, {24000, 1001},
                                                 {25, 1},       {7, 1},  {2, 1}};
    FilmOptions options = film_blend_options((MotioninterpRational){0, 0}, rates[test_random(random) % 6]);
    options.height = 1;
    options.time_base = (MotioninterpRational){1, 1000};
    if (test_random(random) % 3)
        options.input_rate = (MotioninterpRational){24000, 1001};
    options.max_gap = 0.2;
    options.dedupe = test_random(random) % 2;
    options.max_repeats = (uint32_t)test_random_range(random, 0, 4);
    options.cadence = test_random(random) % 3 ? 0 : MOTIONINTERP_TOGGLE_OFF;
    options.shutter = test_random(random) % 3 ? 0 : 90 * test_random_range(random, 1, 4);
    fake.has_poses = test_random(random) % 2;
    return options;
}

static MipReach nth_reach(int n)
{
    return (MipReach){n % 3, n / 3 % 3, n / 9 % 2};
}

static void ranges_join_at_every_reach(void **state)
{
    (void)state;
    TestRandom random = {1};
    for (int i = 0; i < 3000; i++) {
        fake.reach = nth_reach(i);
        const Film film = random_film(&random);
        const bool decisions = test_random(&random) % 2;
        Projector *projector = projector_open(random_options(&random), decisions);
        projector_check_ranges(projector, &film, i % 4 ? 3 : 200, &random);
        assert_int_equal(projector->take.decision_count, decisions ? film.count : 0);
        projector_close(projector);
    }
}

static void moments_on_the_grid_give_the_pulled_frames(void **state)
{
    (void)state;
    TestRandom random = {2};
    for (int i = 0; i < 1000; i++) {
        fake.reach = nth_reach(i);
        const Film film = random_film(&random);
        Projector *projector = projector_open(random_options(&random), false);
        Take chosen = *projector_run(projector, &film);
        MotioninterpMoment moments[TAKE_FRAMES];
        int count = 0;
        for (int n = test_random_range(&random, 0, 2); n < chosen.count;
             n += test_random_range(&random, 1, i % 9 + 1)) {
            moments[count] =
                (MotioninterpMoment)MOTIONINTERP_MOMENT(.timestamp = film.frames[0].timestamp, .frames = n);
            chosen.frames[count++] = chosen.frames[n];
        }
        chosen.count = count;
        assert_same_frames(&chosen, projector_run_at(projector, &film, moments, count));
        projector_close(projector);
    }
}

/* A random film whose timestamps count its frames. */
static FilmOptions numbered_options(TestRandom *random, Film *film)
{
    *film = random_film(random);
    for (int i = 0; i < film->count; i++)
        film->frames[i].timestamp = i;
    FilmOptions options = random_options(random);
    options.time_base = (MotioninterpRational){0, 0};
    options.input_rate = (MotioninterpRational){24000, 1001};
    return options;
}

/* Half of the source frames' pairs hold no frame of the first grid, and are analysed only when asked for. */
static void moments_off_the_grid_give_the_frames_of_a_finer_one(void **state)
{
    (void)state;
    TestRandom random = {3};
    for (int i = 0; i < 500; i++) {
        fake.reach = nth_reach(i);
        Film film;
        FilmOptions options = numbered_options(&random, &film);
        options.output_rate = (MotioninterpRational){48, 1};
        Projector *fine = projector_open(options, false);
        Take expected = *projector_run(fine, &film);
        projector_close(fine);
        options.output_rate = (MotioninterpRational){12, 1};
        MotioninterpMoment moments[TAKE_FRAMES];
        for (int n = 0; n < expected.count; n++) {
            moments[n] = (MotioninterpMoment)MOTIONINTERP_MOMENT(.speed = 0.25F, .frames = n / 4.0);
            expected.frames[n].info.index /= 4;
        }
        Projector *coarse = projector_open(options, false);
        assert_same_frames(&expected, projector_run_at(coarse, &film, moments, expected.count));
        projector_close(coarse);
    }
}

static void random_access_gives_the_frames_of_the_stream(void **state)
{
    (void)state;
    TestRandom random = {4};
    for (int i = 0; i < 1500; i++) {
        fake.reach = nth_reach(i);
        Film film;
        FilmOptions options = numbered_options(&random, &film);
        Projector *stream = projector_open(options, false);
        const Take whole = *projector_run(stream, &film);
        projector_close(stream);
        options.source_frames = film.count;
        options.shuffle = 1;
        Projector *server = projector_open(options, false);
        assert_same_frames(&whole,
                           projector_serve(server, &film, whole.count, i % 2 ? 8 : TAKE_FRAMES, &random));
        assert_int_equal(
            projector_pull_at(server, (MotioninterpMoment)MOTIONINTERP_MOMENT(.frames = whole.count)),
            MOTIONINTERP_END);
        projector_close(server);
    }
}

/* The reaches are those without history. With it, a pair that was first analysed only as another's past is
 * analysed again. */
static void shuffled_requests_do_no_work_twice(void **state)
{
    (void)state;
    TestRandom random = {5};
    for (int i = 0; i < 600; i++) {
        fake.reach = nth_reach(i % 9);
        Film film;
        FilmOptions options = numbered_options(&random, &film);
        Projector *stream = projector_open(options, false);
        const int count = projector_run(stream, &film)->count;
        projector_close(stream);
        options.source_frames = film.count;
        Projector *server = projector_open(options, false);
        projector_serve(server, &film, count, 1, &random);
        const int pushed = server->pushed, comparisons = fake.comparisons;
        assert_in_range(pushed, 1, film.count);
        projector_serve(server, &film, count, 8, &random);
        assert_int_equal(server->pushed, pushed);
        assert_int_equal(fake.comparisons, 2 * comparisons);
        if (!fake.has_poses)
            assert_int_equal(fake.repeated_analyses, 0);
        projector_close(server);
    }
}

static void no_frame_comes_later_than_the_latency_says(void **state)
{
    (void)state;
    TestRandom random = {6};
    for (int i = 0; i < 1000; i++) {
        fake.reach = nth_reach(i);
        Film film;
        const FilmOptions options = numbered_options(&random, &film);
        Projector *projector = projector_open(options, false);
        uint32_t latency;
        assert_ok(test_context(), motioninterp_interpolator_latency(projector->interpolator, &latency));
        const Take *take = projector_run(projector, &film);
        for (int n = 0; n < take->count; n++) {
            const int64_t closes = (720 * n + (int64_t)options.shutter) * 24000 * options.output_rate.den /
                                   (720 * 1001 * (int64_t)options.output_rate.num);
            assert_true(take->frames[n].pushed <= closes + 1 + latency);
        }
        if (!options.dedupe)
            assert_int_equal(latency, 1 + fake.reach.after);
        projector_close(projector);
    }
}

static Film steady_film(int count)
{
    Film film = {0};
    for (int i = 0; i < count; i++)
        film_add(&film, i, 1, i);
    return film;
}

static Projector *open_at_rate(int output_rate)
{
    return projector_open(
        film_blend_options((MotioninterpRational){100, 1}, (MotioninterpRational){output_rate, 1}), false);
}

static void one_frame_may_be_pushed_ahead(void **state)
{
    (void)state;
    const Film film = steady_film(30);
    for (int i = 0; i < 18; i++) {
        fake.reach = nth_reach(i);
        Projector *projector = open_at_rate(250);
        for (int next = 0; next < film.count; next += 2) {
            assert_ok(test_context(), projector_push(projector, &film, next));
            assert_ok(test_context(), projector_push(projector, &film, next + 1));
            assert_int_equal(fake.analyses, next + 1);
            while (motioninterp_interpolator_pull(projector->interpolator, &projector->out, NULL) ==
                   MOTIONINTERP_OK)
                continue;
        }
        assert_int_equal(fake.ring_slots, fake.reach.history + fake.reach.before + fake.reach.after + 3);
        assert_int_equal(fake.loads_out_of_order, 0);
        assert_int_equal(fake.verdicts, 0);
        projector_close(projector);
    }
}

static void only_needed_pairs_are_analysed(void **state)
{
    (void)state;
    const Film film = steady_film(100);
    fake.reach = (MipReach){2, 1, 1};
    Projector *projector = open_at_rate(50);
    assert_int_equal(projector_run(projector, &film)->count, 50);
    assert_int_equal(fake.analyses, 0);
    projector_close(projector);

    projector = open_at_rate(200);
    MotioninterpRange range = MOTIONINTERP_RANGE(.first = 101, .count = 1);
    assert_ok(test_context(), motioninterp_interpolator_seek(projector->interpolator, &range));
    for (int i = 0; i < film.count; i++) {
        assert_ok(test_context(), projector_push(projector, &film, i));
        projector_drain(projector);
    }
    assert_int_equal(projector->take.count, 1);
    assert_int_equal(fake.analyses, 5);
    projector_close(projector);
}

static void nothing_reaches_across_a_gap(void **state)
{
    (void)state;
    fake.reach = (MipReach){2, 2, 1};
    Film film = steady_film(12);
    for (int i = 4; i < film.count; i++)
        film.frames[i].timestamp += i < 8 ? 201 : 402;
    Projector *projector = open_at_rate(200);
    const Take before = *projector_run(projector, &film);
    for (int i = 0; i < film.count; i++)
        film.frames[i].shot += i < 4 || i >= 8;
    const Take *after = projector_run(projector, &film);
    for (int n = 0; n < before.count; n++)
        assert_int_equal(before.frames[n].hash == after->frames[n].hash, n >= 2 * 205 && n < 2 * 410);
    projector_close(projector);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest timeline[] = {
        cmocka_unit_test(ranges_join_at_every_reach),
        cmocka_unit_test(moments_on_the_grid_give_the_pulled_frames),
        cmocka_unit_test(moments_off_the_grid_give_the_frames_of_a_finer_one),
        cmocka_unit_test(random_access_gives_the_frames_of_the_stream),
        cmocka_unit_test(shuffled_requests_do_no_work_twice),
        cmocka_unit_test(no_frame_comes_later_than_the_latency_says),
        cmocka_unit_test(one_frame_may_be_pushed_ahead),
        cmocka_unit_test(only_needed_pairs_are_analysed),
        cmocka_unit_test(nothing_reaches_across_a_gap),
    };
    return RUN_SUITE(timeline, argc, argv);
}
