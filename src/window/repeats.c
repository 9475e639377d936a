#include "window/repeats.h"

int mip_repeats_delay(MipRepeatSettings settings)
{
    return settings.longest_run + (settings.follows_cadence ? MIP_CADENCE_FRAMES : 0);
}

int mip_repeats_lookback(MipRepeatSettings settings)
{
    if (!settings.longest_run)
        return 0;
    /* Telling a still takes one run, and telling a pose the jump before it too. */
    const int run = settings.longest_run + 1, jump = 2;
    return run + (settings.follows_cadence ? jump + MIP_CADENCE_LOOKBACK : 0);
}

static MipFindings *findings_of(const MipWindow *window, const MipSource *source)
{
    return &window->findings[source->pair.later];
}

/* Of the sources between two that stay, unless that would leave a gap. */
static void mark_between(const MipWindow *window, MipSource *original, const MipSource *next)
{
    if (mip_clock_is_gap(&window->clock, next->beat.time - original->beat.time))
        return;
    for (MipSource *source = original + 1; source < next; source++)
        source->beat.is_repeat = true;
}

/* Repeats of the whole picture. */

static MipDifference difference_of(const MipWindow *window, const MipSource *source)
{
    MipFindings *findings = findings_of(window, source);
    if (source->beat.starts_run || source->pair.hint == MOTIONINTERP_CUT_FORCE)
        return (MipDifference){0};
    if (!findings->has_difference)
        findings->difference = mip_frames_difference(window->frames, source[-1].pair.later,
                                                     source->pair.later, window->settings.repeats.tolerance);
    findings->has_difference = true;
    return findings->difference;
}

/* Whether the newest source differs clearly more than the suspects before it. If not, they were all steps of
 * a slow change, some of which happened to pass for noise. */
static bool ends_repeats(const MipWindow *window, const MipSource *newest)
{
    const MipDifference step = difference_of(window, newest);
    bool wider = true, sharper = true;
    for (const MipSource *suspect = newest - window->state.suspects; suspect < newest; suspect++) {
        wider &= 2 * step.spread >= MIP_STEP_IN_HALVES * difference_of(window, suspect).spread;
        sharper &= 2 * step.peak >= MIP_STEP_IN_HALVES * difference_of(window, suspect).peak;
    }
    return wider || sharper || newest->pair.hint == MOTIONINTERP_CUT_FORCE;
}

static void mark_repeated_pictures(MipWindow *window, MipSource *newest)
{
    MipWindowState *state = &window->state;
    const MipDifference difference = difference_of(window, newest);
    newest->beat.change = difference.spread;
    state->still = difference.slight && (state->still || difference.creeps ||
                                         state->suspects == window->settings.repeats.longest_run);
    if (!difference.slight && state->suspects && !newest->beat.starts_run && ends_repeats(window, newest))
        mark_between(window, newest - state->suspects - 1, newest);
    state->suspects = difference.slight && !state->still ? state->suspects + 1 : 0;
}

/* Repeats of a figure. It jumps from one pose to the next, and the frames between two jumps show one pose. */

static MipPose pose_of(const MipWindow *window, const MipSource *source)
{
    MipFindings *findings = findings_of(window, source);
    if (!findings->has_pose)
        findings->pose =
            mip_frames_pose(window->frames, source[-1].pair.later, source->pair.later, source[1].pair.later);
    findings->has_pose = true;
    return findings->pose;
}

/* The source that begins the pose before a jump. NULL if that pose is a still, or if nothing moves behind it:
 * then the test of the whole picture has had the last word. */
static MipSource *start_of_pose(const MipWindow *window, MipSource *next)
{
    bool shows_more = false;
    for (MipSource *source = next - 1; next - source <= window->settings.repeats.longest_run + 1; source--) {
        if (source->follows_jump)
            return shows_more ? source : NULL;
        if (source->pair.hint == MOTIONINTERP_CUT_FORCE ||
            (!source->beat.is_repeat && difference_of(window, source).slight_in_luma))
            break;
        shows_more |= !source->beat.is_repeat;
    }
    return NULL;
}

/* Nothing can tell whether the first or the last frame of a run begins a pose. One of the two is taken on
 * trust. */
static void mark_repeated_figure(MipWindow *window, int index, bool ends_run)
{
    MipSource *source = &window->sources[index];
    source->follows_jump = source->beat.starts_run;
    if (source->beat.starts_run || source[-1].beat.starts_run || pose_of(window, source - 1) != MIP_POSE_ENDS)
        return;
    source->follows_jump = ends_run || pose_of(window, source) == MIP_POSE_BEGINS;
    MipSource *original = source->follows_jump ? start_of_pose(window, source) : NULL;
    if (!original || (ends_run && original->beat.starts_run))
        return;
    /* All poses end at a cut, but the frames before it have nothing to be drawn towards. */
    if (!mip_window_meets_cut(window, index))
        mark_between(window, original, source);
}

void mip_mark_repeats(MipWindow *window)
{
    const int newest = window->state.count - 1;
    mark_repeated_pictures(window, &window->sources[newest]);
    if (window->settings.repeats.follows_cadence && newest > 0)
        mark_repeated_figure(window, newest - 1, window->sources[newest].beat.starts_run);
}

void mip_mark_last_repeats(MipWindow *window)
{
    if (window->state.count > 0)
        mark_repeated_figure(window, window->state.count - 1, true);
}
