#include "args/rational.h"
#include "commands/commands.h"
#include "commands/filtering.h"
#include "image/fields.h"
#include "pipeline/field_survey.h"
#include "pipeline/settings.h"

typedef struct Arguments {
    Order order;
    uint32_t rate, preset;
    bool has_rate, is_film;
} Arguments;

static const Choice rates[] = {{"field", MOTIONINTERP_RATE_FIELD}, {"frame", MOTIONINTERP_RATE_FRAME}, {0}};

static bool check(const void *opaque)
{
    const Arguments *arguments = opaque;
    return !arguments->is_film || !arguments->has_rate ||
           fail_usage("--film gives the film's own rate, so it cannot go with --rate");
}

/* Behind an opening of video, film is 3:2 in NTSC and 2:2 in PAL. */
static void plan_film(Deinterlacing *how, const VideoReader *reader, const FieldSurvey *survey)
{
    enum { SLOWEST_NTSC = 27 };
    const Content content = survey->content;
    const bool is_3_2 = survey->findings.pulldown == MOTIONINTERP_PULLDOWN_NONE
                            ? rational_value(field_pair_rate(video_reader_info(reader))) >= SLOWEST_NTSC
                            : survey->findings.pulldown == MOTIONINTERP_PULLDOWN_3_2;
    how->options.mode = MOTIONINTERP_DEINTERLACE_FILM;
    how->options.pulldown = is_3_2 ? MOTIONINTERP_PULLDOWN_3_2 : MOTIONINTERP_PULLDOWN_2_2;
    how->pace = is_3_2 ? PACE_OF_3_2 : PACE_OF_FRAMES;
    how->doubts_flags = true;
    if (content == CONTENT_VIDEO)
        warning("%s starts as interlaced video, of which --film leaves out half of the fields or more",
                video_reader_name(reader));
}

/* The flags and the options are obeyed, even where the pictures belie them. */
static void advise_on_video(const Deinterlacing *how, const VideoReader *reader, const FieldSurvey *survey,
                            bool has_order)
{
    const char *name = video_reader_name(reader), *order = field_order_name(survey->findings.order);
    const Content content = survey->content;
    if (content == CONTENT_TELECINED || content == CONTENT_SHIFTED)
        warning("%s looks like %s; --film recovers its frames exactly", name, content_name(content));
    else if (content == CONTENT_VIDEO && survey->is_flagged_progressive)
        warning("%s looks interlaced, although it is flagged progressive; give --order %s", name, order);
    else if (content == CONTENT_VIDEO && 2 * survey->findings.overruled > survey->findings.video)
        warning("%s moves as if its %s field came first, which is not what %s; if the output jerks, give "
                "--order %s",
                name, order, has_order ? "--order says" : "it states", order);
    else if (content == CONTENT_PROGRESSIVE && !survey->is_flagged_progressive)
        note("%s looks like %s; --film would leave them untouched.", name, content_name(content));

    if (survey->is_flagged_progressive)
        note("%s starts with frames that are flagged progressive, and such frames stay as they are.", name);
    else if (!is_interlaced(video_reader_info(reader)->interlace) &&
             video_reader_info(reader)->interlace != 'p')
        note("%s states no field order, and is taken as %s field first.", name,
             how->unstated == 'b' ? "bottom" : "top");
}

static void plan_video(Deinterlacing *how, const Arguments *arguments, const VideoReader *reader,
                       const FieldSurvey *survey)
{
    how->options.rate =
        arguments->has_rate || !survey->is_flagged_progressive ? arguments->rate : MOTIONINTERP_RATE_FRAME;
    how->pace = how->options.rate == MOTIONINTERP_RATE_FIELD ? PACE_OF_FIELDS
                : video_reader_info(reader)->is_pulled_down  ? PACE_OF_3_2
                                                             : PACE_OF_FRAMES;
    how->unstated = survey->findings.order == MOTIONINTERP_FIELDS_BOTTOM_FIRST ? 'b' : 't';
    advise_on_video(how, reader, survey, how->options.order != 0);
}

static bool convert(const void *opaque, Conversion *conversion)
{
    const Arguments *arguments = opaque;
    Route *route = &conversion->route;
    const VideoInfo *source = video_reader_info(route->reader);
    const uint32_t order = conversion->common.input.interlace;
    Deinterlacing how = {
        MOTIONINTERP_DEINTERLACER_OPTIONS(.preset = arguments->preset,
                                          .order = order == 't'   ? MOTIONINTERP_FIELDS_TOP_FIRST
                                                   : order == 'b' ? MOTIONINTERP_FIELDS_BOTTOM_FIRST
                                                                  : 0)};
    FieldSurvey survey;
    if (!check_fields_are_rows(route->reader) || !conversion_start_backend(conversion) ||
        !survey_fields(route->context, route->reader, arguments->is_film, &survey))
        return false;
    if (arguments->is_film)
        plan_film(&how, route->reader, &survey);
    else
        plan_video(&how, arguments, route->reader, &survey);
    if (!chain_add(&route->chain, deinterlacing_stage(route->context, source, &how)))
        return false;
    VideoInfo output = route->chain.info;
    output.rate = source->rate.num ? output.rate : source->rate;
    return filtering_run(conversion, &output, true);
}

bool command_deinterlace(int argc, char **argv)
{
    Arguments arguments = {0};
    const Option options[] = {
        {"rate", NULL, "A frame for each field (the default), or for each frame.", .integer = &arguments.rate,
         .choices = rates, .given = &arguments.has_rate},
        FIELD_ORDER_OPTION(&arguments.order,
                           "The field that comes first, in all frames. Default: as each frame is flagged."),
        {"film", NULL,
         "Inverse telecine: recover the frames of film that was spread over the fields as 3:2 or 2:2.",
         .flag = &arguments.is_film},
        STAGE_PRESET_OPTION(&arguments.preset),
        ORDER_OPTIONS(&arguments.order),
        {0},
    };
    const Usage usage = {
        .synopsis = "deinterlace IN OUT [options]",
        .description = "Makes whole pictures of the fields of interlaced video or telecined film, and\n"
                       "says what it finds. Sound, subtitles, chapters and colour tags carry over.\n",
        .examples = "  motioninterp deinterlace match.ts match.mp4\n"
                    "  motioninterp deinterlace dvd.vob film.mkv --film\n"
                    "  motioninterp deinterlace tape.avi tape.mkv --order bottom --rate frame\n",
        .options = options,
    };
    return filtering_command(&arguments.order, usage, argc, argv, check, convert, &arguments);
}
