#include "tests/interpolate/scene.h"

#include <math.h>

enum { BLACK = 16, WHITE = 235, FENCE_LEVEL = 40, GLYPH_CELLS = 6, GLYPH_ROWS = 9, GLYPH_PITCH = 8 };

static uint32_t hash(int seed, int x, int y)
{
    uint32_t h = (uint32_t)seed * 0x9e3779b1u + (uint32_t)x * 0x85ebca6bu + (uint32_t)y * 0xc2b2ae35u;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    h = (h ^ h >> 12) * 0x297a2d39u;
    return h ^ h >> 15;
}

/* Random values in -1..1 on a unit lattice, smoothly joined. */
static double lattice_noise(int seed, double x, double y)
{
    const int column = (int)(x + 65536) - 65536, row = (int)(y + 65536) - 65536;
    const double fx = x - column, fy = y - row;
    const double right = fx * fx * (3 - 2 * fx), lower = fy * fy * (3 - 2 * fy);
    const double top = (1 - right) * hash(seed, column, row) + right * hash(seed, column + 1, row);
    const double bottom = (1 - right) * hash(seed, column, row + 1) + right * hash(seed, column + 1, row + 1);
    return ((1 - lower) * top + lower * bottom) / 2147483648.0 - 1;
}

static double texture(const Scene *scene, int component, double x, double y)
{
    double size = scene->grain > 0 ? scene->grain : 3, sum = 0;
    for (int octave = 0; octave < 3; octave++) {
        sum += lattice_noise(scene->seed * 16 + component * 4 + octave, x / size, y / size);
        size *= 3.1;
    }
    return scene->level > 0 ? scene->level + scene->contrast * sum / 2.5 : 128 + 90 * sum / 2.5;
}

static double coverage(double distance_inside)
{
    return fmin(fmax(distance_inside + 0.5, 0), 1);
}

static int text_left(MipShape shape)
{
    return (int)shape.width / 5;
}

static int text_top(MipShape shape)
{
    return (int)shape.height * 2 / 3;
}

bool scene_in_text_line(const Scene *scene, MipShape shape, int x, int y)
{
    return x >= text_left(shape) && x < (int)shape.width - text_left(shape) && y >= text_top(shape) &&
           y < text_top(shape) + GLYPH_ROWS * scene->text_stroke;
}

/* Glyphs are random choices among the strokes of a figure of eight. */
bool scene_has_text(const Scene *scene, MipShape shape, int x, int y)
{
    if (!scene_in_text_line(scene, shape, x, y))
        return false;
    const int left = text_left(shape), top = text_top(shape);
    const int glyph = (x - left) / scene->text_stroke / GLYPH_PITCH;
    const int column = (x - left) / scene->text_stroke % GLYPH_PITCH, row = (y - top) / scene->text_stroke;
    if (column >= GLYPH_CELLS)
        return false;
    const uint32_t strokes = hash(1, glyph, 0) | hash(2, glyph, 0);
    const bool upright = column == 0 || column == GLYPH_CELLS - 1;
    return (row % 4 == 0 && strokes >> row / 4 & 1) ||
           (upright && strokes >> (3 + 2 * (column > 0) + (row > 4)) & 1);
}

typedef struct Place {
    double x, y;
} Place;

static Place from_figure_centre(const Figure *figure, double x, double y, double time)
{
    return (Place){x - figure->x - (figure->speed_x + figure->acceleration_x * time / 2) * time,
                   y - figure->y - figure->speed_y * time};
}

double scene_figure_depth(const Scene *scene, double x, double y, double time)
{
    const Figure *figure = &scene->figure;
    const Place place = from_figure_centre(figure, x, y, time);
    const double across = figure->pitch > 0 ? remainder(place.x, figure->pitch) : place.x;
    return fmin(figure->width / 2 - fabs(across), figure->height / 2 - fabs(place.y));
}

