#include "window/window.h"

#include <inttypes.h>
#include <string.h>

int mip_window_slots(const MipWindowSettings *settings)
{
    /* The spare lets the caller push a frame ahead, so that its analysis overlaps the outputs before it. */
    const int pair = 2, spare = 1;
    return settings->reach.before + pair + settings->reach.after + spare +
           (settings->dedupe ? MIP_MAX_REPEATS : 0);
}

MotioninterpStatus mip_window_init(MipWindow *window, const MipWindowSettings *settings,
                                   MipFrameStore *frames, MipPairHooks hooks)
{
    *window = (MipWindow){
        .settings = *settings, .frames = frames, .hooks = hooks, .slots = mip_window_slots(settings)};
    if (settings->rates.time_base.num)
        window->clock = mip_clock_make(settings->rates);
    mip_window_reset(window);
    window->sources = mip_alloc(frames->context, (size_t)window->slots * sizeof *window->sources);
    return window->sources ? MOTIONINTERP_OK : MOTIONINTERP_ERR_MEMORY;
}

void mip_window_free(MipWindow *window)
{
    mip_free(window->sources);
}

/* The range. */

void mip_window_reset(MipWindow *window)
{
    window->state = (MipWindowState){.until = MIP_NEVER};
}

void mip_window_seek(MipWindow *window, int64_t origin, MipTime from, MipTime until)
{
    window->state = (MipWindowState){.from = from, .until = until, .cursor = from, .has_origin = true};
    window->clock.origin = origin;
}

int64_t mip_window_start_timestamp(const MipWindow *window)
{
    return mip_clock_timestamp(&window->clock, window->state.from / window->clock.tick);
}

uint32_t mip_window_preroll(const MipWindow *window)
{
    /* One frame because restoring a time may move it past the start, and one because a time depends on the
     * timestamp before. */
    const int for_clock = 2, pairs = window->settings.reach.before + window->settings.reach.history;
    if (!window->settings.dedupe)
        return (uint32_t)(for_clock + pairs);
    /* The start may lie on a repeat, each pair may hide repeats, and telling a still takes a run more. */
    return (uint32_t)(for_clock + MIP_MAX_REPEATS + (pairs + 1) * (MIP_MAX_REPEATS + 1));
}

static bool wants_decision(const MipWindow *window, MipTime time)
{
    return window->settings.on_decision && time >= window->state.from && time < window->state.until;
}

static bool has_output_in_pair(const MipWindow *window, MipTime earlier, MipTime later)
{
    const MipWindowState *state = &window->state;
    if (!window->settings.only_between_frames)
        return later >= state->from && earlier < state->until;
    const MipTime following = (earlier / window->clock.period + 1) * window->clock.period;
    const MipTime first = following > state->from ? following : state->from;
    return first < state->until && first < later;
}

/* Decisions. */

static void report(const MipWindow *window, MipStamp stamp, bool cut, bool repeat)
{
    const MotioninterpDecision decision = {sizeof decision, cut, repeat, stamp.timestamp, stamp.tag};
    if (wants_decision(window, stamp.time))
        window->settings.on_decision(window->settings.decision_opaque, &decision);
}

static void report_oldest(MipWindow *window, int count)
{
    for (MipSource *source = window->sources; count > 0; source++, count--) {
        if (source->reported)
            continue;
        source->reported = true;
        for (int i = 0; i < source->dropped_count; i++)
            report(window, source->dropped[i], false, true);
        const bool ask = !source->starts_run && wants_decision(window, source->stamp.time);
        report(window, source->stamp,
               ask ? window->hooks.is_cut(window->hooks.owner, source->pair)
                   : source->pair.hint == MOTIONINTERP_CUT_FORCE,
               false);
    }
}

/* Pushing. */

int mip_window_current(const MipWindow *window)
{
    int current = window->state.kept - 1;
    while (current > 0 && window->sources[current].stamp.time > window->state.cursor)
        current--;
    return current;
}

/* Decisions are given only now, when the pair's analysis is long over, so that they never stall the GPU. */
static bool retire_oldest(MipWindow *window)
{
    MipWindowState *state = &window->state;
    if (mip_window_current(window) <= window->settings.reach.before)
        return false;
    report_oldest(window, 2);
    state->count--;
    state->kept--;
    memmove(window->sources, window->sources + 1, (size_t)state->count * sizeof *window->sources);
    return true;
}

static bool is_in_use(const MipWindow *window, int slot)
{
    for (int i = 0; i < window->state.count; i++) {
        if (window->sources[i].pair.later == slot)
            return true;
    }
    return false;
}

