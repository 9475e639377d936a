/* Random access to a source whose timestamps count its frames. Frame n lies in slot n, round the ring. For
 * each output the window is run again over the frames around it. That is the stream's own logic and so gives
 * the stream's bytes, and it costs next to nothing, as the window examines no frame twice. */
#ifndef MIP_WINDOW_CACHE_H
#define MIP_WINDOW_CACHE_H

#include "window/window.h"

typedef struct MipCachedFrame {
    int64_t number; /* -1 in an empty slot */
    MotioninterpFrameHints hints;
} MipCachedFrame;

typedef struct MipCache {
    MipWindow *window;
    int64_t source_frames;
    MipCachedFrame *slots;
} MipCache;

/* `window` has `cached_frames`. `cache` is zeroed. Free it whatever the result, or without this call. */
MotioninterpStatus mip_cache_init(MipCache *cache, MipWindow *window, int64_t source_frames);
void mip_cache_free(MipCache *cache);

void mip_cache_clear(MipCache *cache);

MotioninterpStatus mip_cache_push(MipCache *cache, const MotioninterpPicture *picture, int64_t number,
                                  const MotioninterpFrameHints *hints);

/* For an output that shows the source within `reach` of `time`. Returns OK, END or ERR_ARGUMENT. */
MotioninterpStatus mip_cache_needs(const MipCache *cache, MipTime time, MipTime reach,
                                   MotioninterpNeeds *needs);

/* Fills the window with needs of which none is missing. */
void mip_cache_replay(MipCache *cache, const MotioninterpNeeds *needs);

#endif
