#include "deinterlace/links.h"

enum {
    ORDER_RADIUS = 3,   /* frames: just over a cycle, so that the order may change at an edit */
    ORDER_MAJORITY = 3, /* to one, to overrule the hint */
    LEAST_ORDER_CELLS = 8,
    /* Motion leaves a stray vote on the joined link beside it for so many on its own. */
    VOTES_FOR_ONE_STRAY = 128,
    DOUBTED_VOTES = 2,                     /* so many count half */
    PIXELS_FOR_ONE_FAINT_DOUBT = 32 * 256, /* noise casts faint votes in about one cell of a hundred */
    /* Faint signs weigh one part in so many. Between two frames a codec makes them in any still, so there
     * they must not outweigh the assumed pulldown. */
    FAINT_SHARE_WITHIN_FRAME = 4,
    FAINT_SHARE_BETWEEN_FRAMES = 16,
    CYCLE = 5, /* fields of 3:2 */
    UNKNOWN = -1,
};

/* A number for each field; UNKNOWN where it cannot be measured. */
typedef struct Series {
    int64_t at[MIP_MOST_LINKS];
    int count;
} Series;

static int64_t value_at(const Series *series, int field)
{
    return field >= 0 && field < series->count ? series->at[field] : UNKNOWN;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* Of those that are known. */
static int64_t lesser(int64_t a, int64_t b)
{
    return a == UNKNOWN || (b != UNKNOWN && b < a) ? b : a;
}

static int64_t least_of(const Series *series, int first, int last)
{
    int64_t least = UNKNOWN;
    for (int field = first; field <= last; field++)
        least = lesser(least, value_at(series, field));
    return least;
}

static bool continues_as_hinted(const MipReel *reel, int64_t frame)
{
    return mip_reel_continues(reel, frame) &&
           mip_reel_frame(reel, frame)->hinted_parity == mip_reel_frame(reel, frame - 1)->hinted_parity;
}

/* The parity that clearly comes first from frame `first` to `last`, or UNKNOWN. */
static int evident_parity(const MipReel *reel, int64_t first, int64_t last)
{
    uint64_t cells[2] = {0};
    for (int64_t frame = first + 1; frame <= last; frame++) {
        for (int parity = 0; parity < 2; parity++)
            cells[parity] += mip_reel_frame(reel, frame)->evidence.is_first[parity];
    }
    const int parity = cells[1] > cells[0];
    return cells[parity] >= ORDER_MAJORITY * cells[!parity] + LEAST_ORDER_CELLS ? parity : UNKNOWN;
}

static int first_parity(const MipReel *reel, int64_t frame, int64_t first, int64_t last)
{
    int parity = UNKNOWN;
    if (!reel->plan->order) {
        parity =
            evident_parity(reel, greater(first, frame - ORDER_RADIUS), lesser(last, frame + ORDER_RADIUS));
        parity = parity == UNKNOWN ? evident_parity(reel, first, last) : parity;
    }
    return parity == UNKNOWN ? mip_reel_frame(reel, frame)->hinted_parity : parity;
}

/* The first and the last field have only one neighbour, and no votes. */
static int64_t votes_of(const MipReel *reel, const MipLinks *links, int field, MipFieldVote vote)
{
    if (field < 1 || field > links->count - 2)
        return UNKNOWN;
    const MipWovenFrame *frame = mip_reel_frame(reel, links->first_frame + (field + 1) / 2);
    return (int64_t)frame->evidence.votes[links->first_parity][(field + 1) % 2][vote];
}

static Series differing_cells(const MipReel *reel, const MipLinks *links, MipFieldVote before,
                              MipFieldVote after)
{
    Series votes = {.count = links->count};
    for (int field = 0; field < links->count; field++)
        votes.at[field] =
            greater(votes_of(reel, links, field, before), votes_of(reel, links, field - 1, after));
    Series cells = votes;
    for (int field = 1; field < links->count; field++) {
        const int64_t beside = greater(value_at(&votes, field - 1), value_at(&votes, field + 1));
        cells.at[field] =
            greater(votes.at[field] - (beside + VOTES_FOR_ONE_STRAY - 1) / VOTES_FOR_ONE_STRAY, 0);
    }
    return cells;
}

static Series combed_cells(const MipReel *reel, const MipLinks *links)
{
    const MipFieldEvidence *first_pair = &mip_reel_frame(reel, links->first_frame + 1)->evidence;
    Series cells = {{UNKNOWN, (int64_t)first_pair->combed[MIP_EARLIER_WEAVE]}, links->count};
    for (int field = 2; field < links->count; field++) {
        const MipWovenFrame *frame = mip_reel_frame(reel, links->first_frame + field / 2);
        cells.at[field] = (int64_t)frame->evidence.combed[field % 2 ? MIP_LATER_WEAVE : links->first_parity];
    }
    return cells;
}

/* From the field before the last. */
static Series changes_of(const MipReel *reel, const MipLinks *links)
{
    Series changes = {{UNKNOWN, UNKNOWN}, links->count};
    for (int field = 2; field < links->count; field++) {
        const MipWovenFrame *frame = mip_reel_frame(reel, links->first_frame + field / 2);
        changes.at[field] = (int64_t)frame->evidence.change[(links->first_parity + field) % 2];
    }
    return changes;
}

/* The greater of two links in succession, if there are both. */
static int64_t busier_of_two(const Series *cells, int first)
{
    const int64_t a = value_at(cells, first), b = value_at(cells, first + 1);
    return a == UNKNOWN || b == UNKNOWN ? UNKNOWN : greater(a, b);
}

/* In film, any five links hold both a joined and a parted one. A busy side alone, as where motion starts,
 * does not make a link seem joined. */
static MipLink weigh(const Series *cells, int field, int weight, int doubted)
{
    const int64_t own = cells->at[field], least = least_of(cells, field - 2, field + 2);
    const int64_t most =
        greater(own, lesser(busier_of_two(cells, field - 2), busier_of_two(cells, field + 1)));
    /* Squared, since a codec smears a frame's two fields into each other and so blurs the pattern. */
    const int64_t rise = most > least ? weight * (own - least) / (most - least) : 0;
    return (MipLink){.parted = (int)(rise * (own - least) / (most + doubted)),
                     .joined = (int)(weight * (most - own) / (most + doubted)),
                     .restless = (int)(weight * least / (most + doubted))};
}

static int weigh_dip(const Series *changes, int field)
{
    const int64_t own = value_at(changes, field);
    const int64_t others =
        lesser(least_of(changes, field - 2, field - 1), least_of(changes, field + 1, field + 2));
    if (own == UNKNOWN || own >= others)
        return 0;
    const int64_t dip = MIP_CERTAIN * (others - own) / others;
    return (int)(dip * dip / MIP_CERTAIN);
}

/* Motion that turns back makes a field like the one before the last too, but not again a cycle later. */
static int weigh_repeat(const Series *changes, int field)
{
    const int dip = weigh_dip(changes, field);
    const int again = mip_max(weigh_dip(changes, field - CYCLE), weigh_dip(changes, field + CYCLE));
    return dip / 4 + 3 * mip_min(dip, again);
}

/* A new picture changes its first two fields. Beside a field that does not change at all, that shows however
 * slight it is. */
static bool begins_exactly(const Series *changes, int field)
{
    const bool rises = value_at(changes, field - 1) == 0, falls = value_at(changes, field + 2) == 0;
    return (rises || falls) && changes->at[field] != 0 && value_at(changes, field + 1) != 0;
}

/* Film may have been combed before it was spread over the fields. A field that repeats exactly shows how
 * much, and so much says nothing about the cadence. */
static bool combs_as_film_does(const Series *combed, const Series *changes, int field)
{
    for (int repeat = field - CYCLE; repeat <= field + CYCLE; repeat++) {
        const int64_t inherent = greater(value_at(combed, repeat - 1), value_at(combed, repeat));
        const bool recurs = value_at(changes, repeat - CYCLE) == 0 || value_at(changes, repeat + CYCLE) == 0;
        if (value_at(changes, repeat) == 0 && recurs && inherent >= MIP_LEAST_COMBED_CELLS &&
            combed->at[field] <= 3 * inherent)
            return true;
    }
    return false;
}

/* All links of a cycle around this one comb. An exact repeat rules video out. */
static bool has_video(const Series *combed, const Series *changes, int field)
{
    const int last_start = mip_max(combed->count - CYCLE, 2); /* the first two fields have no change */
    for (int first = field - CYCLE + 1; first <= field; first++) {
        const int start = mip_clamp(first, 2, last_start), end = start + CYCLE - 1;
        if (least_of(combed, start, end) >= MIP_LEAST_COMBED_CELLS && least_of(changes, start, end) > 0)
            return true;
    }
    return false;
}

void mip_find_links(const MipReel *reel, int64_t frame, MipLinks *links)
{
    int64_t first = frame, last = frame;
    while (frame - first < MIP_CADENCE_RADIUS && continues_as_hinted(reel, first))
        first--;
    while (last - frame < MIP_CADENCE_RADIUS && continues_as_hinted(reel, last + 1))
        last++;
    *links = (MipLinks){first, first_parity(reel, frame, first, last), 2 * (int)(last - first + 1)};
    if (first == last)
        return;
    const Series faint = differing_cells(reel, links, MIP_FAINTLY_DIFFERS_BEFORE, MIP_FAINTLY_DIFFERS_AFTER),
                 combed = combed_cells(reel, links), changes = changes_of(reel, links);
    /* Fine texture in fast motion leaves all sketches equally unlike, but it combs. */
    Series clear = differing_cells(reel, links, MIP_DIFFERS_BEFORE, MIP_DIFFERS_AFTER);
    for (int field = 1; field < links->count; field++)
        clear.at[field] = greater(clear.at[field], combed.at[field] - 1);
    const MipShape shape = reel->plan->shape;
    const int faint_doubts = DOUBTED_VOTES + (int)(shape.width * shape.height / PIXELS_FOR_ONE_FAINT_DOUBT);
    for (int field = 1; field < links->count; field++) {
        const int trust = combs_as_film_does(&combed, &changes, field) ? 0 : MIP_CERTAIN;
        const MipLink clearly = weigh(&clear, field, trust, DOUBTED_VOTES);
        const int doubt = mip_max(trust - clearly.parted - clearly.joined - clearly.restless, 0);
        const int share = field % 2 ? FAINT_SHARE_WITHIN_FRAME : FAINT_SHARE_BETWEEN_FRAMES;
        const MipLink faintly = weigh(&faint, field, doubt / share, faint_doubts);
        const bool begins = begins_exactly(&changes, field);
        links->links[field] = (MipLink){
            .parted = clearly.parted + (begins ? MIP_CERTAIN / share : faintly.parted),
            .joined = clearly.joined + faintly.joined,
            .restless = clearly.restless + faintly.restless,
            .repeats = weigh_repeat(&changes, field),
            .is_new = clear.at[field] > 0 || (begins && field % 2),
            .has_video = has_video(&combed, &changes, field),
        };
    }
}
