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

static void announce(const char *name, const FieldSurvey *survey, bool has_fields, MotioninterpRational rate)
{
    const Content content = survey->content;
    if (has_fields && content == CONTENT_VIDEO)
        note("%s starts as %s, %s field first. It is deinterlaced, to %.5g frames a second.", name,
             content_name(content), field_order_name(survey->findings.order), rational_value(rate));
    else if (has_fields && (content == CONTENT_TELECINED || content == CONTENT_SHIFTED))
        note("%s starts as %s. Its %.5g frames a second are recovered.", name, content_name(content),
             rational_value(rate));
    else if (has_fields || content == CONTENT_SOFT_TELECINED)
        note("%s starts as %s, and counts as %.5g frames a second.", name, content_name(content),
             rational_value(rate));
    else if (content == CONTENT_VIDEO || content == CONTENT_SHIFTED)
        warning("%s looks like %s, although it is flagged progressive; if it is combed, give --deinterlace",
                name, content_name(content));
}

bool add_deinterlacer(const Request *request, Conversion *conversion, MotioninterpRational *rate)
{
    Route *route = &conversion->route;
    const VideoInfo *source = video_reader_info(route->reader);
    const char *name = video_reader_name(route->reader);
    *rate = source->rate;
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
    const bool doubts_flags = request->deinterlaces || survey.content == CONTENT_TELECINED,
               has_fields = doubts_flags || !survey.is_flagged_progressive,
               is_video = has_fields && survey.content == CONTENT_VIDEO,
               is_soft = survey.content == CONTENT_SOFT_TELECINED;
    const Deinterlacing how = {MOTIONINTERP_DEINTERLACER_OPTIONS(.preset = preset_of(request),
                                                                 .mode = MOTIONINTERP_DEINTERLACE_AUTO,
                                                                 .pulldown = survey.findings.pulldown),
                               is_video                                         ? PACE_OF_FIELDS
                               : is_soft || survey.content == CONTENT_TELECINED ? PACE_OF_3_2
                                                                                : PACE_OF_FRAMES,
                               doubts_flags};
    if (!chain_add(&route->chain, deinterlacing_stage(route->context, source, &how)))
        return false;
    if (is_video || survey.content == CONTENT_TELECINED)
        *rate = route->chain.info.rate;
    announce(name, &survey, has_fields, *rate);
    return true;
}

bool add_denoiser(const Request *request, Route *route)
{
    const MotioninterpDenoiserOptions options = MOTIONINTERP_DENOISER_OPTIONS(.preset = preset_of(request));
    return !request->denoises ||
           chain_add(&route->chain, denoising_stage(route->context, &route->chain.info, &options));
}
