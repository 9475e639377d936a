#include "window/cache.h"

#include <inttypes.h>

MotioninterpStatus mip_cache_init(MipCache *cache, MipWindow *window, int64_t source_frames)
{
    MotioninterpContext *context = window->frames->context;
    if (!mip_clock_covers_timestamp(&window->clock, source_frames))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "source_frames is %" PRId64 ", which is too long to be timed exactly", source_frames);
    *cache =
        (MipCache){window, source_frames, mip_alloc(context, (size_t)window->slots * sizeof *cache->slots)};
    if (!cache->slots)
        return MOTIONINTERP_ERR_MEMORY;
    mip_cache_clear(cache);
    return MOTIONINTERP_OK;
}

void mip_cache_free(MipCache *cache)
{
    mip_free(cache->slots);
}

void mip_cache_clear(MipCache *cache)
{
    for (int slot = 0; slot < cache->window->slots; slot++)
        cache->slots[slot].number = -1;
}

static int slot_of(const MipCache *cache, int64_t number)
{
    return (int)(number % cache->window->slots);
}

static bool holds(const MipCache *cache, int64_t number)
{
    return cache->slots[slot_of(cache, number)].number == number;
}

static void replay(MipCache *cache, int64_t first, int64_t end)
{
    /* An empty range has nothing analysed before it is asked for. */
    mip_window_seek(cache->window, 0, 0, 0, 0);
    for (int64_t number = first; number < end; number++)
        mip_window_add(cache->window, slot_of(cache, number), number,
                       &cache->slots[slot_of(cache, number)].hints);
}

/* As in a stream, the pair of a frame that is pushed early is analysed beside the outputs before it. With
 * repeats, only the frames around it can tell which pair that is. */
static void analyse_early(MipCache *cache, int64_t number)
{
    if (cache->window->settings.repeats.longest_run || number == 0 || !holds(cache, number - 1))
        return;
    const int64_t first = number - (number > 1 && holds(cache, number - 2) ? 2 : 1);
    replay(cache, first, number + 1);
    mip_window_analyse_around(cache->window, (int)(number - first));
}

MotioninterpStatus mip_cache_push(MipCache *cache, const MotioninterpPicture *picture, int64_t number,
                                  const MotioninterpFrameHints *hints)
{
    if (number < 0 || number >= cache->source_frames)
        return mip_fail(cache->window->frames->context, MOTIONINTERP_ERR_TIMESTAMP,
                        "timestamp %" PRId64 " is not the number of a source frame, 0 to %" PRId64, number,
                        cache->source_frames - 1);
    if (holds(cache, number))
        return MOTIONINTERP_OK;
    cache->slots[slot_of(cache, number)] = (MipCachedFrame){number, {.cut = hints->cut, .tag = hints->tag}};
    mip_window_load(cache->window, slot_of(cache, number), picture);
    analyse_early(cache, number);
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_cache_needs(const MipCache *cache, MipTime time, MipTime reach,
                                   MotioninterpNeeds *needs)
{
    const MipWindow *window = cache->window;
    const MipTime frame = window->clock.tick;
    if (time >= cache->source_frames * frame)
        return MOTIONINTERP_END;
    MipWide first = (time > reach ? time - reach : 0) / frame, last = (time + reach) / frame;
    if (reach || time % frame || window->settings.repeats.longest_run) {
        first -= mip_window_lookback(&window->settings);
        last += mip_window_latency(&window->settings);
    }
    first = first > 0 ? first : 0;
    last = last < cache->source_frames ? last : cache->source_frames - 1;
    if (last - first >= window->slots)
        return mip_fail(window->frames->context, MOTIONINTERP_ERR_ARGUMENT,
                        "at this speed the shutter needs %" PRId64 " source frames, but only %d can be held",
                        (int64_t)(last - first + 1), window->slots);
    *needs =
        (MotioninterpNeeds){.count = (uint32_t)(last - first + 1), .first = (int64_t)first, .missing = -1};
    for (int64_t number = (int64_t)last; number >= first; number--)
        needs->missing = holds(cache, number) ? needs->missing : number;
    return MOTIONINTERP_OK;
}

void mip_cache_replay(MipCache *cache, const MotioninterpNeeds *needs)
{
    const int64_t end = needs->first + needs->count;
    replay(cache, needs->first, end);
    if (end == cache->source_frames)
        mip_window_flush(cache->window);
}
