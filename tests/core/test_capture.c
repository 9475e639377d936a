/* Living in an application that synchronises the device, or captures streams into graphs. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "tests/core/caller.h"
#include "tests/core/jobs.h"

static TestCaller caller;

static CUstream create_stream(unsigned flags)
{
    CUstream stream = NULL;
    assert_int_equal(caller.driver.cuStreamCreateWithPriority(&stream, flags, 0), MIP_CU_SUCCESS);
    return stream;
}

static CUstream begin_capture(CUstream stream)
{
    assert_int_equal(caller.cuStreamBeginCapture_v2(stream, MIP_CU_CAPTURE_GLOBAL), MIP_CU_SUCCESS);
    return stream;
}

/* Ends the capture, and destroys its graph and the stream. */
static bool capture_survived(CUstream stream)
{
    CUgraph graph = NULL;
    const CUresult result = caller.cuStreamEndCapture(stream, &graph);
    assert_int_equal(result, graph ? MIP_CU_SUCCESS : MIP_CU_CAPTURE_INVALIDATED);
    assert_true(!graph || caller.driver.cuGraphDestroy(graph) == MIP_CU_SUCCESS);
    assert_int_equal(caller.driver.cuStreamDestroy_v2(stream), MIP_CU_SUCCESS);
    return graph != NULL;
}

static void on_another_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run, argument), 0);
    pthread_join(thread, NULL);
}

static CUstreamCaptureMode exchange_mode(CUstreamCaptureMode mode)
{
    return caller.driver.cuThreadExchangeStreamCaptureMode(&mode) == MIP_CU_SUCCESS ? mode : UINT32_MAX;
}

typedef enum Call {
    ALLOCATE,
    WAIT_FOR_OTHER,
    WAIT_FOR_CAPTURED,
    WAIT_FOR_ALL,
    USE_DEFAULT,
    ASK_DEFAULT
} Call;

/* What a call from another thread does to a capture in global mode. */
typedef struct Rule {
    Call call;
    CUstreamCaptureMode mode;
    unsigned stream_flags;
    CUresult result;
    bool survives;
} Rule;

typedef struct Attempt {
    Rule rule;
    CUstream captured, other;
    CUdeviceptr memory;
    CUresult result;
} Attempt;

static CUresult make_call(const Attempt *attempt)
{
    const MipDriver *driver = &caller.driver;
    CUdeviceptr memory = 0;
    CUresult result;
    switch (attempt->rule.call) {
    case ALLOCATE:
        result = driver->cuMemAlloc_v2(&memory, 1 << 20);
        return result ? result : driver->cuMemFree_v2(memory);
    case WAIT_FOR_OTHER:
        return driver->cuStreamSynchronize(attempt->other);
    case WAIT_FOR_CAPTURED:
        return driver->cuStreamSynchronize(attempt->captured);
    case WAIT_FOR_ALL:
        return caller.cuCtxSynchronize();
    case USE_DEFAULT:
        return driver->cuMemsetD8Async(attempt->memory, 0, 1, NULL);
    default:
        return driver->cuStreamIsCapturing(NULL, &(CUstreamCaptureStatus){0});
    }
}

static void *try_rule(void *argument)
{
    Attempt *attempt = argument;
    (void)caller.driver.cuCtxPushCurrent_v2(caller.context);
    exchange_mode(attempt->rule.mode);
    attempt->result = make_call(attempt);
    (void)caller.driver.cuCtxPopCurrent_v2(&(CUcontext){NULL});
    return NULL;
}

