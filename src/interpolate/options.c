#include "interpolate/options.h"

#include <inttypes.h>

#include "core/picture.h"
#include "kernels/common/integers.h"

typedef MotioninterpInterpolatorOptions Options;
#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpInterpolatorOptions, decision_opaque)

enum { MOST_EXPOSED_IN_RANDOM_ACCESS = 32 }; /* they must all be held at once */

#define FIELD(name) #name, offsetof(Options, name)

/* FFmpeg's keys come first and in its order, which is the order of values that are given without a key. */
static const MipKey keys[] = {
    {"fps", offsetof(Options, output_rate), MIP_KEY_RATE, .help = "Output frames a second"},
    {FIELD(mi_mode), MIP_KEY_CHOICE, 1, 3, 0, "dup, blend, mci",
     .help = "How new frames are made: by repeating, by blending, or by motion (the default)"},
    {FIELD(mc_mode), MIP_KEY_CHOICE, 1, 2, 0, "obmc, aobmc",
     .help = "Overlapped blocks with fixed weights, or weighted by how well they match (the default)"},
    {FIELD(me_mode), MIP_KEY_CHOICE, 1, 2, 0, "bidir, bilat",
     .help = "Search from each frame into the other (the default), or from the middle into both"},
    {FIELD(me), MIP_KEY_CHOICE, 1, 9, 1, "esa, tss, tdls, ntss, fss, ds, hexbs, epzs, umh",
     .help = "The whole-pixel search; by default, small exhaustive windows down a pyramid"},
    {FIELD(mb_size), MIP_KEY_POWER_OF_TWO, 4, 16,
     .help = "Block size in pixels; by default it grows with the picture"},
    {FIELD(search_param), MIP_KEY_INTEGER, 4, MOTIONINTERP_MAX_SEARCH_PARAM,
     .help = "Reach of the whole-pixel search in pixels; without me it selects epzs"},
    {FIELD(vsbmc), MIP_KEY_SWITCH, MOTIONINTERP_TOGGLE_OFF, MOTIONINTERP_TOGGLE_ON,
     .help = "Split blocks at motion boundaries"},
    {FIELD(scd), MIP_KEY_CHOICE, 1, 3, 0, "none, fdiff, motion",
     .help = "Find scene cuts by the plain difference of the frames, or by what motion cannot explain (the "
             "default)"},
    {FIELD(scd_threshold), MIP_KEY_PERCENT,
     .help = "The difference in percent at which fdiff sees a cut; 10 by default"},
    {FIELD(preset), MIP_KEY_CHOICE, 0, 2, 0, "balanced, fast, best",
     .help = "Speed against picture quality; balanced by default"},
    {FIELD(levels), MIP_KEY_INTEGER, 1, 10, .help = "Most pyramid levels; by default all that fit"},
    {FIELD(subpel), MIP_KEY_POWER_OF_TWO, 1, 16, .help = "Vector steps in a pixel; 16 by default"},
    {FIELD(lookahead), MIP_KEY_SWITCH, MOTIONINTERP_TOGGLE_OFF, MOTIONINTERP_TOGGLE_ON,
     .help = "Wait for later frames and follow curved motion"},
    {FIELD(dedupe), MIP_KEY_SWITCH, 0, 1,
     .help = "Replace repeated frames by in-between frames; off by default"},
    {FIELD(max_gap), MIP_KEY_SECONDS,
     .help = "Seconds beyond which two frames are not mixed; by default 2, or four frames if that is longer"},
    {FIELD(shutter), MIP_KEY_DEGREES, .help = "Motion blur as a shutter angle in degrees; 0 by default"},
    {FIELD(max_repeats), MIP_KEY_INTEGER, 1, MOTIONINTERP_MAX_REPEATS,
     .help = "For dedupe, the longest run of repeats that is replaced; 3 by default"},
    {FIELD(repeat_threshold), MIP_KEY_PERCENT,
     .help = "For dedupe, by how many percent a repeat may differ; 0.6 by default"},
    {FIELD(cadence), MIP_KEY_SWITCH, MOTIONINTERP_TOGGLE_OFF, MOTIONINTERP_TOGGLE_ON,
     .help = "For dedupe, give even times back to film that was padded by repeats; on by default"},
};
const MipOptionTable mip_interpolator_keys = {keys, MIP_COUNT(keys), "minterpolate"};

