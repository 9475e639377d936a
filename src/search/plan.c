#include "search/plan.h"

#include "kernels/search/skip.h"

#define REQUEST_TYPE MIP_STRUCT_TYPE(MotioninterpSearchRequest, intra_distortions)
#define refuse(context, ...) mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, __VA_ARGS__)

enum { DEFAULT_RANGE = 16 };

static const char *const picture_names[MIP_SEARCH_PICTURES] = {"source", "reference", "skip_source",
                                                               "skip_forward", "skip_backward"};

/* Resolves one axis of the region; false if it is not inside the picture. */
static bool fit_extent(uint32_t start, uint32_t *length, uint32_t size)
{
    if (start >= size || *length > size - start)
        return false;
    if (*length == 0)
        *length = size - start;
    return true;
}

MotioninterpStatus mip_search_plan_grid(MotioninterpContext *context,
                                        const MotioninterpSearchOptions *options,
                                        const MotioninterpSearchRequest *request, MipSearchPlan *plan)
{
    *plan = (MipSearchPlan){0};
    MotioninterpSearchRequest *ours = &plan->request;
    const MotioninterpStatus status = mip_struct_import(context, REQUEST_TYPE, ours, request);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!fit_extent(ours->region_x, &ours->region_width, options->width) ||
        !fit_extent(ours->region_y, &ours->region_height, options->height))
        return refuse(context, "the region of %ux%u at (%u, %u) is not inside the %ux%u picture",
                      ours->region_width, ours->region_height, ours->region_x, ours->region_y, options->width,
                      options->height);
    if (ours->block_size == 0)
        ours->block_size = MIP_MACROBLOCK;
    if (ours->block_size != 16 && ours->block_size != 8 && ours->block_size != 4)
        return refuse(context, "block_size %u is not 16, 8 or 4", ours->block_size);

    MotioninterpSearchGrid *grid = &plan->grid;
    grid->macroblock_columns = (uint32_t)mip_ceil_div((int)ours->region_width, MIP_MACROBLOCK);
    grid->macroblock_rows = (uint32_t)mip_ceil_div((int)ours->region_height, MIP_MACROBLOCK);
    grid->macroblocks = grid->macroblock_columns * grid->macroblock_rows;
    grid->block_columns = grid->macroblock_columns * MIP_MACROBLOCK / ours->block_size;
    grid->block_rows = grid->macroblock_rows * MIP_MACROBLOCK / ours->block_size;
    grid->blocks = grid->block_columns * grid->block_rows;
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_ranges(MotioninterpContext *context, const MotioninterpSearchRequest *request)
{
    const struct {
        const char *name;
        uint32_t value, greatest;
        uint32_t special; /* allowed too */
    } fields[] = {
        {"metric", request->metric, MOTIONINTERP_SEARCH_HADAMARD, 0},
        {"precision", request->precision, MOTIONINTERP_SEARCH_WHOLE_PIXEL, 0},
        {"range_x", request->range_x, MOTIONINTERP_SEARCH_MAX_RANGE, MOTIONINTERP_SEARCH_ZERO},
        {"range_y", request->range_y, MOTIONINTERP_SEARCH_MAX_RANGE, MOTIONINTERP_SEARCH_ZERO},
        {"layout", request->layout, MOTIONINTERP_SEARCH_RASTER, 0},
        {"penalty", request->penalty, MOTIONINTERP_SEARCH_PENALTY_HIGH, 0},
        {"cost_precision", request->cost_precision, MOTIONINTERP_SEARCH_TWO_PIXELS, 0},
        {"predictor_count", request->predictor_count, MIP_SEARCH_SLOTS, MOTIONINTERP_SEARCH_PER_MACROBLOCK},
        {"skip_count", request->skip_count, MIP_SEARCH_SLOTS, MOTIONINTERP_SEARCH_PER_MACROBLOCK},
        {"skip_weight", request->skip_weight, MIP_SKIP_FULL_WEIGHT, MOTIONINTERP_SEARCH_ZERO},
        {"intra_chroma", request->intra_chroma, 1, 0},
    };
    for (size_t i = 0; i < MIP_COUNT(fields); i++) {
        if (fields[i].value > fields[i].greatest && fields[i].value != fields[i].special)
            return refuse(context, "%s %u is outside 0..%u", fields[i].name, fields[i].value,
                          fields[i].greatest);
    }
    if (request->skip_block_size != 0 && request->skip_block_size != 16 && request->skip_block_size != 8)
        return refuse(context, "skip_block_size %u is not 16 or 8", request->skip_block_size);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_memory(MotioninterpContext *context, const char *name, uint32_t memory)
{
    if (memory > MOTIONINTERP_MEMORY_DEVICE)
        return refuse(context, "%s %u is not host (0) or device (1)", name, memory);
    if (memory == MOTIONINTERP_MEMORY_DEVICE && !context->cuda)
        return refuse(context, "%s: device memory needs a CUDA context, and this one runs on the CPU (%s)",
                      name, context->reason.text);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus check_arrays(MotioninterpContext *context, const MipSearchPlan *plan)
{
    const MotioninterpSearchRequest *request = &plan->request;
    const bool per_macroblock = request->predictor_count == MOTIONINTERP_SEARCH_PER_MACROBLOCK ||
                                request->skip_count == MOTIONINTERP_SEARCH_PER_MACROBLOCK;
    if (per_macroblock && !request->counts)
        return refuse(context, "a count is MOTIONINTERP_SEARCH_PER_MACROBLOCK, but counts is NULL");
    if (!per_macroblock && request->counts)
        return refuse(context, "counts is given, but neither predictor_count nor skip_count is "
                               "MOTIONINTERP_SEARCH_PER_MACROBLOCK");
    if (plan->skip && request->skip_count && !request->skip_vectors)
        return refuse(context, "skip_vectors is NULL, but skip_count is not 0");
    if (plan->skip && !request->skip_backward != !request->skip_directions)
        return refuse(context, "two references need both skip_backward and skip_directions, but %s is NULL",
                      request->skip_backward ? "skip_directions" : "skip_backward");
    const MotioninterpStatus status = check_memory(context, "input_memory", request->input_memory);
    return status == MOTIONINTERP_OK ? check_memory(context, "output_memory", request->output_memory)
                                     : status;
}

static uint32_t resolve(uint32_t value, uint32_t fallback)
{
    return value == MOTIONINTERP_SEARCH_ZERO ? 0 : value ? value : fallback;
}

static void resolve_defaults(MotioninterpSearchRequest *request)
{
    request->range_x = resolve(request->range_x, DEFAULT_RANGE);
    request->range_y = resolve(request->range_y, request->range_x);
    request->skip_block_size = resolve(request->skip_block_size, MIP_MACROBLOCK);
    request->skip_weight = resolve(request->skip_weight, MIP_SKIP_FULL_WEIGHT / 2);
    if (!request->predictors)
        request->predictor_count = 1;
}

static MotioninterpStatus import_picture(MotioninterpContext *context,
                                         const MotioninterpSearchOptions *options, const char *name,
                                         const MotioninterpPicture *theirs, MotioninterpPicture *ours)
{
    const MotioninterpStatus status = mip_picture_import(context, name, theirs, NULL, ours);
    if (status != MOTIONINTERP_OK)
        return status;
    const MipFormat *format = mip_format(ours->format);
    if (ours->width != options->width || ours->height != options->height || ours->depth != 8 || format->rgb)
        return mip_fail(context, MOTIONINTERP_ERR_FORMAT,
                        "%s is %ux%u %s at %u bits, but must be %ux%u YUV or grey at 8 bits", name,
                        ours->width, ours->height, format->name, ours->depth, options->width,
                        options->height);
    return MOTIONINTERP_OK;
}

static MotioninterpStatus import_pictures(MotioninterpContext *context,
                                          const MotioninterpSearchOptions *options, MipSearchPlan *plan)
{
    const MotioninterpSearchRequest *request = &plan->request;
    const MotioninterpPicture *given[MIP_SEARCH_PICTURES] = {request->source, request->reference,
                                                             request->skip_source, request->skip_forward,
                                                             request->skip_backward};
    bool needed[MIP_SEARCH_PICTURES] = {plan->motion || plan->intra, plan->motion};
    plan->skip_source = request->skip_source ? MIP_PICTURE_SKIP_SOURCE : MIP_PICTURE_SOURCE;
    plan->skip_forward = request->skip_forward ? MIP_PICTURE_SKIP_FORWARD : MIP_PICTURE_REFERENCE;
    if (plan->skip) {
        needed[plan->skip_source] = needed[plan->skip_forward] = true;
        needed[MIP_PICTURE_SKIP_BACKWARD] = request->skip_backward != NULL;
    }
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (int i = 0; i < MIP_SEARCH_PICTURES && status == MOTIONINTERP_OK; i++) {
        if (needed[i])
            status = import_picture(context, options, picture_names[i], given[i], &plan->pictures[i]);
    }
    return status;
}

static MotioninterpStatus check_chroma(MotioninterpContext *context, const MipSearchPlan *plan)
{
    const uint32_t format = plan->pictures[MIP_PICTURE_SOURCE].format;
    if (format != MOTIONINTERP_FORMAT_YUV420 && format != MOTIONINTERP_FORMAT_YUVA420 &&
        format != MOTIONINTERP_FORMAT_NV12)
        return mip_fail(context, MOTIONINTERP_ERR_FORMAT,
                        "intra_chroma needs a yuva420, yuv420 or nv12 source, not %s",
                        mip_format(format)->name);
    if ((plan->request.region_x | plan->request.region_y) & 1)
        return refuse(context, "intra_chroma needs a region with an even corner, not (%u, %u)",
                      plan->request.region_x, plan->request.region_y);
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_search_plan(MotioninterpContext *context, const MotioninterpSearchOptions *options,
                                   const MotioninterpSearchRequest *request, MipSearchPlan *plan)
{
    MotioninterpStatus status = mip_search_plan_grid(context, options, request, plan);
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpSearchRequest *ours = &plan->request;
    plan->motion = ours->vectors || ours->distortions || ours->costs;
    plan->skip = ours->skip_distortions != NULL;
    plan->intra = ours->intra_modes || ours->intra_distortions;

    status = check_ranges(context, ours);
    if (status == MOTIONINTERP_OK)
        status = check_arrays(context, plan);
    if (status == MOTIONINTERP_OK)
        status = import_pictures(context, options, plan);
    if (status == MOTIONINTERP_OK && plan->intra && ours->intra_chroma)
        status = check_chroma(context, plan);
    resolve_defaults(ours);
    return status;
}
