/* The entry point, and the life of a node. */
#include <stdlib.h>

#include "arguments.h"

static const VSFrame *VS_CC get_frame(int number, int reason, void *state, void **frame_state,
                                      VSFrameContext *context, VSCore *core, const VSAPI *vs)
{
    (void)frame_state, (void)core;
    if (reason == arError)
        return NULL;
    Node *node = state;
    node->error[0] = '\0';
    const VSFrame *frame = node->function->serve(node, (Request){number, context});
    if (node->error[0])
        vs->setFilterError(node->error, context);
    return frame;
}

static void VS_CC destroy(void *state, VSCore *core, const VSAPI *vs)
{
    (void)core;
    Node *node = state;
    node->function->release(node);
    motioninterp_context_destroy(node->context);
    for (int i = 0; i < MOST_CLIPS; i++)
        vs->freeNode(node->clips[i]);
    free(node);
}

static void VS_CC create(const VSMap *arguments, VSMap *result, void *opaque, VSCore *core, const VSAPI *vs)
{
    const Function *function = opaque;
    Node *node = calloc(1, function->size);
    if (!node) {
        vs->mapSetError(result, "motioninterp: out of memory");
        return;
    }
    *node = (Node){function, vs, core};
    int count = 0;
    for (; count < MOST_CLIPS && function->clips[count]; count++)
        node->clips[count] = vs->mapGetNode(arguments, function->clips[count], 0, NULL);
    node->source = node->output = *vs->getVideoInfo(node->clips[0]);
    if (arguments_open_context(node, arguments) && function->init(node, arguments)) {
        VSFilterDependency clips[MOST_CLIPS];
        for (int i = 0; i < count; i++)
            clips[i] = (VSFilterDependency){node->clips[i], (int)function->pattern};
        vs->createVideoFilter(result, function->name, &node->output, get_frame, destroy, fmUnordered, clips,
                              count, node, core);
    } else {
        vs->mapSetError(result, node->error);
        destroy(node, core, vs);
    }
}

VS_EXTERNAL_API(void) VapourSynthPluginInit2(VSPlugin *plugin, const VSPLUGINAPI *api);

VS_EXTERNAL_API(void) VapourSynthPluginInit2(VSPlugin *plugin, const VSPLUGINAPI *api)
{
    static const Function *const functions[] = {&interpolate_function, &interpolate_stream_function,
                                                &denoise_function,     &deinterlace_function,
                                                &adm_function,         NULL};
    api->configPlugin("motioninterp", "motioninterp", "Frame interpolation and restoration",
                      VS_MAKE_VERSION(MOTIONINTERP_VERSION_MAJOR, MOTIONINTERP_VERSION_MINOR),
                      VS_MAKE_VERSION(4, 0), 0, plugin);
    for (const Function *const *function = functions; *function; function++)
        api->registerFunction((*function)->name, arguments_signature(*function).text, "clip:vnode;", create,
                              (void *)*function, plugin);
}
