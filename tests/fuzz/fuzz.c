#include "tests/fuzz/fuzz.h"

#include <string.h>

MotioninterpContext *fuzz_context(bool scalar)
{
    const MotioninterpContextOptions options =
        MOTIONINTERP_CONTEXT_OPTIONS(.backend = MOTIONINTERP_BACKEND_CPU, .threads = 1,
                                     .cpu_level = scalar ? MOTIONINTERP_CPU_SCALAR : MOTIONINTERP_CPU_AUTO);
    MotioninterpContext *context = NULL;
    expect(motioninterp_context_create(&options, &context, NULL) == MOTIONINTERP_OK);
    return context;
}

void fuzz_picture_alloc(MotioninterpPicture *picture)
{
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES; plane++) {
        size_t row_bytes;
        const uint32_t rows = motioninterp_picture_plane_size(picture, plane, &row_bytes);
        picture->data[plane] = rows ? calloc(rows, row_bytes) : NULL;
        picture->stride[plane] = (int64_t)row_bytes;
    }
}

void fuzz_picture_free(MotioninterpPicture *picture)
{
    for (int plane = 0; plane < MOTIONINTERP_MAX_PLANES; plane++)
        free(picture->data[plane]);
}

void fuzz_paint(const MotioninterpPicture *picture, uint32_t seed)
{
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES; plane++) {
        size_t row_bytes;
        const size_t size = motioninterp_picture_plane_size(picture, plane, &row_bytes) * row_bytes;
        for (size_t i = 0; i < size; i++) {
            const size_t x = (i % row_bytes + seed % 16) / 3, y = i / row_bytes / 3;
            ((uint8_t *)picture->data[plane])[i] =
                (uint8_t)((x * x + x * y + 3 * y) * (seed / 16) * 17 - seed % 2);
        }
    }
}

uint32_t fuzz_take(FuzzInput *input, uint32_t choices)
{
    if (input->size == 0)
        return 0;
    input->size--;
    return *input->data++ % choices;
}

uint64_t fuzz_take_number(FuzzInput *input)
{
    const uint64_t byte = fuzz_take(input, 256);
    return byte < 192 ? byte : ((uint64_t)1 << (byte - 192)) + fuzz_take(input, 4) - 2;
}

MotioninterpRational fuzz_take_rational(FuzzInput *input)
{
    const int32_t num = (int32_t)(fuzz_take_number(input) & INT32_MAX);
    return (MotioninterpRational){num, num ? (int32_t)(fuzz_take_number(input) & INT32_MAX) : 0};
}

MotioninterpFormat fuzz_take_format(FuzzInput *input)
{
    uint32_t count = 1;
    while (motioninterp_format_name((MotioninterpFormat)count))
        count++;
    return (MotioninterpFormat)fuzz_take(input, count);
}

char *fuzz_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    expect(text);
    return memcpy(text, data, size);
}
