/* The filters' options, and how they are handed to the library. */
#ifndef AVFILTER_MOTIONINTERP_OPTIONS_H
#define AVFILTER_MOTIONINTERP_OPTIONS_H

#include <libavutil/opt.h>
#include <motioninterp/filter.h>

/* What the user leaves out stays UNSET, or NAN, and the library chooses. */
enum { UNSET = -1 };

typedef struct Options {
    const AVClass *class;
    char *fps;
    int backend, device;
    /* From here on, all go into the library's option string. */
    int preset;
    int mi_mode, mc_mode, me_mode, me, mb_size, search_param, vsbmc, scd, levels, subpel, lookahead, dedupe,
        max_repeats, cadence;
    double scd_threshold, max_gap, shutter, repeat_threshold;
    double sigma, strength;
    int mode, rate, order, pulldown;
} Options;

extern const AVOption ff_motioninterp_interpolator_options[];
extern const AVOption ff_motioninterp_denoiser_options[];
extern const AVOption ff_motioninterp_deinterlacer_options[];

/* The library's option string, for av_free(); NULL without memory. */
char *ff_motioninterp_settings(const Options *options);

/* Reads `fps` as the library does, or else as an expression of FFmpeg. A failure is logged. */
int ff_motioninterp_parse_rate(void *log, const char *text, AVRational *rate);

#endif