static double figure_level(const Scene *scene, int component, double x, double y, double time)
{
    const Figure *figure = &scene->figure;
    const Scene surface = {.seed = ~scene->seed, .level = figure->level, .contrast = figure->contrast};
    const Place place = from_figure_centre(figure, x, y, time);
    return texture(&surface, component, place.x, place.y);
}

static Place on_background(const Scene *scene, double x, double y, double time)
{
    Place place = {x - (scene->pan_x + scene->acceleration_x * time / 2) * time, y - scene->pan_y * time};
    if (scene->shake > 0) {
        const double angle = 2 * M_PI * time / scene->shake_period;
        place.x -= scene->shake * cos(angle);
        place.y -= scene->shake * sin(angle);
    }
    return place;
}

/* The share of the light that reaches a row between the bars. */
static double row_light(const Scene *scene, MipShape shape, int y)
{
    const int from_bar = mip_min(y, (int)shape.height - 1 - y) - scene->bar_height;
    return from_bar < 0 || from_bar >= scene->dimmed_lines ? 1 : (from_bar + 1.0) / (scene->dimmed_lines + 1);
}

static double level_at(const Scene *scene, MipShape shape, int component, double x, double y, double time)
{
    const bool is_chroma = component > 0 && !mip_format(shape.format)->rgb;
    const double black = is_chroma ? 128 : BLACK;
    if (x < scene->bar_width || x >= shape.width - scene->bar_width || y < scene->bar_height ||
        y >= shape.height - scene->bar_height)
        return black;
    if (scene_has_text(scene, shape, (int)x, (int)y))
        return is_chroma ? 128 : WHITE;
    const Place place = on_background(scene, x, y, time);
    double level = texture(scene, component, place.x, place.y);
    if (scene->fence_period) {
        const double period = scene->fence_period,
                     from_middle = fabs(place.x - period * floor(place.x / period) - period / 2);
        level += ((is_chroma ? 128 : FENCE_LEVEL) - level) * coverage(period / 5 - from_middle);
    }
    const double covered = scene->figure.width > 0 ? coverage(scene_figure_depth(scene, x, y, time)) : 0;
    if (covered > 0)
        level += (figure_level(scene, component, x, y, time) - level) * covered;
    if (scene->ball_size > 0) {
        const double distance = hypot(x - scene->ball_x - scene->ball_speed_x * time,
                                      y - scene->ball_y - scene->ball_speed_y * time);
        level += (scene->ball_level - level) * coverage(scene->ball_size / 2 - distance);
    }
    const double fading_time = scene->fade_start > 0 ? fmax(time - scene->fade_start, 0) : time;
    return black + (level - black) * fmax(1 - scene->fade * fading_time, 0) * row_light(scene, shape, (int)y);
}

void scene_paint(const Scene *scene, double time, const MotioninterpPicture *picture)
{
    static TestRandom random = {7};
    const MipShape shape = mip_picture_shape(picture);
    const MipFormat *format = mip_format(shape.format);
    for (int c = 0; c < format->component_count; c++) {
        const int shift_x = format->components[c].shift_x, shift_y = format->components[c].shift_y;
        for (int y = 0; y < mip_subsampled((int)shape.height, shift_y); y++) {
            for (int x = 0; x < mip_subsampled((int)shape.width, shift_x); x++) {
                double level =
                    level_at(scene, shape, c, (x + 0.5) * (1 << shift_x), (y + 0.5) * (1 << shift_y), time);
                level += scene->noise ? test_random_range(&random, -scene->noise, scene->noise) : 0;
                if (scene->text_noise && scene_has_text(scene, shape, x << shift_x, y << shift_y))
                    level += test_random_range(&random, -scene->text_noise, scene->text_noise);
                test_set_sample(
                    picture, c, x, y,
                    mip_clamp((int)(level * (1 << (shape.depth - 8)) + 0.5), 0, (1 << shape.depth) - 1));
            }
        }
    }
}

static TestPicture *append(Clip *clip, TestPicture picture)
{
    require(clip->count < CLIP_FRAMES);
    clip->timestamps[clip->count] = clip->count;
    clip->frames[clip->count] = picture;
    return &clip->frames[clip->count++];
}

