/* Every public function with null handles and pointers, and every struct that can grow with the sizes that
 * older, newer and careless callers give it. Each job's own suite tests its values. */
#include <stdlib.h>
#include <string.h>

#include "tests/support/pictures.h"

enum { SIDE = 33, POISON = 0xa7, TAIL = 16 };

static struct {
    MotioninterpContext *context;
    TestPicture grey, other, rgb;
    MotioninterpInterpolator *interpolator, *server;
    MotioninterpAdm *adm;
    MotioninterpDemosaic *demosaic;
    MotioninterpSearch *search;
    MotioninterpFlow *flow;
    MotioninterpDeinterlacer *deinterlacer;
    MotioninterpDenoiser *denoiser;
    MotioninterpEnhancer *enhancer;
    MotioninterpFilter *filter;
    MotioninterpVector vectors[9];
    MotioninterpSearchRequest request;
    uint8_t confidence[SIDE * SIDE];
    MotioninterpMessage error;
} w;

static const MotioninterpInterpolatorOptions interpolator_options =
    MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = SIDE, .height = SIDE,
                                      .input_rate = {1, 1}, .output_rate = {1, 1},
                                      .mi_mode = MOTIONINTERP_MI_BLEND);
static const MotioninterpMoment first_moment = MOTIONINTERP_MOMENT();
static const MotioninterpAdmOptions adm_options =
    MOTIONINTERP_ADM_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = SIDE, .height = SIDE);
static const MotioninterpDemosaicOptions demosaic_options =
    MOTIONINTERP_DEMOSAIC_OPTIONS(.width = SIDE, .height = SIDE, .pattern = MOTIONINTERP_BAYER_RGGB,
                                  .method = MOTIONINTERP_DEMOSAIC_BILINEAR);
static const MotioninterpSearchOptions search_options =
    MOTIONINTERP_SEARCH_OPTIONS(.width = SIDE, .height = SIDE);
static const MotioninterpFlowOptions flow_options =
    MOTIONINTERP_FLOW_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = SIDE, .height = SIDE);
static const MotioninterpFlowField flow_field = MOTIONINTERP_FLOW_FIELD(.confidence = w.confidence);
static const MotioninterpDeinterlacerOptions deinterlacer_options =
    MOTIONINTERP_DEINTERLACER_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = SIDE, .height = SIDE,
                                      .preset = MOTIONINTERP_PRESET_FAST, .input_rate = {1, 1});
static const MotioninterpDenoiserOptions denoiser_options =
    MOTIONINTERP_DENOISER_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = SIDE, .height = SIDE,
                                  .preset = MOTIONINTERP_PRESET_FAST);
static const MotioninterpEnhancerOptions enhancer_options =
    MOTIONINTERP_ENHANCER_OPTIONS(.format = MOTIONINTERP_FORMAT_GRAY, .width = SIDE, .height = SIDE,
                                  .gamma = 2);
static const MotioninterpFilterOptions filter_options =
    MOTIONINTERP_FILTER_OPTIONS(MOTIONINTERP_FILTER_ENHANCER, MOTIONINTERP_FORMAT_GRAY, 8, SIDE, SIDE);
static const MotioninterpFormatInfo grey_layout = MOTIONINTERP_FORMAT_INFO(1, 1, .components = {{0, 0, 1}});

/* The jobs that have the same calls for a stream, with the first size of their options. */
#define RESTORING_JOBS(X) \
    X(deinterlacer, Deinterlacer, 56) X(denoiser, Denoiser, 40) X(enhancer, Enhancer, 88)

