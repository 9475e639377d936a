#include "metas.h"

#include <gst/video/video.h>

static void copy_meta(GstBuffer *to, GstMeta *meta, GstBuffer *from)
{
    GstMetaTransformCopy whole = {.region = FALSE, .size = (gsize)-1};
    if (meta->info->transform_func)
        meta->info->transform_func(to, meta, from, _gst_meta_transform_copy, &whole);
}

/* A time code counts frames at the source's rate. */
static bool outlives_its_frame(GType api)
{
    return api != GST_VIDEO_TIME_CODE_META_API_TYPE && api != GST_PARENT_BUFFER_META_API_TYPE &&
           !gst_meta_api_type_has_tag(api, GST_META_TAG_MEMORY);
}

guint64 metas_next_tag(const Metas *metas)
{
    return metas->oldest + metas->sources.length;
}

void metas_keep(Metas *metas, GstBuffer *source)
{
    GstBuffer *kept = gst_buffer_new();
    GST_BUFFER_PTS(kept) = GST_BUFFER_PTS(source);
    gpointer state = NULL;
    for (GstMeta *meta; (meta = gst_buffer_iterate_meta(source, &state));) {
        if (outlives_its_frame(meta->info->api))
            copy_meta(kept, meta, source);
    }
    g_queue_push_tail(&metas->sources, kept);
}

/* Captions are a stream of bytes, of which none may be lost or repeated. */
static void give_captions(GstBuffer *source, GstBuffer *output)
{
    gpointer state = NULL;
    for (GstMeta *meta;
         (meta = gst_buffer_iterate_meta_filtered(source, &state, GST_VIDEO_CAPTION_META_API_TYPE));)
        copy_meta(output, meta, source);
}

static void give_reference_time(GstBuffer *source, const GstReferenceTimestampMeta *meta, GstBuffer *output)
{
    if (GST_BUFFER_PTS_IS_VALID(source))
        gst_buffer_add_reference_timestamp_meta(
            output, meta->reference, meta->timestamp + GST_BUFFER_PTS(output) - GST_BUFFER_PTS(source),
            GST_CLOCK_TIME_IS_VALID(meta->duration) ? GST_BUFFER_DURATION(output) : GST_CLOCK_TIME_NONE);
}

void metas_give(Metas *metas, guint64 tag, GstBuffer *output)
{
    for (;; metas->oldest++, metas->oldest_shown = false) {
        if (!metas->oldest_shown)
            give_captions(g_queue_peek_head(&metas->sources), output);
        if (metas->oldest >= tag)
            break;
        gst_buffer_unref(g_queue_pop_head(&metas->sources));
    }
    metas->oldest_shown = true;

    GstBuffer *source = g_queue_peek_head(&metas->sources);
    gpointer state = NULL;
    for (GstMeta *meta; (meta = gst_buffer_iterate_meta(source, &state));) {
        if (meta->info->api == GST_REFERENCE_TIMESTAMP_META_API_TYPE)
            give_reference_time(source, (GstReferenceTimestampMeta *)meta, output);
        else if (meta->info->api != GST_VIDEO_CAPTION_META_API_TYPE)
            copy_meta(output, meta, source);
    }
}

void metas_clear(Metas *metas)
{
    g_queue_clear_full(&metas->sources, (GDestroyNotify)gst_buffer_unref);
    *metas = (Metas){0};
}
