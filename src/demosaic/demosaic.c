/* The public calls: checks what the caller gives, and describes the frame once for both backends. */
#include <math.h>

#include "core/abi.h"
#include "demosaic/backend.h"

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
    const MipFormat *format = mip_format(options->output_format);
    if (options->output_format && !(format && format->rgb))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "output_format %u is not MOTIONINTERP_FORMAT_RGB, RGBA, BGRA or RGB_PLANAR",
                        options->output_format);
    if (options->width < 2 || options->height < 2)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "the mosaic is %ux%u, but needs at least 2x2 samples to have every colour",
                        options->width, options->height);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus choose_shapes(MotioninterpDemosaic *job, const MotioninterpDemosaicOptions *options)
{
    job->mosaic_shape = (MipShape){MOTIONINTERP_FORMAT_GRAY, options->depth, options->width, options->height};
    const MotioninterpStatus status = mip_shape_check(job->context, "the mosaic", &job->mosaic_shape);
    if (status != MOTIONINTERP_OK)
        return status;
    job->result_shape = (MipShape){options->output_format ? options->output_format : MOTIONINTERP_FORMAT_RGB,
                                   options->output_depth ? options->output_depth : job->mosaic_shape.depth,
                                   options->width, options->height};
    return mip_shape_check(job->context, "the output", &job->result_shape);
}

/* One row up, GRBG is BGGR and GBRG is RGGB. */
static void describe_frame(MotioninterpDemosaic *job, MotioninterpBayerPattern pattern)
{
    const MipComponent red = mip_format(job->result_shape.format)->components[RED];
    const int maximum = (1 << job->mosaic_shape.depth) - 1,
              result_maximum = (1 << job->result_shape.depth) - 1;
    job->blue_first = pattern == MOTIONINTERP_BAYER_BGGR || pattern == MOTIONINTERP_BAYER_GRBG;
    job->args = (MipDemosaicArgs){
        .width = (int)job->mosaic_shape.width,
        .height = (int)job->mosaic_shape.height,
        .first_row = pattern == MOTIONINTERP_BAYER_GRBG || pattern == MOTIONINTERP_BAYER_GBRG ? -1 : 0,
        .depth = (int)job->mosaic_shape.depth,
        .maximum = maximum,
        .channels = red.step,
        .swapped = job->blue_first != (red.offset != 0),
        .result_depth = (int)job->result_shape.depth,
        .result_maximum = result_maximum,
        .ratio_whole = result_maximum / maximum,
        .ratio_rest = result_maximum % maximum,
    };
}

