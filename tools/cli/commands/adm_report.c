#include "commands/adm_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "console/json.h"

enum { EXACT_DIGITS = 17 };

static const struct {
    const char *key; /* libvmaf's */
    const char *label;
    bool lower_is_better;
} metrics[ADM_METRICS] = {
    {"integer_adm2", "adm2"},          {"integer_adm_scale0", "scale 0"}, {"integer_adm_scale1", "scale 1"},
    {"integer_adm_scale2", "scale 2"}, {"integer_adm_scale3", "scale 3"}, {"integer_aim", "aim", true},
    {"integer_adm3", "adm3"},
};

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

typedef struct Pooled {
    double least, greatest, mean, harmonic_mean;
} Pooled;

/* The harmonic mean is libvmaf's: of the scores plus one, less one, so that a score of 0 has one too. */
static Pooled pool(const AdmStatistics *statistics)
{
    const double count = (double)statistics->count;
    if (count == 0)
        return (Pooled){NAN, NAN, NAN, NAN};
    return (Pooled){statistics->least, statistics->greatest, statistics->sum / count,
                    count / statistics->inverse_sum - 1};
}

static void print_csv_frame(int64_t frame, const double values[ADM_METRICS])
{
    if (frame == 0) {
        printf("frame");
        for (int i = 0; i < ADM_METRICS; i++)
            printf(",%s", metrics[i].key);
        printf("\n");
    }
    printf("%" PRId64, frame);
    for (int i = 0; i < ADM_METRICS; i++)
        printf(",%.*g", EXACT_DIGITS, isnan(values[i]) ? NAN : values[i]); /* never "-nan" */
    printf("\n");
}

static void print_member(const char *before, const char *key, double value)
{
    printf("%s\"%s\": ", before, key);
    json_number(value, EXACT_DIGITS);
}

static void print_json_frame(int64_t frame, const double values[ADM_METRICS])
{
    if (frame == 0)
        printf("{\n  \"version\": \"motioninterp %s\",\n  \"frames\": [", motioninterp_version());
    printf("%s\n    {\"frameNum\": %" PRId64 ", \"metrics\": {", frame ? "," : "", frame);
    for (int i = 0; i < ADM_METRICS; i++)
        print_member(i ? ", " : "", metrics[i].key, values[i]);
    printf("}}");
}

void adm_report_frame(AdmReport *report, const MotioninterpAdmScores *scores)
{
    const double values[ADM_METRICS] = {scores->adm2,      scores->scales[0], scores->scales[1],
                                        scores->scales[2], scores->scales[3], scores->aim,
                                        scores->adm3};
    bool is_complete = true;
    for (int i = 0; i < ADM_METRICS; i++) {
        if (isfinite(values[i]))
            add_value(&report->statistics[i], metrics[i].lower_is_better, report->frames, values[i]);
        else
            is_complete = false;
    }
    if (report->style == ADM_CSV)
        print_csv_frame(report->frames, values);
    else if (report->style == ADM_JSON)
        print_json_frame(report->frames, values);
    report->incomplete_frames += !is_complete;
    report->frames++;
}

static void print_json_end(const AdmReport *report)
{
    printf("\n  ],\n  \"pooled_metrics\": {");
    for (int i = 0; i < ADM_METRICS; i++) {
        const Pooled pooled = pool(&report->statistics[i]);
        printf("%s\n    \"%s\": {", i ? "," : "", metrics[i].key);
        print_member("", "min", pooled.least);
        print_member(", ", "max", pooled.greatest);
        print_member(", ", "mean", pooled.mean);
        print_member(", ", "harmonic_mean", pooled.harmonic_mean);
        printf("}");
    }
    printf("\n  },\n  \"aggregate_metrics\": {}\n}\n");
}

static void print_summary(const AdmReport *report)
{
    printf("%" PRId64 " frame%s\n\n%-8s %10s %14s %10s %10s %12s\n", report->frames,
           report->frames == 1 ? "" : "s", "", "mean", "harmonic mean", "minimum", "maximum", "worst frame");
    for (int i = 0; i < ADM_METRICS; i++) {
        const AdmStatistics *statistics = &report->statistics[i];
        const Pooled pooled = pool(statistics);
        if (statistics->count == 0)
            printf("%-8s %10s\n", metrics[i].label, "undefined");
        else
            printf("%-8s %10.6f %14.6f %10.6f %10.6f %12" PRId64 "\n", metrics[i].label, pooled.mean,
                   pooled.harmonic_mean, pooled.least, pooled.greatest, statistics->worst_frame);
    }
}

void adm_report_finish(const AdmReport *report)
{
    if (report->frames == 0)
        return;
    if (report->style == ADM_JSON)
        print_json_end(report);
    else if (report->style == ADM_SUMMARY)
        print_summary(report);
    if (report->incomplete_frames)
        warning("a score is not a number in %" PRId64 " of %" PRId64
                " frames; means and extremes leave it out",
                report->incomplete_frames, report->frames);
}