/* The first one round the ring. */
static int free_slot(const MipWindow *window)
{
    int slot = window->state.count ? window->sources[window->state.count - 1].pair.later : 0;
    while (is_in_use(window, slot))
        slot = (slot + 1) % window->slots;
    return slot;
}

/* Analyses the pair that ends with source `last`, and as many as `earlier_pairs` before it. */
static void analyse(MipWindow *window, int last, int earlier_pairs)
{
    MipSource *sources = window->sources;
    for (int i = mip_max(1, last - earlier_pairs); i <= last; i++) {
        if (sources[i].analysed || sources[i].starts_run)
            continue;
        sources[i].pair.has_previous = sources[i - 1].analysed;
        sources[i].analysed = true;
        window->hooks.analyse(window->hooks.owner, sources[i].pair);
    }
}

/* Keeps the first undecided source, and analyses what an output frame or a decision will need of it. */
static void keep_next(MipWindow *window)
{
    MipWindowState *state = &window->state;
    const int index = state->kept++;
    MipSource *source = &window->sources[index];
    if (source->starts_run) {
        state->pairs_owed = 0;
        return;
    }
    source->pair.earlier = source[-1].pair.later;
    if (wants_decision(window, source->stamp.time) ||
        has_output_in_pair(window, source[-1].stamp.time, source->stamp.time)) {
        analyse(window, index, window->settings.reach.before + window->settings.reach.history);
        state->pairs_owed = window->settings.reach.after;
    } else if (state->pairs_owed > 0) {
        analyse(window, index, 0);
        state->pairs_owed--;
    }
}

static void keep_all(MipWindow *window)
{
    while (window->state.kept < window->state.count)
        keep_next(window);
}

/* The newest source takes the place of the repeats before it. */
static void drop_repeats(MipWindow *window)
{
    MipWindowState *state = &window->state;
    MipSource newest = window->sources[state->count - 1];
    for (int i = state->kept; i < state->count - 1; i++)
        newest.dropped[newest.dropped_count++] = window->sources[i].stamp;
    window->sources[state->kept] = newest;
    state->count = state->kept + 1;
}

/* Whether the newest source differs clearly more than the repeats before it. If not, they were all steps of a
 * slow change, some of which happened to pass for noise. */
static bool ends_repeats(const MipWindow *window)
{
    const MipSource *newest = &window->sources[window->state.count - 1];
    bool wider = true, sharper = true;
    for (const MipSource *repeat = &window->sources[window->state.kept]; repeat < newest; repeat++) {
        wider &= 2 * newest->difference.spread >= MIP_STEP_IN_HALVES * repeat->difference.spread;
        sharper &= 2 * newest->difference.peak >= MIP_STEP_IN_HALVES * repeat->difference.peak;
    }
    return wider || sharper || newest->pair.hint == MOTIONINTERP_CUT_FORCE;
}

static void settle_repeats(MipWindow *window)
{
    MipWindowState *state = &window->state;
    MipSource *newest = &window->sources[state->count - 1];
    if (!newest->starts_run && newest->pair.hint != MOTIONINTERP_CUT_FORCE)
        newest->difference = mip_frames_difference(window->frames, newest[-1].pair.later, newest->pair.later);
    const bool repeat = newest->difference.slight;
    state->still =
        repeat && (state->still || newest->difference.creeps || state->count - state->kept > MIP_MAX_REPEATS);
    if (repeat && !state->still)
        return;
    if (!repeat && !newest->starts_run && ends_repeats(window) &&
        !mip_clock_is_gap(&window->clock, newest->stamp.time - window->sources[state->kept - 1].stamp.time))
        drop_repeats(window);
    keep_all(window);
}

