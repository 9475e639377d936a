/* What `motioninterp adm` prints. Frames go out as they come, but for the JSON of several renditions. */
#ifndef CLI_COMMANDS_ADM_REPORT_H
#define CLI_COMMANDS_ADM_REPORT_H

#include "commands/adm_request.h"
#include "commands/adm_tally.h"

typedef struct AdmReport {
    AdmStyle style;
    bool asks_for_psnr;
    char suffix[ADM_SUFFIX_BYTES];
    const char *reference, *reference_conversion;
    AdmTally *tallies;
    size_t count;
    int64_t frames; /* of all renditions */
} AdmReport;

/* Whether the tallies must keep their frames for it. */
bool adm_report_needs_frames(const AdmReport *report);
/* Adds the frame to its tally. */
bool adm_report_frame(AdmReport *report, const AdmFrame *frame);
/* Prints nothing if there was no frame. */
void adm_report_finish(const AdmReport *report);

#endif
