#include "deinterlace/links.h"

enum {
    ORDER_RADIUS = 2,   /* frames; few, so that the order may change at an edit */
    ORDER_MAJORITY = 3, /* to one, to overrule the hint */
    LEAST_ORDER_CELLS = 8,
    DOUBTED_CELLS = 2, /* so many votes count half */
    FAINT_SHARE = 4,   /* faint signs weigh one part in so many: a codec makes them too */
    CYCLE = 5,         /* fields of 3:2 */
    LEAST_VIDEO_CELLS = 2,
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
static int64_t votes_of(const MipReel *reel, const MipLinks *links, int field, MipVote vote)
{
    if (field < 1 || field > links->count - 2)
        return UNKNOWN;
    const MipWovenFrame *frame = mip_reel_frame(reel, links->first_frame + (field + 1) / 2);
    return (int64_t)frame->evidence.votes[links->first_parity][(field + 1) % 2][vote];
}

static Series differing_cells(const MipReel *reel, const MipLinks *links, MipVote before, MipVote after)
{
    Series cells = {.count = links->count};
    for (int field = 0; field < links->count; field++)
        cells.at[field] =
            greater(votes_of(reel, links, field, before), votes_of(reel, links, field - 1, after));
    return cells;
}

static Series video_cells(const MipReel *reel, const MipLinks *links)
{
    Series cells = {.count = links->count};
    for (int field = 0; field < links->count; field++)
        cells.at[field] = votes_of(reel, links, field, MIP_IS_VIDEO);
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

/* In film, any five links hold both a joined and a parted one. A busy side alone, as where motion starts,
 * does not make a link seem joined. */
static MipLink weigh(const Series *cells, int field, int weight)
{
    const int64_t own = cells->at[field], least = least_of(cells, field - 2, field + 2);
    const int64_t most =
        greater(own, lesser(greater(value_at(cells, field - 2), value_at(cells, field - 1)),
                            greater(value_at(cells, field + 1), value_at(cells, field + 2))));
    return (MipLink){.parted = (int)(weight * (own - least) / (most + DOUBTED_CELLS)),
                     .joined = (int)(weight * (most - own) / (most + DOUBTED_CELLS)),
                     .restless = (int)(weight * least / (most + DOUBTED_CELLS))};
}

static int weigh_repeat(const Series *changes, int field)
{
    const int64_t own = changes->at[field];
    const int64_t others =
        lesser(least_of(changes, field - 2, field - 1), least_of(changes, field + 1, field + 2));
    if (own == UNKNOWN || own >= others)
        return 0;
    const int64_t dip = MIP_CERTAIN * (others - own) / others;
    return (int)(dip * dip / MIP_CERTAIN);
}

/* A new picture changes its first two fields. Beside a field that does not change at all, that shows however
 * slight it is. */
static bool begins_exactly(const Series *changes, int field)
{
    const bool rises = value_at(changes, field - 1) == 0, falls = value_at(changes, field + 2) == 0;
    return (rises || falls) && changes->at[field] != 0 && value_at(changes, field + 1) != 0;
}

/* It must last for a cycle, so that film which is combed in itself is told by its repeated field. */
static bool has_video(const Series *cells, int field)
{
    const int last_start = mip_max(cells->count - 1 - CYCLE, 1);
    for (int first = field - CYCLE; first <= field; first++) {
        const int start = mip_clamp(first, 1, last_start);
        if (least_of(cells, start, start + CYCLE - 1) >= LEAST_VIDEO_CELLS)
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
    const Series clear = differing_cells(reel, links, MIP_DIFFERS_BEFORE, MIP_DIFFERS_AFTER),
                 faint = differing_cells(reel, links, MIP_FAINTLY_DIFFERS_BEFORE, MIP_FAINTLY_DIFFERS_AFTER),
                 video = video_cells(reel, links), changes = changes_of(reel, links);
    for (int field = 1; field < links->count; field++) {
        const MipLink clearly = weigh(&clear, field, MIP_CERTAIN),
                      faintly = weigh(&faint, field, MIP_CERTAIN / FAINT_SHARE);
        const bool begins = begins_exactly(&changes, field);
        links->links[field] = (MipLink){
            .parted = clearly.parted + (begins ? MIP_CERTAIN / FAINT_SHARE : faintly.parted),
            .joined = clearly.joined + faintly.joined,
            .restless = clearly.restless + faintly.restless,
            .repeats = weigh_repeat(&changes, field),
            .is_new = clear.at[field] > 0 || begins,
            .has_video = has_video(&video, field),
        };
    }
}
