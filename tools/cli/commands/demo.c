#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "commands/commands.h"
#include "console/progress.h"
#include "console/text.h"
#include "image/comparison.h"
#include "image/samples.h"
#include "image/scene.h"
#include "io/container.h"
#include "pipeline/evaluation.h"
#include "pipeline/overlap.h"
#include "pipeline/settings.h"

enum { WIDTH = 768, HEIGHT = 432, SOURCE_RATE = 15, FACTOR = 4, OUTPUT_RATE = SOURCE_RATE * FACTOR };

typedef struct Demo {
    CommonOptions common;
    const char *out;
    char default_name[64];
    uint32_t preset;
    double seconds;

    Evaluation evaluation;
    VideoInfo joined;
    WriteBehind *behind;
    MotioninterpPicture drawn, held;
} Demo;

/* Writes a rate in a font of 3x5 dots, in the top left corner. Each octal digit is a row. */
static void draw_label(const MotioninterpPicture *picture, int rate)
{
    enum { DOT = 4, MARGIN = 2, GLYPHS = 6, LETTER_F = 074644, LETTER_P = 075744, LETTER_S = 034216 };
    static const unsigned digits[] = {075557, 026227, 071747, 071717, 055711,
                                      074717, 074757, 071111, 075757, 075717};
    const unsigned glyphs[GLYPHS] = {digits[rate / 10], digits[rate % 10], 0, LETTER_F, LETTER_P, LETTER_S};
    Component yuv[MAX_COMPONENTS];
    picture_components(picture, yuv);
    for (int y = 0; y < (5 + 2 * MARGIN) * DOT; y++) {
        for (int x = 0; x < (4 * GLYPHS - 1 + 2 * MARGIN) * DOT; x++) {
            const int column = x / DOT - MARGIN, row = y / DOT - MARGIN;
            const bool is_inside =
                row >= 0 && row < 5 && column >= 0 && column < 4 * GLYPHS && column % 4 < 3;
            sample_put(&yuv[0], x, y,
                       is_inside && glyphs[column / 4] >> (14 - 3 * row - column % 4) & 1 ? 235 : 32);
            sample_put(&yuv[1], x / 2, y / 2, 128);
            sample_put(&yuv[2], x / 2, y / 2, 128);
        }
    }
}

static bool write_frame(void *opaque, const MotioninterpPicture *picture, int64_t index)
{
    Demo *demo = opaque;
    const MotioninterpPicture *joined = write_behind_picture(demo->behind);
    if (!joined)
        return false;
    if (index % FACTOR == 0)
        picture_copy(&demo->held, picture);
    const MotioninterpPicture after = comparison_side(joined, &demo->evaluation.info, 1);
    comparison_show_source(joined, &demo->held);
    picture_copy(&after, picture);
    draw_label(joined, SOURCE_RATE);
    draw_label(&after, OUTPUT_RATE);
    return write_behind_submit(demo->behind, NULL);
}

static bool play_scene(Demo *demo, VideoWriter *writer)
{
    Evaluation *evaluation = &demo->evaluation;
    const int64_t frames = (int64_t)ceil(demo->seconds * SOURCE_RATE) * FACTOR + 1;
    demo->drawn = demo->held = video_picture(&evaluation->info);
    demo->behind = write_behind_start(evaluation->context, writer, &demo->joined, ACCESS_BY_HOST);
    bool played = demo->behind && picture_create(&demo->drawn) && picture_create(&demo->held) &&
                  evaluation_start(evaluation);
    progress_start(frames);
    for (int64_t i = 0; played && i < frames; i++) {
        scene_draw(&demo->drawn, (double)i / OUTPUT_RATE);
        played = evaluation_add(evaluation, &demo->drawn);
        progress_update(i + 1);
    }
    played = played && evaluation_finish(evaluation);
    picture_destroy(&demo->drawn);
    picture_destroy(&demo->held);
    return write_behind_stop(demo->behind) && played;
}

/* A second run should neither fail nor replace anything. */
static const char *free_name(Demo *demo)
{
    const char *extension = container_writes_mp4() ? "mp4" : "y4m";
    char *name = demo->default_name;
    (void)snprintf(name, sizeof demo->default_name, "motioninterp-demo.%s", extension);
    for (int i = 2; !demo->common.output.overwrite && access(name, F_OK) == 0; i++)
        (void)snprintf(name, sizeof demo->default_name, "motioninterp-demo-%d.%s", i, extension);
    return name;
}

static void read_arguments(Demo *demo, int argc, char **argv)
{
    const Option options[] = {
        {"preset", NULL, "Default: balanced.", .integer = &demo->preset, .choices = presets},
        {"seconds", "S", "The length of the clip. Default: 3.", .number = &demo->seconds, .min = 0.01,
         .max = 600},
        {0},
    };
    const Usage usage = {
        .synopsis = "demo [OUT] [options]",
        .description = "Draws a scene at 15 frames a second, converts it to 60, and writes both side by\n"
                       "side to OUT (default: motioninterp-demo.mp4, or .y4m without FFmpeg). It prints\n"
                       "how close the new frames come to the true ones, beside plain blending.\n",
        .examples = "  motioninterp demo\n"
                    "  motioninterp demo best.mp4 --preset best --seconds 10\n",
        .options = options,
        .operands = {{"OUT", &demo->out, .optional = true}},
    };
    arguments_parse(&usage, TAKES_BACKEND | TAKES_OUTPUT, &demo->common, argc, argv);
    if (!demo->out)
        demo->out = free_name(demo);
}

static void set_up(Demo *demo)
{
    const Choice *preset = presets;
    while (preset->value != demo->preset)
        preset++;
    demo->evaluation = (Evaluation){
        .info = scene_info(WIDTH, HEIGHT),
        .factor = FACTOR,
        .contestants = {contestant_blend(),
                        {preset->name, MOTIONINTERP_INTERPOLATOR_OPTIONS(.preset = demo->preset), write_frame,
                         demo}},
        .count = 2,
    };
    (void)comparison_info(&demo->evaluation.info, &demo->joined);
    demo->joined.rate = (MotioninterpRational){OUTPUT_RATE, 1};
}

bool command_demo(int argc, char **argv)
{
    Demo demo = {.seconds = 3};
    read_arguments(&demo, argc, argv);
    if (!arguments_place_start_number(&demo.common, NULL, demo.out))
        return false;
    set_up(&demo);
    VideoWriter *writer = video_writer_open(demo.out, &demo.joined, &demo.common.output, NULL);
    demo.evaluation.context = writer ? context_open(&demo.common.context) : NULL;
    const bool kept = video_writer_close(writer, demo.evaluation.context && play_scene(&demo, writer));
    if (kept && strcmp(demo.out, "-") != 0) {
        evaluation_print_table(&demo.evaluation);
        printf("\nWrote ");
        text_print(stdout, demo.out);
        printf(": %d fps on the left, %d fps on the right.\n", SOURCE_RATE, OUTPUT_RATE);
    }
    evaluation_free(&demo.evaluation);
    motioninterp_context_destroy(demo.evaluation.context);
    return kept;
}