MotioninterpStatus motioninterp_interpolator_options_parse(MotioninterpInterpolatorOptions *options,
                                                           const char *text, MotioninterpMessage *error)
{
    return mip_options_parse(&mip_interpolator_keys, OPTIONS_TYPE, options, &(Options){0}, text, error);
}

static MotioninterpStatus check_rates(MotioninterpContext *context, Options *options)
{
    const MotioninterpStatus status =
        mip_rates_check(context, options->time_base, options->input_rate, options->output_rate);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!options->time_base.num)
        options->time_base = (MotioninterpRational){options->input_rate.den, options->input_rate.num};
    if (options->time_base.num && !options->output_rate.num)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "output_rate is not given");
    if (options->output_rate.num && !options->time_base.num)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "output_rate needs input_rate or time_base too");
    if (!(options->max_gap >= 0))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "max_gap is %g; it must be 0 or more seconds",
                        options->max_gap);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_percent(MotioninterpContext *context, const char *name, double value)
{
    if (!(value >= 0 && value <= 100) && value != MIP_TYPED_ZERO_PERCENT)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s is %g; it must be 0 to 100", name, value);
    return MOTIONINTERP_OK;
}

double mip_frames_an_output(const Options *options)
{
    return (double)options->input_rate.num * options->output_rate.den /
           ((double)options->input_rate.den * options->output_rate.num);
}

double mip_exposed_frames(const Options *options)
{
    return mip_frames_an_output(options) * options->shutter / MIP_FULL_CIRCLE;
}

static MotioninterpStatus check_shutter(MotioninterpContext *context, const Options *options)
{
    if (!(options->shutter >= 0 && options->shutter <= MIP_FULL_CIRCLE))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "shutter is %g; it must be 0 to %d degrees",
                        options->shutter, MIP_FULL_CIRCLE);
    if (options->full_range > 1)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "full_range is %u, not 0 or 1",
                        options->full_range);
    if (options->source_frames && mip_exposed_frames(options) > MOST_EXPOSED_IN_RANDOM_ACCESS)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the shutter is open for %g source frames; with source_frames the limit is %d",
                        mip_exposed_frames(options), MOST_EXPOSED_IN_RANDOM_ACCESS);
    return MOTIONINTERP_OK;
}

/* Before the time base is filled in. */
static MotioninterpStatus check_random_access(MotioninterpContext *context, const Options *options)
{
    if (options->shuffle > MOTIONINTERP_MAX_SHUFFLE)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "shuffle is %u; it must be 0 to %d",
                        options->shuffle, MOTIONINTERP_MAX_SHUFFLE);
    if (options->source_frames < 0)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "source_frames is %" PRId64 ", which is negative",
                        options->source_frames);
    if (options->source_frames && (!options->input_rate.num || options->time_base.num))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "with source_frames, timestamps count frames: give input_rate and no time_base");
    if (options->source_frames && options->on_decision)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "with source_frames, frames have no order in which on_decision could be called");
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_cut_detection(MotioninterpContext *context, Options *options)
{
    const double threshold = options->scd_threshold;
    const bool has_motion = options->mi_mode == 0 || options->mi_mode == MOTIONINTERP_MI_MCI;
    if (options->scd == MOTIONINTERP_SCD_MOTION && !has_motion)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "scd=motion needs mi_mode=mci; with dup and blend, scd is fdiff or none");
    if (options->scd == 0 && (threshold != 0 || !has_motion))
        options->scd = MOTIONINTERP_SCD_FDIFF;
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_interpolate_import_options(MotioninterpContext *context, const Options *theirs,
                                                  Options *ours)
{
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, ours, theirs);
    MipShape shape = {ours->format, ours->depth, ours->width, ours->height};
    if (status == MOTIONINTERP_OK)
        status = mip_shape_check(context, "the interpolator", &shape);
    ours->depth = shape.depth;
    if (status == MOTIONINTERP_OK)
        status = mip_options_check(context, &mip_interpolator_keys, ours);
    if (status == MOTIONINTERP_OK)
        status = check_random_access(context, ours);
    if (status == MOTIONINTERP_OK)
        status = check_rates(context, ours);
    if (status == MOTIONINTERP_OK)
        status = check_shutter(context, ours);
    if (status == MOTIONINTERP_OK)
        status = check_percent(context, "repeat_threshold", ours->repeat_threshold);
    if (status == MOTIONINTERP_OK)
        status = check_percent(context, "scd_threshold", ours->scd_threshold);
    return status == MOTIONINTERP_OK ? check_cut_detection(context, ours) : status;
}
