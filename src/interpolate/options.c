#include "interpolate/options.h"

#include "core/options.h"
#include "core/picture.h"
#include "kernels/common/integers.h"

typedef MotioninterpInterpolatorOptions Options;
#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpInterpolatorOptions, decision_opaque)

#define FIELD(name) #name, offsetof(Options, name)

/* FFmpeg's keys come first and in its order, which is the order of values that are given without a key. */
static const MipKey keys[] = {
    {"fps", offsetof(Options, output_rate), MIP_KEY_RATE},
    {FIELD(mi_mode), MIP_KEY_CHOICE, 1, 3, 0, "dup, blend, mci"},
    {FIELD(mc_mode), MIP_KEY_CHOICE, 1, 2, 0, "obmc, aobmc"},
    {FIELD(me_mode), MIP_KEY_CHOICE, 1, 2, 0, "bidir, bilat"},
    {FIELD(me), MIP_KEY_CHOICE, 1, 9, 1, "esa, tss, tdls, ntss, fss, ds, hexbs, epzs, umh"},
    {FIELD(mb_size), MIP_KEY_POWER_OF_TWO, 4, 16},
    {FIELD(search_param), MIP_KEY_INTEGER, 4, MOTIONINTERP_MAX_SEARCH_PARAM},
    {FIELD(vsbmc), MIP_KEY_SWITCH, MOTIONINTERP_TOGGLE_OFF, MOTIONINTERP_TOGGLE_ON},
    {FIELD(scd), MIP_KEY_CHOICE, 1, 3, 0, "none, fdiff, motion"},
    {FIELD(scd_threshold), MIP_KEY_PERCENT},
    {FIELD(preset), MIP_KEY_CHOICE, 0, 2, 0, "balanced, fast, best"},
    {FIELD(levels), MIP_KEY_INTEGER, 1, 10},
    {FIELD(subpel), MIP_KEY_POWER_OF_TWO, 1, 16},
    {FIELD(lookahead), MIP_KEY_SWITCH, MOTIONINTERP_TOGGLE_OFF, MOTIONINTERP_TOGGLE_ON},
    {FIELD(dedupe), MIP_KEY_SWITCH, 0, 1},
    {FIELD(max_gap), MIP_KEY_SECONDS},
};
static const MipOptionTable table = {keys, MIP_COUNT(keys), "minterpolate"};

MotioninterpStatus motioninterp_interpolator_options_parse(MotioninterpInterpolatorOptions *options,
                                                           const char *text, MotioninterpMessage *error)
{
    Options ours;
    MotioninterpStatus status = mip_struct_read(OPTIONS_TYPE, &ours, options, error);
    if (status == MOTIONINTERP_OK)
        status = mip_options_apply(&table, &ours, text, error);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(OPTIONS_TYPE, options, &ours);
    return status;
}

static MotioninterpStatus check_rates(MotioninterpContext *context, Options *options)
{
    const MotioninterpRational values[] = {options->time_base, options->input_rate, options->output_rate};
    static const char *const names[] = {"time_base", "input_rate", "output_rate"};
    for (size_t i = 0; i < MIP_COUNT(values); i++) {
        if ((values[i].num || values[i].den) && (values[i].num <= 0 || values[i].den <= 0))
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s is %d/%d; both numbers must be positive",
                            names[i], values[i].num, values[i].den);
    }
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

static MotioninterpStatus check_cut_detection(MotioninterpContext *context, Options *options)
{
    const double threshold = options->scd_threshold;
    if (!(threshold >= 0 && threshold <= 100) && threshold != MOTIONINTERP_SCD_THRESHOLD_ZERO)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "scd_threshold is %g; it must be 0 to 100",
                        threshold);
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
        status = mip_options_check(context, &table, ours);
    if (status == MOTIONINTERP_OK)
        status = check_rates(context, ours);
    return status == MOTIONINTERP_OK ? check_cut_detection(context, ours) : status;
}
