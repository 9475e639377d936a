#include "pipeline/chain.h"

#include "console/report.h"
#include "io/backend.h"
#include "io/lookahead.h"

Chain chain_of(const VideoInfo *source)
{
    return (Chain){*source, source->first_timestamp, 1};
}

bool chain_add(Chain *chain, Stage *stage)
{
    if (!stage)
        return false;
    chain->links[chain->count++].stage = stage;
    chain->info = stage->info;
    chain->subdivision *= stage->subdivision;
    return true;
}

void chain_free(Chain *chain)
{
    for (Link *link = chain->links; link < chain->links + chain->count; link++) {
        stage_free(link->stage);
        motioninterp_picture_free(&link->picture);
    }
    chain->count = 0;
}

int64_t chain_source_timestamp(const Chain *chain, int64_t timestamp)
{
    int64_t ticks, result;
    return __builtin_sub_overflow(timestamp, chain->info.first_timestamp, &ticks) ||
                   __builtin_add_overflow(chain->origin, ticks / chain->subdivision, &result)
               ? INT64_MAX
               : result;
}

uint32_t chain_preroll(const Chain *chain, uint32_t preroll)
{
    for (int i = chain->count - 1; i >= 0; i--) {
        const Stage *stage = chain->links[i].stage;
        /* More than a quarter, for edits, and for film frames that have moved to their even times. */
        preroll += stage->preroll + (stage->drops_frames ? preroll / 2 + 2 : 0);
    }
    return preroll;
}

/* The interpolator passes over early frames by itself. A stage would work on them all. */
bool chain_seek(const Chain *chain, VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    return (chain->count ? video_reader_skip : video_reader_seek)(
        reader, chain_source_timestamp(chain, timestamp), chain_preroll(chain, preroll));
}

/* Up to `limit` frames. */
static bool pass_on(Link *link, int64_t limit)
{
    const Sink *next = &link->next;
    for (int64_t i = 0; i < limit && !*next->is_satisfied; i++) {
        const MotioninterpPicture *picture = next->target ? next->target(next->opaque) : &link->picture;
        if (!picture)
            return false;
        FrameStamp stamp;
        const MotioninterpStatus status = link->stage->pull(link->stage, picture, &stamp);
        if (status != MOTIONINTERP_OK)
            return library_ok(link->stage->context, status);
        if (!next->take(next->opaque, picture, &stamp))
            return false;
    }
    return true;
}

static bool take(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    Link *link = opaque;
    while (!*link->next.is_satisfied) {
        const MotioninterpStatus status = link->stage->push(link->stage, picture, stamp);
        if (status != MOTIONINTERP_AGAIN) {
            link->stage->latest = *stamp;
            return library_ok(link->stage->context, status);
        }
        if (!pass_on(link, 1))
            return false;
    }
    return true;
}

/* One picture is enough: all that reads and writes it runs in the order of the context's stream. */
static bool make_picture(Link *link)
{
    MotioninterpContext *context = link->stage->context;
    link->picture = video_picture(&link->stage->info);
    if (context_describe(context).backend == MOTIONINTERP_BACKEND_CUDA)
        link->picture.memory = MOTIONINTERP_MEMORY_DEVICE;
    return library_ok(context, motioninterp_picture_alloc(context, &link->picture));
}

bool chain_connect(Chain *chain, Sink sink)
{
    for (int i = chain->count - 1; i >= 0; i--) {
        Link *link = &chain->links[i];
        link->next = sink;
        if (!sink.target && !make_picture(link))
            return false;
        sink = (Sink){link, take, NULL, sink.is_satisfied};
    }
    chain->first = sink;
    return true;
}

bool chain_push(Chain *chain, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    return chain->first.take(chain->first.opaque, picture, stamp);
}

bool chain_drain(Chain *chain, bool ends)
{
    for (Link *link = chain->links; link < chain->links + chain->count; link++) {
        if ((ends && !library_ok(link->stage->context, link->stage->flush(link->stage))) ||
            !pass_on(link, INT64_MAX))
            return false;
    }
    return true;
}

void chain_summarise(const Chain *chain)
{
    for (const Link *link = chain->links; link < chain->links + chain->count; link++) {
        if (link->stage->summarise)
            link->stage->summarise(link->stage);
    }
}
