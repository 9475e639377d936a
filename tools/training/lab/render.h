/* Renders a scene of layers with motion blur, and its true motion. scenes.py describes the layers, with the
 * same fields in the same order. Floats serve here, since nothing depends on their last bits. */
#ifndef MIP_TRAINING_RENDER_H
#define MIP_TRAINING_RENDER_H

#include <math.h>

#include "kernels/common/team.h"

/* The frames are those before, earlier, later and after, and then the one between. */
enum { LAB_FRAMES = 5, LAB_MAX_LAYERS = 128, LAB_WAVES = 3, LAB_SAMPLES = 12, LAB_TEXTURE = 512 };

typedef enum LabPattern {
    LAB_SOLID,
    LAB_LEAVES,
    LAB_BRANCHES,
    LAB_LATTICE,
    LAB_LETTERS,
    LAB_RING
} LabPattern;

typedef struct LabPoint {
    float x, y;
} LabPoint;

typedef struct LabWave {
    LabPoint number, amplitude;
    float phase, frequency;
} LabWave;

typedef struct LabLayer {
    float poses[LAB_FRAMES][2][2][3]; /* from the picture to the layer, as the shutter opens and closes */
    float circles[LAB_FRAMES][3];     /* in the picture, around all that it covers */
    float lights[LAB_FRAMES];
    LabWave waves[LAB_WAVES];
    LabPoint half_size;
    float rounding, taper, roughness, softness, opacity;
    float pattern, period, stroke;
    float texture, texture_scale;
    LabPoint texture_shift;
    float colour[3], contrast[3], shading;
} LabLayer;

typedef struct LabScene {
    float times[LAB_FRAMES], shutter, aperture, layer_count;
    LabLayer layers[LAB_MAX_LAYERS]; /* from the front; the last covers everything */
} LabScene;

typedef struct LabRenderArgs {
    const LabScene *scene;
    const int8_t *textures; /* texels of Y, U, V and a smooth noise that shapes outlines */
    float *frames;          /* planes of Y, U and V for each */
    float *motion;          /* planes of x and y at half size: from the earlier frame to the later */
    int width, height;
} LabRenderArgs;

MIP_SHARED LabPoint lab_point(float x, float y)
{
    const LabPoint point = {x, y};
    return point;
}

/* Textures repeat. */
MIP_SHARED void lab_texel(const LabRenderArgs *args, const LabLayer *layer, LabPoint at, float texel[4])
{
    const float x = at.x * layer->texture_scale + layer->texture_shift.x,
                y = at.y * layer->texture_scale + layer->texture_shift.y, left = floorf(x), top = floorf(y);
    texel[0] = texel[1] = texel[2] = texel[3] = 0;
    MIP_UNROLL
    for (int i = 0; i < 4; i++) {
        const int column = ((int)left + i % 2) & (LAB_TEXTURE - 1),
                  row = ((int)top + i / 2) & (LAB_TEXTURE - 1);
        const uint32_t word =
            ((const uint32_t *)
                 args->textures)[((int)layer->texture * LAB_TEXTURE + row) * LAB_TEXTURE + column];
        const float share = (i % 2 ? x - left : 1 + left - x) * (i / 2 ? y - top : 1 + top - y);
        MIP_UNROLL
        for (int c = 0; c < 4; c++)
            texel[c] += share * (float)(int8_t)(word >> 8 * c);
    }
}

/* `exposed` runs from 0 to 1 while the shutter is open. */
MIP_SHARED float lab_pose(const LabLayer *layer, int frame, float exposed, int row, int column)
{
    return layer->poses[frame][0][row][column] * (1 - exposed) +
           layer->poses[frame][1][row][column] * exposed;
}

MIP_SHARED LabPoint lab_posed(const LabLayer *layer, int frame, float exposed, LabPoint at)
{
    float posed[2];
    MIP_UNROLL
    for (int row = 0; row < 2; row++)
        posed[row] = lab_pose(layer, frame, exposed, row, 0) * at.x +
                     lab_pose(layer, frame, exposed, row, 1) * at.y + lab_pose(layer, frame, exposed, row, 2);
    return lab_point(posed[0], posed[1]);
}

MIP_SHARED LabPoint lab_bend(const LabLayer *layer, float time, LabPoint at)
{
    LabPoint bend = {0, 0};
    for (const LabWave *wave = layer->waves; wave < layer->waves + LAB_WAVES && wave->frequency != 0;
         wave++) {
        const float swing =
            sinf(wave->number.x * at.x + wave->number.y * at.y + wave->phase + wave->frequency * time);
        bend = lab_point(bend.x + swing * wave->amplitude.x, bend.y + swing * wave->amplitude.y);
    }
    return bend;
}

