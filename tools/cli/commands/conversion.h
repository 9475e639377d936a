/* What the commands share that make one video of another: the files, the part to convert, and the outcome. */
#ifndef CLI_COMMANDS_CONVERSION_H
#define CLI_COMMANDS_CONVERSION_H

#include "args/times.h"
#include "commands/arguments.h"
#include "pipeline/feed.h"

/* Start it zeroed. */
typedef struct Order {
    CommonOptions common;
    OperandList files;
    const char *output_dir;
    double start, end;    /* `end` may be infinite */
    const char *range;    /* as typed; NULL if it was not */
    int64_t first, count; /* of --range; a count of 0 runs to the end */
    bool compares;
} Order;

/* For a command's table. */
/* clang-format off */
#define ORDER_OPTIONS(order)                                                                             \
    {"start", "T", "Begin at this time of the source: 12.5 or 1:02:03.5.", .parse = parse_time,          \
     .target = &(order)->start},                                                                         \
    {"end", "T", "Stop before this time of the source.", .parse = parse_time, .target = &(order)->end},  \
    {"range", "FIRST:COUNT",                                                                             \
     "Only these output frames, counted from 0, without sound. Ranges join into exactly the frames of "  \
     "a whole run.", .text = &(order)->range},                                                           \
    {"output-dir", "FOLDER",                                                                             \
     "Convert each IN into this folder, under its own name, unless it is there already.",                \
     .text = &(order)->output_dir},                                                                      \
    {"compare", NULL, "Write the source (left) and the result (right) side by side.",                    \
     .flag = &(order)->compares}
/* clang-format on */

/* Parses and checks the arguments, and exits like arguments_parse(). It needs order_free() after a failure
 * too. */
bool order_read(Order *order, Usage usage, int argc, char **argv);
/* The same in two steps, for a command that checks its files itself. */
bool order_parse(Order *order, Usage usage, int argc, char **argv);
bool order_check_part(Order *order);
/* Refuses --start and --end for an input without times. */
bool order_check_clock(const Order *order, const VideoReader *reader);
void order_free(Order *order);

/* One input on its way. Its reader is open, and its chain has no stage yet. */
typedef struct Conversion {
    const Order *order;
    CommonOptions common; /* the order's, fitted to these files */
    const char *out;
    Route route;
    Edit edit; /* the command sets it before it opens the output */
    double started;
} Conversion;

/* Calls `convert` for each input. The conversion is cleared up afterwards, however far it got. */
bool order_carry_out(const Order *order, bool (*convert)(const void *opaque, Conversion *conversion),
                     const void *opaque);

/* Sets `route.context`, which all inputs share. Call it late: CUDA is slow to start. */
bool conversion_start_backend(Conversion *conversion);
/* For pictures that `info` describes, or for those beside the source's. */
bool conversion_open_output(Conversion *conversion, const VideoInfo *info);
/* Keeps the output if it was `converted` and is worth it, and then sums up, with `details` after the counts
 * of frames. True if it was kept, even though the input may have failed. */
bool conversion_close_output(Conversion *conversion, bool converted, const char *details);

#endif