static int set_up(void **state)
{
    (void)state;
    w.context = test_context();
    w.grey = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, SIDE, SIDE});
    w.other = test_picture_host((MipShape){MOTIONINTERP_FORMAT_GRAY, 8, SIDE, SIDE});
    w.rgb = test_picture_host((MipShape){MOTIONINTERP_FORMAT_RGB, 8, SIDE, SIDE});
    w.request = (MotioninterpSearchRequest)MOTIONINTERP_SEARCH_REQUEST(.source = &w.grey.view,
                                                                       .reference = &w.other.view,
                                                                       .vectors = w.vectors, .range_x = 1);
    assert_ok(w.context, motioninterp_interpolator_create(w.context, &interpolator_options, &w.interpolator));
    MotioninterpInterpolatorOptions serving = interpolator_options;
    serving.source_frames = 1;
    assert_ok(w.context, motioninterp_interpolator_create(w.context, &serving, &w.server));
    assert_ok(w.context, motioninterp_interpolator_push(w.server, &w.grey.view, 0, NULL));
    assert_ok(w.context, motioninterp_adm_create(w.context, &adm_options, &w.adm));
    assert_ok(w.context, motioninterp_demosaic_create(w.context, &demosaic_options, &w.demosaic));
    assert_ok(w.context, motioninterp_search_create(w.context, &search_options, &w.search));
    assert_ok(w.context, motioninterp_flow_create(w.context, &flow_options, &w.flow));
#define CREATE(job, ...) assert_ok(w.context, motioninterp_##job##_create(w.context, &job##_options, &w.job));
    RESTORING_JOBS(CREATE)
    assert_ok(w.context, motioninterp_filter_create(w.context, &filter_options, &w.filter));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    motioninterp_interpolator_destroy(w.interpolator);
    motioninterp_interpolator_destroy(w.server);
    motioninterp_adm_destroy(w.adm);
    motioninterp_demosaic_destroy(w.demosaic);
    motioninterp_search_destroy(w.search);
    motioninterp_flow_destroy(w.flow);
#define DESTROY(job, ...) motioninterp_##job##_destroy(w.job);
    RESTORING_JOBS(DESTROY)
    motioninterp_filter_destroy(w.filter);
    test_picture_destroy(&w.grey);
    test_picture_destroy(&w.other);
    test_picture_destroy(&w.rgb);
    return 0;
}

#define REFUSED(call) assert_int_equal(motioninterp_##call, MOTIONINTERP_ERR_ARGUMENT)