/* Run on a GPU and on the emulator, this shows that the emulator is as strict as the driver. */
static void the_driver_follows_these_rules(void **state)
{
    (void)state;
    enum {
        GLOBAL = MIP_CU_CAPTURE_GLOBAL,
        RELAXED = MIP_CU_CAPTURE_RELAXED,
        BLOCKING = 0,
        FREE = MIP_CU_STREAM_NON_BLOCKING
    };
    static const Rule rules[] = {
        {ALLOCATE, GLOBAL, FREE, MIP_CU_CAPTURE_UNSUPPORTED, false},
        {ALLOCATE, RELAXED, FREE, MIP_CU_SUCCESS, true},
        {WAIT_FOR_OTHER, GLOBAL, FREE, MIP_CU_CAPTURE_UNSUPPORTED, false},
        {WAIT_FOR_OTHER, RELAXED, BLOCKING, MIP_CU_SUCCESS, true},
        {WAIT_FOR_CAPTURED, RELAXED, FREE, MIP_CU_CAPTURE_UNSUPPORTED, false},
        {WAIT_FOR_ALL, RELAXED, FREE, MIP_CU_CAPTURE_UNSUPPORTED, false},
        {USE_DEFAULT, RELAXED, BLOCKING, MIP_CU_CAPTURE_IMPLICIT, false},
        {USE_DEFAULT, GLOBAL, FREE, MIP_CU_SUCCESS, true},
        {ASK_DEFAULT, GLOBAL, BLOCKING, MIP_CU_CAPTURE_IMPLICIT, true},
    };
    caller = test_caller_open(0);
    Attempt attempt = {.other = create_stream(BLOCKING)};
    assert_int_equal(caller.driver.cuMemAlloc_v2(&attempt.memory, 1), MIP_CU_SUCCESS);
    for (size_t i = 0; i < MIP_COUNT(rules); i++) {
        attempt.rule = rules[i];
        attempt.captured = begin_capture(create_stream(rules[i].stream_flags));
        on_another_thread(try_rule, &attempt);
        if (capture_survived(attempt.captured) != rules[i].survives || attempt.result != rules[i].result)
            fail_msg("rule %zu does not hold: the call gave %u", i, attempt.result);
    }
    assert_int_equal(caller.driver.cuMemFree_v2(attempt.memory), MIP_CU_SUCCESS);
    assert_int_equal(caller.driver.cuStreamDestroy_v2(attempt.other), MIP_CU_SUCCESS);
    test_caller_close(&caller);
}

/* A context from its creation to its destruction, with one job. cmocka's checks are for the main thread. */
typedef struct Life {
    MotioninterpContextOptions options;
    const TestJobKind *kind;
    MotioninterpMemory memory;
    MotioninterpMessage error;
    uint64_t digest;
    CUstreamCaptureMode mode_afterwards;
} Life;

static void *live(void *argument)
{
    Life *life = argument;
    MotioninterpContext *context = NULL;
    if (motioninterp_context_create(&life->options, &context, &life->error) != MOTIONINTERP_OK)
        return NULL;
    TestJob job;
    if (test_job_open(&job, life->kind, context, life->memory) == MOTIONINTERP_OK)
        (void)test_job_run(&job);
    life->digest = job.digest;
    test_job_close(&job);
    mip_format_message(&life->error, "%s", motioninterp_context_error(context));
    motioninterp_context_destroy(context);
    life->mode_afterwards = exchange_mode(MIP_CU_CAPTURE_GLOBAL);
    return NULL;
}

static void assert_lived_well(const Life *life)
{
    assert_string_equal(life->error.text, "");
    assert_int_equal(life->digest, test_job_expected(life->kind));
    assert_int_equal(life->mode_afterwards, MIP_CU_CAPTURE_GLOBAL);
}

static Life life_in(CUcontext context, const TestJobKind *kind, int round)
{
    return (Life){MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CUDA, .threads = 1,
                                               .cuda_context = context),
                  kind, (MotioninterpMemory)(round % 3)};
}

static struct {
    atomic_bool stop;
    atomic_long calls, failures;
} synchroniser;

static void *synchronise_until_stopped(void *unused)
{
    (void)caller.driver.cuCtxPushCurrent_v2(caller.context);
    while (!synchroniser.stop) {
        synchroniser.failures += caller.cuCtxSynchronize() != MIP_CU_SUCCESS;
        synchroniser.calls++;
        sched_yield();
    }
    (void)caller.driver.cuCtxPopCurrent_v2(&(CUcontext){NULL});
    return unused;
}

static void another_thread_may_synchronise_the_device(void **state)
{
    (void)state;
    caller = test_caller_open(0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, synchronise_until_stopped, NULL), 0);
    while (synchroniser.calls == 0)
        sched_yield();
    for (int round = 0; round < (test_backend() == TEST_GPU ? 20 : 3); round++) {
        for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
            Life life = life_in(caller.context, kind, round);
            live(&life);
            assert_lived_well(&life);
        }
    }
    synchroniser.stop = true;
    pthread_join(thread, NULL);
    assert_int_equal(synchroniser.failures, 0);
    test_caller_close(&caller);
}

