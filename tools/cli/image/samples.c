#include "image/samples.h"

#include <stdlib.h>

#include "console/report.h"

static MotioninterpFormatInfo layout_of(uint32_t format)
{
    MotioninterpFormatInfo layout = MOTIONINTERP_FORMAT_INFO();
    (void)motioninterp_format_info(format, &layout, NULL);
    return layout;
}

int picture_components(const MotioninterpPicture *picture, Component components[MAX_COMPONENTS])
{
    const MotioninterpFormatInfo layout = layout_of(picture->format);
    const int depth = picture->depth ? (int)picture->depth : 8, bytes = depth > 8 ? 2 : 1;
    memset(components, 0, MAX_COMPONENTS * sizeof *components);
    for (uint32_t i = 0; i < layout.component_count; i++) {
        Component *component = &components[i];
        const MotioninterpComponent *place = &layout.components[i];
        const uint32_t plane = place->plane;
        component->shift_x = (int)place->shift_x;
        component->shift_y = (int)place->shift_y;
        component->width = (int)((picture->width + (1U << component->shift_x) - 1) >> component->shift_x);
        component->height = (int)((picture->height + (1U << component->shift_y) - 1) >> component->shift_y);
        component->step = (int)place->step * bytes;
        component->stride =
            picture->stride[plane] ? picture->stride[plane] : component->width * component->step;
        component->data = picture->data[plane];
        if (place->offset && component->data)
            component->data += place->offset * bytes;
        component->depth = depth;
        component->low_bits = layout.high_bits && depth > 8 ? 16 - depth : 0;
    }
    return (int)layout.component_count;
}

bool format_is_rgb(uint32_t format)
{
    return layout_of(format).rgb;
}

bool format_has_chroma(uint32_t format)
{
    return !format_is_rgb(format) && format != MOTIONINTERP_FORMAT_GRAY;
}

bool format_has_alpha(uint32_t format)
{
    return layout_of(format).alpha;
}

bool picture_is_opaque(const MotioninterpPicture *picture)
{
    Component components[MAX_COMPONENTS];
    picture_components(picture, components);
    const Component *alpha = &components[3];
    for (int y = 0; y < alpha->height; y++) {
        for (int x = 0; x < alpha->width; x++) {
            /* Deep alpha is often 8-bit alpha, shifted. */
            if (sample_get(alpha, x, y) >> (alpha->depth - 8) < UINT8_MAX)
                return false;
        }
    }
    return true;
}

size_t picture_bytes(const MotioninterpPicture *picture)
{
    size_t total = 0, row_bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(picture, plane, &row_bytes));
         plane++)
        total += rows * row_bytes;
    return total;
}

void picture_close_up(MotioninterpPicture *picture)
{
    uint8_t *next = picture->data[0];
    size_t row_bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(picture, plane, &row_bytes));
         plane++) {
        picture->data[plane] = next;
        picture->stride[plane] = (int64_t)row_bytes;
        next += rows * row_bytes;
    }
}

bool picture_create(MotioninterpPicture *picture)
{
    if (!(picture->data[0] = allocate(picture_bytes(picture), 1)))
        return false;
    picture->memory = MOTIONINTERP_MEMORY_HOST;
    picture_close_up(picture);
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
        const uint32_t plane = layout_of(picture->format).components[i].plane;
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

Orientation orientation_by_exif(int64_t number)
{
    return (Orientation){number >= 5 && number <= 8, number == 2 || number == 3 || number == 6 || number == 7,
                         number == 3 || number == 4 || number == 7 || number == 8};
}

bool orientation_turns(Orientation orientation)
{
    return orientation.transposed || orientation.flip_x || orientation.flip_y;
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