static void null_handles_are_refused(void **state)
{
    (void)state;
    MotioninterpPicture picture = w.grey.view;
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    REFUSED(context_info(NULL, &(MotioninterpContextInfo){sizeof(MotioninterpContextInfo)}));
    REFUSED(context_wait(NULL));
    REFUSED(picture_alloc(NULL, &picture));
    REFUSED(picture_wait(NULL, &picture));
    REFUSED(picture_copy(NULL, &picture, &w.other.view));
    REFUSED(picture_repack(NULL, &picture, &w.other.view));
    REFUSED(interpolator_create(NULL, &interpolator_options, &(MotioninterpInterpolator *){NULL}));
    REFUSED(interpolator_push(NULL, &picture, 0, NULL));
    REFUSED(interpolator_pull(NULL, &picture, NULL));
    REFUSED(interpolator_pull_at(NULL, &first_moment, &picture, NULL));
    REFUSED(interpolator_needs(NULL, &first_moment, &(MotioninterpNeeds)MOTIONINTERP_NEEDS()));
    REFUSED(interpolator_describe_at(NULL, &first_moment, &(MotioninterpFrameInfo)MOTIONINTERP_FRAME_INFO()));
    REFUSED(interpolator_latency(NULL, &(uint32_t){0}));
    REFUSED(interpolator_flush(NULL));
    REFUSED(interpolator_reset(NULL));
    REFUSED(interpolator_seek(NULL, &(MotioninterpRange){sizeof(MotioninterpRange)}));
    REFUSED(interpolator_between(NULL, &picture, &picture, 0.5, &picture));
    REFUSED(interpolator_motion(NULL, &(MotioninterpMotionField){sizeof(MotioninterpMotionField)}));
    REFUSED(adm_create(NULL, &adm_options, &(MotioninterpAdm *){NULL}));
    REFUSED(adm_score(NULL, &picture, &picture, &scores));
    REFUSED(adm_push(NULL, &picture, &picture));
    REFUSED(adm_pull(NULL, &scores));
    REFUSED(demosaic_create(NULL, &demosaic_options, &(MotioninterpDemosaic *){NULL}));
    REFUSED(demosaic_set_levels(NULL, NULL));
    REFUSED(demosaic_run(NULL, &picture, &w.rgb.view));
    REFUSED(search_create(NULL, &search_options, &(MotioninterpSearch *){NULL}));
    REFUSED(search_grid(NULL, &w.request, &(MotioninterpSearchGrid){sizeof(MotioninterpSearchGrid)}));
    REFUSED(search_run(NULL, &w.request));
    REFUSED(flow_create(NULL, &flow_options, &(MotioninterpFlow *){NULL}));
    REFUSED(flow_run(NULL, &picture, &picture, &flow_field, NULL));
    REFUSED(flow_push(NULL, &picture));
    REFUSED(flow_pull(NULL, &flow_field, NULL));
    REFUSED(flow_reset(NULL));
#define WITHOUT_HANDLE(job, Job, size)                                         \
    REFUSED(job##_create(NULL, &job##_options, &(Motioninterp##Job *){NULL})); \
    REFUSED(job##_push(NULL, &picture, 0, NULL));                              \
    REFUSED(job##_pull(NULL, &picture, NULL));                                 \
    REFUSED(job##_flush(NULL));                                                \
    REFUSED(job##_reset(NULL));                                                \
    REFUSED(job##_seek(NULL, &(MotioninterpRange)MOTIONINTERP_RANGE()));       \
    motioninterp_##job##_destroy(NULL);
    RESTORING_JOBS(WITHOUT_HANDLE)
    WITHOUT_HANDLE(filter, Filter, 0)
#define WITHOUT_LATENCY(job, ...) REFUSED(job##_latency(NULL, &(uint32_t){0}));
    RESTORING_JOBS(WITHOUT_LATENCY)
    REFUSED(filter_timing(NULL, &(MotioninterpFilterTiming)MOTIONINTERP_FILTER_TIMING()));
    assert_null(motioninterp_filter_job(NULL, MOTIONINTERP_FILTER_ENHANCER));
    REFUSED(deinterlacer_skip(NULL, NULL));
    REFUSED(deinterlacer_timing(NULL, &(MotioninterpDeinterlacerTiming)MOTIONINTERP_DEINTERLACER_TIMING()));
    REFUSED(
        deinterlacer_findings(NULL, &(MotioninterpDeinterlacerFindings)MOTIONINTERP_DEINTERLACER_FINDINGS()));
    REFUSED(denoiser_noise(NULL, &(MotioninterpNoise)MOTIONINTERP_NOISE()));
    REFUSED(enhancer_run(NULL, &picture, &w.other.view));
    assert_non_null(strstr(motioninterp_context_error(NULL), "NULL"));
    motioninterp_context_destroy(NULL);
    motioninterp_picture_free(NULL);
    motioninterp_interpolator_destroy(NULL);
    motioninterp_adm_destroy(NULL);
    motioninterp_demosaic_destroy(NULL);
    motioninterp_search_destroy(NULL);
    motioninterp_flow_destroy(NULL);
}

static void null_results_and_texts_are_refused(void **state)
{
    (void)state;
    MotioninterpInterpolatorOptions options = interpolator_options;
    REFUSED(context_create(NULL, NULL, NULL));
    REFUSED(device_count(NULL, NULL));
    REFUSED(rate_parse(NULL, &options.input_rate, NULL));
    REFUSED(rate_parse("25", NULL, NULL));
    REFUSED(interpolator_options_parse(&options, NULL, NULL));
    REFUSED(interpolator_create(w.context, &interpolator_options, NULL));
    REFUSED(adm_create(w.context, &adm_options, NULL));
    REFUSED(demosaic_create(w.context, &demosaic_options, NULL));
    REFUSED(search_create(w.context, &search_options, NULL));
    REFUSED(flow_create(w.context, &flow_options, NULL));
#define WITHOUT_RESULT(job, Job, size)                                             \
    REFUSED(job##_options_parse(&(Motioninterp##Job##Options){size}, NULL, NULL)); \
    REFUSED(job##_latency(w.job, NULL));                                           \
    REFUSED(job##_create(w.context, &job##_options, NULL));
    RESTORING_JOBS(WITHOUT_RESULT)
    REFUSED(filter_create(w.context, &filter_options, NULL));
    REFUSED(format_find(&grey_layout, 8, NULL, NULL, NULL));
    REFUSED(context_options_parse(&(MotioninterpContextOptions)MOTIONINTERP_CONTEXT_OPTIONS(), NULL, NULL));
    assert_int_equal(motioninterp_picture_plane_size(NULL, 0, NULL), 0);
    assert_int_equal(motioninterp_picture_plane_size(&w.grey.view, UINT32_MAX, NULL), 0);
    assert_null(motioninterp_format_name((MotioninterpFormat)1000));
    assert_string_equal(motioninterp_status_name((MotioninterpStatus)-1000), "unknown status");
    assert_string_equal(motioninterp_version(), MOTIONINTERP_VERSION_STRING);
}

/* One place where a struct is passed. Each is a function of the pointer, `s`. */
#define PLACE(name, call)                   \
    static MotioninterpStatus name(void *s) \
    {                                       \
        return motioninterp_##call;         \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses): a type */
#define CREATING_PLACE(name, Handle, job, call)                \
    static MotioninterpStatus name(void *s)                    \
    {                                                          \
        Handle *made = NULL;                                   \
        const MotioninterpStatus status = motioninterp_##call; \
        motioninterp_##job##_destroy(made);                    \
        return status;                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

CREATING_PLACE(new_context, MotioninterpContext, context, context_create(s, &made, &w.error))
CREATING_PLACE(new_interpolator, MotioninterpInterpolator, interpolator,
               interpolator_create(w.context, s, &made))
CREATING_PLACE(new_adm, MotioninterpAdm, adm, adm_create(w.context, s, &made))
CREATING_PLACE(new_demosaic, MotioninterpDemosaic, demosaic, demosaic_create(w.context, s, &made))
CREATING_PLACE(new_search, MotioninterpSearch, search, search_create(w.context, s, &made))
CREATING_PLACE(new_flow, MotioninterpFlow, flow, flow_create(w.context, s, &made))
CREATING_PLACE(new_filter, MotioninterpFilter, filter, filter_create(w.context, s, &made))
PLACE(filter_timing, filter_timing(w.filter, s))
PLACE(filter_option, filter_option(MOTIONINTERP_FILTER_DENOISER, 0, s, &w.error))
PLACE(layout, format_find(s, 8, &(MotioninterpFormat){0}, NULL, &w.error))
PLACE(context_parsed, context_options_parse(s, "cpu", &w.error))
PLACE(context_info, context_info(w.context, s))
PLACE(device_info, device_info(0, s, &w.error))
PLACE(format_info, format_info(MOTIONINTERP_FORMAT_NV12, s, &w.error))
PLACE(awaited, picture_wait(w.context, s))
PLACE(copy_from, picture_copy(w.context, &w.other.view, s))
PLACE(copy_to, picture_copy(w.context, s, &w.other.view))
PLACE(repack_from, picture_repack(w.context, &w.other.view, s))
PLACE(repack_to, picture_repack(w.context, s, &w.other.view))
PLACE(parsed_options, interpolator_options_parse(s, "me=esa", &w.error))
PLACE(pushed, interpolator_push(w.interpolator, s, 1, NULL))
PLACE(hints, interpolator_push(w.interpolator, &w.grey.view, 1, s))
PLACE(pulled, interpolator_pull(w.interpolator, s, NULL))
PLACE(frame_info, interpolator_pull(w.interpolator, &w.other.view, s))
PLACE(moment, interpolator_pull_at(w.interpolator, s, &w.other.view, NULL))
PLACE(pulled_at, interpolator_pull_at(w.interpolator, &first_moment, s, NULL))
PLACE(moment_info, interpolator_pull_at(w.interpolator, &first_moment, &w.other.view, s))
PLACE(needing_moment, interpolator_needs(w.server, s, &(MotioninterpNeeds)MOTIONINTERP_NEEDS()))
PLACE(needs, interpolator_needs(w.server, &first_moment, s))
PLACE(described_moment,
      interpolator_describe_at(w.server, s, &(MotioninterpFrameInfo)MOTIONINTERP_FRAME_INFO()))
PLACE(description, interpolator_describe_at(w.server, &first_moment, s))
PLACE(range, interpolator_seek(w.interpolator, s))
PLACE(earlier, interpolator_between(w.interpolator, s, &w.other.view, 0, &w.other.view))
PLACE(later, interpolator_between(w.interpolator, &w.other.view, s, 0, &w.other.view))
PLACE(in_between, interpolator_between(w.interpolator, &w.other.view, &w.other.view, 0, s))
PLACE(motion_field, interpolator_motion(w.interpolator, s))
PLACE(adm_reference, adm_push(w.adm, s, &w.other.view))
PLACE(adm_distorted, adm_score(w.adm, &w.other.view, s, &(MotioninterpAdmScores)MOTIONINTERP_ADM_SCORES()))
PLACE(adm_scores, adm_score(w.adm, &w.grey.view, &w.other.view, s))
PLACE(adm_pulled, adm_pull(w.adm, s))
PLACE(levels, demosaic_set_levels(w.demosaic, s))
PLACE(mosaic, demosaic_run(w.demosaic, s, &w.rgb.view))
PLACE(demosaiced, demosaic_run(w.demosaic, &w.grey.view, s))
PLACE(request, search_run(w.search, s))
PLACE(grid, search_grid(w.search, &w.request, s))
PLACE(flow_earlier, flow_run(w.flow, s, &w.other.view, NULL, NULL))
PLACE(flow_later, flow_run(w.flow, &w.other.view, s, NULL, NULL))
PLACE(flow_forward, flow_run(w.flow, &w.grey.view, &w.other.view, s, NULL))
PLACE(flow_backward, flow_run(w.flow, &w.grey.view, &w.other.view, NULL, s))

/* Each first brings its job to where the call succeeds: empty, or flushed with one frame. */
#define STREAM_PLACES(job, Job, size)                                                          \
    static Motioninterp##Job *empty_##job(void)                                                \
    {                                                                                          \
        assert_ok(w.context, motioninterp_##job##_reset(w.job));                               \
        return w.job;                                                                          \
    }                                                                                          \
    static Motioninterp##Job *ready_##job(void)                                                \
    {                                                                                          \
        assert_ok(w.context, motioninterp_##job##_push(empty_##job(), &w.grey.view, 0, NULL)); \
        assert_ok(w.context, motioninterp_##job##_flush(w.job));                               \
        return w.job;                                                                          \
    }                                                                                          \
    CREATING_PLACE(new_##job, Motioninterp##Job, job, job##_create(w.context, s, &made))       \
    PLACE(job##_parsed, job##_options_parse(s, "", &w.error))                                  \
    PLACE(job##_pushed, job##_push(empty_##job(), s, 0, NULL))                                 \
    PLACE(job##_hints, job##_push(empty_##job(), &w.grey.view, 0, s))                          \
    PLACE(job##_pulled, job##_pull(ready_##job(), s, NULL))                                    \
    PLACE(job##_info, job##_pull(ready_##job(), &w.other.view, s))                             \
    PLACE(job##_range, job##_seek(w.job, s))
RESTORING_JOBS(STREAM_PLACES)
PLACE(skipped_info, deinterlacer_skip(ready_deinterlacer(), s))
PLACE(timing, deinterlacer_timing(w.deinterlacer, s))
PLACE(findings, deinterlacer_findings(w.deinterlacer, s))
PLACE(to_enhance, enhancer_run(w.enhancer, s, &w.other.view))
PLACE(enhanced, enhancer_run(w.enhancer, &w.other.view, s))

static MotioninterpStatus noise(void *s)
{
    assert_ok(w.context, motioninterp_denoiser_pull(ready_denoiser(), &w.other.view, NULL));
    return motioninterp_denoiser_noise(w.denoiser, s);
}

static MotioninterpStatus flow_pushed(void *s)
{
    assert_ok(w.context, motioninterp_flow_reset(w.flow));
    return motioninterp_flow_push(w.flow, s);
}

static MotioninterpStatus allocated(void *s)
{
    const MotioninterpStatus status = motioninterp_picture_alloc(w.context, s);
    if (status == MOTIONINTERP_OK)
        motioninterp_picture_free(s);
    return status;
}

enum { IS_READ = 1, MAY_BE_NULL = 2, NEEDS_CUDA = 4 };

typedef struct Place {
    const char *name;
    MotioninterpStatus (*call)(void *);
    uint32_t released_size; /* in its first version */
    int traits;
    const void *content; /* NULL: zeros */
} Place;
#define NAMED(function) #function, function
#define STREAM_ROWS(job, Job, size)                                                                        \
    {NAMED(new_##job), size, IS_READ, &job##_options}, {NAMED(job##_parsed), size, IS_READ},               \
        {NAMED(job##_pushed), 96, IS_READ, &w.grey.view}, {NAMED(job##_hints), 16, IS_READ | MAY_BE_NULL}, \
        {NAMED(job##_pulled), 96, IS_READ, &w.grey.view}, {NAMED(job##_info), 40, MAY_BE_NULL},            \
        {NAMED(job##_range), 40, IS_READ},

static const Place places[] = {
    {NAMED(new_context), 56, IS_READ | MAY_BE_NULL},
    {NAMED(new_interpolator), 128, IS_READ, &interpolator_options},
    {NAMED(new_adm), 80, IS_READ, &adm_options},
    {NAMED(new_demosaic), 32, IS_READ, &demosaic_options},
    {NAMED(new_search), 12, IS_READ, &search_options},
    {NAMED(new_filter), 64, IS_READ, &filter_options},
    {NAMED(filter_timing), 24},
    {NAMED(filter_option), 48},
    {NAMED(layout), 104, IS_READ, &grey_layout},
    {NAMED(context_parsed), 56, IS_READ},
    {NAMED(context_info), 64},
    {NAMED(device_info), 280, NEEDS_CUDA},
    {NAMED(format_info), 104},
    {NAMED(allocated), 96, IS_READ, &w.grey.view},
    {NAMED(awaited), 96, IS_READ, &w.grey.view},
    {NAMED(copy_from), 96, IS_READ, &w.grey.view},
    {NAMED(copy_to), 96, IS_READ, &w.grey.view},
    {NAMED(repack_from), 96, IS_READ, &w.grey.view},
    {NAMED(repack_to), 96, IS_READ, &w.grey.view},
    {NAMED(parsed_options), 128, IS_READ},
    {NAMED(pushed), 96, IS_READ, &w.grey.view},
    {NAMED(hints), 16, IS_READ | MAY_BE_NULL},
    {NAMED(pulled), 96, IS_READ, &w.grey.view},
    {NAMED(frame_info), 40, MAY_BE_NULL},
    {NAMED(moment), 24, IS_READ},
    {NAMED(pulled_at), 96, IS_READ, &w.grey.view},
    {NAMED(moment_info), 40, MAY_BE_NULL},
    {NAMED(needing_moment), 24, IS_READ},
    {NAMED(needs), 24},
    {NAMED(described_moment), 24, IS_READ},
    {NAMED(description), 40},
    {NAMED(range), 40, IS_READ},
    {NAMED(earlier), 96, IS_READ, &w.grey.view},
    {NAMED(later), 96, IS_READ, &w.grey.view},
    {NAMED(in_between), 96, IS_READ, &w.grey.view},
    {NAMED(motion_field), 32, IS_READ},
    {NAMED(adm_reference), 96, IS_READ, &w.grey.view},
    {NAMED(adm_distorted), 96, IS_READ, &w.grey.view},
    {NAMED(adm_scores), 64},
    {NAMED(adm_pulled), 64}, /* takes the pairs that adm_reference has queued */
    {NAMED(levels), 24, IS_READ | MAY_BE_NULL},
    {NAMED(mosaic), 96, IS_READ, &w.grey.view},
    {NAMED(demosaiced), 96, IS_READ, &w.rgb.view},
    {NAMED(request), 200, IS_READ, &w.request},
    {NAMED(grid), 28},
    {NAMED(new_flow), 20, IS_READ, &flow_options},
    {NAMED(flow_earlier), 96, IS_READ, &w.grey.view},
    {NAMED(flow_later), 96, IS_READ, &w.grey.view},
    {NAMED(flow_forward), 40, IS_READ | MAY_BE_NULL, &flow_field},
    {NAMED(flow_backward), 40, IS_READ | MAY_BE_NULL, &flow_field},
    {NAMED(flow_pushed), 96, IS_READ, &w.grey.view},
    RESTORING_JOBS(STREAM_ROWS) /* and the calls that only one of them has */
    {NAMED(skipped_info), 40, MAY_BE_NULL},
    {NAMED(timing), 24},
    {NAMED(findings), 64},
    {NAMED(noise), 16},
    {NAMED(to_enhance), 96, IS_READ, &w.grey.view},
    {NAMED(enhanced), 96, IS_READ, &w.grey.view},
};

/* Passes a struct of the released size plus `extra` bytes of `filler`, which states `stated_size` and has
 * poison behind it. The interpolator holds one frame. */
static void expect(const Place *place, uint32_t stated_size, uint32_t extra, int filler,
                   MotioninterpStatus expected)
{
    const size_t size = place->released_size + extra;
    uint8_t *bytes = calloc(1, size + TAIL), poison[TAIL];
    require(bytes);
    if (place->content)
        memcpy(bytes, place->content, place->released_size);
    memcpy(bytes, &stated_size, sizeof stated_size);
    memset(bytes + place->released_size, filler, extra);
    memcpy(bytes + size, memset(poison, POISON, TAIL), TAIL);
    assert_ok(w.context, motioninterp_interpolator_reset(w.interpolator));
    assert_ok(w.context, motioninterp_interpolator_push(w.interpolator, &w.grey.view, 0, NULL));

    const MotioninterpStatus status = place->call(bytes);
    if (status != expected)
        fail_msg("%s with size %u: %s (%s)", place->name, stated_size, motioninterp_status_name(status),
                 motioninterp_context_error(w.context));
    assert_memory_equal(bytes, &stated_size, sizeof stated_size);
    assert_memory_equal(bytes + size, poison, TAIL);
    for (size_t i = place->released_size; i < size && status == MOTIONINTERP_OK; i++)
        assert_int_equal(bytes[i], 0);
    free(bytes);
}

static void structs_of_every_size_are_taken_or_refused(void **state)
{
    (void)state;
    for (const Place *place = places; place < places + MIP_COUNT(places); place++) {
        const uint32_t size = place->released_size;
        if (!(place->traits & MAY_BE_NULL))
            assert_int_equal(place->call(NULL), MOTIONINTERP_ERR_ARGUMENT);
        expect(place, 0, 0, 0, MOTIONINTERP_ERR_ARGUMENT);
        expect(place, size - 1, 0, 0, MOTIONINTERP_ERR_ARGUMENT);
        expect(place, UINT32_MAX, 0, 0, MOTIONINTERP_ERR_ARGUMENT);
        if (place->traits & NEEDS_CUDA && test_backend() == TEST_CPU)
            continue;
        expect(place, size, 0, 0, MOTIONINTERP_OK);
        /* From a later version: new fields are fine while they are zero, and new results come back as zero.
         */
        const bool is_read = place->traits & IS_READ;
        expect(place, size + 256, 256, is_read ? 0 : 1, MOTIONINTERP_OK);
        if (is_read)
            expect(place, size + 256, 256, 1, MOTIONINTERP_ERR_ARGUMENT);
    }
}

static void spoilt_pictures_are_refused_everywhere(void **state)
{
    (void)state;
    for (const Place *place = places; place < places + MIP_COUNT(places); place++) {
        if (place->content != &w.grey.view && place->content != &w.rgb.view)
            continue;
        const MotioninterpPicture good = *(const MotioninterpPicture *)place->content;
        MotioninterpPicture bad[] = {good, good, good, good, good, good, good, good};
        bad[0].width = 0;
        bad[1].height = UINT32_MAX;
        bad[2].depth = 7;
        bad[3].format = UINT32_MAX;
        bad[4].memory = 3;
        bad[5].data[0] = NULL;
        bad[6].stride[0] = INT64_MIN;
        bad[7].stride[0] = 1;
        for (size_t i = 0; i < (place->call == allocated ? 5 : MIP_COUNT(bad)); i++) {
            if (place->call(&bad[i]) != MOTIONINTERP_ERR_ARGUMENT)
                fail_msg("%s took spoilt picture %zu", place->name, i);
        }
        MotioninterpPicture smaller = good;
        smaller.height--;
        if (place->call != allocated && place->call != awaited)
            assert_int_equal(place->call(&smaller), MOTIONINTERP_ERR_FORMAT);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest arguments[] = {
        cmocka_unit_test_setup_teardown(null_handles_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(null_results_and_texts_are_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(structs_of_every_size_are_taken_or_refused, set_up, tear_down),
        cmocka_unit_test_setup_teardown(spoilt_pictures_are_refused_everywhere, set_up, tear_down),
    };
    return RUN_SUITE(arguments, argc, argv);
}
