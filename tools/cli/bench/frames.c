/* The pictures that jobs are timed on. */
#include <stdlib.h>
#include <string.h>

#include "bench/session.h"
#include "image/convert.h"
#include "image/scene.h"

enum { SCENE_WIDTH = 1920, SCENE_HEIGHT = 1080, SCENE_RATE = 25, CPU_FRAMES = 5, OUTPUTS = 8 };

/* On the CPU a few frames outgrow the caches, and preparing more would take longer than the timing. */
static int frames_wanted(const Bench *bench, int on_gpu)
{
    return bench_memory(bench) == MOTIONINTERP_MEMORY_DEVICE ? on_gpu : CPU_FRAMES;
}

static void release(BenchFrames *frames)
{
    for (int i = 0; i < frames->count; i++)
        motioninterp_picture_free(&frames->pictures[i]);
    frames->count = 0;
}

static bool holds(const BenchFrames *frames, const MotioninterpPicture *shape)
{
    const MotioninterpPicture *held = &frames->pictures[0];
    return frames->count > 0 && held->format == shape->format &&
           held->depth == (shape->depth ? shape->depth : 8) && held->width == shape->width &&
           held->height == shape->height && held->memory == shape->memory;
}

static bool replace(Bench *bench, BenchFrames *frames, const MotioninterpPicture *shape, int count)
{
    release(frames);
    for (; frames->count < count; frames->count++) {
        MotioninterpPicture *picture = &frames->pictures[frames->count];
        *picture = *shape;
        if (!library_ok(bench->context, motioninterp_picture_alloc(bench->context, picture)))
            return false;
    }
    return true;
}

static bool read_clip(Bench *bench)
{
    BenchFrames *source = &bench->source;
    int count = 0;
    ReadResult result = READ_FRAME;
    while (count < source->count &&
           (result = video_read(bench->clip, &source->pictures[count], NULL)) == READ_FRAME)
        count++;
    while (source->count > count)
        motioninterp_picture_free(&source->pictures[--source->count]);
    return result != READ_FAILED &&
           (count >= 2 || fail("%s has fewer than two frames", video_reader_name(bench->clip)));
}

static bool load_source(Bench *bench)
{
    bench->source_info =
        bench->clip ? *video_reader_info(bench->clip) : scene_info(SCENE_WIDTH, SCENE_HEIGHT);
    const MotioninterpPicture shape = video_picture(&bench->source_info);
    if (!replace(bench, &bench->source, &shape, frames_wanted(bench, BENCH_MAX_FRAMES)))
        return false;
    if (bench->clip)
        return read_clip(bench);
    for (int i = 0; i < bench->source.count; i++)
        scene_draw(&bench->source.pictures[i], (double)i / SCENE_RATE);
    return true;
}

static const BenchFrames *host_frames(Bench *bench, MotioninterpPicture shape)
{
    shape.memory = MOTIONINTERP_MEMORY_HOST;
    if (!bench->source.count && !load_source(bench))
        return NULL;
    if (holds(&bench->source, &shape))
        return &bench->source;
    if (holds(&bench->scaled, &shape))
        return &bench->scaled;
    if (!replace(bench, &bench->scaled, &shape, bench->source.count))
        return NULL;
    VideoInfo scaled = video_converted(&bench->source_info, shape.format, shape.depth ? shape.depth : 8);
    video_resize(&scaled, shape.width, shape.height);
    for (int i = 0; i < bench->source.count; i++) {
        if (!picture_convert(&bench->scaled.pictures[i], &scaled, &bench->source.pictures[i],
                             &bench->source_info))
            return NULL;
    }
    return &bench->scaled;
}

const BenchFrames *bench_frames(Bench *bench, const MotioninterpPicture *shape)
{
    if (holds(&bench->frames, shape))
        return &bench->frames;
    const BenchFrames *host = host_frames(bench, *shape);
    if (!host || shape->memory == MOTIONINTERP_MEMORY_HOST)
        return host;
    if (!replace(bench, &bench->frames, shape, host->count))
        return NULL;
    for (int i = 0; i < host->count; i++) {
        if (!library_ok(bench->context, motioninterp_picture_copy(bench->context, &bench->frames.pictures[i],
                                                                  &host->pictures[i])))
            return NULL;
    }
    return &bench->frames;
}

