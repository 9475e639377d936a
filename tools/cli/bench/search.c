/* Runs a second of the block search, each frame in the one before it. The results stay where they are made.
 */
#include "bench/bench.h"

enum { WIDTH = 1920, HEIGHT = 1080 };

typedef enum Operation { MOTION, SKIP, INTRA } Operation;

typedef struct Case {
    const char *name;
    Operation operation;
    MotioninterpSearchRequest settings;
} Case;

static const Case cases[] = {
    {"search/range32/1080p", MOTION, {.range_x = 32, .precision = MOTIONINTERP_SEARCH_WHOLE_PIXEL}},
    {"search/range16/1080p", MOTION, {.range_x = 16, .precision = MOTIONINTERP_SEARCH_WHOLE_PIXEL}},
    {"search/range16x12/quarter/1080p", MOTION, {.range_x = 16, .range_y = 12}},
    {"search/range16x12/quarter/8x8/1080p", MOTION, {.range_x = 16, .range_y = 12, .block_size = 8}},
    {"search/range16x12/quarter/4x4/1080p", MOTION, {.range_x = 16, .range_y = 12, .block_size = 4}},
    {"search/range4/quarter/hadamard/1080p", MOTION, {.range_x = 4, .metric = MOTIONINTERP_SEARCH_HADAMARD}},
    {"search/skip/1080p", SKIP, {.skip_count = MOTIONINTERP_SEARCH_SLOTS}},
    {"search/intra/1080p", INTRA, {.intra_chroma = 1}},
};

typedef struct Searching {
    MotioninterpSearch *search;
    const BenchFrames *frames;
    MotioninterpSearchRequest request;
} Searching;

static MotioninterpStatus step(void *state, int64_t n)
{
    Searching *searching = state;
    searching->request.source = bench_frame(searching->frames, n + 1);
    searching->request.reference = bench_frame(searching->frames, n);
    return motioninterp_search_run(searching->search, &searching->request);
}

/* The skip candidates are the vectors that a search of 4x4 blocks finds. */
static MotioninterpStatus find_candidates(Searching *searching, MotioninterpVector *vectors)
{
    searching->request.block_size = 4;
    searching->request.vectors = vectors;
    const MotioninterpStatus status = step(searching, 0);
    searching->request.vectors = NULL;
    searching->request.skip_vectors = vectors;
    return status;
}

static bool run_case(Bench *bench, const Case *chosen, Searching *searching,
                     const MotioninterpPicture *arrays)
{
    MotioninterpSearchRequest *request = &searching->request;
    *request = chosen->settings;
    request->struct_size = sizeof *request;
    request->input_memory = request->output_memory = bench_memory(bench);
    if (chosen->operation == MOTION) {
        request->vectors = arrays[0].data[0];
        request->distortions = arrays[1].data[0];
    } else if (chosen->operation == INTRA) {
        request->intra_modes = arrays[0].data[0];
        request->intra_distortions = arrays[1].data[0];
    } else {
        if (!library_ok(bench_context(bench), find_candidates(searching, arrays[0].data[0])))
            return false;
        request->skip_distortions = arrays[1].data[0];
    }
    return bench_measure(bench, chosen->name, &(BenchWork){step, .state = searching, .unit = "frames"});
}

static bool set_up_and_run(Bench *bench, const Case *chosen)
{
    MotioninterpContext *context = bench_context(bench);
    const MotioninterpSearchOptions options = MOTIONINTERP_SEARCH_OPTIONS(.width = WIDTH, .height = HEIGHT);
    const MotioninterpPicture shape =
        MOTIONINTERP_PICTURE(.depth = 8, .width = WIDTH, .height = HEIGHT, .memory = bench_memory(bench));
    Searching searching = {.frames = bench_frames(bench, &shape)};
    /* A luma plane is larger than any array, and the way to device memory without CUDA's headers. */
    MotioninterpPicture arrays[2] = {shape, shape};
    const bool measured =
        searching.frames && library_ok(context, motioninterp_picture_alloc(context, &arrays[0])) &&
        library_ok(context, motioninterp_picture_alloc(context, &arrays[1])) &&
        library_ok(context, motioninterp_search_create(context, &options, &searching.search)) &&
        run_case(bench, chosen, &searching, arrays);
    motioninterp_search_destroy(searching.search);
    motioninterp_picture_free(&arrays[0]);
    motioninterp_picture_free(&arrays[1]);
    return measured;
}

bool bench_search(Bench *bench)
{
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (bench_wants(bench, cases[i].name) && !set_up_and_run(bench, &cases[i]))
            return false;
    }
    return true;
}
