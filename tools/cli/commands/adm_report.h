/* The output of `motioninterp adm`. Frames are printed as they come, so a film takes no memory. */
#ifndef CLI_COMMANDS_ADM_REPORT_H
#define CLI_COMMANDS_ADM_REPORT_H

#include "console/report.h"

typedef enum AdmStyle { ADM_SUMMARY, ADM_CSV, ADM_JSON } AdmStyle;

enum { ADM_METRICS = MOTIONINTERP_ADM_SCALES + 3 };

/* Over the frames in which the metric is a number. */
typedef struct AdmStatistics {
    int64_t count, worst_frame;
    double least, greatest, sum, inverse_sum;
} AdmStatistics;

/* Start it with only `style` set. */
typedef struct AdmReport {
    AdmStyle style;
    int64_t frames, incomplete_frames;
    AdmStatistics statistics[ADM_METRICS];
} AdmReport;

void adm_report_frame(AdmReport *report, const MotioninterpAdmScores *scores);
/* Prints nothing if there was no frame. */
void adm_report_finish(const AdmReport *report);

#endif
