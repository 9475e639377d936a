#include "commands/adm_tally.h"

#include <math.h>
#include <stdlib.h>

#include "console/report.h"

static void add_value(AdmStatistics *statistics, bool lower_is_better, int64_t frame, double value)
{
    const bool is_first = statistics->count++ == 0;
    if (is_first || (lower_is_better ? value > statistics->greatest : value < statistics->least))
        statistics->worst_frame = frame;
    statistics->least = is_first ? value : fmin(statistics->least, value);
    statistics->greatest = is_first ? value : fmax(statistics->greatest, value);
    statistics->sum += value;
    statistics->inverse_sum += 1 / (value + 1);
}

static void rank(AdmTally *tally, const AdmFrame *frame)
{
    int place = tally->worst_count;
    tally->worst_count += place < WORST_FRAMES;
    for (; place > 0 && frame->values[METRIC_ADM2] < tally->worst[place - 1].values[METRIC_ADM2]; place--) {
        if (place < WORST_FRAMES)
            tally->worst[place] = tally->worst[place - 1];
    }
    if (place < WORST_FRAMES)
        tally->worst[place] = *frame;
}

static bool keep(AdmTally *tally, const AdmFrame *frame)
{
    if ((size_t)tally->count == tally->capacity) {
        AdmFrame *grown = realloc(tally->frames, (2 * tally->capacity + 1) * sizeof *grown);
        if (!grown)
            return fail("out of memory");
        tally->frames = grown;
        tally->capacity = 2 * tally->capacity + 1;
    }
    tally->frames[tally->count] = *frame;
    return true;
}

bool adm_tally_add(AdmTally *tally, const AdmFrame *frame)
{
    if (tally->keeps_frames && !keep(tally, frame))
        return false;
    bool is_complete = true;
    for (int i = 0; i < METRICS; i++) {
        if (isfinite(frame->values[i]))
            add_value(&tally->statistics[i], i == METRIC_AIM, frame->place.frame, frame->values[i]);
        else
            is_complete = false;
    }
    if (isfinite(frame->values[METRIC_ADM2]))
        rank(tally, frame);
    tally->incomplete_count += !is_complete;
    tally->count++;
    return true;
}

/* The harmonic mean is libvmaf's: of the scores plus one, less one, so that a score of 0 has one too. */
AdmPooled adm_tally_pool(const AdmTally *tally, AdmMetric metric)
{
    const AdmStatistics *statistics = &tally->statistics[metric];
    const double count = (double)statistics->count;
    if (count == 0)
        return (AdmPooled){NAN, NAN, NAN, NAN};
    return (AdmPooled){statistics->least, statistics->greatest, statistics->sum / count,
                       count / statistics->inverse_sum - 1};
}
