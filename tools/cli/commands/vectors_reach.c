/* A block whose motion lies beyond the window ends on its edge if the picture is smooth, and anywhere if it
 * is finely textured. But so do the blocks of a cut, a fade or a noisy sky, and those that move just as far
 * as the window reaches. So such vectors only raise a suspicion, and a search around the pyramid's vectors
 * settles it.
 */
#include "commands/vectors_reach.h"

#include <inttypes.h>
#include <stdlib.h>

#include "console/report.h"

enum {
    MANY_PERCENT = 20, /* of the blocks */
    MOST_PERCENT = 60,
    STRAY_QUARTERS = 16, /* from the vector of the block to the left */
    LONGEST_PAUSE = 64,  /* frames from a trial to the next */
    TRIAL_RANGE = 2,     /* pixels around a vector of the pyramid */
};

/* A range of 0 asks for no search along its axis, so nothing is missed there. */
static bool reaches(MotioninterpVector vector, const MotioninterpSearchRequest *request, int beyond)
{
    const int across = range_pixels(request->range_x), down = range_pixels(request->range_y);
    return (across && abs(vector.x) >= 4 * across + beyond) || (down && abs(vector.y) >= 4 * down + beyond);
}

static bool is_suspect(const VectorField *field, const MotioninterpSearchRequest *request)
{
    int64_t on_edge = 0, stray = 0;
    for (int row = 0; row < field->rows; row++) {
        const MotioninterpVector *vectors = field->vectors + row * field->stride;
        for (int i = 0; i < field->columns; i++) {
            const MotioninterpVector left = vectors[i ? i - 1 : 0];
            on_edge += reaches(vectors[i], request, -2);
            stray += abs(vectors[i].x - left.x) + abs(vectors[i].y - left.y) > STRAY_QUARTERS;
        }
    }
    const int64_t blocks = (int64_t)field->rows * field->columns;
    return 100 * on_edge >= MANY_PERCENT * blocks || 100 * stray >= MOST_PERCENT * blocks;
}

typedef struct Trial {
    size_t blocks;
    MotioninterpVector *vectors;
    uint16_t *near, *far; /* distortions within the window, and at those vectors */
} Trial;

/* With whole macroblocks, since small blocks find a likeness anywhere. */
static bool run_trial(ReachCheck *check, const MotioninterpSearchRequest *asked, const Trial *trial)
{
    MotioninterpSearchRequest request =
        MOTIONINTERP_SEARCH_REQUEST(.source = asked->source, .reference = asked->reference,
                                    .range_x = asked->range_x, .range_y = asked->range_y,
                                    .distortions = trial->near);
    if (!library_ok(check->context, motioninterp_search_run(check->search, &request)))
        return false;
    request.range_x = request.range_y = TRIAL_RANGE;
    request.vectors = trial->vectors;
    request.distortions = trial->far;
    return pyramid_predict(check->pyramid, check->context, &request) &&
           library_ok(check->context, motioninterp_search_run(check->search, &request));
}

static void judge_trial(ReachCheck *check, const MotioninterpSearchRequest *request, const Trial *trial,
                        int64_t frame)
{
    size_t missed = 0;
    for (size_t i = 0; i < trial->blocks; i++)
        missed += reaches(trial->vectors[i], request, 4) && 2 * trial->far[i] < trial->near[i];
    const double percent = 100 * (double)missed / (double)trial->blocks;
    check->has_warned = percent >= MANY_PERCENT;
    if (check->has_warned)
        warning("in frame %" PRId64 ", %.0f%% of the blocks move past the edge of the search window (--range "
                "%dx%d), so their vectors are wrong; give --pyramid to follow such motion",
                frame, percent, range_pixels(request->range_x), range_pixels(request->range_y));
}

bool reach_check(ReachCheck *check, const MotioninterpSearchRequest *request, const VectorField *field,
                 int64_t frame)
{
    if (check->has_warned || frame < check->next_trial || !is_suspect(field, request))
        return true;
    /* A trial takes as long as several searches, so the pauses double. */
    check->pause = check->pause == 0 ? 1 : check->pause < LONGEST_PAUSE ? 2 * check->pause : LONGEST_PAUSE;
    check->next_trial = frame + check->pause;
    Trial trial = {macroblocks_of(request->source)};
    trial.vectors = allocate(trial.blocks, sizeof *trial.vectors);
    trial.near = trial.vectors ? allocate(trial.blocks, 2 * sizeof *trial.near) : NULL;
    trial.far = trial.near ? trial.near + trial.blocks : NULL;
    const bool has_run = trial.far && run_trial(check, request, &trial);
    if (has_run)
        judge_trial(check, request, &trial, frame);
    free(trial.vectors);
    free(trial.near);
    return has_run;
}
