#include "pipeline/field_survey.h"

#include "console/report.h"
#include "image/samples.h"
#include "io/lookahead.h"

/* Frames. Films often open with black, or with a still title. */
enum { TELLING_FRAMES = 60, MOST_FRAMES = 750, LEAST_AGAINST_FLAGS = 10 };

static bool skip_all(Stage *stage)
{
    MotioninterpStatus status;
    while ((status = stage->pull(stage, NULL, &(FrameStamp){0})) == MOTIONINTERP_OK)
        continue;
    return library_ok(stage->context, status);
}

static bool examine(Stage *stage, VideoReader *scout, const MotioninterpPicture *picture, FieldSurvey *survey)
{
    FrameStamp stamp;
    for (int i = 0; i < MOST_FRAMES && video_read(scout, picture, &stamp) == READ_FRAME; i++) {
        survey->is_flagged_progressive &= stamp.interlace == 'p';
        if (!library_ok(stage->context, stage->push(stage, picture, &stamp)) || !skip_all(stage))
            return false;
        stage->latest = stamp;
        const MotioninterpDeinterlacerFindings findings = deinterlacing_findings(stage);
        /* A still picture that says it is progressive is not worth waiting for. */
        if ((survey->is_flagged_progressive ? i : telling_frames(&findings)) >= TELLING_FRAMES)
            break;
    }
    return library_ok(stage->context, stage->flush(stage)) && skip_all(stage);
}

/* Among still frames, a few always pass for the film that is assumed. */
static Content conclude(const FieldSurvey *survey, bool expects_film)
{
    const Content content = content_found_most(&survey->findings);
    const int64_t frames = content_frames(&survey->findings, content);
    if (frames >= LEAST_AGAINST_FLAGS || expects_film)
        return content;
    if (survey->is_flagged_progressive)
        return CONTENT_PROGRESSIVE;
    return content == CONTENT_VIDEO || frames > survey->findings.still ? content : CONTENT_STILL;
}

bool survey_fields(MotioninterpContext *context, VideoReader *reader, bool expects_film, FieldSurvey *survey)
{
    const VideoInfo *source = video_reader_info(reader);
    const bool assumes_whole = source->interlace == 'p' && !expects_film;
    const Deinterlacing how = {
        MOTIONINTERP_DEINTERLACER_OPTIONS(.preset = MOTIONINTERP_PRESET_FAST,
                                          .mode = MOTIONINTERP_DEINTERLACE_AUTO,
                                          .pulldown = assumes_whole ? MOTIONINTERP_PULLDOWN_2_2 : 0),
        .doubts_flags = true};
    *survey = (FieldSurvey){.is_flagged_progressive = source->interlace == 'p' || source->interlace == 'm'};
    MotioninterpPicture picture = video_picture(source);
    Stage *stage = deinterlacing_stage(context, source, &how);
    VideoReader *scout = stage ? video_reader_scout(reader) : NULL;
    const bool examined = scout && picture_create(&picture) && examine(stage, scout, &picture, survey);
    if (examined) {
        survey->findings = deinterlacing_findings(stage);
        survey->content = conclude(survey, expects_film);
    }
    picture_destroy(&picture);
    video_reader_close(scout);
    stage_free(stage);
    return examined;
}
