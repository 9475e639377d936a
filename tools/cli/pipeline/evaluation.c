#include "pipeline/evaluation.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "console/json.h"
#include "console/progress.h"
#include "image/psnr.h"
#include "io/backend.h"
#include "pipeline/settings.h"

static const double greatest_psnr = 60;

Contestant contestant_blend(void)
{
    return (Contestant){"blend", MOTIONINTERP_INTERPOLATOR_OPTIONS(.mi_mode = MOTIONINTERP_MI_BLEND,
                                                                   .scd = MOTIONINTERP_SCD_NONE)};
}

/* Of luma, or of R, G and B together. */
static double psnr(const MotioninterpPicture *truth, const MotioninterpPicture *rebuilt, double peak)
{
    Component a[MAX_COMPONENTS], b[MAX_COMPONENTS];
    picture_components(truth, a);
    picture_components(rebuilt, b);
    const int count = format_is_rgb(truth->format) ? 3 : 1;
    uint64_t squares = 0;
    for (int i = 0; i < count; i++)
        squares += squared_error(&a[i], &b[i]);
    return psnr_of(squares, (double)count * truth->width * truth->height, peak, greatest_psnr);
}

static bool score(Evaluation *evaluation, Contestant *contestant, int64_t index)
{
    const MotioninterpPicture *truth = history_at(&evaluation->truth, index);
    const double decibels = psnr(truth, &evaluation->output, video_maxval(&evaluation->info));
    contestant->worst_psnr = contestant->scored++ ? fmin(contestant->worst_psnr, decibels) : decibels;
    contestant->psnr_sum += decibels;
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    if (evaluation->adm &&
        !library_ok(evaluation->context,
                    motioninterp_adm_score(evaluation->adm, truth, &evaluation->output, &scores)))
        return false;
    contestant->adm_sum += evaluation->adm ? scores.adm2 : NAN;
    return true;
}

/* Adds the time of a call that returned `status`. It waits, or the next contestant would pay for the GPU's
 * work. */
static MotioninterpStatus charge(const Evaluation *evaluation, Contestant *contestant, double started,
                                 MotioninterpStatus status)
{
    const MotioninterpStatus waited =
        status < MOTIONINTERP_OK ? status : motioninterp_context_wait(evaluation->context);
    contestant->seconds += seconds_now() - started;
    return waited < MOTIONINTERP_OK ? waited : status;
}

/* Beyond the last frame that they were given, the interpolators have nothing to rebuild from. */
static bool pull_frames(Evaluation *evaluation, Contestant *contestant)
{
    const int64_t last = (evaluation->added - 1) / evaluation->factor * evaluation->factor;
    while (contestant->pulled <= last) {
        const double started = seconds_now();
        const MotioninterpStatus status =
            charge(evaluation, contestant, started,
                   motioninterp_interpolator_pull(contestant->interpolator, &evaluation->output, NULL));
        if (status != MOTIONINTERP_OK)
            return library_ok(evaluation->context, status);
        const int64_t index = contestant->pulled++;
        if ((index % evaluation->factor && !score(evaluation, contestant, index)) ||
            (contestant->on_frame && !contestant->on_frame(contestant->opaque, &evaluation->output, index)))
            return false;
    }
    return true;
}

bool evaluation_start(Evaluation *evaluation)
{
    MotioninterpContext *context = evaluation->context;
    const VideoInfo *info = &evaluation->info;
    for (Contestant *each = evaluation->contestants; each < evaluation->contestants + evaluation->count;
         each++) {
        settings_take_shape(&each->options, info);
        each->options.input_rate = (MotioninterpRational){ASSUMED_RATE, 1};
        each->options.output_rate = (MotioninterpRational){ASSUMED_RATE * (int32_t)evaluation->factor, 1};
        if (!library_ok(context,
                        motioninterp_interpolator_create(context, &each->options, &each->interpolator)))
            return false;
    }
    evaluation->output = video_picture(info);
    if (!picture_create(&evaluation->output))
        return false;
    if (format_is_rgb(info->format) || info->width < MOTIONINTERP_ADM_MIN_SIDE ||
        info->height < MOTIONINTERP_ADM_MIN_SIDE)
        return true;
    const MotioninterpAdmOptions options =
        MOTIONINTERP_ADM_OPTIONS(.format = info->format, .depth = info->depth, .width = info->width,
                                 .height = info->height, .queue_length = 1);
    return library_ok(context, motioninterp_adm_create(context, &options, &evaluation->adm));
}

