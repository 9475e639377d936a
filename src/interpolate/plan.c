#include "interpolate/plan.h"

#include <math.h>

#include "interpolate/options.h"

_Static_assert((int)MIP_METHOD_UMH == (int)MOTIONINTERP_ME_UMH, "host and kernels agree");

typedef MotioninterpInterpolatorOptions Options;

enum {
    USUAL_MAX_REPEATS = 3,
    USUAL_SHUFFLE = 8,
    /* Outputs that lie further apart share no source frame. */
    MOST_FRAMES_AN_OUTPUT = 5,
};
static const double usual_repeat_threshold = 0.6;

typedef struct Preset {
    int pairs_before, pairs_after; /* up to MIP_MAX_ADJACENT */
    bool looks_ahead;              /* else only those before are used */
    MipMotionThrift thrift;
    bool finds_objects;
    bool only_plain_overlays;
    int overlap;       /* of the base field's windows, in blocks */
    int outer_overlap; /* of its windows in the frames before and after the pair; 0 for none */
    bool refines;
} Preset;

static const Preset presets[] = {
    [MOTIONINTERP_PRESET_FAST] =
        {
            .pairs_before = 1,
            .pairs_after = 1,
            .thrift = MIP_FAST_THRIFT,
            .only_plain_overlays = true,
            .overlap = 2,
        },
    [MOTIONINTERP_PRESET_BALANCED] =
        {
            .pairs_before = 2,
            .pairs_after = 1,
            .looks_ahead = true,
            .finds_objects = true,
            .overlap = 3,
            .outer_overlap = 2,
        },
    [MOTIONINTERP_PRESET_BEST] =
        {
            .pairs_before = 2,
            .pairs_after = 2,
            .looks_ahead = true,
            .overlap = 3,
            .outer_overlap = 2,
            .refines = true,
        },
};

static bool is_on(uint32_t toggle, bool preset)
{
    return toggle ? toggle == MOTIONINTERP_TOGGLE_ON : preset;
}

static MipMethod method_of(const Options *options)
{
    if (options->me)
        return (MipMethod)options->me;
    return options->search_param ? MIP_METHOD_EPZS : MIP_METHOD_PYRAMID;
}

static MipCutRule cut_rule_of(const Options *options)
{
    if (options->scd == MOTIONINTERP_SCD_FDIFF)
        return MIP_CUT_BY_DIFFERENCE;
    return options->scd == MOTIONINTERP_SCD_NONE ? MIP_CUT_NEVER : MIP_CUT_BY_MOTION;
}

static void plan_motion(MipInterpolatePlan *plan, const Options *options, const Preset *preset)
{
    const MipMotionSettings settings = {
        .without_vectors = plan->mode != MOTIONINTERP_MI_MCI,
        .method = method_of(options),
        .range = (int)options->search_param,
        .block_size = (int)options->mb_size,
        .levels = (int)options->levels,
        .steps_per_pixel = (int)options->subpel,
        .bilateral = options->me_mode == MOTIONINTERP_ME_MODE_BILAT,
        .split = options->vsbmc == MOTIONINTERP_TOGGLE_ON,
        .thrift = preset->thrift,
        .cut_rule = cut_rule_of(options),
        .cut_threshold = options->scd_threshold,
    };
    mip_motion_plan(&plan->motion, &settings, mip_vector((int)options->width, (int)options->height));
}

static MipRepeatSettings repeat_settings(const Options *options)
{
    if (!options->dedupe)
        return (MipRepeatSettings){0};
    const double share =
        options->repeat_threshold ? fmax(options->repeat_threshold, 0) / usual_repeat_threshold : 1;
    return (MipRepeatSettings){options->max_repeats ? (int)options->max_repeats : USUAL_MAX_REPEATS,
                               (int)lround(share * MIP_USUAL_TOLERANCE), is_on(options->cadence, true)};
}

