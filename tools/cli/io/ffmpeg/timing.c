#include "io/ffmpeg/timing.h"

#include <math.h>

#include <libavutil/parseutils.h>

enum { SAMPLED_INTERVALS = 32, FASTEST_COMMON_RATE = 240 };

/* How far apart the first frames are, in frames a second. All zero if there are too few. */
typedef struct Pace {
    double usual;        /* over the intervals near the median */
    double fastest;      /* of the shortest interval */
    bool is_pulled_down; /* they are two and three fields of NTSC, about equally often */
} Pace;

MotioninterpRational known_ratio(AVRational ratio)
{
    return ratio.num > 0 && ratio.den > 0 ? (MotioninterpRational){ratio.num, ratio.den}
                                          : (MotioninterpRational){0, 0};
}

static double known_value(AVRational ratio)
{
    return known_ratio(ratio).num ? av_q2d(ratio) : 0;
}

static bool is_near(double value, double target, double share)
{
    return fabs(value - target) <= share * target;
}

static int compare_doubles(const void *a, const void *b)
{
    return FFDIFFSIGN(*(const double *)a, *(const double *)b);
}

static Pace measure_pace(Demuxer *demuxer)
{
    double intervals[SAMPLED_INTERVALS];
    size_t count = 0;
    int64_t before = AV_NOPTS_VALUE;
    const AVPacket *packet;
    for (size_t i = 0; count < SAMPLED_INTERVALS && (packet = demuxer_peek(demuxer, i)); i++) {
        if (packet->stream_index != demuxer->video->index)
            continue;
        if (before != AV_NOPTS_VALUE && packet->dts > before)
            intervals[count++] =
                (double)av_sat_sub64(packet->dts, before) * av_q2d(demuxer->video->time_base);
        before = packet->dts;
    }
    if (count < 2)
        return (Pace){0};
    qsort(intervals, count, sizeof *intervals, compare_doubles);
    double frames = 0, seconds = 0;
    for (size_t i = 0; i < count; i++) {
        const bool is_usual = is_near(intervals[i], intervals[(count - 1) / 2], 0.25);
        frames += is_usual;
        seconds += is_usual ? intervals[i] : 0;
    }
    const double field = 1001.0 / 60000;
    return (Pace){frames / seconds, 1 / intervals[0],
                  is_near(intervals[count / 3], 2 * field, 0.05) &&
                      is_near(intervals[2 * count / 3], 3 * field, 0.05)};
}

static AVRational whole_rate(double rate)
{
    return av_d2q(fmax(1, round(rate)), INT_MAX);
}

/* FFmpeg's guess is the finest grid that all frames lie on, which for uneven video can be far above its rate.
 * The mean is far below it where a frame stands for long. */
static AVRational stated_rate(const Demuxer *demuxer, Pace pace)
{
    const AVRational guess = av_guess_frame_rate(demuxer->format, demuxer->video, NULL),
                     mean = demuxer->video->avg_frame_rate;
    const bool counts_fields = demuxer->video->codecpar->field_order > AV_FIELD_PROGRESSIVE &&
                               is_near(known_value(guess), 2 * known_value(mean), 0.01);
    if (!known_value(mean) ||
        (known_value(guess) && !counts_fields &&
         (av_q2d(guess) < 1.9 * av_q2d(mean) || is_near(pace.usual, av_q2d(guess), 0.1))))
        return guess;
    return mean.den <= 1001 && (mean.den <= 2 || 1001 % mean.den == 0) ? mean : whole_rate(av_q2d(mean));
}

/* Containers may state the rate of fields, or of their clock. Other multiples are a quiet start, as in a
 * screen recording; and MP4 knows its mean for sure. */
static AVRational real_rate(const Demuxer *demuxer, Pace pace)
{
    const AVRational stated = stated_rate(demuxer, pace);
    /* FFmpeg's guess for a film DVD in Matroska may be any rate between those of the film and the video. */
    if (pace.is_pulled_down && demuxer->video->codecpar->codec_id == AV_CODEC_ID_MPEG2VIDEO &&
        stated.den != 1001)
        return (AVRational){30000, 1001};
    if (!pace.usual || !known_value(stated) || demuxer_kind_is(demuxer, "mov,gif"))
        return stated;
    const double multiple = av_q2d(stated) / pace.usual;
    const bool is_of_fields = is_near(multiple, 2, 0.02) && is_near(pace.fastest, pace.usual, 0.25);
    const bool is_of_clock = multiple > 2 && av_q2d(stated) > FASTEST_COMMON_RATE;
    if (is_of_fields || (is_of_clock && is_near(multiple, round(multiple), 1e-4)))
        return av_div_q(stated, whole_rate(multiple));
    return is_of_clock ? whole_rate(pace.usual) : stated;
}

int64_t describe_timing(Demuxer *demuxer, VideoInfo *info)
{
    const AVStream *video = demuxer->video;
    if (demuxer_holds_images(demuxer))
        return 1;
    const Pace pace = measure_pace(demuxer);
    info->rate = known_ratio(real_rate(demuxer, pace));
    info->is_pulled_down = pace.is_pulled_down;
    info->time_base = known_ratio(video->time_base);
    if (!info->rate.num || !info->time_base.num)
        return 1;
    const AVRational period = {info->rate.den, info->rate.num};
    if (video->duration > 0)
        info->frames = av_rescale_q(video->duration, video->time_base, period);
    else if (demuxer->format->duration > 0)
        info->frames = av_rescale_q(demuxer->format->duration, AV_TIME_BASE_Q, period);
    return FFMAX(1, av_rescale_q(1, period, video->time_base));
}

/* The file's own length is that of its longest stream. */
static int64_t matroska_end(const Demuxer *demuxer)
{
    const AVFormatContext *format = demuxer->format;
    const AVDictionaryEntry *tag = av_dict_get(demuxer->video->metadata, "DURATION", NULL, 0);
    int64_t end = format->duration;
    if (format->duration_estimation_method != AVFMT_DURATION_FROM_STREAM || format->duration <= 0 ||
        (format->nb_streams > 1 && !(tag && av_parse_time(&end, tag->value, true) >= 0)))
        return AV_NOPTS_VALUE;
    return av_rescale_q(FFMIN(end, format->duration), AV_TIME_BASE_Q, demuxer->video->time_base);
}

/* MP4 gives durations in the order of decoding, AVI pads a long frame with empty ones, and Matroska often
 * gives a frame no duration of its own. */
int64_t stated_end(const Demuxer *demuxer)
{
    const AVStream *video = demuxer->video;
    if (demuxer->size < 0)
        return AV_NOPTS_VALUE;
    if (demuxer_kind_is(demuxer, "matroska"))
        return matroska_end(demuxer);
    /* FFmpeg estimates the duration of an AVI whose count of frames it does not believe. */
    const bool is_known = demuxer_kind_is(demuxer, "mov") ||
                          (demuxer_kind_is(demuxer, "avi") && video->duration == video->nb_frames);
    if (!is_known || video->duration <= 0 || video->start_time == AV_NOPTS_VALUE)
        return AV_NOPTS_VALUE;
    return av_sat_add64(video->start_time, video->duration);
}
