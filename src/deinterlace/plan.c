#include "deinterlace/plan.h"

#include "core/picture.h"

typedef MotioninterpDeinterlacerOptions Options;
#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpDeinterlacerOptions, pulldown)

enum {
    LEAST_TELECINE_RATE = 27, /* between PAL and NTSC */
    FINE_TICKS_A_SECOND = 1000000,
    /* Earlier frames that an output rests on. It may be due after its frame; a time rests on the timestamp
     * before, a gap on the two times before, and the filler on the frame before. */
    VIDEO_PREROLL = 6,
    /* Film adds the frames for which an output may push later ones aside, and those behind their verdicts. */
    FILM_PREROLL = VIDEO_PREROLL + 6 + MIP_CADENCE_RADIUS,
};

#define FIELD(name) #name, offsetof(Options, name)

static const MipKey keys[] = {
    {FIELD(mode), MIP_KEY_CHOICE, 0, 2, 0, "video, film, auto",
     .help = "What the source holds: interlaced video (the default), telecined film, or either"},
    {FIELD(rate), MIP_KEY_CHOICE, 0, 1, 0, "field, frame",
     .help = "Make a frame of each field (the default) or of each source frame"},
    {FIELD(order), MIP_KEY_CHOICE, 0, 2, 0, "auto, top, bottom",
     .help = "Which field is the earlier; by default, as each frame is flagged"},
    {FIELD(preset), MIP_KEY_CHOICE, 1, 2, 1, "fast, best",
     .help = "Speed against picture quality; best by default"},
    {FIELD(pulldown), MIP_KEY_CHOICE, 0, 3, 0, "auto, 32, 22, none",
     .help = "What film and auto assume where too little moves to tell; by default 32, or 22 below 27 frames "
             "a second"},
};
const MipOptionTable mip_deinterlacer_keys = {keys, MIP_COUNT(keys), "deinterlace"};

MotioninterpStatus motioninterp_deinterlacer_options_parse(MotioninterpDeinterlacerOptions *options,
                                                           const char *text, MotioninterpMessage *error)
{
    return mip_options_parse(&mip_deinterlacer_keys, OPTIONS_TYPE, options, &(Options){0}, text, error);
}

static MotioninterpRational inverse(MotioninterpRational value)
{
    return (MotioninterpRational){value.den, value.num};
}

static MotioninterpStatus scale(MotioninterpContext *context, const char *name, MotioninterpRational value,
                                MotioninterpRational factor, MotioninterpRational *result)
{
    const int64_t num = (int64_t)value.num * factor.num, den = (int64_t)value.den * factor.den;
    const int64_t common = (int64_t)mip_gcd(num, den);
    if (num / common > INT32_MAX || den / common > INT32_MAX)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "%s is %d/%d, and the output's, %d/%d of that, is no fraction of 32-bit numbers",
                        name, value.num, value.den, factor.num, factor.den);
    *result = (MotioninterpRational){(int32_t)(num / common), (int32_t)(den / common)};
    return MOTIONINTERP_OK;
}

static void choose_pulldowns(MipDeinterlacePlan *plan, const Options *options)
{
    const bool is_pal = options->input_rate.num < (int64_t)LEAST_TELECINE_RATE * options->input_rate.den;
    const MotioninterpPulldown usual = is_pal ? MOTIONINTERP_PULLDOWN_2_2 : MOTIONINTERP_PULLDOWN_3_2;
    plan->assumed = options->mode == MOTIONINTERP_DEINTERLACE_VIDEO ? MOTIONINTERP_PULLDOWN_NONE
                    : options->pulldown                             ? (MotioninterpPulldown)options->pulldown
                                                                    : usual;
    if (options->mode == MOTIONINTERP_DEINTERLACE_FILM)
        plan->of_video = plan->assumed == MOTIONINTERP_PULLDOWN_NONE ? usual : plan->assumed;
    else
        plan->of_video =
            options->rate == MOTIONINTERP_RATE_FRAME ? MOTIONINTERP_PULLDOWN_2_2 : MOTIONINTERP_PULLDOWN_NONE;
}

static MotioninterpStatus plan_rates(MotioninterpContext *context, MipDeinterlacePlan *plan,
                                     const Options *options)
{
    const bool finds_film = plan->mode != MOTIONINTERP_DEINTERLACE_VIDEO;
    const MotioninterpRational rate = options->input_rate;
    if (!rate.num && !rate.den)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "input_rate is not given");
    MotioninterpStatus status = mip_rates_check(context, options->time_base, rate, (MotioninterpRational){0});
    if (status != MOTIONINTERP_OK)
        return status;
    const MotioninterpRational base = options->time_base.num ? options->time_base : inverse(rate);
    static const MotioninterpRational factors[] = {[MOTIONINTERP_PULLDOWN_3_2] = {4, 5},
                                                   [MOTIONINTERP_PULLDOWN_2_2] = {1, 1},
                                                   [MOTIONINTERP_PULLDOWN_NONE] = {2, 1}};
    for (int pulldown = MOTIONINTERP_PULLDOWN_3_2; pulldown <= MOTIONINTERP_PULLDOWN_NONE; pulldown++) {
        const bool is_own = finds_film && pulldown != MOTIONINTERP_PULLDOWN_NONE;
        status = scale(context, "input_rate", rate, factors[is_own ? pulldown : (int)plan->of_video],
                       &plan->rates[pulldown]);
        if (status != MOTIONINTERP_OK)
            return status;
    }
    const bool is_fine = (int64_t)base.num * FINE_TICKS_A_SECOND <= base.den;
    plan->subdivision = is_fine ? 1 : finds_film ? 4 : factors[plan->of_video].num;
    status =
        scale(context, "time_base", base, (MotioninterpRational){1, plan->subdivision}, &plan->time_base);
    plan->window.rates = (MipRates){base, rate, inverse(plan->time_base)};
    return status;
}

MotioninterpStatus mip_deinterlace_plan(MotioninterpContext *context, const Options *theirs,
                                        MipDeinterlacePlan *plan)
{
    Options options = {0};
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, &options, theirs);
    MipShape shape = {options.format, options.depth, options.width, options.height};
    if (status == MOTIONINTERP_OK)
        status = mip_shape_check(context, "the deinterlacer", &shape);
    if (status == MOTIONINTERP_OK)
        status = mip_options_check(context, &mip_deinterlacer_keys, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    const bool finds_film = options.mode != MOTIONINTERP_DEINTERLACE_VIDEO;
    const int latency = finds_film ? MIP_CADENCE_RADIUS + MIP_SCHEDULE_AHEAD : 1;
    *plan = (MipDeinterlacePlan){
        .shape = shape,
        .preset = options.preset ? (MotioninterpPreset)options.preset : MOTIONINTERP_PRESET_BEST,
        .mode = (MotioninterpDeinterlaceMode)options.mode,
        .order = (MotioninterpFieldOrder)options.order,
        .latency = latency,
        .preroll = finds_film ? FILM_PREROLL : VIDEO_PREROLL,
        .window.reach = {.before = 1, .after = latency - 1},
    };
    choose_pulldowns(plan, &options);
    return plan_rates(context, plan, &options);
}
