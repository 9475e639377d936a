#include "window/window.h"

#include <inttypes.h>
#include <string.h>

#include "window/repeats.h"

int mip_window_lookback(const MipWindowSettings *settings)
{
    const int pairs = settings->reach.before + settings->reach.history;
    /* The output may lie on a repeat, and each pair may hide repeats. */
    return pairs + (pairs + 1) * settings->repeats.longest_run + mip_repeats_lookback(settings->repeats);
}

int mip_window_latency(const MipWindowSettings *settings)
{
    return (1 + settings->reach.after) * (1 + settings->repeats.longest_run) +
           (settings->repeats.follows_cadence ? mip_repeats_delay(settings->repeats) + MIP_GREATEST_MOVE : 0);
}

int mip_window_slots(const MipWindowSettings *settings)
{
    if (settings->cached_frames)
        return mip_window_lookback(settings) + 1 + mip_window_latency(settings) + settings->cached_frames;
    const MipReach reach = settings->reach;
    const int pair = 2, needed = reach.history + reach.before + pair + reach.after +
                                 mip_repeats_delay(settings->repeats);
    /* A spare lets the caller push a frame ahead, so that its analysis overlaps the outputs before it. */
    if (!settings->fills_strands)
        return needed + 1;
    /* A slot has its strand. In a ring of another length, the pairs at its seam would wait for each other. */
    return (int)mip_align((size_t)needed + MIP_STRANDS, MIP_STRANDS);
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
    if (window->sources)
        window->findings = mip_alloc(frames->context, (size_t)window->slots * sizeof *window->findings);
    return window->findings ? MOTIONINTERP_OK : MOTIONINTERP_ERR_MEMORY;
}

void mip_window_free(MipWindow *window)
{
    mip_free(window->sources);
    mip_free(window->findings);
}

/* The range. */

void mip_window_reset(MipWindow *window)
{
    window->state = (MipWindowState){.until = MIP_NEVER};
}

void mip_window_seek(MipWindow *window, int64_t origin, MipTime start, MipTime from, MipTime until)
{
    window->state =
        (MipWindowState){.from = from, .until = until, .start = start, .cursor = start, .has_origin = true};
    window->clock.origin = origin;
}

int64_t mip_window_start_timestamp(const MipWindow *window)
{
    return mip_clock_timestamp(&window->clock, window->state.start / window->clock.tick);
}

uint32_t mip_window_preroll(const MipWindow *window)
{
    /* One frame because restoring a time may move it past the start, and one because a time depends on the
     * timestamp before. */
    const int for_clock = 2;
    return (uint32_t)(for_clock + mip_window_lookback(&window->settings));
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
    if (state->off_grid)
        return later > state->cursor && earlier < state->until;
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
        const bool ask = !source->beat.starts_run && wants_decision(window, source->stamp.time);
        report(window, source->stamp,
               ask ? window->hooks.is_cut(window->hooks.owner, source->pair)
                   : source->pair.hint == MOTIONINTERP_CUT_FORCE,
               false);
    }
}

/* Analysis. */

static bool is_analysed(const MipWindow *window, const MipSource *source)
{
    const MipFindings *findings = &window->findings[source->pair.later];
    return !source->beat.starts_run && findings->analysed &&
           findings->analysed_from == source->earlier_timestamp;
}

static void analyse_pair(MipWindow *window, MipSource *source, bool has_previous)
{
    MipFindings *findings = &window->findings[source->pair.later];
    if (is_analysed(window, source) &&
        (findings->with_previous || !has_previous || !window->settings.reach.history))
        return;
    /* Outputs that were queued since the load may still read what is to be overwritten. */
    if (findings->analysed)
        mip_frames_hand_over(window->frames);
    findings->analysed = true;
    findings->with_previous = source->pair.has_previous = has_previous;
    findings->analysed_from = source->earlier_timestamp;
    window->hooks.analyse(window->hooks.owner, source->pair);
}