/* How many source frames the shuffled requests and their exposures spread over. */
static int cached_frames(const Options *options)
{
    if (!options->source_frames)
        return 0;
    const double outputs = options->shuffle ? options->shuffle : USUAL_SHUFFLE,
                 exposed = mip_exposed_frames(options);
    return (int)ceil(exposed +
                     outputs * fmin(mip_frames_an_output(options), exposed + MOST_FRAMES_AN_OUTPUT));
}

static void plan_window(MipInterpolatePlan *plan, const Options *options, const Preset *preset)
{
    const bool has_motion = plan->mode == MOTIONINTERP_MI_MCI,
               looks_ahead = has_motion && is_on(options->lookahead, preset->looks_ahead);
    plan->window = (MipWindowSettings){
        .rates = {options->time_base, options->input_rate, options->output_rate, options->max_gap},
        .reach = {has_motion ? preset->pairs_before : 0, looks_ahead ? preset->pairs_after : 0,
                  plan->motion.history},
        .only_between_frames = true,
        .repeats = repeat_settings(options),
        .cached_frames = cached_frames(options),
        .on_decision = options->on_decision,
        .decision_opaque = options->decision_opaque,
    };
}

/* Objects and overlays are small, so they are looked for at no less than half the size. */
static void plan_foreground(MipInterpolatePlan *plan, const Preset *preset)
{
    plan->foreground_grid = mip_grid_on(&plan->motion.pyramid, mip_min(plan->motion.base_level, 1),
                                        mip_lowest_bit(MIP_FOREGROUND_SIDE));
    plan->foreground_grid.match_side = 2 * MIP_FOREGROUND_SIDE;
    plan->finds_objects = preset->finds_objects;
    plan->finds_all_overlays = !preset->only_plain_overlays;
}

/* A window overhangs its block by whole patches, which with an overlap of 2 takes blocks of two patches. */
static int possible_overlap(MipGrid grid, int overlap)
{
    return overlap && 1 << mip_picture_shift(grid) < 2 * MIP_PATCH ? MIP_MAX_OVERLAP : overlap;
}

static void plan_layers(MipInterpolatePlan *plan, const Options *options, const Preset *preset)
{
    const MipMotionPlan *motion = &plan->motion;
    const MipGrid base = motion->kept_grids[MIP_KEPT_BASE];
    plan->adaptive = options->mc_mode != MOTIONINTERP_MC_OBMC;
    plan->drawn[plan->drawn_count++] =
        (MipDrawnField){MIP_KEPT_BASE, possible_overlap(base, preset->overlap),
                        possible_overlap(base, plan->adaptive ? preset->outer_overlap : 0)};
    if (motion->finest == MIP_KEPT_SPLIT)
        plan->drawn[plan->drawn_count++] = (MipDrawnField){MIP_KEPT_SPLIT, MIP_MAX_OVERLAP, 0};
    plan->refines = preset->refines && plan->adaptive;
    plan->keeps_grain = preset->refines;
    plan->pairs_in_turn = 1 + plan->window.cached_frames;
}

void mip_interpolate_plan(MipInterpolatePlan *plan, const Options *options)
{
    const Preset *preset = &presets[options->preset];
    const bool always_cuts =
        options->scd == MOTIONINTERP_SCD_FDIFF && options->scd_threshold == MOTIONINTERP_SCD_THRESHOLD_ZERO;
    *plan = (MipInterpolatePlan){
        .shape = {options->format, options->depth, options->width, options->height},
        .mode = options->mi_mode ? (MotioninterpMiMode)options->mi_mode : MOTIONINTERP_MI_MCI,
        .default_hint = always_cuts ? MOTIONINTERP_CUT_FORCE : MOTIONINTERP_CUT_DETECT,
        .shutter = options->shutter,
    };
    plan_motion(plan, options, preset);
    plan_window(plan, options, preset);
    if (plan->mode == MOTIONINTERP_MI_MCI) {
        plan_foreground(plan, preset);
        plan_layers(plan, options, preset);
    }
}
