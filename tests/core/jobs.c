#include "tests/core/jobs.h"

static MotioninterpStatus digest_output(TestJob *job)
{
    TRY(motioninterp_picture_copy(job->context, &job->host[2], &job->used[2]));
    job->digest = test_hash_picture(job->digest, &job->host[2]);
    return MOTIONINTERP_OK;
}

static void digest_decision(void *opaque, const MotioninterpDecision *decision)
{
    TestJob *job = opaque;
    job->digest = test_hash(job->digest, decision, sizeof *decision);
}

static MotioninterpStatus create_preset(TestJob *job, MotioninterpPreset preset)
{
    const MipShape shape = job->kind->input;
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = shape.format, .width = shape.width,
                                          .height = shape.height, .input_rate = {2, 1}, .output_rate = {3, 1},
                                          .preset = preset, .dedupe = 1, .on_decision = digest_decision,
                                          .decision_opaque = job);
    MotioninterpInterpolator *interpolator = NULL;
    const MotioninterpStatus status = motioninterp_interpolator_create(job->context, &options, &interpolator);
    job->handle = interpolator;
    return status;
}

static MotioninterpStatus create_interpolator(TestJob *job)
{
    return create_preset(job, MOTIONINTERP_PRESET_BALANCED);
}

static MotioninterpStatus create_refining_interpolator(TestJob *job)
{
    return create_preset(job, MOTIONINTERP_PRESET_BEST);
}

static MotioninterpStatus run_interpolator(TestJob *job)
{
    const MotioninterpFrameHints hints = MOTIONINTERP_FRAME_HINTS(.cut = MOTIONINTERP_CUT_FORBID);
    TRY(motioninterp_interpolator_reset(job->handle));
    for (int i = 0; i < 2; i++)
        TRY(motioninterp_interpolator_push(job->handle, &job->used[i], i, &hints));
    TRY(motioninterp_interpolator_flush(job->handle));
    MotioninterpFrameInfo info = {.struct_size = sizeof info};
    MotioninterpStatus status;
    MotioninterpBlockMotion blocks[16] = {{0}};
    MotioninterpMotionField field = {.struct_size = sizeof field, .capacity = MIP_COUNT(blocks)};
    TRY(motioninterp_interpolator_motion(job->handle, &field));
    field.blocks = field.block_size ? blocks : NULL;
    while ((status = motioninterp_interpolator_pull(job->handle, &job->used[2], &info)) == MOTIONINTERP_OK) {
        TRY(digest_output(job));
        if (info.kind == MOTIONINTERP_FRAME_INTERPOLATED)
            TRY(motioninterp_interpolator_motion(job->handle, &field));
        job->digest = test_hash(job->digest, blocks, sizeof blocks);
    }
    return status == MOTIONINTERP_END ? MOTIONINTERP_OK : status;
}

static MotioninterpStatus create_frame_server(TestJob *job)
{
    const MipShape shape = job->kind->input;
    const MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = shape.format, .width = shape.width,
                                          .height = shape.height, .input_rate = {2, 1}, .output_rate = {8, 1},
                                          .preset = MOTIONINTERP_PRESET_FAST, .scd = MOTIONINTERP_SCD_NONE,
                                          .shutter = 180, .source_frames = 2, .shuffle = 1);
    MotioninterpInterpolator *interpolator = NULL;
    const MotioninterpStatus status = motioninterp_interpolator_create(job->context, &options, &interpolator);
    job->handle = interpolator;
    return status;
}

static MotioninterpStatus run_frame_server(TestJob *job)
{
    const MotioninterpMoment moment = MOTIONINTERP_MOMENT(.frames = 1);
    MotioninterpNeeds needs = MOTIONINTERP_NEEDS();
    TRY(motioninterp_interpolator_reset(job->handle));
    TRY(motioninterp_interpolator_needs(job->handle, &moment, &needs));
    for (int64_t n = needs.first + needs.count - 1; n >= needs.first; n--)
        TRY(motioninterp_interpolator_push(job->handle, &job->used[n], n, NULL));
    TRY(motioninterp_interpolator_pull_at(job->handle, &moment, &job->used[2], NULL));
    return digest_output(job);
}

static void destroy_interpolator(TestJob *job)
{
    motioninterp_interpolator_destroy(job->handle);
}

static MotioninterpStatus create_adm(TestJob *job)
{
    const MotioninterpAdmOptions options =
        MOTIONINTERP_ADM_OPTIONS(.width = job->kind->input.width, .height = job->kind->input.height,
                                 .queue_length = 2);
    MotioninterpAdm *adm = NULL;
    const MotioninterpStatus status = motioninterp_adm_create(job->context, &options, &adm);
    job->handle = adm;
    return status;
}

static MotioninterpStatus run_adm(TestJob *job)
{
    MotioninterpAdmScores scores[2] = {MOTIONINTERP_ADM_SCORES(), MOTIONINTERP_ADM_SCORES()};
    TRY(motioninterp_adm_push(job->handle, &job->used[0], &job->used[1]));
    TRY(motioninterp_adm_score(job->handle, &job->used[1], &job->used[0], &scores[0]));
    TRY(motioninterp_adm_pull(job->handle, &scores[1]));
    for (int i = 0; i < 2; i++)
        job->digest = test_hash(job->digest, scores[i].scales, sizeof scores[i].scales);
    return MOTIONINTERP_OK;
}

