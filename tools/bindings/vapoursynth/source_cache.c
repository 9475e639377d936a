#include "source_cache.h"

#include <math.h>

static const VSFrame *VS_CC pass_on(int number, int reason, void *source, void **frame_state,
                                    VSFrameContext *context, VSCore *core, const VSAPI *vs)
{
    (void)frame_state, (void)core;
    if (reason == arInitial)
        vs->requestFrameFilter(number, source, context);
    return reason == arAllFramesReady ? vs->getFrameFilter(number, source, context) : NULL;
}

static void VS_CC release(void *source, VSCore *core, const VSAPI *vs)
{
    (void)core;
    vs->freeNode(source);
}

/* The source's own cache is left alone, since the script or another filter may have set its size. */
bool source_cache_insert(Node *node, int reach, double step)
{
    enum { USUAL_SIZE = 20, UNCHANGED = -1 };
    const VSFilterDependency source = {node->clips[0], rpStrictSpatial};
    VSNode *cache = node->vs->createVideoFilter2("SourceCache", &node->source, pass_on, release, fmParallel,
                                                 &source, 1, source.source, node->core);
    if (!cache)
        return node_fail(node, "VapourSynth could not make a cache for the clip");
    const int size = (reach > USUAL_SIZE ? reach : USUAL_SIZE) + (int)ceil(node_request_spread(node) * step);
    /* A size that is not fixed lets VapourSynth take frames back when memory is short. */
    node->vs->setCacheOptions(cache, false, size, UNCHANGED);
    node->clips[0] = cache;
    return true;
}
