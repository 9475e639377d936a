#include "pipeline/pairing_rule.h"

#include <math.h>

#include "args/rational.h"
#include "console/report.h"

/* Matroska's rates are off by less than this share, and NTSC's differ from whole ones by more. */
static const double rounding_of_rates = 1e-4;
/* A container's length may be that of its sound. */
enum { SPARE_FRAMES = 2 };

ClipClock clip_clock(VideoReader *const *readers, size_t count, size_t index, MotioninterpRational rate)
{
    bool all_have_rates = true;
    for (size_t i = 0; i < count; i++)
        all_have_rates &= video_reader_info(readers[i])->rate.num != 0;
    const VideoInfo *info = video_reader_info(readers[index]);
    if (rate.num && (all_have_rates || !info->rate.num))
        return (ClipClock){1 / rational_value(rate)};
    return (ClipClock){info->rate.num ? 1 / rational_value(info->rate) : 0,
                       info->time_base.num ? rational_value(info->time_base) : 0, info->first_timestamp};
}

double clip_time(const ClipClock *clock, const FrameStamp *stamp)
{
    return clock->tick     ? ((double)stamp->timestamp - (double)clock->first_timestamp) * clock->tick
           : clock->period ? (double)stamp->number * clock->period
                           : NAN;
}

static double start_of(const ClipClock *clock)
{
    return (double)clock->first_timestamp * clock->tick;
}

static bool rates_differ(const PairingRule *rule)
{
    return fabs(rule->reference.period / rule->rendition.period - 1) >= rounding_of_rates;
}

/* Rates are often wrong: tools write 25 where they know none. Only the lengths can tell that from a change of
 * the rate. */
static const char *reason_for_numbers(const PairingRule *rule, int64_t reference_frames, int64_t frames)
{
    if (!rule->reference.period || !rule->rendition.period)
        return ", as a clip states no rate";
    if (!rates_differ(rule))
        return "";
    if (!reference_frames || !frames)
        return ", as the rates differ and a clip's length is unknown";
    const double ratio = rule->reference.period / rule->rendition.period;
    const double off_if_relabelled = fabs((double)frames - (double)reference_frames),
                 off_if_converted = fabs((double)frames - (double)reference_frames * ratio);
    return off_if_relabelled <= SPARE_FRAMES && 2 * off_if_relabelled + 0.5 < off_if_converted
               ? ", as it has as many frames under another rate"
               : "";
}

PairingRule pairing_rule(PairingMode mode, VideoReader *const *readers, size_t count, size_t index,
                         MotioninterpRational rate)
{
    PairingRule rule = {mode, mode != PAIR_AUTO, "", .reference = clip_clock(readers, count, 0, rate),
                        .rendition = clip_clock(readers, count, index, rate)};
    ClipClock *a = &rule.reference, *b = &rule.rendition;
    if (mode == PAIR_AUTO) {
        rule.reason = reason_for_numbers(&rule, video_reader_info(readers[0])->frames,
                                         video_reader_info(readers[index])->frames);
        rule.mode = rule.reason[0] ? PAIR_NUMBER : PAIR_TIME;
    }
    a->period = a->period ? a->period : b->period ? b->period : 1.0 / ASSUMED_RATE;
    b->period = b->period ? b->period : a->period;
    /* Bounds stay clear of the places of frames, so that rounded timestamps cannot tip one across. */
    const double shorter = fmin(a->period, b->period), rounding = fmin(COARSEST_ROUNDING, shorter / 8);
    rule.slack = shorter / 2 - rounding;
    rule.compares_pictures = mode == PAIR_AUTO && rule.mode == PAIR_TIME && rates_differ(&rule);
    rule.repeats = b->period < a->period;
    /* To lower a rate, FFmpeg's -r lets frames fall 2.1 behind before it drops one, and its fps filter
     * rounds. */
    rule.most_earlier = rule.repeats ? a->period - rounding : 2.1 * b->period + rounding;
    rule.most_later = rule.repeats ? b->period - rounding : b->period / 2 + rounding;

    const double offset = start_of(b) - start_of(a);
    if (rule.mode == PAIR_TIMESTAMP)
        rule.offset = offset;
    else if (rule.mode == PAIR_TIME && fabs(offset) > rule.slack)
        note("%s starts at %.3f s and %s at %.3f s; their first frames are paired. If they share one clock, "
             "give --pair timestamp.",
             video_reader_name(readers[index]), start_of(b), video_reader_name(readers[0]), start_of(a));
    return rule;
}

const char *pairing_name(PairingMode mode)
{
    return mode == PAIR_NUMBER ? "number" : mode == PAIR_TIMESTAMP ? "timestamp" : "time";
}
