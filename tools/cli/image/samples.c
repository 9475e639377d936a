#include "image/samples.h"

#include <stdlib.h>

#include "console/report.h"

typedef struct Layout {
    int count;
    int shift_x, shift_y;
    struct {
        int plane, offset, step; /* in samples */
    } at[MAX_COMPONENTS];
} Layout;

static const Layout layouts[] = {
    [MOTIONINTERP_FORMAT_YUV420] = {3, 1, 1, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [MOTIONINTERP_FORMAT_YUV422] = {3, 1, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [MOTIONINTERP_FORMAT_YUV444] = {3, 0, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [MOTIONINTERP_FORMAT_YUV440] = {3, 0, 1, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [MOTIONINTERP_FORMAT_YUV411] = {3, 2, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [MOTIONINTERP_FORMAT_GRAY] = {1, 0, 0, {{0, 0, 1}}},
    [MOTIONINTERP_FORMAT_NV12] = {3, 1, 1, {{0, 0, 1}, {1, 0, 2}, {1, 1, 2}}},
    [MOTIONINTERP_FORMAT_RGB_PLANAR] = {3, 0, 0, {{0, 0, 1}, {1, 0, 1}, {2, 0, 1}}},
    [MOTIONINTERP_FORMAT_RGB] = {3, 0, 0, {{0, 0, 3}, {0, 1, 3}, {0, 2, 3}}},
    [MOTIONINTERP_FORMAT_RGBA] = {4, 0, 0, {{0, 0, 4}, {0, 1, 4}, {0, 2, 4}, {0, 3, 4}}},
    [MOTIONINTERP_FORMAT_BGRA] = {4, 0, 0, {{0, 2, 4}, {0, 1, 4}, {0, 0, 4}, {0, 3, 4}}},
};

int picture_components(const MotioninterpPicture *picture, Component components[MAX_COMPONENTS])
{
    const Layout *layout = &layouts[picture->format];
    const int depth = picture->depth ? (int)picture->depth : 8, bytes = depth > 8 ? 2 : 1;
    memset(components, 0, MAX_COMPONENTS * sizeof *components);
    for (int i = 0; i < layout->count; i++) {
        Component *component = &components[i];
        const int plane = layout->at[i].plane;
        component->shift_x = i ? layout->shift_x : 0;
        component->shift_y = i ? layout->shift_y : 0;
        component->width = (int)((picture->width + (1U << component->shift_x) - 1) >> component->shift_x);
        component->height = (int)((picture->height + (1U << component->shift_y) - 1) >> component->shift_y);
        component->step = layout->at[i].step * bytes;
        component->stride =
            picture->stride[plane] ? picture->stride[plane] : component->width * component->step;
        component->data = picture->data[plane];
        if (layout->at[i].offset && component->data)
            component->data += layout->at[i].offset * bytes;
        component->depth = depth;
        component->low_bits = picture->format == MOTIONINTERP_FORMAT_NV12 && depth > 8 ? 16 - depth : 0;
    }
    return layout->count;
}

bool format_is_rgb(uint32_t format)
{
    return format == MOTIONINTERP_FORMAT_RGB_PLANAR || format == MOTIONINTERP_FORMAT_RGB ||
           format == MOTIONINTERP_FORMAT_RGBA || format == MOTIONINTERP_FORMAT_BGRA;
}

size_t picture_bytes(const MotioninterpPicture *picture)
{
    size_t total = 0, row_bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(picture, plane, &row_bytes));
         plane++)
        total += rows * row_bytes;
    return total;
}

bool picture_create(MotioninterpPicture *picture)
{
    uint8_t *next = allocate(picture_bytes(picture), 1);
    picture->data[0] = next;
    if (!next)
        return false;
    picture->memory = MOTIONINTERP_MEMORY_HOST;
    size_t row_bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(picture, plane, &row_bytes));
         plane++) {
        picture->data[plane] = next;
        picture->stride[plane] = (int64_t)row_bytes;
        next += rows * row_bytes;
    }
    return true;
}

void picture_destroy(MotioninterpPicture *picture)
{
    free(picture->data[0]);
    memset(picture->data, 0, sizeof picture->data);
}

void picture_copy(const MotioninterpPicture *to, const MotioninterpPicture *from)
{
    size_t bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(from, plane, &bytes)); plane++) {
        for (uint32_t y = 0; y < rows; y++)
            memcpy((uint8_t *)to->data[plane] + y * to->stride[plane],
                   (const uint8_t *)from->data[plane] + y * from->stride[plane], bytes);
    }
}

MotioninterpPicture picture_crop(const MotioninterpPicture *picture, int x, int y, int width, int height)
{
    Component components[MAX_COMPONENTS];
    const int count = picture_components(picture, components);
    MotioninterpPicture view = *picture;
    view.width = (uint32_t)width;
    view.height = (uint32_t)height;
    for (int i = 0; i < count; i++) {
        const Component *component = &components[i];
        const int plane = layouts[picture->format].at[i].plane;
        view.stride[plane] = component->stride;
        view.data[plane] = (uint8_t *)picture->data[plane] + (y >> component->shift_y) * component->stride +
                           (ptrdiff_t)(x >> component->shift_x) * component->step;
    }
    return view;
}

static Component oriented(Component view, Orientation orientation)
{
    if (orientation.transposed)
        view = (Component){view.data,  view.step,           (int)view.stride,         view.height,
                           view.width, .depth = view.depth, .low_bits = view.low_bits};
    if (orientation.flip_x) {
        view.data += (ptrdiff_t)(view.width - 1) * view.step;
        view.step = -view.step;
    }
    if (orientation.flip_y) {
        view.data += (view.height - 1) * view.stride;
        view.stride = -view.stride;
    }
    return view;
}

void picture_orient(const MotioninterpPicture *to, const MotioninterpPicture *from, Orientation orientation)
{
    enum { STRIP = 64 }; /* so many source rows stay in the cache while transposing */
    Component targets[MAX_COMPONENTS], sources[MAX_COMPONENTS];
    picture_components(to, targets);
    picture_components(from, sources);
    for (int i = 0; i < MAX_COMPONENTS && targets[i].data && sources[i].data; i++) {
        const Component target = targets[i], source = oriented(sources[i], orientation);
        for (int left = 0; left < target.width; left += STRIP) {
            for (int y = 0; y < target.height; y++) {
                for (int x = left; x < left + STRIP && x < target.width; x++)
                    sample_put(&target, x, y, sample_get(&source, x, y));
            }
        }
    }
}
