#include <inttypes.h>

#include "core/memory.h"
#include "filter/kinds.h"

struct MotioninterpFilter {
    MotioninterpContext *context; /* which the job keeps alive */
    const MipFilterKind *kind;
    void *job;
    MotioninterpFilterTiming timing;
};

MotioninterpStatus motioninterp_filter_option(MotioninterpFilterKind kind, uint32_t index,
                                              MotioninterpOptionInfo *info, MotioninterpMessage *error)
{
    const MipStructType type = MIP_STRUCT_TYPE(MotioninterpOptionInfo, most);
    const MipFilterKind *found = mip_filter_kind(kind, error);
    if (!found || mip_struct_check(type, info, error) != MOTIONINTERP_OK)
        return MOTIONINTERP_ERR_ARGUMENT;
    if (index >= found->options->count)
        return MOTIONINTERP_END;
    const MotioninterpOptionInfo ours = mip_option_describe(&found->options->keys[index]);
    mip_struct_write(type, info, &ours);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_filter_check(MotioninterpFilterKind kind, const char *settings,
                                             MotioninterpMessage *error)
{
    const MipFilterKind *found = mip_filter_kind(kind, error);
    return found ? found->check(settings ? settings : "", error) : MOTIONINTERP_ERR_ARGUMENT;
}

static MotioninterpStatus import_options(MotioninterpContext *context,
                                         const MotioninterpFilterOptions *theirs,
                                         MotioninterpFilterOptions *ours)
{
    const MotioninterpStatus status =
        mip_struct_import(context, MIP_STRUCT_TYPE(MotioninterpFilterOptions, full_range), ours, theirs);
    if (status != MOTIONINTERP_OK)
        return status;
    if (!ours->settings)
        ours->settings = "";
    MotioninterpMessage error;
    if (motioninterp_filter_check(ours->kind, ours->settings, &error) != MOTIONINTERP_OK)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "%s", error.text);
    if (ours->full_range > 1)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "full_range is %" PRIu64 ", not 0 or 1",
                        ours->full_range);
    return mip_rates_check(context, ours->time_base, ours->input_rate, ours->output_rate);
}

MotioninterpStatus motioninterp_filter_create(MotioninterpContext *context,
                                              const MotioninterpFilterOptions *options,
                                              MotioninterpFilter **filter)
{
    if (filter)
        *filter = NULL;
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    if (!filter)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "the place for the new filter is NULL");
    MotioninterpFilterOptions ours;
    MotioninterpStatus status = import_options(context, options, &ours);
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpFilter *made = mip_alloc(context, sizeof *made);
    if (!made)
        return MOTIONINTERP_ERR_MEMORY;
    const MotioninterpRational period = {ours.input_rate.den, ours.input_rate.num};
    *made = (MotioninterpFilter){
        context, mip_filter_kind(ours.kind, NULL),
        .timing = {.time_base = ours.time_base.num ? ours.time_base : period, .rate = ours.input_rate}};
    status = made->kind->create(context, &ours, &made->job, &made->timing);
    if (status == MOTIONINTERP_OK)
        *filter = made;
    else
        mip_free(made);
    return status;
}

void motioninterp_filter_destroy(MotioninterpFilter *filter)
{
    if (filter)
        filter->kind->destroy(filter->job);
    mip_free(filter);
}

void *motioninterp_filter_job(MotioninterpFilter *filter, MotioninterpFilterKind kind)
{
    return filter && filter->kind == mip_filter_kind(kind, NULL) ? filter->job : NULL;
}

MotioninterpStatus motioninterp_filter_timing(MotioninterpFilter *filter, MotioninterpFilterTiming *timing)
{
    if (!filter)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MipStructType type = MIP_STRUCT_TYPE(MotioninterpFilterTiming, rate);
    MotioninterpFilterTiming ours = filter->timing;
    MotioninterpStatus status = mip_struct_check_output(filter->context, type, timing);
    if (status == MOTIONINTERP_OK)
        status = filter->kind->latency(filter->job, &ours.latency);
    if (status == MOTIONINTERP_OK && filter->kind->update_timing)
        status = filter->kind->update_timing(filter->job, &ours);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(type, timing, &ours);
    return status;
}

MotioninterpStatus motioninterp_filter_push(MotioninterpFilter *filter, const MotioninterpPicture *picture,
                                            int64_t timestamp, const MotioninterpFrameHints *hints)
{
    return filter ? filter->kind->push(filter->job, picture, timestamp, hints) : MOTIONINTERP_ERR_ARGUMENT;
}

MotioninterpStatus motioninterp_filter_pull(MotioninterpFilter *filter, const MotioninterpPicture *picture,
                                            MotioninterpFrameInfo *info)
{
    return filter ? filter->kind->pull(filter->job, picture, info) : MOTIONINTERP_ERR_ARGUMENT;
}

MotioninterpStatus motioninterp_filter_flush(MotioninterpFilter *filter)
{
    return filter ? filter->kind->flush(filter->job) : MOTIONINTERP_ERR_ARGUMENT;
}

MotioninterpStatus motioninterp_filter_reset(MotioninterpFilter *filter)
{
    return filter ? filter->kind->reset(filter->job) : MOTIONINTERP_ERR_ARGUMENT;
}

MotioninterpStatus motioninterp_filter_seek(MotioninterpFilter *filter, MotioninterpRange *range)
{
    return filter ? filter->kind->seek(filter->job, range) : MOTIONINTERP_ERR_ARGUMENT;
}
