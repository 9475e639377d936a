#include "commands/adm_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "args/times.h"
#include "console/json.h"
#include "console/text.h"

enum { EXACT_DIGITS = 17, TIME_DIGITS = 12 };

static const struct {
    const char *key; /* libvmaf's */
    const char *label;
} metrics[METRICS] = {
    {"integer_adm2", "adm2"},          {"integer_adm_scale0", "scale 0"},
    {"integer_adm_scale1", "scale 1"}, {"integer_adm_scale2", "scale 2"},
    {"integer_adm_scale3", "scale 3"}, {"integer_aim", "aim"},
    {"integer_adm3", "adm3"},          {"psnr_y", "PSNR"},
};

/* A spreadsheet would take some names for formulas; after "./" they still name the same file. */
static void print_csv_name(const char *name)
{
    printf("\"%s", strchr("=+-@ ", name[0]) ? "./" : "");
    text_print_escaped(stdout, name, (const Escape[]){{'"', "\"\""}, {0}});
    printf("\"");
}

/* Scripts read a single rendition's columns by their place, so those change only on request. */
static void print_csv_frame(const AdmReport *report, const AdmFrame *frame)
{
    const bool has_several = report->count > 1;
    const int columns = has_several || report->asks_for_psnr ? METRICS : METRIC_PSNR;
    if (report->frames == 0) {
        printf("frame");
        for (int i = 0; i < columns; i++)
            printf(",%s", metrics[i].key);
        printf("%s\n", has_several ? ",file" : "");
    }
    printf("%" PRId64, frame->place.frame);
    for (int i = 0; i < columns; i++)
        printf(",%.*g", EXACT_DIGITS, isnan(frame->values[i]) ? NAN : frame->values[i]); /* never "-nan" */
    if (has_several) {
        printf(",");
        print_csv_name(report->tallies[frame->place.rendition].name);
    }
    printf("\n");
}

/* Each metric under its plain name; then, if the options give them a suffix, ADM's again with it. */
static int key_count(const AdmReport *report)
{
    return METRICS + (report->suffix[0] ? METRIC_PSNR : 0);
}

static void print_key(const AdmReport *report, int key)
{
    printf("\"%s%s\": ", metrics[key % METRICS].key, key < METRICS ? "" : report->suffix);
}

static void print_number(const char *before, double value)
{
    printf("%s", before);
    json_number(value, EXACT_DIGITS);
}

static void print_text(int indent, const char *key, const char *text)
{
    printf("%*s\"%s\": ", indent, "", key);
    if (text[0])
        json_string(text);
    else
        printf("null");
    printf(",\n");
}

static void print_json_start(const AdmReport *report)
{
    printf("{\n  \"version\": \"motioninterp %s\",\n", motioninterp_version());
    print_text(2, "reference", report->reference);
    print_text(2, "reference_conversion", report->reference_conversion);
}

static void print_rendition_start(const AdmTally *tally, int indent)
{
    print_text(indent, "file", tally->name);
    print_text(indent, "conversion", tally->conversion);
    print_text(indent, "pairing", pairing_name(tally->pairing));
    printf("%*s\"frames\": [", indent, "");
}

static void print_json_frame(const AdmReport *report, const AdmFrame *frame, bool is_first, int indent)
{
    printf("%s\n%*s  {\"frameNum\": %" PRId64 ", \"metrics\": {", is_first ? "" : ",", indent, "",
           frame->place.frame);
    for (int key = 0; key < key_count(report); key++) {
        printf("%s", key ? ", " : "");
        print_key(report, key);
        print_number("", frame->values[key % METRICS]);
    }
    printf("}, \"distortedFrameNum\": %" PRId64 ", \"time\": ", frame->place.rendition_frame);
    json_number(frame->place.time, TIME_DIGITS);
    printf("}");
}

static void print_rendition_end(const AdmReport *report, const AdmTally *tally, int indent)
{
    printf("\n%*s],\n%*s\"pooled_metrics\": {", indent, "", indent, "");
    for (int key = 0; key < key_count(report); key++) {
        const AdmPooled pooled = adm_tally_pool(tally, key % METRICS);
        printf("%s\n%*s  ", key ? "," : "", indent, "");
        print_key(report, key);
        print_number("{\"min\": ", pooled.least);
        print_number(", \"max\": ", pooled.greatest);
        print_number(", \"mean\": ", pooled.mean);
        print_number(", \"harmonic_mean\": ", pooled.harmonic_mean);
        printf("}");
    }
    printf("\n%*s},\n%*s\"aggregate_metrics\": {},\n%*s\"worst_frames\": [", indent, "", indent, "", indent,
           "");
    for (int i = 0; i < tally->worst_count; i++)
        printf("%s%" PRId64, i ? ", " : "", tally->worst[i].place.frame);
    printf("]\n%*s}", indent - 2, "");
}