static void destroy_adm(TestJob *job)
{
    motioninterp_adm_destroy(job->handle);
}

static MotioninterpStatus create_demosaic(TestJob *job)
{
    const MotioninterpDemosaicOptions options =
        MOTIONINTERP_DEMOSAIC_OPTIONS(.width = job->kind->input.width, .height = job->kind->input.height,
                                      .pattern = MOTIONINTERP_BAYER_RGGB, .curve = MOTIONINTERP_CURVE_SRGB);
    MotioninterpDemosaic *demosaic = NULL;
    const MotioninterpStatus status = motioninterp_demosaic_create(job->context, &options, &demosaic);
    job->handle = demosaic;
    return status;
}

static MotioninterpStatus run_demosaic(TestJob *job)
{
    TRY(motioninterp_demosaic_run(job->handle, &job->used[0], &job->used[2]));
    return digest_output(job);
}

static void destroy_demosaic(TestJob *job)
{
    motioninterp_demosaic_destroy(job->handle);
}

static MotioninterpStatus create_search(TestJob *job)
{
    const MotioninterpSearchOptions options =
        MOTIONINTERP_SEARCH_OPTIONS(.width = job->kind->input.width, .height = job->kind->input.height);
    MotioninterpSearch *search = NULL;
    const MotioninterpStatus status = motioninterp_search_create(job->context, &options, &search);
    job->handle = search;
    return status;
}

static MotioninterpStatus run_search(TestJob *job)
{
    const MotioninterpVector given[MOTIONINTERP_SEARCH_SLOTS] = {{4, -4}};
    struct {
        MotioninterpVector vector;
        uint16_t skips[MOTIONINTERP_SEARCH_SLOTS];
        MotioninterpIntraModes modes;
    } found = {0};
    const MotioninterpSearchRequest request =
        MOTIONINTERP_SEARCH_REQUEST(.source = &job->used[0], .reference = &job->used[1],
                                    .vectors = &found.vector, .range_x = 2, .predictors = given,
                                    .predictor_count = 1, .skip_distortions = found.skips,
                                    .skip_vectors = given, .skip_count = 1, .intra_modes = &found.modes);
    TRY(motioninterp_search_run(job->handle, &request));
    job->digest = test_hash(job->digest, &found, sizeof found);
    return MOTIONINTERP_OK;
}

static void destroy_search(TestJob *job)
{
    motioninterp_search_destroy(job->handle);
}

enum { FLOW_SIDE = 8 };

static MotioninterpStatus create_flow(TestJob *job)
{
    const MotioninterpFlowOptions options =
        MOTIONINTERP_FLOW_OPTIONS(.width = FLOW_SIDE, .height = FLOW_SIDE);
    MotioninterpFlow *flow = NULL;
    const MotioninterpStatus status = motioninterp_flow_create(job->context, &options, &flow);
    job->handle = flow;
    return status;
}

static MotioninterpStatus run_flow(TestJob *job)
{
    float vectors[2 * FLOW_SIDE * FLOW_SIDE];
    const MotioninterpFlowField field = MOTIONINTERP_FLOW_FIELD(.vectors = vectors);
    TRY(motioninterp_flow_run(job->handle, &job->used[0], &job->used[1], NULL, &field));
    job->digest = test_hash(job->digest, vectors, sizeof vectors);
    return MOTIONINTERP_OK;
}

static void destroy_flow(TestJob *job)
{
    motioninterp_flow_destroy(job->handle);
}

static MotioninterpStatus create_stream(TestJob *job)
{
    const MipShape shape = job->kind->input;
    const MotioninterpFilterOptions options =
        MOTIONINTERP_FILTER_OPTIONS(job->kind->filter, shape.format, shape.depth, shape.width, shape.height,
                                    .input_rate = {30, 1}, .settings = job->kind->settings);
    MotioninterpFilter *filter;
    const MotioninterpStatus status = motioninterp_filter_create(job->context, &options, &filter);
    job->handle = filter;
    return status;
}

static MotioninterpStatus run_stream(TestJob *job)
{
    const MotioninterpFrameHints hints = MOTIONINTERP_FRAME_HINTS(.cut = MOTIONINTERP_CUT_FORBID);
    MotioninterpRange range = MOTIONINTERP_RANGE();
    TRY(motioninterp_filter_reset(job->handle));
    TRY(motioninterp_filter_seek(job->handle, &range));
    for (int i = 0; i < 2; i++)
        TRY(motioninterp_filter_push(job->handle, &job->used[i], i, &hints));
    TRY(motioninterp_filter_flush(job->handle));
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    MotioninterpStatus status;
    while ((status = motioninterp_filter_pull(job->handle, &job->used[2], &info)) == MOTIONINTERP_OK) {
        TRY(digest_output(job));
        job->digest = test_hash(job->digest, &info, sizeof info);
    }
    return status == MOTIONINTERP_END ? MOTIONINTERP_OK : status;
}

