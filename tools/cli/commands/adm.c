#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands/adm_plot.h"
#include "commands/commands.h"
#include "console/progress.h"
#include "image/psnr.h"
#include "io/conform.h"

enum { QUEUE_LENGTH = 16 };

typedef struct Scoring {
    AdmRequest request;
    VideoReader **readers; /* like `conversions`, in the order of the request's clips */
    char (*conversions)[CONVERSION_BYTES];
    CommonLuma luma;
    OutputFile *plot;

    Backend backend;
    MotioninterpAdm *adm; /* one for all renditions, so that its queue stays full */
    Pairing *pairing;
    AdmFrame queue[QUEUE_LENGTH]; /* the pairs that `adm` has, from number `report.frames` on */
    int64_t pushed;
    AdmReport report;
    bool is_through; /* all that could be read has been scored */
} Scoring;

static bool open_clips(Scoring *scoring)
{
    const OperandList *clips = &scoring->request.clips;
    scoring->readers = (VideoReader **)allocate(clips->count, sizeof(VideoReader *));
    if (!scoring->readers)
        return false;
    InputOptions input = scoring->request.common.input;
    input.rate = (MotioninterpRational){0, 0}; /* the pairing knows which clips it is meant for */
    scoring->backend.options = scoring->request.common.context;
    input.backend = &scoring->backend;
    for (size_t i = 0; i < clips->count; i++) {
        if (!(scoring->readers[i] = video_reader_open(clips->texts[i], &input)))
            return false;
    }
    const VideoInfo *info = video_reader_info(scoring->readers[0]);
    if (info->width < MOTIONINTERP_ADM_MIN_SIDE || info->height < MOTIONINTERP_ADM_MIN_SIDE)
        return fail("%s is %ux%u, and ADM needs at least %dx%d pixels",
                    video_reader_name(scoring->readers[0]), info->width, info->height,
                    MOTIONINTERP_ADM_MIN_SIDE, MOTIONINTERP_ADM_MIN_SIDE);
    return !scoring->request.plot ||
           (scoring->plot = output_open(scoring->request.plot, scoring->request.common.output.overwrite));
}

static bool conform_clips(Scoring *scoring)
{
    const size_t count = scoring->request.clips.count;
    VideoReader **readers = scoring->readers;
    if (!(scoring->conversions = allocate(count, sizeof *scoring->conversions)))
        return false;
    scoring->luma = common_luma(readers, count, scoring->request.ignores_tags);
    for (size_t i = 1; i < count; i++)
        conform_tell_of_rest(readers[0], readers[i], &scoring->luma);
    for (size_t i = 0; i < count; i++) {
        if (!conform(&readers[i], &scoring->luma, scoring->conversions[i]))
            return false;
        if (scoring->conversions[i][0])
            note("%s is converted %s.", video_reader_name(readers[i]), scoring->conversions[i]);
    }
    return true;
}

static bool needs_psnr(const AdmRequest *request)
{
    return request->style != ADM_CSV || request->clips.count > 2 || request->asks_for_psnr || request->plot;
}

static bool start_scorer(Scoring *scoring)
{
    const AdmRequest *request = &scoring->request;
    MotioninterpAdmOptions options = request->options;
    TAKE_SHAPE(&options, &scoring->luma.info);
    options.queue_length = QUEUE_LENGTH;
    if (!backend_start(&scoring->backend))
        return false;
    const MotioninterpStatus status =
        motioninterp_adm_create(scoring->backend.context, &options, &scoring->adm);
    if (status == MOTIONINTERP_ERR_ARGUMENT) /* the clips are checked, so the options contradict each other */
        return fail_usage("%s", motioninterp_context_error(scoring->backend.context));
    return library_ok(scoring->backend.context, status) &&
           (scoring->pairing =
                pairing_start(scoring->backend.context, scoring->readers, request->clips.count,
                              request->pairing, request->common.input.rate, needs_psnr(request)));
}