/* In the capture's context and in the primary one; from another thread and from the one that captures. */
static void a_capture_of_another_stream_survives(void **state)
{
    (void)state;
    caller = test_caller_open(0);
    for (int round = 0; round < 8; round++) {
        for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
            CUstream stream = begin_capture(create_stream(round & 1 ? MIP_CU_STREAM_NON_BLOCKING : 0));
            Life life = life_in(round & 2 ? NULL : caller.context, kind, round);
            if (round & 4)
                live(&life);
            else
                on_another_thread(live, &life);
            assert_true(capture_survived(stream));
            assert_lived_well(&life);
        }
    }
    test_caller_close(&caller);
}

static MotioninterpContext *create_on(CUstream stream)
{
    const MotioninterpContextOptions options =
        MOTIONINTERP_CONTEXT_OPTIONS(.cuda_context = caller.context, .cuda_stream = stream,
                                     .use_cuda_stream = 1);
    MotioninterpContext *context = NULL;
    MotioninterpMessage error;
    if (motioninterp_context_create(&options, &context, &error) != MOTIONINTERP_OK)
        test_fail_at(__FILE__, __LINE__, "creating a context", error.text);
    return context;
}

/* Creating and destroying work at any time; the run is refused, and works once the capture is over. */
static void assert_refused_until_the_end(CUstream ours, CUstream captured, const char *words)
{
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        MotioninterpContext *context = create_on(ours);
        TestJob job;
        assert_ok(context, test_job_open(&job, kind, context, MOTIONINTERP_MEMORY_DEVICE));
        assert_ok(context, test_job_run(&job));

        begin_capture(captured);
        kind->destroy(&job);
        assert_ok(context, kind->create(&job));
        motioninterp_context_destroy(create_on(ours));
        assert_refused(context, test_job_run(&job), MOTIONINTERP_ERR_STATE, words);
        assert_refused(context, motioninterp_context_wait(context), MOTIONINTERP_ERR_STATE, words);
        assert_refused(context, motioninterp_picture_wait(context, &job.used[0]), MOTIONINTERP_ERR_STATE,
                       words);
        CUgraph graph = NULL;
        assert_int_equal(caller.cuStreamEndCapture(captured, &graph), MIP_CU_SUCCESS);
        assert_int_equal(caller.driver.cuGraphDestroy(graph), MIP_CU_SUCCESS);

        assert_ok(context, test_job_run(&job));
        assert_int_equal(job.digest, test_job_expected(kind));
        test_job_close(&job);
        motioninterp_context_destroy(context);
    }
    assert_int_equal(caller.driver.cuStreamDestroy_v2(captured), MIP_CU_SUCCESS);
}

static void what_cannot_be_captured_is_refused_and_nothing_is_latched(void **state)
{
    (void)state;
    caller = test_caller_open(0);
    CUstream stream = create_stream(MIP_CU_STREAM_NON_BLOCKING);
    assert_refused_until_the_end(stream, stream, "is being captured");
    assert_refused_until_the_end(NULL, create_stream(0), "until a capture ends");
    test_caller_close(&caller);
}

enum { SIDE = 16 };

/* Copies a mosaic; then demosaics the copy, enhances that, and finds the copy's intra modes. */
typedef struct Chain {
    MotioninterpContext *context;
    MotioninterpDemosaic *demosaic;
    MotioninterpEnhancer *enhancer;
    MotioninterpSearch *search;
    TestPicture from, copy, colour, enhanced, modes;
} Chain;

static Chain chain_open(MotioninterpContext *context, TestLayout layout)
{
    const MipShape grey = {MOTIONINTERP_FORMAT_GRAY, 8, SIDE, SIDE},
                   rgba = {MOTIONINTERP_FORMAT_RGBA, 8, SIDE, SIDE};
    Chain chain = {
        .context = context,
        .from = test_picture_create(context, grey, layout),
        .copy = test_picture_create(context, grey, layout),
        .colour = test_picture_create(context, rgba, layout),
        .enhanced = test_picture_create(context, rgba, layout),
        .modes = test_picture_create(
            context, (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, sizeof(MotioninterpIntraModes), 1}, layout),
    };
    const MotioninterpDemosaicOptions demosaic =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = SIDE, .height = SIDE, .pattern = MOTIONINTERP_BAYER_RGGB,
                                      .output_format = MOTIONINTERP_FORMAT_RGBA);
    const MotioninterpEnhancerOptions enhancer =
        MOTIONINTERP_ENHANCER_OPTIONS(.format = rgba.format, .width = SIDE, .height = SIDE, .hue = 30);
    const MotioninterpSearchOptions search = MOTIONINTERP_SEARCH_OPTIONS(.width = SIDE, .height = SIDE);
    assert_ok(context, motioninterp_demosaic_create(context, &demosaic, &chain.demosaic));
    assert_ok(context, motioninterp_enhancer_create(context, &enhancer, &chain.enhancer));
    assert_ok(context, motioninterp_search_create(context, &search, &chain.search));
    return chain;
}

