#include "demosaic/plan.h"

#include <math.h>

#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpDemosaicOptions, output_depth)
#define LEVELS_TYPE MIP_STRUCT_TYPE(MotioninterpSensorLevels, blue_gain)

enum { RED, GREEN, BLUE, SCALE_ONE = 1 << 16 };

static MotioninterpStatus check_choices(MotioninterpContext *context,
                                        const MotioninterpDemosaicOptions *options)
{
    if (options->pattern < MOTIONINTERP_BAYER_RGGB || options->pattern > MOTIONINTERP_BAYER_BGGR)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "pattern is %u; set it to the sensor's, MOTIONINTERP_BAYER_RGGB, GRBG, GBRG or BGGR",
                        options->pattern);
    if (options->method > MOTIONINTERP_DEMOSAIC_MHC)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "method %u is not hq (0), bilinear (1) or mhc (2)", options->method);
    if (options->packing > MOTIONINTERP_PACKING_MIPI)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "packing %u is not low bits (0), high bits (1) or MIPI (2)", options->packing);
    if (options->curve > MOTIONINTERP_CURVE_SRGB)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "curve %u is not linear (0) or sRGB (1)",
                        options->curve);
    const MipFormat *format = mip_format(options->output_format);
    if (options->output_format && !(format && format->rgb && format->planes <= 3))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "output_format %u is not MOTIONINTERP_FORMAT_RGB, BGR, RGBA, BGRA or RGB_PLANAR",
                        options->output_format);
    if (options->width < 2 || options->height < 2)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the mosaic is %ux%u, but needs at least 2x2 samples to have every colour",
                        options->width, options->height);
    return MOTIONINTERP_OK;
}

/* Expects the shape of the samples, and leaves that of the picture that holds them. */
static MotioninterpStatus plan_packing(MotioninterpContext *context, MipDemosaicPlan *plan, uint32_t packing)
{
    MipShape *shape = &plan->mosaic_shape;
    const uint32_t width = shape->width, depth = shape->depth;
    if (packing == MOTIONINTERP_PACKING_HIGH_BITS && depth == 8)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "samples in the high bits of two bytes have a depth of 9 to 16, not 8");
    plan->args.unused_bits = packing == MOTIONINTERP_PACKING_HIGH_BITS ? 16 - (int)depth : 0;
    plan->args.mipi = packing == MOTIONINTERP_PACKING_MIPI;
    if (!plan->args.mipi)
        return MOTIONINTERP_OK;
    if (depth != 10 && depth != 12)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "MIPI's packing needs a depth of 10 or 12, not %u", depth);
    shape->depth = 8;
    shape->width = MOTIONINTERP_MIPI_ROW_BYTES(width, depth);
    if (shape->width > MOTIONINTERP_MAX_SIDE)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "a row of %u packed samples has %u bytes, but at most %d are possible", width,
                        shape->width, MOTIONINTERP_MAX_SIDE);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus choose_shapes(MotioninterpContext *context, MipDemosaicPlan *plan,
                                        const MotioninterpDemosaicOptions *options)
{
    plan->mosaic_shape =
        (MipShape){MOTIONINTERP_FORMAT_GRAY, options->depth, options->width, options->height};
    const MotioninterpStatus status = mip_shape_check(context, "the mosaic", &plan->mosaic_shape);
    if (status != MOTIONINTERP_OK)
        return status;
    plan->result_shape = (MipShape){options->output_format ? options->output_format : MOTIONINTERP_FORMAT_RGB,
                                    options->output_depth ? options->output_depth : plan->mosaic_shape.depth,
                                    options->width, options->height};
    return mip_shape_check(context, "the output", &plan->result_shape);
}

