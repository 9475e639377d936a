#include "console/report.h"
#include "image/convert.h"
#include "image/samples.h"
#include "pipeline/stage.h"

typedef struct Enhancing {
    Stage base;
    MotioninterpEnhancer *enhancer;
    VideoInfo source;
    MotioninterpPicture rescaled; /* if the source's white is not the library's */
} Enhancing;

static MotioninterpStatus push(Stage *base, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    Enhancing *stage = (Enhancing *)base;
    const MotioninterpFrameHints hints = stage_hints(stamp);
    if (stage->source.maxval) {
        if (!picture_convert(&stage->rescaled, &base->info, picture, &stage->source))
            return MOTIONINTERP_ERR_MEMORY;
        picture = &stage->rescaled;
    }
    return motioninterp_enhancer_push(stage->enhancer, picture, stamp->timestamp, &hints);
}

static MotioninterpStatus pull(Stage *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status =
        motioninterp_enhancer_pull(((Enhancing *)base)->enhancer, picture, &info);
    *stamp = stage_stamp(base, &info);
    return status;
}

static MotioninterpStatus flush(Stage *base)
{
    return motioninterp_enhancer_flush(((Enhancing *)base)->enhancer);
}

static void release(Stage *base)
{
    motioninterp_enhancer_destroy(((Enhancing *)base)->enhancer);
    picture_destroy(&((Enhancing *)base)->rescaled);
}

Stage *enhancing_stage(MotioninterpContext *context, const VideoInfo *info,
                       const MotioninterpEnhancerOptions *options)
{
    Enhancing *stage = allocate(1, sizeof *stage);
    if (!stage)
        return NULL;
    *stage = (Enhancing){{context, *info, 1, .push = push, .pull = pull, .flush = flush, .release = release},
                         .source = *info,
                         .rescaled = video_picture(info)};
    stage->base.info.maxval = 0;
    MotioninterpEnhancerOptions shaped = *options;
    TAKE_SHAPE(&shaped, info);
    MotioninterpRange range = MOTIONINTERP_RANGE();
    if ((!info->maxval || picture_create(&stage->rescaled)) &&
        library_ok(context, motioninterp_enhancer_create(context, &shaped, &stage->enhancer)) &&
        library_ok(context, motioninterp_enhancer_seek(stage->enhancer, &range)) &&
        library_ok(context, motioninterp_enhancer_reset(stage->enhancer))) {
        stage->base.preroll = range.preroll;
        return &stage->base;
    }
    stage_free(&stage->base);
    return NULL;
}