/* Makes row `y` of a plane of frame `n` from the clean frames. */
typedef void (*SpoilRow)(uint8_t *row, size_t bytes, const BenchFrames *clean, int n, uint32_t plane,
                         uint32_t y);

static const uint8_t *row_of(const MotioninterpPicture *picture, uint32_t plane, uint32_t y)
{
    return (const uint8_t *)picture->data[plane] + picture->stride[plane] * y;
}

static const BenchFrames *spoilt_frames(Bench *bench, const MotioninterpPicture *shape,
                                        const BenchFrames *clean, int count, SpoilRow spoil)
{
    MotioninterpPicture made = *shape;
    made.memory = MOTIONINTERP_MEMORY_HOST;
    bool ok = replace(bench, &bench->spoilt, shape, count) &&
              library_ok(bench->context, motioninterp_picture_alloc(bench->context, &made));
    for (int n = 0; ok && n < count; n++) {
        for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES; plane++) {
            size_t bytes;
            const uint32_t rows = motioninterp_picture_plane_size(&made, plane, &bytes);
            for (uint32_t y = 0; y < rows; y++)
                spoil((uint8_t *)made.data[plane] + made.stride[plane] * y, bytes, clean, n, plane, y);
        }
        ok = library_ok(bench->context,
                        motioninterp_picture_copy(bench->context, &bench->spoilt.pictures[n], &made));
    }
    motioninterp_picture_free(&made);
    return ok ? &bench->spoilt : NULL;
}

/* The sum of four random bytes is near enough to normal, with a mean of 510 and a deviation of 148. */
static void add_noise(uint8_t *row, size_t bytes, const BenchFrames *clean, int n, uint32_t plane, uint32_t y)
{
    const uint8_t *from = row_of(&clean->pictures[n], plane, y);
    unsigned short seed[3] = {(unsigned short)y, (unsigned short)n, (unsigned short)plane};
    for (size_t x = 0; x < bytes; x++) {
        const uint32_t bits = (uint32_t)jrand48(seed);
        const int sum = (int)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24));
        const int sample = from[x] + sum / 15 - 34;
        row[x] = (uint8_t)(sample < 0 ? 0 : sample > 255 ? 255 : sample);
    }
}

const BenchFrames *bench_noisy_frames(Bench *bench, const MotioninterpPicture *shape)
{
    const BenchFrames *clean = host_frames(bench, *shape);
    return clean ? spoilt_frames(bench, shape, clean, clean->count, add_noise) : NULL;
}

static void interlace(uint8_t *row, size_t bytes, const BenchFrames *clean, int n, uint32_t plane, uint32_t y)
{
    memcpy(row, row_of(bench_frame(clean, 2 * n + y % 2), plane, y), bytes);
}

const BenchFrames *bench_interlaced_frames(Bench *bench, const MotioninterpPicture *shape)
{
    const BenchFrames *clean = host_frames(bench, *shape);
    return clean ? spoilt_frames(bench, shape, clean, clean->count - 1, interlace) : NULL;
}

const BenchFrames *bench_outputs(Bench *bench, const MotioninterpPicture *shape)
{
    const bool is_ready = holds(&bench->outputs, shape) ||
                          replace(bench, &bench->outputs, shape, frames_wanted(bench, OUTPUTS));
    return is_ready ? &bench->outputs : NULL;
}

const MotioninterpPicture *bench_frame(const BenchFrames *frames, int64_t n)
{
    const int64_t period = 2 * (frames->count - 1), phase = n % period;
    return &frames->pictures[phase < frames->count ? phase : period - phase];
}

const MotioninterpPicture *bench_output(const BenchFrames *outputs, int64_t n)
{
    return &outputs->pictures[n % outputs->count];
}

void bench_free_frames(Bench *bench)
{
    release(&bench->source);
    release(&bench->scaled);
    release(&bench->frames);
    release(&bench->spoilt);
    release(&bench->outputs);
}
