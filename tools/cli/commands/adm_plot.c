#include "commands/adm_plot.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "args/times.h"
#include "console/text.h"

/* In pixels. */
enum { WIDTH = 960, LEFT = 72, RIGHT = WIDTH - 32, TOP = 64, PANEL = 220, GAP = 44, LEGEND_ROW = 40 };
enum { MOST_STEPS_ACROSS = 10, MOST_STEPS_UP = 6, MOST_NAME_BYTES = 96 };

/* Okabe and Ito's, which colour-blind readers can tell apart. Further renditions are dashed. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                      "#e69f00", "#56b4e9", "#000000"};
static const char *const dashes[] = {"none", "6 3", "2 2"};

static const struct {
    AdmMetric metric;
    const char *title;
    double least_span; /* so that noise in the last digits does not fill the panel */
} panels[] = {{METRIC_ADM2, "adm2", 0.01}, {METRIC_PSNR, "PSNR of luma, dB", 1}};

/* The values from `low` to `high` lie between the pixels `from` and `to`. */
typedef struct Axis {
    double low, high, step;
    int from, to;
} Axis;

typedef struct Point {
    double x, y;
} Point;

/* A failure stays in the stream, and is found at the end. */
__attribute__((format(printf, 2, 3))) static void put(FILE *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(file, format, arguments);
    va_end(arguments);
}

