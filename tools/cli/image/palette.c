#include "image/palette.h"

#include <limits.h>
#include <string.h>

#include "console/report.h"

enum { MAX_SHADES = 1 << 15, SLOT_BITS = 16, SLOTS = 1 << SLOT_BITS, HALF_OPAQUE = 128, DITHER_STEPS = 64 };

/* The pixels of a frame that agree in their upper bits. */
typedef struct Shade {
    uint32_t key, pixels;
    uint64_t sums[3];
    int colour[3];           /* their mean */
    uint8_t nearest, second; /* the two entries between which it is dithered */
} Shade;

/* A run of `order` that becomes one entry. */
typedef struct Box {
    int first, count;
    double mean[3];
    int axis;      /* along which it is widest */
    double spread; /* the sum of squared distances from the mean, along that axis */
} Box;

/* Squared distances of a frame's pixels from their entries. */
typedef struct Misfit {
    double mean;
    int worst;
} Misfit;

struct Palette {
    int colours[PALETTE_COLOURS][3];
    int count;
    Misfit when_made;

    uint8_t mask;          /* the bits that tell shades apart */
    uint16_t slots[SLOTS]; /* a hash table of 1 + the number of a shade */
    Shade shades[MAX_SHADES];
    uint16_t order[MAX_SHADES];
    int shade_count;
};

Palette *palette_create(void)
{
    return allocate(1, sizeof(Palette));
}

static const uint8_t *pixel_at(const MotioninterpPicture *picture, uint32_t x, uint32_t y)
{
    return (const uint8_t *)picture->data[0] + y * picture->stride[0] + 4 * (size_t)x;
}

/* Adds it if it is new. NULL if there is no room. */
static Shade *shade_of(Palette *palette, const uint8_t *pixel)
{
    const uint32_t key =
        (pixel[0] | (uint32_t)pixel[1] << 8 | (uint32_t)pixel[2] << 16) & palette->mask * 0x010101U;
    uint32_t slot = key * 0x9E3779B1U >> (32 - SLOT_BITS);
    while (palette->slots[slot] && palette->shades[palette->slots[slot] - 1].key != key)
        slot = (slot + 1) % SLOTS;
    if (!palette->slots[slot]) {
        if (palette->shade_count == MAX_SHADES)
            return NULL;
        palette->shades[palette->shade_count] = (Shade){key};
        palette->slots[slot] = (uint16_t)++palette->shade_count;
    }
    return &palette->shades[palette->slots[slot] - 1];
}

/* False if there are too many. */
static bool count_shades(Palette *palette, const MotioninterpPicture *picture)
{
    memset(palette->slots, 0, sizeof palette->slots);
    palette->shade_count = 0;
    for (uint32_t y = 0; y < picture->height; y++) {
        for (uint32_t x = 0; x < picture->width; x++) {
            const uint8_t *pixel = pixel_at(picture, x, y);
            if (pixel[3] < HALF_OPAQUE)
                continue;
            Shade *shade = shade_of(palette, pixel);
            if (!shade)
                return false;
            shade->pixels++;
            for (int c = 0; c < 3; c++)
                shade->sums[c] += pixel[c];
        }
    }
    for (Shade *shade = palette->shades; shade < palette->shades + palette->shade_count; shade++) {
        for (int c = 0; c < 3; c++)
            shade->colour[c] = (int)((shade->sums[c] + shade->pixels / 2) / shade->pixels);
    }
    return true;
}

static Box measure_box(const Palette *palette, int first, int count)
{
    double pixels = 0, sums[3] = {0}, squares[3] = {0};
    for (int i = first; i < first + count; i++) {
        const Shade *shade = &palette->shades[palette->order[i]];
        pixels += shade->pixels;
        for (int c = 0; c < 3; c++) {
            sums[c] += (double)shade->pixels * shade->colour[c];
            squares[c] += (double)shade->pixels * shade->colour[c] * shade->colour[c];
        }
    }
    Box box = {first, count};
    for (int c = 0; c < 3; c++) {
        box.mean[c] = sums[c] / pixels;
        const double spread = squares[c] - sums[c] * box.mean[c];
        if (count > 1 && spread > box.spread) {
            box.axis = c;
            box.spread = spread;
        }
    }
    return box;
}

/* Moves the shades below the mean to the front, and returns their number. */
static int partition(Palette *palette, const Box *box)
{
    uint16_t *order = palette->order + box->first;
    int below = 0;
    for (int i = 0; i < box->count; i++) {
        const uint16_t shade = order[i];
        if (palette->shades[shade].colour[box->axis] < box->mean[box->axis]) {
            order[i] = order[below];
            order[below++] = shade;
        }
    }
    return below;
}