static void print_json_renditions(const AdmReport *report)
{
    enum { INDENT = 6 };
    print_json_start(report);
    printf("  \"renditions\": [");
    for (size_t i = 0; i < report->count; i++) {
        const AdmTally *tally = &report->tallies[i];
        printf("%s\n    {\n", i ? "," : "");
        print_rendition_start(tally, INDENT);
        for (int64_t frame = 0; frame < tally->count; frame++)
            print_json_frame(report, &tally->frames[frame], frame == 0, INDENT);
        print_rendition_end(report, tally, INDENT);
    }
    printf("\n  ]\n}");
}

bool adm_report_needs_frames(const AdmReport *report)
{
    return report->style == ADM_JSON && report->count > 1;
}

bool adm_report_frame(AdmReport *report, const AdmFrame *frame)
{
    if (!adm_tally_add(&report->tallies[frame->place.rendition], frame))
        return false;
    if (report->style == ADM_CSV) {
        print_csv_frame(report, frame);
    } else if (report->style == ADM_JSON && report->count == 1) {
        if (report->frames == 0) {
            print_json_start(report);
            print_rendition_start(report->tallies, 2);
        }
        print_json_frame(report, frame, report->frames == 0, 2);
    }
    report->frames++;
    return true;
}

static void print_summary(const AdmTally *tally)
{
    printf("%" PRId64 " frame%s\n\n%-8s %10s %14s %10s %10s %12s\n", tally->count,
           tally->count == 1 ? "" : "s", "", "mean", "harmonic mean", "minimum", "maximum", "worst frame");
    for (int i = 0; i < METRICS; i++) {
        const AdmStatistics *statistics = &tally->statistics[i];
        const AdmPooled pooled = adm_tally_pool(tally, i);
        if (statistics->count == 0)
            printf("%-8s %10s\n", metrics[i].label, "undefined");
        else
            printf("%-8s %10.6f %14.6f %10.6f %10.6f %12" PRId64 "\n", metrics[i].label, pooled.mean,
                   pooled.harmonic_mean, pooled.least, pooled.greatest, statistics->worst_frame);
    }
    if (tally->worst_count)
        printf("\nWorst frames, by the detail that is left:\n");
    for (const AdmFrame *frame = tally->worst; frame < tally->worst + tally->worst_count; frame++) {
        char time[TIME_BYTES];
        printf("  %.6f  %6.2f dB  frame %" PRId64, frame->values[METRIC_ADM2], frame->values[METRIC_PSNR],
               frame->place.frame);
        if (!isnan(frame->place.time))
            printf(" at %s", time_print(frame->place.time, time));
        if (frame->place.rendition_frame != frame->place.frame)
            printf(" (the rendition's %" PRId64 ")", frame->place.rendition_frame);
        printf("\n");
    }
}

static void print_ladder(const AdmReport *report)
{
    const AdmTally *end = report->tallies + report->count;
    for (const AdmTally *tally = report->tallies; tally < end; tally++) {
        text_print(stdout, tally->name);
        printf(": ");
        print_summary(tally);
        printf("\n");
    }
    printf("%8s %10s %11s %10s %10s  %s\n", "frames", "mean adm2", "least adm2", "mean adm3", "mean PSNR",
           "rendition");
    for (const AdmTally *tally = report->tallies; tally < end; tally++) {
        const AdmPooled adm2 = adm_tally_pool(tally, METRIC_ADM2);
        printf("%8" PRId64 " %10.6f %11.6f %10.6f %10.2f  ", tally->count, adm2.mean, adm2.least,
               adm_tally_pool(tally, METRIC_ADM3).mean, adm_tally_pool(tally, METRIC_PSNR).mean);
        text_print(stdout, tally->name);
        printf("\n");
    }
}

void adm_report_finish(const AdmReport *report)
{
    if (report->frames == 0)
        return;
    if (report->style == ADM_JSON) {
        if (report->count == 1)
            print_rendition_end(report, report->tallies, 2);
        else
            print_json_renditions(report);
        printf("\n");
    } else if (report->style == ADM_SUMMARY) {
        if (report->count == 1)
            print_summary(report->tallies);
        else
            print_ladder(report);
    }
    for (const AdmTally *tally = report->tallies; tally < report->tallies + report->count; tally++) {
        if (tally->incomplete_count)
            warning("a score is not a number in %" PRId64 " of %" PRId64
                    " frames of %s; means and extremes leave it out",
                    tally->incomplete_count, tally->count, tally->name);
    }
}