static bool start_report(Scoring *scoring)
{
    const AdmRequest *request = &scoring->request;
    AdmReport *report = &scoring->report;
    if (!(report->tallies = allocate(request->clips.count - 1, sizeof *report->tallies)))
        return false;
    report->count = request->clips.count - 1;
    report->style = request->style;
    report->asks_for_psnr = request->asks_for_psnr;
    report->reference = video_reader_name(scoring->readers[0]);
    report->reference_conversion = scoring->conversions[0];
    adm_request_suffix(request, report->suffix);
    for (size_t i = 0; i < report->count; i++)
        report->tallies[i] =
            (AdmTally){video_reader_name(scoring->readers[i + 1]), scoring->conversions[i + 1],
                       pairing_mode(scoring->pairing, i), scoring->plot || adm_report_needs_frames(report)};
    return true;
}

static bool report_oldest(Scoring *scoring)
{
    MotioninterpAdmScores scores = MOTIONINTERP_ADM_SCORES();
    if (!library_ok(scoring->backend.context, motioninterp_adm_pull(scoring->adm, &scores)))
        return false;
    AdmFrame *frame = &scoring->queue[scoring->report.frames % QUEUE_LENGTH];
    frame->values[METRIC_ADM2] = scores.adm2;
    memcpy(&frame->values[METRIC_SCALE0], scores.scales, sizeof scores.scales);
    frame->values[METRIC_AIM] = scores.aim;
    frame->values[METRIC_ADM3] = scores.adm3;
    if (scoring->report.style != ADM_SUMMARY && isatty(STDOUT_FILENO))
        progress_erase();
    return adm_report_frame(&scoring->report, frame);
}

/* With libvmaf's ceiling. */
static double psnr_of_pair(const Pair *pair, const VideoInfo *luma)
{
    return psnr_of(pair->squared_error, (double)luma->width * luma->height, video_maxval(luma),
                   6 * luma->depth + 12);
}

static bool queue_pair(Scoring *scoring, Pair *pair)
{
    if (scoring->pushed - scoring->report.frames == QUEUE_LENGTH && !report_oldest(scoring))
        return false;
    pair->reference.format = pair->distorted.format = scoring->luma.info.format;
    scoring->queue[scoring->pushed++ % QUEUE_LENGTH] =
        (AdmFrame){pair->place, {[METRIC_PSNR] = psnr_of_pair(pair, &scoring->luma.info)}};
    return library_ok(scoring->backend.context,
                      motioninterp_adm_push(scoring->adm, &pair->reference, &pair->distorted));
}

/* The frames before a damaged one are still reported. If the output cannot be written, main() says so. */
static bool score_clips(Scoring *scoring)
{
    progress_start(video_reader_info(scoring->readers[0])->frames);
    ReadResult result = READ_FRAME;
    for (Pair pair; !ferror(stdout) && (result = pairing_next(scoring->pairing, &pair)) == READ_FRAME;) {
        if (!queue_pair(scoring, &pair))
            return false;
        progress_update(pair.place.frame + 1);
    }
    while (scoring->report.frames < scoring->pushed) {
        if (!report_oldest(scoring))
            return false;
    }
    scoring->is_through = result != READ_FRAME;
    return result != READ_FAILED;
}

static bool finish_plot(Scoring *scoring)
{
    if (!scoring->is_through || !scoring->report.frames) {
        output_close(scoring->plot, false);
        return true;
    }
    return !scoring->plot || output_close(scoring->plot, adm_plot(scoring->plot, &scoring->report));
}

static void release(Scoring *scoring)
{
    motioninterp_adm_destroy(scoring->adm);
    pairing_stop(scoring->pairing);
    for (size_t i = 0; scoring->readers && i < scoring->request.clips.count; i++)
        video_reader_close(scoring->readers[i]);
    motioninterp_context_destroy(scoring->backend.context);
    for (size_t i = 0; i < scoring->report.count; i++)
        free(scoring->report.tallies[i].frames);
    free(scoring->report.tallies);
    free(scoring->conversions);
    free((void *)scoring->readers);
    free((void *)scoring->request.clips.texts);
}

bool command_adm(int argc, char **argv)
{
    Scoring scoring = {0};
    const bool scored = adm_request_parse(&scoring.request, argc, argv) && open_clips(&scoring) &&
                        conform_clips(&scoring) && start_scorer(&scoring) && start_report(&scoring) &&
                        score_clips(&scoring);
    progress_erase();
    adm_report_finish(&scoring.report);
    const bool plotted = finish_plot(&scoring);
    release(&scoring);
    return scored && plotted;
}