/* The pairs that end with the kept sources from `first` to `last`. */
static void analyse(MipWindow *window, int first, int last)
{
    MipSource *sources = window->sources;
    for (int i = mip_max(1, first); i <= last; i++) {
        if (!sources[i].beat.starts_run)
            analyse_pair(window, &sources[i], is_analysed(window, &sources[i - 1]));
    }
}

static int pairs_behind(const MipWindow *window)
{
    return window->settings.reach.before + window->settings.reach.history;
}

void mip_window_analyse_around(MipWindow *window, int later)
{
    analyse(window, later - pairs_behind(window),
            mip_min(later + window->settings.reach.after, window->state.kept - 1));
}

static void pair_with_previous(MipSource *source)
{
    source->pair.earlier = source[-1].pair.later;
    source->earlier_timestamp = source[-1].stamp.timestamp;
}

bool mip_window_meets_cut(MipWindow *window, int source)
{
    MipSource *later = &window->sources[source];
    MipFindings *findings = &window->findings[later->pair.later];
    if (!findings->has_cut) {
        pair_with_previous(later);
        analyse_pair(window, later, false);
        findings->cut = window->hooks.is_cut(window->hooks.owner, later->pair);
        findings->has_cut = true;
    }
    return findings->cut;
}

/* Pushing. */

int mip_window_source_at(const MipWindow *window, MipTime time)
{
    int source = window->state.kept - 1;
    while (source > 0 && window->sources[source].stamp.time > time)
        source--;
    return source;
}

