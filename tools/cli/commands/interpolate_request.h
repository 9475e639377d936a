/* What `interpolate` is asked to do, as far as that can be checked without any input. */
#ifndef CLI_COMMANDS_INTERPOLATE_REQUEST_H
#define CLI_COMMANDS_INTERPOLATE_REQUEST_H

#include "commands/arguments.h"
#include "io/cut_list.h"

typedef struct Request {
    CommonOptions common;
    OperandList files;
    const char *output_dir;
    MotioninterpInterpolatorOptions options; /* `output_rate` is that of --fps, if any */
    MotioninterpRational factor, slow;       /* 0 if not given */
    Speeds speeds;
    double start, end;    /* `end` may be infinite */
    int64_t first, count; /* of --range; a count of 0 runs to the end */
    bool has_ramp, has_range, has_sound_mode;
    uint32_t sound; /* SoundMode */
    bool loops, compares, allows_interlaced;
    const char *cuts_path, *found_cuts_path;
    CutList cuts;
} Request;

/* `request` starts zeroed, and needs request_free() after a failure too. Exits like arguments_parse(). */
bool request_read(Request *request, int argc, char **argv);
void request_free(Request *request);

bool check_output_rate(MotioninterpRational rate);
/* Of output frames for each source frame. */
bool check_factor(double factor);

#endif