/* Of a long path the end is shown. */
static void put_name(FILE *file, const char *name)
{
    if (strlen(name) > MOST_NAME_BYTES) {
        name += strlen(name) - MOST_NAME_BYTES;
        while (!character_bytes(name))
            name++;
        put(file, "...");
    }
    text_print_escaped(file, name, (const Escape[]){{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {0}});
}

/* The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is not below `rough`. */
static double round_step(double rough)
{
    const double power = pow(10, floor(log10(rough))), digit = rough / power;
    return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static double round_time_step(double rough)
{
    static const double steps[] = {15, 30, 60, 120, 300, 600, 900, 1800};
    for (size_t i = 0; i < COUNT(steps) && rough > 10; i++) {
        if (steps[i] >= rough)
            return steps[i];
    }
    return rough > 10 ? 3600 * round_step(fmax(1, rough / 3600)) : round_step(rough);
}

static double pixel_of(const Axis *axis, double value)
{
    return axis->from + (axis->to - axis->from) * (value - axis->low) / (axis->high - axis->low);
}

static int steps_of(const Axis *axis)
{
    return (int)((axis->high - axis->low) / axis->step + 1e-6);
}

static int decimals_of(const Axis *axis)
{
    return (int)fmax(0, ceil(-log10(axis->step) - 1e-6));
}

/* A reference without a rate has only numbers. */
static double position_of(const AdmFrame *frame)
{
    return isnan(frame->place.time) ? (double)frame->place.frame : frame->place.time;
}

static Axis time_axis(const AdmReport *report, bool *counts_frames)
{
    double end = 0;
    for (const AdmTally *tally = report->tallies; tally < report->tallies + report->count; tally++) {
        if (tally->count) {
            end = fmax(end, position_of(&tally->frames[tally->count - 1]));
            *counts_frames = isnan(tally->frames[0].place.time);
        }
    }
    end = end > 0 ? end : 1;
    const double rough = end / MOST_STEPS_ACROSS;
    return (Axis){0, end, *counts_frames ? round_step(fmax(1, rough)) : round_time_step(rough), LEFT, RIGHT};
}

static Axis score_axis(const AdmReport *report, size_t panel)
{
    double least = NAN, greatest = NAN;
    for (size_t i = 0; i < report->count; i++) {
        const AdmPooled pooled = adm_tally_pool(&report->tallies[i], panels[panel].metric);
        least = fmin(least, pooled.least);
        greatest = fmax(greatest, pooled.greatest);
    }
    greatest = isnan(greatest) ? 1 : greatest;
    least = fmin(least, greatest - panels[panel].least_span);
    const double step = round_step((greatest - least) / MOST_STEPS_UP);
    const int top = TOP + (int)panel * (PANEL + GAP);
    const double overshoot = 0.01; /* identical frames score a hair above 1, which must not add a step */
    return (Axis){step * floor(least / step), step * ceil(greatest / step - overshoot), step, top + PANEL,
                  top};
}

static void draw_grid(FILE *file, const Axis *across, const Axis *up)
{
    for (int i = 0; i <= steps_of(up); i++) {
        const double value = up->low + i * up->step, y = pixel_of(up, value);
        put(file,
            "<path d='M%d %.1fH%d' stroke='#ddd'/><text x='%d' y='%.1f' text-anchor='end'>%.*f</text>\n",
            LEFT, y, RIGHT, LEFT - 8, y + 4, decimals_of(up), value);
    }
    for (int i = 0; i <= steps_of(across); i++)
        put(file, "<path d='M%.1f %dV%d' stroke='#ddd'/>\n", pixel_of(across, i * across->step), up->from,
            up->to);
}

static void label_times(FILE *file, const Axis *across, bool counts_frames, int y)
{
    const bool is_long = !counts_frames && across->step > 10;
    for (int i = 0; i <= steps_of(across); i++) {
        const double value = i * across->step;
        char time[TIME_BYTES];
        put(file, "<text x='%.1f' y='%d' text-anchor='middle'>", pixel_of(across, value), y);
        if (is_long)
            put(file, "%.*s</text>\n", (int)strcspn(time_print(value, time), "."), time);
        else
            put(file, "%.*f</text>\n", decimals_of(across), value);
    }
    put(file, "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n", (LEFT + RIGHT) / 2, y + 18,
        counts_frames ? "frame"
        : is_long     ? "time"
                      : "seconds");
}

static void put_pen(FILE *file, size_t rendition)
{
    put(file, " fill='none' stroke='%s' stroke-dasharray='%s' stroke-width='1.5' stroke-linejoin='round'/>\n",
        colours[rendition % COUNT(colours)], dashes[rendition / COUNT(colours) % COUNT(dashes)]);
}

static Point point_of(const AdmFrame *frame, AdmMetric metric, const Axis *across, const Axis *up)
{
    return (Point){pixel_of(across, position_of(frame)), pixel_of(up, frame->values[metric])};
}

/* Of the frames in a column of pixels only the highest and the lowest are drawn, so a film gives a small file
 * and loses no dip. */
static void draw_line(FILE *file, const AdmTally *tally, AdmMetric metric, const Axis *across, const Axis *up)
{
    put(file, "<polyline points='");
    for (int64_t next = 0; next < tally->count;) {
        Point top = point_of(&tally->frames[next++], metric, across, up), bottom = top;
        if (!isfinite(top.y))
            continue;
        for (; next < tally->count; next++) {
            const Point point = point_of(&tally->frames[next], metric, across, up);
            if (floor(point.x) != floor(top.x))
                break;
            top = isfinite(point.y) && point.y < top.y ? point : top;
            bottom = isfinite(point.y) && point.y > bottom.y ? point : bottom;
        }
        const Point first = top.x < bottom.x ? top : bottom, second = top.x < bottom.x ? bottom : top;
        put(file, "%.1f,%.1f ", first.x, first.y);
        if (second.y != first.y)
            put(file, "%.1f,%.1f ", second.x, second.y);
    }
    put(file, "'");
}

static void draw_panel(FILE *file, const AdmReport *report, size_t panel, const Axis *across)
{
    const AdmMetric metric = panels[panel].metric;
    const Axis up = score_axis(report, panel);
    put(file, "<text x='%d' y='%d' font-weight='bold'>%s</text>\n", LEFT, up.to - 10, panels[panel].title);
    draw_grid(file, across, &up);
    for (size_t i = 0; i < report->count; i++) {
        const AdmTally *tally = &report->tallies[i];
        draw_line(file, tally, metric, across, &up);
        put_pen(file, i);
        for (const AdmFrame *frame = tally->worst; frame < tally->worst + tally->worst_count; frame++) {
            const Point point = point_of(frame, metric, across, &up);
            put(file,
                "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'><title>frame %" PRId64 ": %g</title></circle>\n",
                point.x, point.y, colours[i % COUNT(colours)], frame->place.frame, frame->values[metric]);
        }
    }
}

static void draw_legend(FILE *file, const AdmTally *tally, size_t rendition, int y)
{
    enum { TEXT = LEFT + 36 };
    put(file, "<path d='M%d %dh28'", LEFT, y - 4);
    put_pen(file, rendition);
    put(file, "<text x='%d' y='%d' font-weight='bold'>", TEXT, y);
    put_name(file, tally->name);
    put(file, "</text>\n<text x='%d' y='%d' fill='#555'>", TEXT, y + 16);
    if (tally->worst_count)
        put(file, "mean adm2 %.4f, mean PSNR %.2f dB; worst frames (dots):",
            adm_tally_pool(tally, METRIC_ADM2).mean, adm_tally_pool(tally, METRIC_PSNR).mean);
    else
        put(file, "no scores");
    for (int i = 0; i < tally->worst_count; i++)
        put(file, "%s %" PRId64, i ? "," : "", tally->worst[i].place.frame);
    put(file, "</text>\n");
}

bool adm_plot(OutputFile *output, const AdmReport *report)
{
    FILE *file = output->file;
    const int bottom = TOP + (int)COUNT(panels) * (PANEL + GAP) - GAP, legend = bottom + 64,
              height = legend + (int)report->count * LEGEND_ROW;
    put(file,
        "<?xml version='1.0' encoding='UTF-8'?>\n<svg xmlns='http://www.w3.org/2000/svg' width='%d' "
        "height='%d' "
        "viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>\n"
        "<rect width='100%%' height='100%%' fill='#fff'/>\n<text x='%d' y='28' font-size='14'>Against ",
        WIDTH, height, WIDTH, height, LEFT);
    put_name(file, report->reference);
    put(file, "</text>\n");
    bool counts_frames = false;
    const Axis across = time_axis(report, &counts_frames);
    for (size_t panel = 0; panel < COUNT(panels); panel++)
        draw_panel(file, report, panel, &across);
    label_times(file, &across, counts_frames, bottom + 18);
    for (size_t i = 0; i < report->count; i++)
        draw_legend(file, &report->tallies[i], i, legend + (int)i * LEGEND_ROW);
    put(file, "</svg>\n");
    return !ferror(file) || output_fail(output, errno);
}
