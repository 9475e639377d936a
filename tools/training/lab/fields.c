/* The deinterlacer's filler with its insides open, for field_lab.py. It runs on the CPU, and its pictures are
 * 8-bit 4:2:0 without gaps, with sides that divide by 4. */
#include "core/job.h"
#include "deinterlace/filler/state.h"
#include "pictures.h"

typedef struct FieldLab {
    MipJob job;
    MipFrameStore frames;
    MipFiller *filler;
} FieldLab;

typedef struct FieldLabOptions {
    MipShape shape;
    MotioninterpPreset preset;
} FieldLabOptions;

/* For each cell that is asked for. */
typedef struct FieldFindings {
    uint8_t *evidence;
    int16_t *differences; /* of each tap, for each of the cell's samples */
    uint8_t *bobbed;
    MipSampleRange *ranges;
    bool *still; /* a rule decides, not the network */
} FieldFindings;

MOTIONINTERP_API FieldLab *field_lab_create(bool best, int width, int height, MotioninterpMessage *error);
MOTIONINTERP_API void field_lab_destroy(FieldLab *lab);
MOTIONINTERP_API void field_lab_fill(FieldLab *lab, uint8_t *frames, int before, int after, int parity,
                                     uint8_t *picture, const int32_t *cells, int count,
                                     const FieldFindings *findings);

static MotioninterpStatus init(void *job, const void *opaque)
{
    FieldLab *lab = job;
    const FieldLabOptions *options = opaque;
    const MotioninterpStatus status =
        mip_frames_init(&lab->frames, lab->job.context, options->shape, &(MipPyramid){0}, MIP_NEAR_FIELDS);
    return status == MOTIONINTERP_OK ? mip_filler_create(&lab->frames, options->preset, &lab->filler)
                                     : status;
}

static void release(void *job)
{
    FieldLab *lab = job;
    mip_filler_destroy(lab->filler);
    mip_frames_free(&lab->frames);
}

static const MipJobType lab_type = {"field lab", sizeof(FieldLab), init, release};

FieldLab *field_lab_create(bool best, int width, int height, MotioninterpMessage *error)
{
    const MotioninterpContextOptions where =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .threads = 1);
    const FieldLabOptions options = {{MOTIONINTERP_FORMAT_YUV420, 8, (uint32_t)width, (uint32_t)height},
                                     best ? MOTIONINTERP_PRESET_BEST : MOTIONINTERP_PRESET_FAST};
    MotioninterpContext *context;
    if (motioninterp_context_create(&where, &context, error) != MOTIONINTERP_OK)
        return NULL;
    FieldLab *lab = NULL;
    if (mip_job_create(&lab_type, context, &options, &lab) != MOTIONINTERP_OK)
        *error = context->error;
    motioninterp_context_destroy(context);
    return lab;
}

void field_lab_destroy(FieldLab *lab)
{
    mip_job_destroy(&lab_type, lab);
}

/* Leaves `to` at the next cell. */
MIP_SHARED_INLINE void examine_cell(const MipFillScene *scene, bool best, int component, MipVector at,
                                    FieldFindings *to)
{
    const MipViews views = mip_views_at(scene, component, at.x, at.y);
    const int index = mip_sheet_index(views.plane, at.x, at.y);
    uint8_t span[MIP_BEST_EVIDENCE * MIP_SPAN_GROUP];
    mip_gather_evidence(&views, index, best, span);
    for (int group = 0; group < mip_fill_groups(best, 0); group++, to->evidence += MIP_GROUP)
        memcpy(to->evidence, span + group * MIP_SPAN_GROUP, MIP_GROUP);
    for (int i = index; i < index + MIP_FILL_CELL; i++) {
        for (int tap = 0; tap < mip_fill_groups(best, MIP_FILL_LAYERS) * MIP_GROUP; tap++)
            *to->differences++ = (int16_t)mip_tap_difference(&views, false, i, mip_fill_tap(tap));
        *to->ranges++ = mip_trusted_range(&views, i, 8, false);
        *to->bobbed++ = (uint8_t)mip_sheet_sample(scene->own, views.plane, false, i);
    }
    *to->still++ = mip_still_side(scene) || !mip_stir(scene, views.plane, index);
}

/* Fills the middle one of five frames from its field of `parity`, and from so many fields on each side, with
 * no cut. Then examines `count` cells, each given by its component, column and row. */
void field_lab_fill(FieldLab *lab, uint8_t *frames, int before, int after, int parity, uint8_t *picture,
                    const int32_t *cells, int count, const FieldFindings *findings)
{
    MipFillRequest request;
    for (int i = 0; i < MIP_NEAR_FIELDS; i++) {
        const MotioninterpPicture source = lab_picture(&lab->frames, frames, i);
        const bool present = i >= MIP_FIELD_RADIUS - before && i <= MIP_FIELD_RADIUS + after;
        mip_frames_load(&lab->frames, i, &source);
        request.fields[i] = (MipFieldPlace){present ? i : MIP_NO_SLOT, (parity + i) % 2, i, true};
    }
    const MotioninterpPicture result = lab_picture(&lab->frames, picture, 0);
    const MipFrameOutput output = mip_frames_open_output(&lab->frames, &result);
    mip_filler_reset(lab->filler);
    mip_filler_fill(lab->filler, &request, output.view);
    mip_frames_deliver(&lab->frames, &output);
    FieldFindings to = *findings;
    for (; count > 0; count--, cells += 3)
        examine_cell(&lab->filler->args.scene, lab->filler->best, cells[0], mip_vector(cells[1], cells[2]),
                     &to);
}
