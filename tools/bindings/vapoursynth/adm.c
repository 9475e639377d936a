/* ADM: the distorted clip, with its scores as properties. */
#include <strings.h>

#include "arguments.h"
#include "frames.h"

enum { REFERENCE, DISTORTED };

typedef struct Adm {
    Node node;
    MotioninterpAdm *scorer;
} Adm;

static bool check_clips(Node *node, const VSVideoInfo *reference, const VSVideoInfo *distorted)
{
    if (!frames_check_clip(node, reference) || !frames_check_clip(node, distorted))
        return false;
    if (reference->format.colorFamily == cfRGB || distorted->format.colorFamily == cfRGB)
        return node_fail(node, "a clip is RGB, and ADM reads luma; convert it to YUV or grey first");
    if (reference->width != distorted->width || reference->height != distorted->height ||
        reference->format.bitsPerSample != distorted->format.bitsPerSample ||
        reference->numFrames != distorted->numFrames)
        return node_fail(node,
                         "the clips must match, but reference has %d frames of %dx%d at %d bits, and "
                         "distorted %d of %dx%d at %d",
                         reference->numFrames, reference->width, reference->height,
                         reference->format.bitsPerSample, distorted->numFrames, distorted->width,
                         distorted->height, distorted->format.bitsPerSample);
    return true;
}

static bool choose_model(Node *node, const VSMap *arguments, MotioninterpAdmOptions *options)
{
    const char *model =
        arguments_has(node, arguments, "model") ? node->vs->mapGetData(arguments, "model", 0, NULL) : "v0";
    const MotioninterpAdmOptions v0 =
        MOTIONINTERP_ADM_OPTIONS(.aim = 1, .noise_weight = 0.03125, .detail_weight = 0.5);
    const MotioninterpAdmOptions v1 = MOTIONINTERP_ADM_OPTIONS(MOTIONINTERP_ADM_VMAF_V1);
    const bool is_v1 = strcasecmp(model, "v1") == 0;
    *options = is_v1 ? v1 : v0;
    options->literal_weights = 1;
    return is_v1 || strcasecmp(model, "v0") == 0 ||
           node_fail(node, "model cannot be '%.64s'; give one of v0, v1", model);
}

static void read_number(const Node *node, const VSMap *arguments, const char *name, double *value)
{
    if (arguments_has(node, arguments, name))
        *value = node->vs->mapGetFloat(arguments, name, 0, NULL);
}

static bool read_count(Node *node, const VSMap *arguments, const char *name, uint32_t *value)
{
    const int64_t given = arguments_integer(node, arguments, name, *value);
    *value = (uint32_t)given;
    return given == *value || node_fail(node, "%s cannot be %lld", name, (long long)given);
}

static bool init(Node *node, const VSMap *arguments)
{
    node->output = *node->vs->getVideoInfo(node->clips[DISTORTED]);
    MotioninterpAdmOptions options;
    if (!check_clips(node, &node->source, &node->output) || !choose_model(node, arguments, &options) ||
        !read_count(node, arguments, "display_height", &options.display_height) ||
        !read_count(node, arguments, "csf_mode", &options.csf_mode))
        return false;
    read_number(node, arguments, "gain_limit", &options.gain_limit);
    read_number(node, arguments, "view_distance", &options.view_distance);
    read_number(node, arguments, "noise_weight", &options.noise_weight);
    read_number(node, arguments, "detail_weight", &options.detail_weight);
    read_number(node, arguments, "adm3_floor", &options.adm3_floor);
    /* Luma is seen as a grey picture, so the clips' chroma may differ. */
    options.format = MOTIONINTERP_FORMAT_GRAY;
    options.depth = node->source.format.bitsPerSample;
    options.width = node->source.width;
    options.height = node->source.height;
    options.queue_length = 1;
    node->shape = (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = options.format, .depth = options.depth,
                                                            .width = options.width, .height = options.height);
    return node_check(node, motioninterp_adm_create(node->context, &options, &((Adm *)node)->scorer));
}

static void release(Node *node)
{
    motioninterp_adm_destroy(((Adm *)node)->scorer);
}

static const VSFrame *score(Node *node, const VSFrame *reference, const VSFrame *distorted)
{
    const VSAPI *vs = node->vs;
    const MotioninterpPicture pictures[] = {frame_to_read(node, reference), frame_to_read(node, distorted)};
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    if (!node_check(node, motioninterp_adm_score(((Adm *)node)->scorer, &pictures[REFERENCE],
                                                 &pictures[DISTORTED], &scores)))
        return NULL;
    VSFrame *frame = vs->copyFrame(distorted, node->core);
    VSMap *properties = vs->getFramePropertiesRW(frame);
    vs->mapSetFloat(properties, "ADM2", scores.adm2, maReplace);
    vs->mapSetFloatArray(properties, "ADMScales", scores.scales, MOTIONINTERP_ADM_SCALES);
    vs->mapSetFloat(properties, "AIM", scores.aim, maReplace);
    vs->mapSetFloat(properties, "ADM3", scores.adm3, maReplace);
    return frame;
}

static const VSFrame *serve(Node *node, Request request)
{
    const VSFrame *reference = node_source(node, request, node->clips[REFERENCE], request.number),
                  *distorted = node_source(node, request, node->clips[DISTORTED], request.number);
    const VSFrame *frame = reference && distorted ? score(node, reference, distorted) : NULL;
    node->vs->freeFrame(reference);
    node->vs->freeFrame(distorted);
    return frame;
}

const Function adm_function = {
    .name = "ADM",
    .clips = {"reference", "distorted"},
    .arguments = "model:data:opt;gain_limit:float:opt;view_distance:float:opt;display_height:int:opt;"
                 "csf_mode:int:opt;noise_weight:float:opt;detail_weight:float:opt;adm3_floor:float:opt;",
    .pattern = rpStrictSpatial,
    .size = sizeof(Adm),
    .init = init,
    .serve = serve,
    .release = release,
};
