#include <math.h>

#include "console/report.h"
#include "image/samples.h"
#include "pipeline/stage.h"

/* Asking for the noise waits for the GPU, so only every so many frames are asked. */
enum { SAMPLING_INTERVAL = 8 };

typedef struct Denoising {
    Stage base;
    MotioninterpDenoiser *denoiser;
    bool measures;
    int64_t pulled, samples;
    double sums[3];
    double least, greatest; /* of the first component */
} Denoising;

static MotioninterpStatus push(Stage *base, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    const MotioninterpFrameHints hints = stage_hints(stamp);
    return motioninterp_denoiser_push(((Denoising *)base)->denoiser, picture, stamp->timestamp, &hints);
}

static MotioninterpStatus sample_noise(Denoising *stage)
{
    MotioninterpNoise noise = MOTIONINTERP_NOISE();
    const MotioninterpStatus status = motioninterp_denoiser_noise(stage->denoiser, &noise);
    for (size_t i = 0; i < COUNT(stage->sums); i++)
        stage->sums[i] += noise.sigma[i];
    stage->least = stage->samples++ ? fmin(stage->least, noise.sigma[0]) : noise.sigma[0];
    stage->greatest = fmax(stage->greatest, noise.sigma[0]);
    return status;
}

static MotioninterpStatus pull(Stage *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    Denoising *stage = (Denoising *)base;
    MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
    const MotioninterpStatus status = motioninterp_denoiser_pull(stage->denoiser, picture, &info);
    if (status != MOTIONINTERP_OK)
        return status;
    *stamp = stage_stamp(base, &info);
    return stage->measures && stage->pulled++ % SAMPLING_INTERVAL == 0 ? sample_noise(stage) : status;
}

static MotioninterpStatus flush(Stage *base)
{
    return motioninterp_denoiser_flush(((Denoising *)base)->denoiser);
}

static void summarise(const Stage *base)
{
    const Denoising *stage = (const Denoising *)base;
    if (!stage->samples)
        return;
    const char *names = format_is_rgb(base->info.format) ? "RGB" : "YUV";
    const double samples = (double)stage->samples;
    if (base->info.format == MOTIONINTERP_FORMAT_GRAY)
        note("Measured noise, in 8-bit levels: %.1f (%.1f to %.1f).", stage->sums[0] / samples, stage->least,
             stage->greatest);
    else
        note("Measured noise, in 8-bit levels: %c %.1f (%.1f to %.1f), %c %.1f, %c %.1f.", names[0],
             stage->sums[0] / samples, stage->least, stage->greatest, names[1], stage->sums[1] / samples,
             names[2], stage->sums[2] / samples);
}

static void release(Stage *base)
{
    motioninterp_denoiser_destroy(((Denoising *)base)->denoiser);
}

Stage *denoising_stage(MotioninterpContext *context, const VideoInfo *info,
                       const MotioninterpDenoiserOptions *options)
{
    Denoising *stage = allocate(1, sizeof *stage);
    if (!stage)
        return NULL;
    *stage = (Denoising){{context, *info, 1, .push = push, .pull = pull, .flush = flush,
                          .summarise = summarise, .release = release},
                         .measures = options->sigma == 0 && !report_is_quiet()};
    MotioninterpDenoiserOptions shaped = *options;
    TAKE_SHAPE(&shaped, info);
    MotioninterpRange range = MOTIONINTERP_RANGE();
    if (library_ok(context, motioninterp_denoiser_create(context, &shaped, &stage->denoiser)) &&
        library_ok(context, motioninterp_denoiser_seek(stage->denoiser, &range)) &&
        library_ok(context, motioninterp_denoiser_reset(stage->denoiser))) {
        stage->base.preroll = range.preroll;
        return &stage->base;
    }
    stage_free(&stage->base);
    return NULL;
}