static MotioninterpStatus plan_job(MotioninterpDemosaic *job, const MotioninterpDemosaicOptions *theirs)
{
    MotioninterpDemosaicOptions options;
    MotioninterpStatus status = mip_struct_import(job->context, OPTIONS_TYPE, &options, theirs);
    if (status == MOTIONINTERP_OK)
        status = check_choices(job->context, &options);
    if (status == MOTIONINTERP_OK)
        status = choose_shapes(job, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    job->method = (MotioninterpDemosaicMethod)options.method;
    job->backend = job->context->cuda ? &mip_demosaic_gpu : &mip_demosaic_cpu;
    describe_frame(job, (MotioninterpBayerPattern)options.pattern);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus acquire_resources(MotioninterpDemosaic *job)
{
    MotioninterpStatus status = mip_enter(job->context);
    if (status == MOTIONINTERP_OK)
        status = job->backend->init(job);
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&job->input, job->context, mip_shape_region(job->mosaic_shape));
    if (status == MOTIONINTERP_OK)
        status = mip_staging_init(&job->output, job->context, mip_shape_region(job->result_shape));
    return mip_leave(job->context, status);
}

MotioninterpStatus motioninterp_demosaic_create(MotioninterpContext *context,
                                                const MotioninterpDemosaicOptions *options,
                                                MotioninterpDemosaic **demosaic)
{
    if (demosaic)
        *demosaic = NULL;
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    if (!demosaic)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the pointer that receives the job is NULL");
    MotioninterpDemosaic *job = mip_alloc(context, sizeof *job);
    if (!job)
        return MOTIONINTERP_ERR_MEMORY;
    job->context = context;
    mip_context_retain(context);
    MotioninterpStatus status = plan_job(job, options);
    if (status == MOTIONINTERP_OK)
        status = acquire_resources(job);
    if (status == MOTIONINTERP_OK)
        *demosaic = job;
    else
        motioninterp_demosaic_destroy(job);
    return status;
}

void motioninterp_demosaic_destroy(MotioninterpDemosaic *demosaic)
{
    if (!demosaic)
        return;
    MotioninterpContext *context = demosaic->context;
    (void)mip_enter(context);
    mip_staging_free(&demosaic->input);
    mip_staging_free(&demosaic->output);
    (void)mip_leave(context, MOTIONINTERP_OK);
    mip_free(demosaic->scratch);
    mip_free(demosaic);
    mip_context_release(context);
}

/* Also fills in the defaults. */
static MotioninterpStatus check_levels(const MotioninterpDemosaic *job, MotioninterpSensorLevels *levels)
{
    const uint32_t maximum = (uint32_t)job->args.maximum;
    if (!levels->white_level)
        levels->white_level = maximum;
    if (levels->white_level > maximum)
        return mip_fail(job->context, MOTIONINTERP_ERR_ARGUMENT,
                        "the white level %u is above %u, the greatest sample at %d bits", levels->white_level,
                        maximum, job->args.depth);
    if (levels->black_level >= levels->white_level)
        return mip_fail(job->context, MOTIONINTERP_ERR_ARGUMENT,
                        "the black level %u is not below the white level %u", levels->black_level,
                        levels->white_level);
    static const char *const names[] = {"red", "green", "blue"};
    float *const gains[] = {&levels->red_gain, &levels->green_gain, &levels->blue_gain};
    for (int c = RED; c <= BLUE; c++) {
        if (*gains[c] == 0)
            *gains[c] = 1;
        if (!(*gains[c] >= 1.0f / MOTIONINTERP_MAX_GAIN && *gains[c] <= MOTIONINTERP_MAX_GAIN))
            return mip_fail(job->context, MOTIONINTERP_ERR_ARGUMENT, "the %s gain %g is outside 1/%d to %d",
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

MotioninterpStatus motioninterp_demosaic_set_levels(MotioninterpDemosaic *demosaic,
                                                    const MotioninterpSensorLevels *levels)
{
    if (!demosaic)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpSensorLevels ours = {0};
    MotioninterpStatus status =
        levels ? mip_struct_import(demosaic->context, LEVELS_TYPE, &ours, levels) : MOTIONINTERP_OK;
    if (status == MOTIONINTERP_OK)
        status = check_levels(demosaic, &ours);
    if (status != MOTIONINTERP_OK)
        return status;
    const uint32_t red = level_scale(&ours, ours.red_gain, demosaic->args.maximum);
    const uint32_t green = level_scale(&ours, ours.green_gain, demosaic->args.maximum);
    const uint32_t blue = level_scale(&ours, ours.blue_gain, demosaic->args.maximum);
    demosaic->args.levels = (MipLevels){
        .active = ours.black_level || red != SCALE_ONE || green != SCALE_ONE || blue != SCALE_ONE,
        .black = (int)ours.black_level,
        .scales = {{demosaic->blue_first ? blue : red, green}, {green, demosaic->blue_first ? red : blue}},
    };
    return MOTIONINTERP_OK;
}

static void run_frame(MotioninterpDemosaic *job, MipRegion mosaic, MipRegion result)
{
    MipDemosaicArgs args = job->args;
    args.mosaic = mip_staging_read(&job->input, &mosaic).planes[0];
    const MipRegion view = mip_staging_write(&job->output, &result);
    for (int i = 0; i < view.plane_count; i++)
        args.result[i] = view.planes[i];
    job->backend->run(job, &args);
    mip_staging_deliver(&job->output, &result, &view);
}

MotioninterpStatus motioninterp_demosaic_run(MotioninterpDemosaic *demosaic,
                                             const MotioninterpPicture *mosaic,
                                             const MotioninterpPicture *result)
{
    if (!demosaic)
        return MOTIONINTERP_ERR_ARGUMENT;
    MotioninterpContext *context = demosaic->context;
    MotioninterpPicture from, to;
    MotioninterpStatus status =
        mip_picture_import(context, "the mosaic", mosaic, &demosaic->mosaic_shape, &from);
    if (status == MOTIONINTERP_OK)
        status = mip_picture_import(context, "the result", result, &demosaic->result_shape, &to);
    if (status != MOTIONINTERP_OK)
        return status;
    status = mip_enter(context);
    if (status == MOTIONINTERP_OK)
        run_frame(demosaic, mip_picture_region(&from), mip_picture_region(&to));
    return mip_leave(context, status);
}
