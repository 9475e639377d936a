/* The stored samples of a DNG: strips or tiles, which are plain, packed or lossless JPEG. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "console/report.h"
#include "io/dng/lossless_jpeg.h"
#include "io/dng/parts.h"

enum { UNCOMPRESSED = 1, JPEG = 7, DEFLATE = 8, LOSSY_JPEG = 34892, JPEG_XL = 52546 };

/* A strip is a tile of the whole width, but the last is not padded. */
typedef struct Tiling {
    bool has_strips;
    uint32_t width, height;
    TiffField offsets, sizes;
    uint32_t bits, compression;
} Tiling;

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static Tiling tiling_of(TiffDirectory raw)
{
    const uint32_t height = tiff_get(raw, TAG_IMAGE_LENGTH, 0);
    const bool has_strips = !tiff_field(raw, TAG_TILE_OFFSETS).count;
    return (Tiling){has_strips,
                    tiff_get(raw, has_strips ? TAG_IMAGE_WIDTH : TAG_TILE_WIDTH, 0),
                    has_strips ? least(tiff_get(raw, TAG_ROWS_PER_STRIP, height), height)
                               : tiff_get(raw, TAG_TILE_LENGTH, 0),
                    tiff_field(raw, has_strips ? TAG_STRIP_OFFSETS : TAG_TILE_OFFSETS),
                    tiff_field(raw, has_strips ? TAG_STRIP_BYTE_COUNTS : TAG_TILE_BYTE_COUNTS),
                    tiff_get(raw, TAG_BITS_PER_SAMPLE, 0),
                    tiff_get(raw, TAG_COMPRESSION, UNCOMPRESSED)};
}

static const char *unknown_storage(TiffDirectory raw, const Tiling *tiling)
{
    const TiffField block = tiff_field(raw, TAG_SUB_TILE_BLOCK_SIZE);
    if (tiff_get(raw, TAG_SAMPLE_FORMAT, 1) != 1 || tiling->bits > 16)
        return "floating-point samples or more than 16 bits";
    if (tiling->compression != UNCOMPRESSED && tiling->compression != JPEG)
        return tiling->compression == DEFLATE      ? "Deflate compression"
               : tiling->compression == LOSSY_JPEG ? "lossy JPEG compression"
               : tiling->compression == JPEG_XL    ? "JPEG XL compression"
                                                   : "an unknown compression";
    if (tiff_get(raw, TAG_SAMPLES_PER_PIXEL, 1) != 1 || tiff_get(raw, TAG_ROW_INTERLEAVE_FACTOR, 1) != 1 ||
        tiff_get(raw, TAG_COLUMN_INTERLEAVE_FACTOR, 1) != 1 || tiff_whole(block, 0, 1) != 1 ||
        tiff_whole(block, 1, 1) != 1)
        return "interleaved samples";
    return NULL;
}

bool dng_check_storage(TiffDirectory raw, const char *name)
{
    const Tiling tiling = tiling_of(raw);
    const char *unknown = unknown_storage(raw, &tiling);
    if (unknown)
        return fail("%s has %s; a DNG must hold integers of up to 16 bits, uncompressed or as lossless JPEG",
                    name, unknown);
    /* No sample takes less than a bit, so a short file cannot claim much memory or time. */
    const double width = tiff_get(raw, TAG_IMAGE_WIDTH, 0), height = tiff_get(raw, TAG_IMAGE_LENGTH, 0);
    const double covered =
        ceil(width / tiling.width) * tiling.width * ceil(height / tiling.height) * tiling.height;
    return (tiling.bits && covered <= 8.0 * (double)raw.tiff->size) ||
           fail("%s is cut off or damaged: it does not hold a picture of %.0fx%.0f", name, width, height);
}

/* Other depths than 8 and 16 have their highest bit first, whatever the file's byte order. */
static void unpack_row(const uint8_t *from, uint32_t bits, bool is_big_endian, uint16_t *to, size_t count)
{
    if (bits == 16 && !is_big_endian) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    uint32_t reservoir = 0, held = 0;
    for (size_t i = 0; i < count; i++) {
        for (; held < bits; held += 8)
            reservoir = reservoir << 8 | *from++;
        held -= bits;
        to[i] = (uint16_t)(reservoir >> held & ((1U << bits) - 1));
    }
}

static bool decode_tile(Tiff *tiff, const Tiling *tiling, uint32_t index, uint32_t rows, uint16_t *samples)
{
    const size_t width = tiling->width, row_bytes = (width * tiling->bits + 7) / 8;
    const size_t size = tiling->compression == JPEG ? tiff_whole(tiling->sizes, index, 0) : row_bytes * rows;
    const uint8_t *bytes = tiff_bytes(tiff, tiff_whole(tiling->offsets, index, 0), size);
    if (!bytes || index >= tiling->offsets.count)
        return false;
    if (tiling->compression == JPEG)
        return lossless_jpeg_decode(bytes, size, samples, width * rows);
    for (size_t y = 0; y < rows; y++)
        unpack_row(bytes + y * row_bytes, tiling->bits, tiff->is_big_endian, samples + y * width, width);
    return true;
}

static bool decode_tiles(Tiff *tiff, const Tiling *tiling, uint16_t *tile, const MotioninterpPicture *stored)
{
    uint32_t index = 0;
    for (uint64_t top = 0; top < stored->height; top += tiling->height) {
        const uint32_t rows = least(tiling->height, stored->height - (uint32_t)top);
        for (uint64_t left = 0; left < stored->width; left += tiling->width) {
            uint16_t *to = (uint16_t *)stored->data[0] + top * stored->width + left;
            if (!decode_tile(tiff, tiling, index++, rows, tiling->has_strips ? to : tile))
                return false;
            for (size_t y = 0; !tiling->has_strips && y < rows; y++)
                memcpy(to + y * stored->width, tile + y * tiling->width,
                       least(tiling->width, stored->width - (uint32_t)left) * sizeof *tile);
        }
    }
    return true;
}

bool dng_decode(TiffDirectory raw, const char *name, const MotioninterpPicture *stored)
{
    const Tiling tiling = tiling_of(raw);
    uint16_t *tile = allocate(tiling.has_strips ? 1 : (size_t)tiling.width * tiling.height, sizeof *tile);
    if (!tile)
        return false;
    const bool decoded = decode_tiles(raw.tiff, &tiling, tile, stored);
    free(tile);
    return decoded || fail("%s is %s", name,
                           raw.tiff->is_cut_off         ? "cut off"
                           : tiling.compression == JPEG ? "damaged, or its JPEG is not of the lossless kind"
                                                        : "damaged");
}