MIP_SHARED LabPoint lab_on_layer(const LabScene *scene, const LabLayer *layer, int frame, float exposed,
                                 LabPoint at)
{
    const LabPoint posed = lab_posed(layer, frame, exposed, at),
                   bend = lab_bend(layer, scene->times[frame] + (exposed - 0.5f) * scene->shutter, posed);
    return lab_point(posed.x + bend.x, posed.y + bend.y);
}

/* How far outside its rounded, tapering box a point lies. */
MIP_SHARED float lab_box_distance(const LabLayer *layer, LabPoint at)
{
    const float width = layer->half_size.x * (1 + layer->taper * at.y / layer->half_size.y),
                radius = layer->rounding * fminf(width, layer->half_size.y), x = fabsf(at.x) - width + radius,
                y = fabsf(at.y) - layer->half_size.y + radius;
    return sqrtf(fmaxf(x, 0) * fmaxf(x, 0) + fmaxf(y, 0) * fmaxf(y, 0)) + fminf(fmaxf(x, y), 0) - radius;
}

MIP_SHARED float lab_off_grid(float position, float period)
{
    return fabsf(position - period * rintf(position / period));
}

/* Letters are some of the edges of a grid, two cells high and one wide. */
MIP_SHARED float lab_letter_distance(const LabLayer *layer, LabPoint at)
{
    const float unit = layer->period, column = floorf(at.x / (1.8f * unit)),
                line = floorf(at.y / (3.5f * unit));
    const float x = at.x - (column * 1.8f + 0.4f) * unit, y = at.y - (line * 3.5f + 0.7f) * unit;
    const uint32_t strokes =
        ((uint32_t)(int)column * 2654435761u + (uint32_t)(int)line * 40503u) * 2246822519u >> 25;
    float distance = 9 * unit;
    for (int i = 0; i < 7; i++) {
        const int across = i < 4 ? i % 2 : 0, down = i < 4 ? i / 2 : i - 4;
        const float dx = x - (float)across * unit, dy = y - (float)down * unit, along = i < 4 ? dy : dx;
        if (strokes >> i & 1)
            distance = fminf(distance, fmaxf(fabsf(i < 4 ? dx : dy), fmaxf(-along, along - unit)));
    }
    return distance - layer->stroke;
}

MIP_SHARED float lab_distance(const LabLayer *layer, LabPoint at, float box, float noise)
{
    const float outline = box + layer->roughness * noise;
    switch ((LabPattern)(int)layer->pattern) {
    case LAB_SOLID:
        break;
    case LAB_LEAVES:
        return fmaxf(outline, noise * layer->period + layer->stroke);
    case LAB_BRANCHES:
        return fmaxf(outline, fabsf(noise) * layer->period - layer->stroke);
    case LAB_LATTICE:
        return fmaxf(outline,
                     fminf(lab_off_grid(at.x, layer->period), lab_off_grid(at.y, 2.3f * layer->period)) -
                         layer->stroke);
    case LAB_LETTERS:
        return fmaxf(outline, lab_letter_distance(layer, at));
    case LAB_RING:
        return fabsf(outline + layer->stroke) - layer->stroke;
    }
    return outline;
}

/* Returns the layer's opacity at a point of it, and gives its colour there. */
MIP_SHARED float lab_shade(const LabRenderArgs *args, const LabLayer *layer, int frame, LabPoint at,
                           float colour[3])
{
    const float box = lab_box_distance(layer, at);
    if (box > layer->softness + 4 * layer->roughness)
        return 0;
    float texel[4];
    lab_texel(args, layer, at, texel);
    const float depth = -lab_distance(layer, at, box, texel[3] / 32) / layer->softness,
                cover = fminf(fmaxf(depth + 0.5f, 0), 1),
                rim = fmaxf(1 + box / fminf(layer->half_size.x, layer->half_size.y), 0);
    MIP_UNROLL
    for (int c = 0; c < 3; c++)
        colour[c] = layer->colour[c] + layer->contrast[c] * texel[c];
    colour[0] *= layer->lights[frame] * (1 + layer->shading * rim * rim * (at.x > 0 ? 1 : 0.4f));
    colour[0] = fminf(fmaxf(colour[0], 8), 245);
    return layer->opacity * cover * cover * (3 - 2 * cover);
}