static void chain_run(const Chain *chain)
{
    const MotioninterpSearchRequest request =
        MOTIONINTERP_SEARCH_REQUEST(.source = &chain->copy.view, .intra_modes = chain->modes.view.data[0],
                                    .output_memory = chain->modes.view.memory);
    assert_ok(chain->context,
              motioninterp_picture_copy(chain->context, &chain->copy.view, &chain->from.view));
    assert_ok(chain->context,
              motioninterp_demosaic_run(chain->demosaic, &chain->copy.view, &chain->colour.view));
    assert_ok(chain->context,
              motioninterp_enhancer_run(chain->enhancer, &chain->colour.view, &chain->enhanced.view));
    assert_ok(chain->context, motioninterp_search_run(chain->search, &request));
}

static void chain_close(Chain *chain)
{
    motioninterp_demosaic_destroy(chain->demosaic);
    motioninterp_enhancer_destroy(chain->enhancer);
    motioninterp_search_destroy(chain->search);
    TestPicture *pictures[] = {&chain->from, &chain->copy, &chain->colour, &chain->enhanced, &chain->modes};
    for (size_t i = 0; i < MIP_COUNT(pictures); i++)
        test_picture_destroy(pictures[i]);
}

static void work_within_the_device_is_captured_and_replays(void **state)
{
    (void)state;
    caller = test_caller_open(0);
    CUstream stream = create_stream(MIP_CU_STREAM_NON_BLOCKING);
    MotioninterpContext *context = create_on(stream);
    TestRandom random = {3};
    /* Pictures off their alignment take a way through the job's own buffers. */
    for (int offset = 0; offset <= 4; offset += 4) {
        Chain chain =
            chain_open(context, (TestLayout){.memory = MOTIONINTERP_MEMORY_DEVICE, .offset = offset});
        Chain expected = chain_open(reference_context(), (TestLayout){0});
        CUgraph graph = NULL;
        CUgraphExec executable = NULL;
        begin_capture(stream);
        chain_run(&chain);
        assert_int_equal(caller.cuStreamEndCapture(stream, &graph), MIP_CU_SUCCESS);
        assert_int_equal(caller.driver.cuGraphInstantiateWithFlags(&executable, graph, 0), MIP_CU_SUCCESS);
        for (int replay = 0; replay < 2; replay++) {
            test_fill_noise(&expected.from.view, &random);
            chain_run(&expected);
            assert_ok(context, motioninterp_picture_copy(context, &chain.from.view, &expected.from.view));
            assert_int_equal(caller.driver.cuGraphLaunch(executable, stream), MIP_CU_SUCCESS);
            assert_true(test_pictures_equal(&chain.colour, &expected.colour));
            assert_true(test_pictures_equal(&chain.enhanced, &expected.enhanced));
            assert_true(test_pictures_equal(&chain.modes, &expected.modes));
        }
        assert_int_equal(caller.driver.cuGraphExecDestroy(executable), MIP_CU_SUCCESS);
        assert_int_equal(caller.driver.cuGraphDestroy(graph), MIP_CU_SUCCESS);
        chain_close(&expected);
        chain_close(&chain);
    }
    motioninterp_context_destroy(context);
    assert_int_equal(caller.driver.cuStreamDestroy_v2(stream), MIP_CU_SUCCESS);
    test_caller_close(&caller);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest capture[] = {
        cuda_test(the_driver_follows_these_rules),
        cuda_test(another_thread_may_synchronise_the_device),
        cuda_test(a_capture_of_another_stream_survives),
        cuda_test(what_cannot_be_captured_is_refused_and_nothing_is_latched),
        cuda_test(work_within_the_device_is_captured_and_replays),
    };
    return RUN_SUITE(capture, argc, argv);
}
