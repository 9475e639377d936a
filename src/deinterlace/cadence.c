#include "deinterlace/cadence.h"

#include "deinterlace/links.h"

/* Costs, on the scale of the links' weights. */
enum {
    /* Well below a clear mismatch, so that no cadence is kept at the price of a combed frame. */
    BREAK = MIP_CERTAIN * 2 / 5,
    UNEXPECTED = MIP_CERTAIN / 32, /* a field that is not in the assumed pulldown */
    SHIFTED = MIP_CERTAIN / 128,   /* a field of 2:2 across frames, which grain must not suggest */
    /* Film pays so many sixteenths of `restless`. FILM then holds on to it until video has four fifths of the
     * motion, and AUTO until it has half. */
    RESTLESS_IN_FILM = 3,
    RESTLESS_IN_AUTO = 8,
    STILL = MIP_CERTAIN / 2, /* the signs in a cycle weigh less */
};

typedef enum State { SHORT_0, SHORT_1, LONG_0, LONG_1, LONG_2, PAIR_0, PAIR_1, VIDEO, STATE_COUNT } State;

static const struct {
    MotioninterpPulldown pulldown;
    State follows;
    bool joins; /* the field before */
    int lag;    /* as in MipRole */
} states[] = {
    [SHORT_0] = {MOTIONINTERP_PULLDOWN_3_2, LONG_2, false, 1},
    [SHORT_1] = {MOTIONINTERP_PULLDOWN_3_2, SHORT_0, true, 3},
    [LONG_0] = {MOTIONINTERP_PULLDOWN_3_2, SHORT_1, false, 0},
    [LONG_1] = {MOTIONINTERP_PULLDOWN_3_2, LONG_0, true, 2},
    [LONG_2] = {MOTIONINTERP_PULLDOWN_3_2, LONG_1, true, 4},
    [PAIR_0] = {MOTIONINTERP_PULLDOWN_2_2, PAIR_1, false, 0},
    [PAIR_1] = {MOTIONINTERP_PULLDOWN_2_2, PAIR_0, true, 2},
    [VIDEO] = {MOTIONINTERP_PULLDOWN_NONE, VIDEO, false, 0},
};

/* The best way to a field in one state. */
typedef struct Step {
    int cost;
    State from;
    bool joins;
} Step;

typedef struct Search {
    const MipDeinterlacePlan *plan;
    MipLinks links;
    int first_phase; /* where the first field would stand in a cycle of 3:2 that began with the source */
    Step steps[MIP_MOST_LINKS][STATE_COUNT];
} Search;

/* Phases that the pictures leave open are ranked by the clock, so that neighbouring frames choose alike. */
static int rank_of_phase(const Search *search, int field, State state)
{
    if (states[state].pulldown == MOTIONINTERP_PULLDOWN_3_2)
        return (search->first_phase + field + PAIR_0 - (int)state) % PAIR_0;
    return state != VIDEO && field % 2 != states[state].joins ? SHIFTED : 0;
}

static int cost_of_state(const Search *search, int field, State state)
{
    const MipLink link = search->links.links[field];
    const int restless =
        search->plan->mode == MOTIONINTERP_DEINTERLACE_FILM ? RESTLESS_IN_FILM : RESTLESS_IN_AUTO;
    return (state == VIDEO ? link.joined : link.restless * restless / 16) +
           (states[state].pulldown == search->plan->assumed ? 0 : UNEXPECTED) +
           rank_of_phase(search, field, state);
}

static State cheapest(const Step *steps)
{
    State best = SHORT_0;
    for (State state = SHORT_1; state < STATE_COUNT; state++)
        best = steps[state].cost < steps[best].cost ? state : best;
    return best;
}

/* A break leads from any state to any other, and parts the two fields. */
static Step best_step(const Search *search, int field, State state)
{
    const Step *earlier = search->steps[field - 1];
    const MipLink link = search->links.links[field];
    const State follows = states[state].follows, any = cheapest(earlier);
    const bool joins = states[state].joins;
    const Step steady = {earlier[follows].cost + (joins ? link.parted : 0) -
                             (state == LONG_2 ? link.repeats : 0),
                         follows, joins};
    const Step broken = {earlier[any].cost + BREAK + link.joined / 2, any, false};
    return steady.cost <= broken.cost ? steady : broken;
}

static void find_path(Search *search, State *path)
{
    const int count = search->links.count;
    for (int field = 0; field < count; field++) {
        for (State state = SHORT_0; state < STATE_COUNT; state++) {
            Step step = field ? best_step(search, field, state) : (Step){0};
            step.cost += cost_of_state(search, field, state);
            search->steps[field][state] = step;
        }
    }
    path[count - 1] = cheapest(search->steps[count - 1]);
    for (int field = count - 1; field > 0; field--)
        path[field - 1] = search->steps[field][path[field]].from;
}

static MipRole role_of(const Search *search, const State *path, int field)
{
    const MipLinks *links = &search->links;
    MipRole role = {states[path[field]].pulldown, .lag = states[path[field]].lag,
                    .is_new = field == 0 || links->links[field].is_new};
    if (search->steps[field][path[field]].joins)
        return role;
    int end = field + 1;
    while (end < links->count && search->steps[end][path[end]].joins)
        end++;
    role.length = end - field;
    if (role.length == 1 &&
        (path[mip_max(field - 1, 0)] == VIDEO || path[mip_min(end, links->count - 1)] == VIDEO))
        role.pulldown = MOTIONINTERP_PULLDOWN_NONE;
    role.has_video = role.length > 1 && links->links[field + 1].has_video;
    return role;
}

static bool is_still(const MipLinks *links, int field)
{
    int signs = 0;
    for (int near = mip_max(field - 2, 0); near <= mip_min(field + 3, links->count - 1); near++)
        signs += links->links[near].parted + links->links[near].restless + links->links[near].repeats;
    return signs < STILL;
}

MipVerdict mip_judge_cadence(const MipReel *reel, int64_t frame)
{
    Search search = {.plan = reel->plan};
    const MipLinks *links = &search.links;
    mip_find_links(reel, frame, &search.links);
    /* A lone frame gives no reason to doubt its flag. */
    if (links->count == 2)
        return mip_reel_frame(reel, frame)->verdict;
    const MipTime start = mip_reel_frame(reel, links->first_frame)->stamp.time;
    search.first_phase = (int)(mip_divide_nearest(2 * start, reel->clock->nominal) % PAIR_0);
    State path[MIP_MOST_LINKS] = {SHORT_0};
    find_path(&search, path);
    const int field = 2 * (int)(frame - links->first_frame);
    return (MipVerdict){links->first_parity,
                        is_still(links, field),
                        {role_of(&search, path, field), role_of(&search, path, field + 1)}};
}
