#include "console/report.h"
#include "image/fields.h"
#include "pipeline/stage.h"

typedef struct FieldStage {
    Stage base;
    Stage *fields[2];
    int pushed, pulled; /* fields of the current frame, in case only the second has to wait */
} FieldStage;

static MotioninterpStatus push(Stage *base, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    FieldStage *stage = (FieldStage *)base;
    for (; stage->pushed < 2; stage->pushed++) {
        Stage *own = stage->fields[stage->pushed];
        const MotioninterpPicture field = picture_field(picture, stage->pushed);
        const MotioninterpStatus status = own->push(own, &field, stamp);
        if (status != MOTIONINTERP_OK)
            return status;
        own->latest = *stamp;
    }
    stage->pushed = 0;
    return MOTIONINTERP_OK;
}

static MotioninterpStatus pull(Stage *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    FieldStage *stage = (FieldStage *)base;
    for (; stage->pulled < 2; stage->pulled++) {
        Stage *own = stage->fields[stage->pulled];
        const MotioninterpPicture field = picture_field(picture, stage->pulled);
        const MotioninterpStatus status = own->pull(own, &field, stamp);
        if (status != MOTIONINTERP_OK)
            return status;
    }
    stage->pulled = 0;
    return MOTIONINTERP_OK;
}

static MotioninterpStatus flush(Stage *base)
{
    Stage *const *fields = ((FieldStage *)base)->fields;
    const MotioninterpStatus status = fields[0]->flush(fields[0]);
    return status == MOTIONINTERP_OK ? fields[1]->flush(fields[1]) : status;
}

/* One field is as good a sample as both. */
static void summarise(const Stage *base)
{
    const Stage *top = ((const FieldStage *)base)->fields[0];
    if (top->summarise)
        top->summarise(top);
}

static void release(Stage *base)
{
    stage_free(((FieldStage *)base)->fields[0]);
    stage_free(((FieldStage *)base)->fields[1]);
}

Stage *stage_for_fields(const VideoInfo *info, Stage *top, Stage *bottom)
{
    FieldStage *stage = top && bottom ? allocate(1, sizeof *stage) : NULL;
    if (!stage) {
        stage_free(top);
        stage_free(bottom);
        return NULL;
    }
    *stage = (FieldStage){{top->context, *info, 1, top->preroll, .push = push, .pull = pull, .flush = flush,
                           .summarise = summarise, .release = release},
                          {top, bottom}};
    stage->base.info.maxval = top->info.maxval;
    return &stage->base;
}
