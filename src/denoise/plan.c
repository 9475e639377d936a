#include "denoise/plan.h"

#include <math.h>

#include "kernels/denoise/profile.h"

typedef MotioninterpDenoiserOptions Options;
#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpDenoiserOptions, strength)

static const MipKey keys[] = {
    {"sigma", offsetof(Options, sigma), MIP_KEY_AMOUNT, .most = MOTIONINTERP_MAX_SIGMA,
     .help = "The RMS of the noise in 8-bit levels; by default it is measured"},
    {"strength", offsetof(Options, strength), MIP_KEY_AMOUNT, .most = MOTIONINTERP_MAX_DENOISE_STRENGTH,
     .help = "The noise counts as this many times as strong; 1 by default"},
    {"preset", offsetof(Options, preset), MIP_KEY_CHOICE, MOTIONINTERP_PRESET_FAST, MOTIONINTERP_PRESET_BEST,
     MOTIONINTERP_PRESET_FAST, "fast, best", .help = "Speed against picture quality; best by default"},
};
const MipOptionTable mip_denoiser_keys = {keys, MIP_COUNT(keys), "denoise"};

MotioninterpStatus motioninterp_denoiser_options_parse(MotioninterpDenoiserOptions *options, const char *text,
                                                       MotioninterpMessage *error)
{
    return mip_options_parse(&mip_denoiser_keys, OPTIONS_TYPE, options, &(Options){0}, text, error);
}

typedef struct Preset {
    MipStagePlan first, second;
    MipMotionSettings motion;
} Preset;

static const Preset fast = {
    .first = {2, 4},
    .motion = {.thrift = MIP_FAST_THRIFT, .cut_rule = MIP_CUT_BY_MOTION},
};
static const Preset best = {
    .first = {2, 4},
    .second = {MIP_MOST_NEIGHBOURS, 8},
    .motion = {.cut_rule = MIP_CUT_BY_MOTION},
};

MotioninterpStatus mip_denoise_plan(MipDenoisePlan *plan, MotioninterpContext *context, const Options *theirs)
{
    Options options;
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, &options, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    MipShape shape = {options.format, options.depth, options.width, options.height};
    status = mip_shape_check(context, "the denoiser", &shape);
    if (status == MOTIONINTERP_OK)
        status = mip_options_check(context, &mip_denoiser_keys, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    const Preset *preset = options.preset == MOTIONINTERP_PRESET_FAST ? &fast : &best;
    const int radius = preset->first.radius + preset->second.radius;
    *plan = (MipDenoisePlan){
        .shape = shape,
        .first = preset->first,
        .second = preset->second,
        .radius = radius,
        .given_sigma = (int)ceil(options.sigma * MIP_WORK_LEVEL),
        .strength = options.strength > 0 ? (int)lround(options.strength * MIP_GAIN_ONE) : MIP_GAIN_ONE,
        .window = {.rates = {.time_base = {1, 1}, .max_gap = INFINITY}, .reach = {radius, radius - 1}},
    };
    mip_motion_plan(&plan->motion, &preset->motion, mip_vector((int)shape.width, (int)shape.height));
    return MOTIONINTERP_OK;
}
