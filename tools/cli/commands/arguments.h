/* The options that commands share. */
#ifndef CLI_COMMANDS_ARGUMENTS_H
#define CLI_COMMANDS_ARGUMENTS_H

#include "args/options.h"
#include "io/video.h"

enum {
    TAKES_BACKEND = 1, /* --backend, --device, --threads, --cpu-level */
    TAKES_INPUT = 2,   /* --size, --pixel-format, --depth, --input-rate */
    TAKES_OUTPUT = 4,  /* -y, --output-format, --encoder, --encoder-options */
    TAKES_DECODER = 8, /* --decoder; the command sets `input.backend` */
};

/* Start it zeroed. A command may set its own defaults before parsing, such as `input.format`. */
typedef struct CommonOptions {
    MotioninterpContextOptions context;
    InputOptions input;
    OutputOptions output;
} CommonOptions;

/* Parses a command's arguments: those of `usage`, the TAKES_ groups in `takes`, --quiet and --help. It exits
 * after --help and after wrong usage, so call it before anything is opened. */
void arguments_parse(const Usage *usage, unsigned takes, CommonOptions *common, int argc, char **argv);

/* With TAKES_OUTPUT: gives --start-number to the file that it is meant for. `in` and `out` may be NULL. */
bool arguments_place_start_number(CommonOptions *common, const char *in, const char *out);

#endif