/* Returns how many layers may cover the point. */
MIP_SHARED int lab_layers_near(const LabScene *scene, int frame, LabPoint at, uint8_t near[LAB_MAX_LAYERS])
{
    int count = 0;
    for (int i = 0; i < (int)scene->layer_count; i++) {
        const float *circle = scene->layers[i].circles[frame];
        if ((at.x - circle[0]) * (at.x - circle[0]) + (at.y - circle[1]) * (at.y - circle[1]) <
            circle[2] * circle[2])
            near[count++] = (uint8_t)i;
    }
    return count;
}

/* An item is a pixel, z its frame. */
MIP_SHARED void lab_pass_render(const LabRenderArgs *args, MipItem item)
{
    const LabScene *scene = args->scene;
    uint8_t near[LAB_MAX_LAYERS];
    const int count = lab_layers_near(scene, item.z, lab_point((float)item.x, (float)item.y), near);
    float sums[3] = {0, 0, 0};
    for (int i = 0; i < LAB_SAMPLES; i++) {
        /* Three orders of the samples that have little to do with each other. */
        const int across = i * 5 % LAB_SAMPLES, down = i % 3 * 4 + i / 3;
        const float exposed = ((float)i + 0.5f) / LAB_SAMPLES;
        const LabPoint at = {(float)item.x + (((float)across + 0.5f) / LAB_SAMPLES - 0.5f) * scene->aperture,
                             (float)item.y + (((float)down + 0.5f) / LAB_SAMPLES - 0.5f) * scene->aperture};
        float clear = 1, colour[3] = {0, 0, 0};
        for (int n = 0; n < count && clear > 0.002f; n++) {
            const LabLayer *layer = &scene->layers[near[n]];
            const float opacity =
                lab_shade(args, layer, item.z, lab_on_layer(scene, layer, item.z, exposed, at), colour);
            MIP_UNROLL
            for (int c = 0; c < 3; c++)
                sums[c] += clear * opacity * colour[c];
            clear *= 1 - opacity;
        }
    }
    for (int c = 0; c < 3; c++)
        args->frames[((item.z * 3 + c) * args->height + item.y) * args->width + item.x] =
            sums[c] / LAB_SAMPLES;
}

/* The inverse of lab_on_layer(), in the middle of the exposure. Waves are gentle, so iteration undoes them.
 */
MIP_SHARED LabPoint lab_in_picture(const LabScene *scene, const LabLayer *layer, int frame, LabPoint goal)
{
    LabPoint at = goal;
    for (int i = 0; i < 6; i++) {
        const LabPoint bend = lab_bend(layer, scene->times[frame], at);
        at = lab_point(goal.x - bend.x, goal.y - bend.y);
    }
    const float a = lab_pose(layer, frame, 0.5f, 0, 0), b = lab_pose(layer, frame, 0.5f, 0, 1),
                c = lab_pose(layer, frame, 0.5f, 1, 0), d = lab_pose(layer, frame, 0.5f, 1, 1),
                x = at.x - lab_pose(layer, frame, 0.5f, 0, 2), y = at.y - lab_pose(layer, frame, 0.5f, 1, 2);
    return lab_point((d * x - b * y) / (a * d - b * c), (a * y - c * x) / (a * d - b * c));
}

/* That of the first layer that hides more than it shows. An item is 2x2 pixels of the frame between. */
MIP_SHARED void lab_pass_true_motion(const LabRenderArgs *args, MipItem item)
{
    const LabScene *scene = args->scene;
    const int frame = LAB_FRAMES - 1;
    const LabPoint centre = {2 * (float)item.x + 0.5f, 2 * (float)item.y + 0.5f};
    const LabLayer *layer = scene->layers, *last = layer + (int)scene->layer_count - 1;
    float colour[3];
    while (layer < last &&
           lab_shade(args, layer, frame, lab_on_layer(scene, layer, frame, 0.5f, centre), colour) < 0.5f)
        layer++;
    const LabPoint goal = lab_on_layer(scene, layer, frame, 0.5f, centre),
                   earlier = lab_in_picture(scene, layer, 1, goal),
                   later = lab_in_picture(scene, layer, 2, goal);
    float *to = args->motion + item.y * (args->width / 2) + item.x;
    to[0] = later.x - earlier.x;
    to[args->width / 2 * (args->height / 2)] = later.y - earlier.y;
}

#endif