/* Decisions are given only now, when the pair's analysis is long over, so that they never stall the GPU. */
static bool retire_oldest(MipWindow *window)
{
    MipWindowState *state = &window->state;
    if (mip_window_source_at(window, state->cursor) <= pairs_behind(window))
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

static MipTime time_to_keep(const MipWindow *window, const MipSource *source)
{
    const MipWindowState *state = &window->state;
    if (!window->settings.repeats.follows_cadence || source->beat.starts_run)
        return source->beat.time;
    MipBeats coming = {.count = mip_min(state->count - state->kept, MIP_CADENCE_FRAMES)};
    for (int i = 0; i < coming.count; i++)
        coming.beats[i] = source[i].beat;
    return mip_padded_film_time(&state->past, &coming, source[-1].stamp.time);
}

/* Keeps the first undecided source, and analyses what an output frame or a decision will need of it. */
static void keep_next(MipWindow *window)
{
    MipWindowState *state = &window->state;
    MipSource *source = &window->sources[state->kept];
    source->stamp.time = time_to_keep(window, source);
    const int index = state->kept++;
    if (source->beat.starts_run) {
        state->pairs_owed = 0;
        return;
    }
    pair_with_previous(source);
    if (wants_decision(window, source->stamp.time) ||
        has_output_in_pair(window, source[-1].stamp.time, source->stamp.time)) {
        analyse(window, index - pairs_behind(window), index);
        state->pairs_owed = window->settings.reach.after;
    } else if (state->pairs_owed > 0) {
        analyse(window, index, index);
        state->pairs_owed--;
    }
}

/* The source after it takes the place of the first undecided one. */
static void drop_next(MipWindow *window)
{
    MipWindowState *state = &window->state;
    MipSource *source = &window->sources[state->kept], *next = source + 1;
    /* A range ends its decisions at the first kept frame beyond it, so a repeat cannot precede its original.
     */
    if (source->stamp.time < source[-1].stamp.time)
        source->stamp.time = source[-1].stamp.time;
    memcpy(next->dropped, source->dropped, (size_t)source->dropped_count * sizeof *source->dropped);
    next->dropped[source->dropped_count] = source->stamp;
    next->dropped_count = source->dropped_count + 1;
    state->count--;
    memmove(source, next, (size_t)(state->count - state->kept) * sizeof *source);
}

/* Keeps or drops all sources but the latest `undecided`. */
static void decide(MipWindow *window, int undecided)
{
    MipWindowState *state = &window->state;
    while (state->count - state->kept > undecided) {
        const MipSource *source = &window->sources[state->kept];
        const MipBeat beat = source->beat;
        if (beat.is_repeat && source->dropped_count < window->settings.repeats.longest_run)
            drop_next(window);
        else
            keep_next(window);
        mip_remember_beat(&state->past, beat);
    }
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

static MipSource describe_source(const MipWindow *window, int slot, int64_t timestamp,
                                 const MotioninterpFrameHints *hints)
{
    const MipClock *clock = &window->clock;
    const MipSource *previous = window->state.count ? &window->sources[window->state.count - 1] : NULL;
    MipFilmFrame frame = {
        mip_clock_source_time(clock, timestamp, previous ? &previous->stamp.timestamp : NULL),
        mip_clock_duration(clock, hints->duration)};
    if (previous) {
        const MipFlaggedFrame flagged[] = {{previous->stamp.timestamp, previous->fields},
                                           {timestamp, hints->fields}};
        mip_undo_soft_telecine(clock, flagged, &frame);
        /* Only hints that belie the timestamps lead here. */
        if (frame.time <= previous->beat.time)
            frame.time = previous->beat.time + 1;
    }
    const MipTime interval = previous ? frame.time - previous->beat.time : 0;
    return (MipSource){
        .stamp = {frame.time, timestamp, hints->tag},
        .beat = {frame.time, interval, .starts_run = !previous || mip_clock_is_gap(clock, interval)},
        .duration = frame.duration,
        .fields = hints->fields,
        .pair = {.earlier = MIP_NO_SLOT, .later = slot, .hint = (MotioninterpCut)hints->cut},
    };
}

void mip_window_load(MipWindow *window, int slot, const MotioninterpPicture *picture)
{
    window->findings[slot] = (MipFindings){0};
    mip_frames_load(window->frames, slot, picture);
}

void mip_window_add(MipWindow *window, int slot, int64_t timestamp, const MotioninterpFrameHints *hints)
{
    MipWindowState *state = &window->state;
    window->sources[state->count] = describe_source(window, slot, timestamp, hints);
    state->count++;
    const MipRepeatSettings repeats = window->settings.repeats;
    if (repeats.longest_run)
        mip_mark_repeats(window);
    decide(window, repeats.follows_cadence ? mip_repeats_delay(repeats) : state->suspects);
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

    const int slot = free_slot(window);
    mip_window_load(window, slot, picture);
    mip_window_add(window, slot, timestamp, hints);
    return MOTIONINTERP_OK;
}

void mip_window_flush(MipWindow *window)
{
    MipWindowState *state = &window->state;
    if (window->settings.repeats.follows_cadence && !state->flushed)
        mip_mark_last_repeats(window);
    decide(window, 0);
    state->flushed = true;
    if (state->count > 0) {
        const MipSource *last = &window->sources[state->count - 1];
        state->end = mip_clock_end(&window->clock, last->beat.time,
                                   last->duration ? last->duration : last->beat.interval);
    }
}

/* Pulling. */

int mip_window_pairs_before(const MipWindow *window, int source, int most)
{
    int count = 0;
    while (count < most && !window->sources[source - count].beat.starts_run)
        count++;
    return count;
}

int mip_window_pairs_after(const MipWindow *window, int source, int most)
{
    int count = 0;
    for (int later = source + 1; count < most; later++, count++) {
        if (later == window->state.kept)
            return window->state.flushed ? count : MIP_STILL_TO_COME;
        if (window->sources[later].beat.starts_run)
            break;
    }
    return count;
}

/* Source frames after the last output of a range still belong to its time, and get a decision. */
MotioninterpStatus mip_window_finish(MipWindow *window)
{
    const MipWindowState *state = &window->state;
    if (window->settings.on_decision && !state->flushed &&
        (!state->kept || window->sources[state->kept - 1].stamp.time < state->until))
        return MOTIONINTERP_AGAIN;
    report_oldest(window, state->kept);
    return MOTIONINTERP_END;
}
