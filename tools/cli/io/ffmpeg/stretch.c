/* Sound that keeps its pitch at another speed, through a chain of FFmpeg's atempo filters, each of which can
 * halve the tempo at most.
 *
 * A filter keeps time by itself, but forgets how far it is ahead or behind whenever its tempo is set. So
 * along a ramp the tempo is set only a few times a second, and aims from where the chain is seen to be. */
#include <math.h>

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "io/ffmpeg/sound_engine.h"

enum { MOST_STAGES = 8, STEERINGS_A_SECOND = 4 };
static const double least_tempo = 0.5, greatest_tempo = 100;

typedef struct Stretch {
    SoundEngine base;
    AVFilterGraph *graph;
    AVFilterContext *source, *stages[MOST_STAGES], *sink;
    double tempos[MOST_STAGES];
    int stage_count;
    int hop; /* half of a filter's window */
    AVFrame *frame;
    int64_t made, next_steering; /* samples of the output */
} Stretch;

static int append(Stretch *stretch, AVFilterContext **last, const char *name, const char *options)
{
    const AVFilter *filter = avfilter_get_by_name(name);
    AVFilterContext *before = *last;
    const int error = filter ? avfilter_graph_create_filter(last, filter, NULL, options, NULL, stretch->graph)
                             : AVERROR_FILTER_NOT_FOUND;
    return error < 0 || !before ? error : avfilter_link(before, 0, *last, 0);
}

/* The first stages do all they can, so that the others leave the sound alone. */
static double share_of(double *speed)
{
    const double tempo = av_clipd(*speed, least_tempo, greatest_tempo);
    *speed /= tempo;
    return tempo;
}

static int build_graph(Stretch *stretch, double speed)
{
    const AVCodecContext *form = stretch->base.encoder;
    const char *format = av_get_sample_fmt_name(form->sample_fmt);
    char layout[512], options[600];
    av_channel_layout_describe(&form->ch_layout, layout, sizeof layout);
    (void)snprintf(options, sizeof options, "sample_rate=%d:sample_fmt=%s:channel_layout=%s",
                   form->sample_rate, format, layout);
    int error = append(stretch, &stretch->source, "abuffer", options);
    AVFilterContext *last = stretch->source;
    for (int i = 0; error >= 0 && i < stretch->stage_count; i++) {
        (void)snprintf(options, sizeof options, "%.17g", stretch->tempos[i] = share_of(&speed));
        error = append(stretch, &last, "atempo", options);
        stretch->stages[i] = last;
    }
    if (error < 0 || (error = append(stretch, &last, "aformat", format)) < 0 ||
        (error = append(stretch, &last, "abuffersink", NULL)) < 0)
        return error;
    stretch->sink = last;
    return avfilter_graph_config(stretch->graph, NULL);
}

static bool is_ramp(const Stretch *stretch)
{
    const Speeds *speeds = stretch->base.edit->speeds;
    return speeds->slowest < speeds->fastest;
}

/* The speed that leads from a place in the source to where it should be at the next steering. */
static double speed_from(Stretch *stretch, double place)
{
    const int rate = stretch->base.encoder->sample_rate, samples = rate / STEERINGS_A_SECOND;
    stretch->next_steering = stretch->made + samples;
    return (rate * edit_elapsed(stretch->base.edit, (double)stretch->next_steering / rate) - place) / samples;
}

/* A filter that slows down would rather go on than go back, and so runs ahead by most of what it adds to
 * each hop. */
static int natural_lead(const Stretch *stretch)
{
    double lead = 0, scale = 1;
    for (int i = 0; i < stretch->stage_count; scale *= stretch->tempos[i++])
        lead += scale * stretch->hop * fmax(1 - stretch->tempos[i], 0);
    return (int)(0.75 * lead);
}

static int start(SoundEngine *engine)
{
    enum { WINDOWS_A_SECOND = 24 }; /* atempo's, before it rounds their length up to a power of two */
    Stretch *stretch = (Stretch *)engine;
    const double slowest = engine->edit->speeds->slowest;
    /* Steering needs room below the slowest speed. */
    const double halvings = -log2(is_ramp(stretch) ? 0.8 * slowest : slowest);
    stretch->stage_count = av_clip((int)ceil(halvings - 1e-9), 1, MOST_STAGES);
    stretch->hop = 1 << av_log2((unsigned)(engine->encoder->sample_rate / WINDOWS_A_SECOND - 1));
    if (!(stretch->graph = avfilter_graph_alloc()) || !(stretch->frame = av_frame_alloc()))
        return AVERROR(ENOMEM);
    stretch->graph->nb_threads = 1;
    const int error = build_graph(stretch, is_ramp(stretch) ? speed_from(stretch, 0) : slowest);
    engine->lead = is_ramp(stretch) ? 0 : natural_lead(stretch);
    return error;
}

static int set_speed(Stretch *stretch, double speed)
{
    int error = 0;
    for (int i = 0; error >= 0 && i < stretch->stage_count; i++) {
        const double tempo = share_of(&speed);
        if (fabs(tempo - stretch->tempos[i]) < 1e-9)
            continue;
        char text[32];
        (void)snprintf(text, sizeof text, "%.17g", stretch->tempos[i] = tempo);
        error = avfilter_process_command(stretch->stages[i], "tempo", text, NULL, 0, 0);
    }
    return error;
}

/* Just after the chain has given samples. A filter gives them up to the middle of a window, which is a hop
 * from its end, and has on average read half a hop more. */
static double place_in_source(const Stretch *stretch)
{
    double place = (double)stretch->base.fed, scale = 1;
    for (int i = 0; i < stretch->stage_count; scale *= stretch->tempos[i++])
        place -= 1.5 * scale * stretch->hop;
    return place;
}

/* At a steady speed, the filters' own wandering is left alone. */
static int steer(Stretch *stretch)
{
    const Edit *edit = stretch->base.edit;
    const double rate = stretch->base.encoder->sample_rate, place = place_in_source(stretch);
    const double due = edit_elapsed(edit, (double)stretch->made / rate), aimed = speed_from(stretch, place);
    const double now = speeds_at(edit->speeds, edit->start + due), planned = speed_from(stretch, due * rate);
    const bool is_steady = fabs(planned - now) < 1e-6 * now && fabs(place - due * rate) < 0.75 * stretch->hop;
    return set_speed(stretch, is_steady ? now : av_clipd(aimed, planned / 2, planned * 2));
}

static int feed(SoundEngine *engine, AVFrame *step)
{
    Stretch *stretch = (Stretch *)engine;
    AVFrame *frame = stretch->frame;
    const int64_t made_before = stretch->made;
    int error = av_buffersrc_add_frame(stretch->source, step);
    while (error >= 0 && (error = av_buffersink_get_frame(stretch->sink, frame)) >= 0) {
        stretch->made += frame->nb_samples;
        error = av_audio_fifo_write(engine->result, (void **)frame->extended_data, frame->nb_samples);
        av_frame_unref(frame);
    }
    if (error != AVERROR(EAGAIN))
        return error;
    return is_ramp(stretch) && stretch->made > made_before && stretch->made >= stretch->next_steering
               ? steer(stretch)
               : 0;
}

static void release(SoundEngine *engine)
{
    Stretch *stretch = (Stretch *)engine;
    avfilter_graph_free(&stretch->graph);
    av_frame_free(&stretch->frame);
}

SoundEngine *stretch_create(void)
{
    Stretch *stretch = allocate(1, sizeof *stretch);
    if (stretch)
        stretch->base = (SoundEngine){.start = start, .feed = feed, .release = release};
    return (SoundEngine *)stretch;
}
