/* The lab is the library's own code with its insides open, for lab.py. Pictures are 8-bit 4:2:0 without gaps,
 * and all memory is where the backend computes. On CUDA it works on the default stream, as PyTorch does. */
#include "core/job.h"
#include "interpolate/foreground.h"
#include "interpolate/options.h"
#include "passes.h"
#include "pictures.h"

extern const MipImage mip_image_lab;

enum { SOURCES = 4 };

typedef struct Lab {
    MipJob job;
    MipInterpolatePlan plan;
    MipFrameStore frames;
    MipAnalyser analyser;
    MipDrawing drawing;
    MipPass passes[LAB_PASS_COUNT];
} Lab;

MOTIONINTERP_API Lab *lab_create(bool cuda, int width, int height, const char *options,
                                 MotioninterpMessage *error);
MOTIONINTERP_API void lab_destroy(Lab *lab);
MOTIONINTERP_API const char *lab_error(const Lab *lab);
MOTIONINTERP_API MotioninterpStatus lab_render(Lab *lab, const LabScene *scene, const int8_t *textures,
                                               float *frames, float *motion);
MOTIONINTERP_API MotioninterpStatus lab_draw(Lab *lab, uint8_t *sources, bool has_before, bool has_after,
                                             int t, uint8_t *picture, const LabFindings *findings);

LAB_PASSES(MIP_DEFINE_PASS_ROW)

static void bind_passes(Lab *lab)
{
    static const MipPassKind kinds[] = {LAB_PASSES(MIP_PASS_KIND)};
    struct {
        MipPassRow passes[LAB_PASS_COUNT];
    } dsp;
    LAB_PASSES(MIP_ENTER_PASS_ROW)
    mip_passes_bind(lab->job.context, &mip_image_lab, kinds, dsp.passes, lab->passes, LAB_PASS_COUNT);
}

static MotioninterpStatus init(void *job, const void *their_options)
{
    Lab *lab = job;
    MotioninterpInterpolatorOptions options;
    MotioninterpStatus status = mip_interpolate_import_options(lab->job.context, their_options, &options);
    if (status != MOTIONINTERP_OK)
        return status;
    mip_interpolate_plan(&lab->plan, &options);
    if (!lab->plan.refines)
        return mip_fail(lab->job.context, MOTIONINTERP_ERR_ARGUMENT, "these options use no network");
    /* That comes after the network, and would hide what it does. */
    lab->plan.keeps_grain = false;
    bind_passes(lab);
    status =
        mip_frames_init(&lab->frames, lab->job.context, lab->plan.shape, &lab->plan.motion.pyramid, SOURCES);
    if (status == MOTIONINTERP_OK)
        status = mip_drawing_init(&lab->drawing, &lab->plan, &lab->frames, &lab->analyser);
    if (status == MOTIONINTERP_OK)
        status = mip_analyser_init(&lab->analyser, &lab->plan.motion, &lab->frames, SOURCES,
                                   mip_foreground_sequel(&lab->drawing));
    return status;
}

static void release(void *job)
{
    Lab *lab = job;
    mip_analyser_free(&lab->analyser);
    mip_drawing_free(&lab->drawing);
    mip_frames_free(&lab->frames);
}

static const MipJobType lab_type = {"lab", sizeof(Lab), init, release};

Lab *lab_create(bool cuda, int width, int height, const char *options, MotioninterpMessage *error)
{
    const MotioninterpContextOptions where =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = cuda ? MOTIONINTERP_BACKEND_CUDA : MOTIONINTERP_BACKEND_CPU,
                                     .use_cuda_stream = cuda);
    MotioninterpInterpolatorOptions parsed =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = MOTIONINTERP_FORMAT_YUV420, .width = (uint32_t)width,
                                          .height = (uint32_t)height, .preset = MOTIONINTERP_PRESET_BEST,
                                          .scd = MOTIONINTERP_SCD_NONE);
    MotioninterpContext *context;
    if (motioninterp_interpolator_options_parse(&parsed, options, error) != MOTIONINTERP_OK ||
        motioninterp_context_create(&where, &context, error) != MOTIONINTERP_OK)
        return NULL;
    Lab *lab = NULL;
    if (mip_job_create(&lab_type, context, &parsed, &lab) != MOTIONINTERP_OK)
        *error = context->error;
    motioninterp_context_destroy(context);
    return lab;
}

void lab_destroy(Lab *lab)
{
    mip_job_destroy(&lab_type, lab);
}

const char *lab_error(const Lab *lab)
{
    return lab->job.context->error.text;
}

MotioninterpStatus lab_render(Lab *lab, const LabScene *scene, const int8_t *textures, float *frames,
                              float *motion)
{
    const MotioninterpStatus status = mip_enter(lab->job.context);
    const LabRenderArgs args = {
        scene, textures, frames, motion, (int)lab->plan.shape.width, (int)lab->plan.shape.height};
    if (status == MOTIONINTERP_OK) {
        mip_pass_run(&lab->passes[MIP_PASS_render], MIP_STREAM_COMPUTE, &args,
                     (MipExtent){args.width, args.height, LAB_FRAMES});
        mip_pass_run(&lab->passes[MIP_PASS_true_motion], MIP_STREAM_COMPUTE, &args,
                     (MipExtent){args.width / 2, args.height / 2, 1});
    }
    return mip_leave(lab->job.context, status);
}

static void draw(Lab *lab, uint8_t *sources, MipDrawRequest request, uint8_t *result,
                 const LabFindings *findings)
{
    const int first = 1 - request.before_count, last = 2 + request.after_count;
    MipPair pairs[SOURCES] = {{0}};
    for (int slot = first; slot <= last; slot++) {
        const MotioninterpPicture source = lab_picture(&lab->frames, sources, slot);
        mip_frames_load(&lab->frames, slot, &source);
        pairs[slot] = (MipPair){slot - 1, slot, slot > first + 1, MOTIONINTERP_CUT_DETECT};
        if (slot > first)
            mip_analyse(&lab->analyser, pairs[slot]);
    }
    request.before[0] = (MipAdjacentPair){pairs[1], MIP_SPAN_ONE};
    request.pair = pairs[2];
    request.after[0] = (MipAdjacentPair){pairs[3], MIP_SPAN_ONE};
    const MotioninterpPicture picture = lab_picture(&lab->frames, result, 0);
    mip_draw(&lab->drawing, &request, &picture);
    const LabExamineArgs args = {lab->drawing.refiner.evidence, *findings,
                                 lab->drawing.refiner.chooser.cells};
    mip_pass_run(&lab->passes[MIP_PASS_examine], MIP_STREAM_COMPUTE, &args,
                 (MipExtent){args.cells.x, args.cells.y, MIP_LEADS});
}

MotioninterpStatus lab_draw(Lab *lab, uint8_t *sources, bool has_before, bool has_after, int t,
                            uint8_t *picture, const LabFindings *findings)
{
    const MotioninterpStatus status = mip_enter(lab->job.context);
    if (status == MOTIONINTERP_OK)
        draw(lab, sources, (MipDrawRequest){.t = t, .before_count = has_before, .after_count = has_after},
             picture, findings);
    return mip_leave(lab->job.context, status);
}