TestPicture *clip_add(Clip *clip, const Scene *scene, MipShape shape, double time)
{
    TestPicture *picture = append(clip, test_picture_host(shape));
    scene_paint(scene, time, &picture->view);
    return picture;
}

Clip clip_of_scene(const Scene *scene, MipShape shape, int count)
{
    Clip clip = {0};
    for (int i = 0; i < count; i++)
        clip_add(&clip, scene, shape, i);
    return clip;
}

static void pull_all(MotioninterpContext *context, MotioninterpInterpolator *interpolator, TestPicture *out,
                     Clip *result)
{
    MotioninterpFrameInfo info = {.struct_size = sizeof info};
    MotioninterpStatus status;
    while ((status = motioninterp_interpolator_pull(interpolator, &out->view, &info)) == MOTIONINTERP_OK) {
        assert_ok(context, motioninterp_picture_wait(context, &out->view));
        result->kinds[result->count] = info.kind;
        append(result, test_picture_clone(reference_context(), out, (TestLayout){0}));
    }
    assert_ok(context, status < 0 ? status : MOTIONINTERP_OK);
}

Clip clip_interpolate(MotioninterpContext *context, const Clip *source, const char *settings, int factor,
                      TestRandom *random)
{
    const MipShape shape = mip_picture_shape(&source->frames[0].view);
    MotioninterpInterpolatorOptions options =
        MOTIONINTERP_INTERPOLATOR_OPTIONS(.format = shape.format, .depth = shape.depth, .width = shape.width,
                                          .height = shape.height, .input_rate = {25, 1},
                                          .output_rate = {25 * factor, 1});
    require(motioninterp_interpolator_options_parse(&options, settings, NULL) == MOTIONINTERP_OK);
    MotioninterpInterpolator *interpolator = NULL;
    assert_ok(context, motioninterp_interpolator_create(context, &options, &interpolator));
    TestPicture out =
        test_picture_create(context, shape, random ? test_random_layout(random) : (TestLayout){0});
    Clip result = {0};
    for (int i = 0; i < source->count; i++) {
        TestPicture in = test_picture_clone(context, &source->frames[i],
                                            random ? test_random_layout(random) : (TestLayout){0});
        assert_ok(context,
                  motioninterp_interpolator_push(interpolator, &in.view, source->timestamps[i], NULL));
        pull_all(context, interpolator, &out, &result);
        test_picture_destroy(&in);
    }
    assert_ok(context, motioninterp_interpolator_flush(interpolator));
    pull_all(context, interpolator, &out, &result);
    motioninterp_interpolator_destroy(interpolator);
    test_picture_destroy(&out);
    return result;
}

unsigned clip_dropped_frames(MotioninterpContext *context, Clip source)
{
    Clip result = clip_interpolate(context, &source, "dedupe=1", 1, NULL);
    unsigned dropped = 0;
    for (int i = 0; i < source.count; i++)
        dropped |= (unsigned)(result.kinds[i] != MOTIONINTERP_FRAME_SOURCE) << i;
    clip_destroy(&result);
    clip_destroy(&source);
    return dropped;
}

void clip_destroy(Clip *clip)
{
    while (clip->count)
        test_picture_destroy(&clip->frames[--clip->count]);
}

double picture_psnr(const TestPicture *a, const TestPicture *b, int component, int margin)
{
    const MotioninterpComponent place = mip_format(a->view.format)->components[component];
    const int width = mip_subsampled((int)a->view.width, place.shift_x),
              height = mip_subsampled((int)a->view.height, place.shift_y);
    double sum = 0;
    for (int y = margin; y < height - margin; y++) {
        for (int x = margin; x < width - margin; x++) {
            const double error =
                test_sample(&a->view, component, x, y) - test_sample(&b->view, component, x, y);
            sum += error * error;
        }
    }
    const double peak = (1 << a->view.depth) - 1;
    return sum > 0 ? fmin(10 * log10(peak * peak * (width - 2 * margin) * (height - 2 * margin) / sum), 99)
                   : 99;
}
