/* The scores of one rendition: their means and extremes, the worst frames and, if needed, every frame. */
#ifndef CLI_COMMANDS_ADM_TALLY_H
#define CLI_COMMANDS_ADM_TALLY_H

#include "pipeline/pairing.h"

typedef enum AdmMetric {
    METRIC_ADM2,
    METRIC_SCALE0,
    METRIC_AIM = METRIC_SCALE0 + MOTIONINTERP_ADM_SCALES,
    METRIC_ADM3,
    METRIC_PSNR,
    METRICS,
} AdmMetric;

typedef struct AdmFrame {
    PairPlace place;
    double values[METRICS];
} AdmFrame;

/* Over the frames in which the metric is a number. */
typedef struct AdmStatistics {
    int64_t count, worst_frame;
    double least, greatest, sum, inverse_sum;
} AdmStatistics;

enum { WORST_FRAMES = 5 };

/* Start it zeroed but for the first four fields, and free `frames`. */
typedef struct AdmTally {
    const char *name, *conversion;
    PairingMode pairing;
    bool keeps_frames; /* without them a film takes no memory */

    int64_t count, incomplete_count;
    AdmStatistics statistics[METRICS];
    AdmFrame worst[WORST_FRAMES]; /* by adm2, the lowest first */
    int worst_count;
    AdmFrame *frames;
    size_t capacity;
} AdmTally;

bool adm_tally_add(AdmTally *tally, const AdmFrame *frame);

/* All NAN if the metric was never a number. */
typedef struct AdmPooled {
    double least, greatest, mean, harmonic_mean;
} AdmPooled;
AdmPooled adm_tally_pool(const AdmTally *tally, AdmMetric metric);

#endif
