#include "node.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool node_fail(Node *node, const char *format, ...)
{
    const int length = snprintf(node->error, sizeof node->error, "%s: ", node->function->name);
    va_list values;
    va_start(values, format);
    (void)vsnprintf(node->error + length, sizeof node->error - (size_t)length, format, values);
    va_end(values);
    return false;
}

bool node_check(Node *node, MotioninterpStatus status)
{
    if (status >= 0)
        return true;
    const char *message = motioninterp_context_error(node->context);
    /* The messages of ADM begin with its name already. */
    static const char adm[] = "ADM: ";
    return node_fail(node, "%s", message + (strncmp(message, adm, strlen(adm)) == 0 ? strlen(adm) : 0));
}

const VSFrame *node_source(const Node *node, Request request, VSNode *clip, int64_t number)
{
    const VSFrame *frame = node->vs->getFrameFilter((int)number, clip, request.context);
    if (!frame)
        node->vs->requestFrameFilter((int)number, clip, request.context);
    return frame;
}

bool node_has_sources(const Node *node, Request request, int64_t first, int64_t last)
{
    bool has_all = true;
    for (int64_t number = first > 0 ? first : 0; number <= last && number < node->source.numFrames;
         number++) {
        const VSFrame *frame = node_source(node, request, node->clips[0], number);
        has_all = has_all && frame;
        node->vs->freeFrame(frame);
    }
    return has_all;
}

int node_request_spread(const Node *node)
{
    enum { LEAST = 16 };
    VSCoreInfo info;
    node->vs->getCoreInfo(node->core, &info);
    const int spread = info.numThreads > LEAST ? info.numThreads : LEAST;
    return spread < MOTIONINTERP_MAX_SHUFFLE ? spread : MOTIONINTERP_MAX_SHUFFLE;
}
