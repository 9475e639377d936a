/* adm2 and PSNR over time, as SVG. */
#ifndef CLI_COMMANDS_ADM_PLOT_H
#define CLI_COMMANDS_ADM_PLOT_H

#include "commands/adm_report.h"
#include "io/files.h"

/* The report has a frame, and its tallies keep theirs. */
bool adm_plot(OutputFile *output, const AdmReport *report);

#endif
