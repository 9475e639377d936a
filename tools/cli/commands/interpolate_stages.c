#include "commands/interpolate_stages.h"

#include "args/rational.h"
#include "image/fields.h"
#include "pipeline/field_survey.h"
#include "pipeline/settings.h"

/* These jobs have no preset between FAST and BEST. */
static uint32_t preset_of(const Request *request)
{
    return request->options.preset == MOTIONINTERP_PRESET_FAST ? MOTIONINTERP_PRESET_FAST
                                                               : MOTIONINTERP_PRESET_BEST;
}

static void announce(const char *name, const FieldSurvey *survey, MotioninterpRational rate)
{
    const Content content = survey->content;
    if (content == CONTENT_VIDEO)
        note("%s starts as %s, %s field first. It is deinterlaced, to %.5g frames a second.", name,
             content_name(content), field_order_name(survey->findings.order), rational_value(rate));
    else if (content == CONTENT_TELECINED || content == CONTENT_SHIFTED)
        note("%s starts as %s. Its %.5g frames a second are recovered.", name, content_name(content),
             rational_value(rate));
    else
        note("%s starts as %s, and counts as %.5g frames a second. Any fields that move are deinterlaced.",
             name, content_name(content), rational_value(rate));
}

bool add_deinterlacer(const Request *request, Conversion *conversion)
{
    Route *route = &conversion->route;
    const VideoInfo *source = video_reader_info(route->reader);
    const char *name = video_reader_name(route->reader);
    if (request->allows_interlaced)
        return true;
    if (!request->deinterlaces && !is_interlaced(source->interlace) && !source->may_be_interlaced) {
        route->interlace_advice = "give --deinterlace";
        return true;
    }
    if (!source->rate.num)
        return fail_usage(
            "%s states no frame rate, which deinterlacing needs: give it with --input-rate RATE", name);
    FieldSurvey survey;
    if (!check_fields_are_rows(route->reader) || !conversion_start_backend(conversion) ||
        !survey_fields(route->context, route->reader, false, &survey))
        return false;
    /* Nothing but telecine repeats every fifth field, so that outweighs the flags. */
    Deinterlacing how = {MOTIONINTERP_DEINTERLACER_OPTIONS(.preset = preset_of(request),
                                                           .mode = MOTIONINTERP_DEINTERLACE_AUTO,
                                                           .pulldown = survey.findings.pulldown),
                         {1, 1},
                         .doubts_flags = request->deinterlaces || survey.content == CONTENT_TELECINED};
    const bool has_fields = how.doubts_flags || !survey.is_flagged_progressive;
    if (has_fields && survey.content == CONTENT_VIDEO)
        how.multiple = (MotioninterpRational){2, 1};
    else if (survey.content == CONTENT_TELECINED)
        how.multiple = (MotioninterpRational){4, 5};
    if (!chain_add(&route->chain, deinterlacing_stage(route->context, source, &how)))
        return false;
    if (has_fields) {
        announce(name, &survey, route->chain.info.rate);
        return true;
    }
    route->chain.info.rate = source->rate;
    route->chain.info.frames = source->frames;
    if (survey.content == CONTENT_VIDEO || survey.content == CONTENT_SHIFTED)
        warning("%s looks like %s, although it is flagged progressive; if it is combed, give --deinterlace",
                name, content_name(survey.content));
    return true;
}

bool add_denoiser(const Request *request, Route *route)
{
    const MotioninterpDenoiserOptions options = MOTIONINTERP_DENOISER_OPTIONS(.preset = preset_of(request));
    return !request->denoises ||
           chain_add(&route->chain, denoising_stage(route->context, &route->chain.info, &options));
}
