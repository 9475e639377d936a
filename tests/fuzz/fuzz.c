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

char *fuzz_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    expect(text);
    return memcpy(text, data, size);
}