/* Always halves the box with the greatest error. A frame of few colours gets them all exactly. */
static void choose_colours(Palette *palette)
{
    for (int i = 0; i < palette->shade_count; i++)
        palette->order[i] = (uint16_t)i;
    Box boxes[PALETTE_COLOURS] = {measure_box(palette, 0, palette->shade_count)};
    for (palette->count = 1; palette->count < PALETTE_COLOURS; palette->count++) {
        Box *widest = boxes;
        for (Box *box = boxes; box < boxes + palette->count; box++)
            widest = box->spread > widest->spread ? box : widest;
        if (widest->spread == 0)
            break;
        const int below = partition(palette, widest);
        boxes[palette->count] = measure_box(palette, widest->first + below, widest->count - below);
        *widest = measure_box(palette, widest->first, below);
    }
    for (int i = 0; i < palette->count; i++) {
        for (int c = 0; c < 3; c++)
            palette->colours[i][c] = (int)(boxes[i].mean[c] + 0.5);
    }
}

/* Sets `*index`, and returns the squared distance. */
static int find_nearest(const Palette *palette, const int colour[3], uint8_t *index)
{
    int least = INT_MAX;
    for (int i = 0; i < palette->count; i++) {
        const int red = colour[0] - palette->colours[i][0], green = colour[1] - palette->colours[i][1],
                  blue = colour[2] - palette->colours[i][2];
        const int candidate = (red * red + green * green + blue * blue) << 8 | i;
        least = candidate < least ? candidate : least;
    }
    *index = (uint8_t)least;
    return least >> 8;
}

/* The second entry is the one that best makes up for the error of the nearest. */
static Misfit match_shades(Palette *palette)
{
    Misfit misfit = {0};
    double pixels = 0;
    for (Shade *shade = palette->shades; shade < palette->shades + palette->shade_count; shade++) {
        const int distance = find_nearest(palette, shade->colour, &shade->nearest);
        int opposite[3];
        for (int c = 0; c < 3; c++)
            opposite[c] = 3 * shade->colour[c] - 2 * palette->colours[shade->nearest][c];
        (void)find_nearest(palette, opposite, &shade->second);
        misfit.mean += (double)distance * shade->pixels;
        misfit.worst = distance > misfit.worst ? distance : misfit.worst;
        pixels += shade->pixels;
    }
    misfit.mean /= pixels;
    return misfit;
}

/* The worst error shows a small thing of a new colour, which the mean does not. */
static bool still_serves(const Palette *palette, Misfit misfit)
{
    if (palette->shade_count <= PALETTE_COLOURS)
        return misfit.worst == 0;
    return misfit.mean <= 1.5 * palette->when_made.mean && misfit.worst <= 3 * palette->when_made.worst;
}

/* Bayer's pattern, which unlike error diffusion stands still from frame to frame. */
static int dither_threshold(uint32_t x, uint32_t y)
{
    uint32_t threshold = 0;
    for (int bit = 0; bit < 3; bit++)
        threshold = threshold << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return (int)threshold;
}

static uint8_t index_of(Palette *palette, const uint8_t *pixel, int threshold)
{
    const Shade *shade = shade_of(palette, pixel);
    const int *nearest = palette->colours[shade->nearest], *second = palette->colours[shade->second];
    int along = 0, length = 0;
    for (int c = 0; c < 3; c++) {
        along += (pixel[c] - nearest[c]) * (second[c] - nearest[c]);
        length += (second[c] - nearest[c]) * (second[c] - nearest[c]);
    }
    return 2 * DITHER_STEPS * along > (2 * threshold + 1) * length ? shade->second : shade->nearest;
}

void palette_apply(Palette *palette, IndexedPicture *to, const MotioninterpPicture *from)
{
    /* Five bits a channel always fit. */
    for (palette->mask = UINT8_MAX; !count_shades(palette, from);)
        palette->mask = (uint8_t)(palette->mask << 1);
    to->has_new_colours =
        palette->shade_count && !(palette->count && still_serves(palette, match_shades(palette)));
    if (to->has_new_colours) {
        choose_colours(palette);
        palette->when_made = match_shades(palette);
    }
    for (int i = 0; i < PALETTE_COLOURS; i++) {
        const int *colour = palette->colours[i];
        to->colours[i] = 0xFF000000U | (uint32_t)(colour[0] << 16 | colour[1] << 8 | colour[2]);
    }
    to->has_transparency = false;
    for (uint32_t y = 0; y < from->height; y++) {
        uint8_t *row = to->indices + (ptrdiff_t)y * to->stride;
        for (uint32_t x = 0; x < from->width; x++) {
            const uint8_t *pixel = pixel_at(from, x, y);
            to->has_transparency |= pixel[3] < HALF_OPAQUE;
            row[x] =
                pixel[3] < HALF_OPAQUE ? TRANSPARENT_INDEX : index_of(palette, pixel, dither_threshold(x, y));
        }
    }
}