static MotioninterpStatus check_timestamp(const MipWindow *window, int64_t timestamp)
{
    MotioninterpContext *context = window->frames->context;
    const MipWindowState *state = &window->state;
    const MipClock *clock = &window->clock;
    if (!state->has_origin)
        return MOTIONINTERP_OK;
    if (state->count > 0 && timestamp <= window->sources[state->count - 1].stamp.timestamp)
        return mip_fail(context, MOTIONINTERP_ERR_TIMESTAMP,
                        "timestamp %" PRId64 " is not later than the one before, %" PRId64
                        "; after a jump in the source, reset or seek",
                        timestamp, window->sources[state->count - 1].stamp.timestamp);
    if (!mip_clock_covers_timestamp(clock, timestamp))
        return mip_fail(context, MOTIONINTERP_ERR_TIMESTAMP, "timestamp %" PRId64 " is %s, %" PRId64,
                        timestamp,
                        timestamp < clock->origin ? "before the origin of the range"
                                                  : "too far to be timed exactly from the first",
                        clock->origin);
    if (state->count == 0 && timestamp > mip_window_start_timestamp(window))
        return mip_fail(context, MOTIONINTERP_ERR_TIMESTAMP,
                        "the first frame pushed has timestamp %" PRId64 ", but the range starts at %" PRId64,
                        timestamp, mip_window_start_timestamp(window));
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_duration(const MipWindow *window, int64_t timestamp, int64_t duration)
{
    const MipWide start = window->state.has_origin ? timestamp : window->clock.origin;
    if (duration < 0 || !mip_clock_covers_timestamp(&window->clock, start + duration))
        return mip_fail(window->frames->context, MOTIONINTERP_ERR_ARGUMENT,
                        "the hint duration is %" PRId64 " ticks, which is %s", duration,
                        duration < 0 ? "negative" : "too long to be timed exactly");
    return MOTIONINTERP_OK;
}

static MipSource describe_source(const MipWindow *window, int64_t timestamp,
                                 const MotioninterpFrameHints *hints)
{
    const MipWindowState *state = &window->state;
    const int slot = free_slot(window);
    const MipStamp *previous = state->count ? &window->sources[state->count - 1].stamp : NULL;
    const MipTime time =
        mip_clock_source_time(&window->clock, timestamp, previous ? &previous->timestamp : NULL);
    const MipTime interval = previous ? time - previous->time : 0;
    return (MipSource){
        .stamp = {time, timestamp, hints->tag},
        .interval = interval,
        .duration = mip_clock_duration(&window->clock, hints->duration),
        .pair = {.earlier = MIP_NO_SLOT, .later = slot, .hint = (MotioninterpCut)hints->cut},
        .starts_run = !previous || mip_clock_is_gap(&window->clock, interval),
    };
}

MotioninterpStatus mip_window_push(MipWindow *window, const MotioninterpPicture *picture, int64_t timestamp,
                                   const MotioninterpFrameHints *hints)
{
    MipWindowState *state = &window->state;
    if (state->flushed)
        return mip_fail(window->frames->context, MOTIONINTERP_ERR_STATE,
                        "a frame was pushed after the flush; reset first");
    MotioninterpStatus status = check_timestamp(window, timestamp);
    if (status == MOTIONINTERP_OK)
        status = check_duration(window, timestamp, hints->duration);
    if (status != MOTIONINTERP_OK)
        return status;
    if (state->count == window->slots && !retire_oldest(window))
        return MOTIONINTERP_AGAIN;
    if (!state->has_origin)
        window->clock.origin = timestamp;
    state->has_origin = true;

    const MipSource source = describe_source(window, timestamp, hints);
    window->sources[state->count++] = source;
    mip_frames_load(window->frames, source.pair.later, picture);
    if (window->settings.dedupe)
        settle_repeats(window);
    else
        keep_all(window);
    return MOTIONINTERP_OK;
}

void mip_window_flush(MipWindow *window)
{
    MipWindowState *state = &window->state;
    keep_all(window);
    state->flushed = true;
    if (state->count > 0) {
        const MipSource *last = &window->sources[state->count - 1];
        state->end =
            mip_clock_end(&window->clock, last->stamp.time, last->duration ? last->duration : last->interval);
    }
}

/* Pulling. */

int mip_window_pairs_before(const MipWindow *window, int source, int most)
{
    int count = 0;
    while (count < most && !window->sources[source - count].starts_run)
        count++;
    return count;
}

int mip_window_pairs_after(const MipWindow *window, int source, int most)
{
    int count = 0;
    for (int later = source + 1; count < most; later++, count++) {
        if (later == window->state.kept)
            return window->state.flushed ? count : MIP_STILL_TO_COME;
        if (window->sources[later].starts_run)
            break;
    }
    return count;
}

/* Source frames after the last output of a range still belong to its time, and get a decision. */
MotioninterpStatus mip_window_finish(MipWindow *window)
{
    const MipWindowState *state = &window->state;
    if (window->settings.on_decision && !state->flushed &&
        window->sources[state->kept - 1].stamp.time < state->until)
        return MOTIONINTERP_AGAIN;
    report_oldest(window, state->kept);
    return MOTIONINTERP_END;
}