bool evaluation_add(Evaluation *evaluation, const MotioninterpPicture *picture)
{
    const int64_t index = evaluation->added++;
    if (index % evaluation->factor)
        return history_add(&evaluation->truth, picture, &(FrameStamp){index, .number = index});
    int64_t slowest = index;
    for (Contestant *each = evaluation->contestants; each < evaluation->contestants + evaluation->count;
         each++) {
        const double started = seconds_now();
        const MotioninterpStatus status = charge(
            evaluation, each, started,
            motioninterp_interpolator_push(each->interpolator, picture, index / evaluation->factor, NULL));
        if (!library_ok(evaluation->context, status) || !pull_frames(evaluation, each))
            return false;
        slowest = each->pulled < slowest ? each->pulled : slowest;
    }
    if (index > 0)
        history_advance(&evaluation->truth, slowest);
    return true;
}

bool evaluation_finish(Evaluation *evaluation)
{
    if (evaluation->added <= evaluation->factor)
        return fail("%" PRId64 " frames are too few: rebuilding at factor %u takes at least %u",
                    evaluation->added, evaluation->factor, evaluation->factor + 1);
    for (Contestant *each = evaluation->contestants; each < evaluation->contestants + evaluation->count;
         each++) {
        const double started = seconds_now();
        if (!library_ok(evaluation->context, charge(evaluation, each, started,
                                                    motioninterp_interpolator_flush(each->interpolator))) ||
            !pull_frames(evaluation, each))
            return false;
    }
    return true;
}

void evaluation_print_table(const Evaluation *evaluation)
{
    progress_erase();
    printf("%" PRId64 " frames of %ux%u rebuilt at factor %u, on %s\n\n", evaluation->contestants[0].scored,
           evaluation->info.width, evaluation->info.height, evaluation->factor,
           context_describe(evaluation->context).name);
    printf("%-10s %9s %9s %8s %14s\n", "", "PSNR dB", "worst dB", "ADM", "new frames/s");
    for (const Contestant *each = evaluation->contestants; each < evaluation->contestants + evaluation->count;
         each++) {
        const double frames = (double)each->scored;
        char adm[16] = "-";
        if (isfinite(each->adm_sum))
            (void)snprintf(adm, sizeof adm, "%.4f", each->adm_sum / frames);
        printf("%-10s %9.2f %9.2f %8s %14.1f\n", each->name, each->psnr_sum / frames, each->worst_psnr, adm,
               frames / each->seconds);
    }
}

void evaluation_print_json(const Evaluation *evaluation)
{
    progress_erase();
    printf("{\n  \"version\": \"%s\",\n  \"backend\": \"%s\",\n  \"device\": ", motioninterp_version(),
           context_backend_name(evaluation->context));
    json_string(context_describe(evaluation->context).name);
    printf(",\n  \"width\": %u,\n  \"height\": %u,\n  \"factor\": %u,\n  \"frames\": %" PRId64
           ",\n  \"results\": {",
           evaluation->info.width, evaluation->info.height, evaluation->factor,
           evaluation->contestants[0].scored);
    for (int i = 0; i < evaluation->count; i++) {
        const Contestant *each = &evaluation->contestants[i];
        const double frames = (double)each->scored;
        const char *const names[] = {"psnr", "worst_psnr", "adm", "per_second"};
        const double values[] = {each->psnr_sum / frames, each->worst_psnr, each->adm_sum / frames,
                                 frames / each->seconds};
        printf("%s\n    \"%s\": {", i ? "," : "", each->name);
        for (size_t j = 0; j < COUNT(names); j++) {
            printf("%s\"%s\": ", j ? ", " : "", names[j]);
            json_number(values[j], 8);
        }
        putchar('}');
    }
    printf("\n  }\n}\n");
}

void evaluation_free(Evaluation *evaluation)
{
    for (int i = 0; i < evaluation->count; i++)
        motioninterp_interpolator_destroy(evaluation->contestants[i].interpolator);
    motioninterp_adm_destroy(evaluation->adm);
    picture_destroy(&evaluation->output);
    history_clear(&evaluation->truth);
}
