#include "core/staging.h"

#include "cuda/copy.h"

static bool on_device(const MipRegion *region)
{
    return region->memory == MOTIONINTERP_MEMORY_DEVICE;
}

void mip_region_wait_if_pinned(MotioninterpContext *context, const MipRegion *region)
{
    if (context->cuda && region->memory == MOTIONINTERP_MEMORY_PINNED)
        mip_cuda_event_wait(context->cuda, region->copied);
}

void mip_region_copy(MotioninterpContext *context, const MipRegion *destination, const MipRegion *source)
{
    if (context->cuda && (on_device(destination) || on_device(source))) {
        mip_cuda_copy(context->cuda, context->pool, MIP_STREAM_COMPUTE, destination, source);
        return;
    }
    mip_region_wait_if_pinned(context, destination);
    mip_region_wait_if_pinned(context, source);
    for (int i = 0; i < source->plane_count; i++)
        mip_copy_rows(context->pool, destination->planes[i], source->planes[i], source->row_bytes[i],
                      source->rows[i]);
}

MotioninterpStatus mip_staging_init(MipStaging *staging, MotioninterpContext *context, MipRegion largest)
{
    *staging = (MipStaging){.context = context};
    if (!context->cuda)
        return MOTIONINTERP_OK;
    staging->ready = mip_cuda_event_create(context->cuda);
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (int i = 0; i < 2 && status == MOTIONINTERP_OK; i++) {
        staging->reusable[i] = mip_cuda_event_create(context->cuda);
        status = mip_buffer_alloc(context, mip_region_lay_out(&largest, NULL), &staging->buffers[i]);
    }
    return status;
}

void mip_staging_free(MipStaging *staging)
{
    MotioninterpContext *context = staging->context;
    if (!context)
        return;
    for (int i = 0; i < 2; i++) {
        mip_buffer_free(context, &staging->buffers[i]);
        mip_cuda_event_destroy(context->cuda, staging->reusable[i]);
    }
    mip_cuda_event_destroy(context->cuda, staging->ready);
    *staging = (MipStaging){0};
}

static bool usable_in_place(const MipStaging *staging, const MipRegion *region)
{
    if (!staging->context->cuda)
        return true;
    uintptr_t bits = 0;
    for (int i = 0; i < region->plane_count; i++)
        bits |= (uintptr_t)region->planes[i].data |
                (region->rows[i] > 1 ? (uintptr_t)region->planes[i].stride : 0);
    return on_device(region) && bits % MIP_VIEW_ALIGNMENT == 0;
}

static MipRegion take_turn(MipStaging *staging, const MipRegion *like)
{
    staging->turn ^= 1;
    MipRegion view = *like;
    view.memory = MOTIONINTERP_MEMORY_DEVICE;
    view.copied = NULL;
    mip_region_lay_out(&view, staging->buffers[staging->turn].data);
    return view;
}

MipRegion mip_staging_read(MipStaging *staging, const MipRegion *source)
{
    if (usable_in_place(staging, source))
        return *source;
    MipCuda *cuda = staging->context->cuda;
    /* Whatever reads the view of the turn that ends here has been queued by now. */
    mip_cuda_event_record(cuda, staging->reusable[staging->turn], MIP_STREAM_COMPUTE);
    const MipRegion view = take_turn(staging, source);
    if (on_device(source)) {
        mip_cuda_copy(cuda, staging->context->pool, MIP_STREAM_COMPUTE, &view, source);
        return view;
    }
    mip_cuda_stream_follow(cuda, MIP_STREAM_UPLOAD, staging->reusable[staging->turn]);
    mip_cuda_copy(cuda, staging->context->pool, MIP_STREAM_UPLOAD, &view, source);
    mip_cuda_event_record(cuda, staging->ready, MIP_STREAM_UPLOAD);
    mip_cuda_stream_follow(cuda, MIP_STREAM_COMPUTE, staging->ready);
    return view;
}

MipRegion mip_staging_write(MipStaging *staging, const MipRegion *destination)
{
    if (usable_in_place(staging, destination))
        return *destination;
    const MipRegion view = take_turn(staging, destination);
    mip_cuda_stream_follow(staging->context->cuda, MIP_STREAM_COMPUTE, staging->reusable[staging->turn]);
    return view;
}

void mip_staging_deliver(MipStaging *staging, const MipRegion *destination, const MipRegion *view)
{
    if (usable_in_place(staging, destination))
        return;
    MipCuda *cuda = staging->context->cuda;
    if (on_device(destination)) {
        mip_cuda_copy(cuda, staging->context->pool, MIP_STREAM_COMPUTE, destination, view);
        return;
    }
    mip_cuda_event_record(cuda, staging->ready, MIP_STREAM_COMPUTE);
    mip_cuda_stream_follow(cuda, MIP_STREAM_DOWNLOAD, staging->ready);
    mip_cuda_copy(cuda, staging->context->pool, MIP_STREAM_DOWNLOAD, destination, view);
    mip_cuda_event_record(cuda, staging->reusable[staging->turn], MIP_STREAM_DOWNLOAD);
}