static void destroy_stream(TestJob *job)
{
    motioninterp_filter_destroy(job->handle);
}

static void *job_within(const TestJob *job)
{
    return motioninterp_filter_job(job->handle, job->kind->filter);
}

static MotioninterpStatus run_deinterlacer(TestJob *job)
{
    MotioninterpDeinterlacerFindings findings = MOTIONINTERP_DEINTERLACER_FINDINGS();
    TRY(run_stream(job));
    TRY(motioninterp_deinterlacer_findings(job_within(job), &findings));
    job->digest = test_hash(job->digest, &findings, sizeof findings);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus run_denoiser(TestJob *job)
{
    MotioninterpNoise noise = MOTIONINTERP_NOISE();
    TRY(run_stream(job));
    TRY(motioninterp_denoiser_noise(job_within(job), &noise));
    job->digest = test_hash(job->digest, &noise, sizeof noise);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus run_enhancer(TestJob *job)
{
    TRY(run_stream(job));
    TRY(motioninterp_enhancer_run(job_within(job), &job->used[0], &job->used[2]));
    return digest_output(job);
}

#define SQUARE(format, side)                        \
    {                                               \
        MOTIONINTERP_FORMAT_##format, 8, side, side \
    }

const TestJobKind test_job_kinds[] = {
    {"interpolate", SQUARE(YUV420, 8), SQUARE(YUV420, 8), create_interpolator, run_interpolator,
     destroy_interpolator},
    {"adm", SQUARE(YUV420, 33), SQUARE(YUV420, 1), create_adm, run_adm, destroy_adm},
    {"demosaic", SQUARE(GRAY, 9), SQUARE(RGB, 9), create_demosaic, run_demosaic, destroy_demosaic},
    {"search", SQUARE(YUV420, 16), SQUARE(GRAY, 1), create_search, run_search, destroy_search},
    {"refine", SQUARE(RGB, 8), SQUARE(RGB, 8), create_refining_interpolator, run_interpolator,
     destroy_interpolator},
    {"blur", SQUARE(RGBA, 8), SQUARE(RGBA, 8), create_frame_server, run_frame_server, destroy_interpolator},
    {"deinterlace", SQUARE(GRAY, 8), SQUARE(GRAY, 8), create_stream, run_deinterlacer, destroy_stream,
     MOTIONINTERP_FILTER_DEINTERLACER, "mode=auto:rate=frame:pulldown=none"},
    {"denoise", SQUARE(GRAY, 8), SQUARE(GRAY, 8), create_stream, run_denoiser, destroy_stream,
     MOTIONINTERP_FILTER_DENOISER, ""},
    {"enhance", SQUARE(NV12, 8), SQUARE(NV12, 8), create_stream, run_enhancer, destroy_stream,
     MOTIONINTERP_FILTER_ENHANCER, "hue=30:sharpen=1:auto_contrast=1"},
    {"flow", SQUARE(YUV420, FLOW_SIDE), SQUARE(GRAY, 1), create_flow, run_flow, destroy_flow},
    {NULL},
};

static MotioninterpStatus allocate(MotioninterpContext *context, MipShape shape, MotioninterpMemory memory,
                                   MotioninterpPicture *picture)
{
    *picture = (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = shape.format, .depth = shape.depth,
                                                         .width = shape.width, .height = shape.height,
                                                         .memory = memory);
    return motioninterp_picture_alloc(context, picture);
}

MotioninterpStatus test_job_open(TestJob *job, const TestJobKind *kind, MotioninterpContext *context,
                                 MotioninterpMemory memory)
{
    *job = (TestJob){.kind = kind, .context = context};
    if (memory == MOTIONINTERP_MEMORY_DEVICE && !context->cuda)
        memory = MOTIONINTERP_MEMORY_HOST;
    TestRandom random = {1};
    for (int i = 0; i < 3; i++) {
        const MipShape shape = i < 2 ? kind->input : kind->output;
        TRY(allocate(context, shape, MOTIONINTERP_MEMORY_HOST, &job->host[i]));
        TRY(allocate(context, shape, memory, &job->used[i]));
        test_fill_noise(&job->host[i], &random);
        TRY(motioninterp_picture_copy(context, &job->used[i], &job->host[i]));
    }
    return kind->create(job);
}

MotioninterpStatus test_job_run(TestJob *job)
{
    job->digest = 0;
    return job->kind->run(job);
}

void test_job_close(TestJob *job)
{
    job->kind->destroy(job);
    for (int i = 0; i < 3; i++) {
        motioninterp_picture_free(&job->host[i]);
        motioninterp_picture_free(&job->used[i]);
    }
}

uint64_t test_job_expected(const TestJobKind *kind)
{
    TestJob job;
    assert_ok(reference_context(), test_job_open(&job, kind, reference_context(), MOTIONINTERP_MEMORY_HOST));
    assert_ok(reference_context(), test_job_run(&job));
    test_job_close(&job);
    return job.digest;
}
