/* What `interpolate` is asked to do, as far as that can be checked without any input. */
#ifndef CLI_COMMANDS_INTERPOLATE_REQUEST_H
#define CLI_COMMANDS_INTERPOLATE_REQUEST_H

#include "commands/conversion.h"
#include "io/cut_list.h"

typedef struct Request {
    Order order;
    MotioninterpInterpolatorOptions options; /* `output_rate` is that of --fps, if any */
    MotioninterpRational factor, slow;       /* 0 if not given */
    Speeds speeds;
    bool has_ramp, has_sound_mode;
    uint32_t sound; /* SoundMode */
    bool loops, denoises, deinterlaces, allows_interlaced;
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