/* One row up, GRBG is BGGR and GBRG is RGGB. */
static void describe_frame(MipDemosaicPlan *plan, MotioninterpBayerPattern pattern)
{
    const MotioninterpComponent red = mip_format(plan->result_shape.format)->components[RED];
    const int maximum = (1 << plan->mosaic_shape.depth) - 1,
              result_maximum = (1 << plan->result_shape.depth) - 1;
    plan->blue_first = pattern == MOTIONINTERP_BAYER_BGGR || pattern == MOTIONINTERP_BAYER_GRBG;
    plan->args = (MipDemosaicArgs){
        .width = (int)plan->mosaic_shape.width,
        .height = (int)plan->mosaic_shape.height,
        .first_row = pattern == MOTIONINTERP_BAYER_GRBG || pattern == MOTIONINTERP_BAYER_GBRG ? -1 : 0,
        .depth = (int)plan->mosaic_shape.depth,
        .maximum = maximum,
        .channels = red.step,
        .swapped = plan->blue_first != (red.offset != 0),
        .result_depth = (int)plan->result_shape.depth,
        .result_maximum = result_maximum,
        .ratio_whole = result_maximum / maximum,
        .ratio_rest = result_maximum % maximum,
    };
}

MotioninterpStatus mip_demosaic_plan(MotioninterpContext *context, const MotioninterpDemosaicOptions *theirs,
                                     MipDemosaicPlan *plan)
{
    MotioninterpDemosaicOptions options;
    MotioninterpStatus status = mip_struct_import(context, OPTIONS_TYPE, &options, theirs);
    if (status == MOTIONINTERP_OK)
        status = check_choices(context, &options);
    if (status == MOTIONINTERP_OK)
        status = choose_shapes(context, plan, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    plan->method = (MotioninterpDemosaicMethod)options.method;
    plan->curve = (MotioninterpCurve)options.curve;
    describe_frame(plan, (MotioninterpBayerPattern)options.pattern);
    return plan_packing(context, plan, options.packing);
}

/* Also fills in the defaults. */
static MotioninterpStatus check_levels(MotioninterpContext *context, const MipDemosaicPlan *plan,
                                       MotioninterpSensorLevels *levels)
{
    const uint32_t maximum = (uint32_t)plan->args.maximum;
    if (!levels->white_level)
        levels->white_level = maximum;
    if (levels->white_level > maximum)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the white level %u is above %u, the greatest sample at %d bits", levels->white_level,
                        maximum, plan->args.depth);
    if (levels->black_level >= levels->white_level)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the black level %u is not below the white level %u", levels->black_level,
                        levels->white_level);
    static const char *const names[] = {"red", "green", "blue"};
    float *const gains[] = {&levels->red_gain, &levels->green_gain, &levels->blue_gain};
    for (int c = RED; c <= BLUE; c++) {
        if (*gains[c] == 0)
            *gains[c] = 1;
        if (!(*gains[c] >= 1.0f / MOTIONINTERP_MAX_GAIN && *gains[c] <= MOTIONINTERP_MAX_GAIN))
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the %s gain %g is outside 1/%d to %d",
                            names[c], (double)*gains[c], MOTIONINTERP_MAX_GAIN, MOTIONINTERP_MAX_GAIN);
    }
    return MOTIONINTERP_OK;
}

/* At the cap, the least light already clips. */
static uint32_t level_scale(const MotioninterpSensorLevels *levels, float gain, int maximum)
{
    const double scale = (double)gain * maximum * SCALE_ONE / (levels->white_level - levels->black_level);
    return (uint32_t)fmin(round(scale), (double)UINT16_MAX * SCALE_ONE);
}

MotioninterpStatus mip_demosaic_plan_levels(MotioninterpContext *context,
                                            const MotioninterpSensorLevels *levels, MipDemosaicPlan *plan)
{
    MotioninterpSensorLevels ours = {0};
    MotioninterpStatus status =
        levels ? mip_struct_import(context, LEVELS_TYPE, &ours, levels) : MOTIONINTERP_OK;
    if (status == MOTIONINTERP_OK)
        status = check_levels(context, plan, &ours);
    if (status != MOTIONINTERP_OK)
        return status;
    const uint32_t red = level_scale(&ours, ours.red_gain, plan->args.maximum);
    const uint32_t green = level_scale(&ours, ours.green_gain, plan->args.maximum);
    const uint32_t blue = level_scale(&ours, ours.blue_gain, plan->args.maximum);
    plan->args.levels = (MipDemosaicLevels){
        .active = ours.black_level || red != SCALE_ONE || green != SCALE_ONE || blue != SCALE_ONE,
        .black = (int)ours.black_level,
        .scales = {{plan->blue_first ? blue : red, green}, {green, plan->blue_first ? red : blue}},
    };
    return MOTIONINTERP_OK;
}
