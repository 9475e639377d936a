/* What the command line of `demosaic` asks for. */
#ifndef CLI_COMMANDS_DEMOSAIC_REQUEST_H
#define CLI_COMMANDS_DEMOSAIC_REQUEST_H

#include "commands/arguments.h"

typedef struct DemosaicRequest {
    CommonOptions common;
    const char *in, *out;
    MotioninterpDemosaicOptions options; /* as far as they were given */
    Sensor sensor;                       /* likewise */
    bool gives_black_level, gives_matrix, gives_curve, gives_packing;
} DemosaicRequest;

/* Exits after --help and after wrong usage. */
DemosaicRequest demosaic_request_read(int argc, char **argv);

/* What the file states, with what was given in its place. */
Sensor demosaic_request_sensor(const DemosaicRequest *request, Sensor stated);

#endif
