#include "io/dng/tiff.h"

#include <math.h>

#include "console/report.h"

enum {
    BYTE = 1,
    TEXT,
    SHORT,
    LONG,
    RATIO,
    SIGNED_BYTE,
    ANY,
    SIGNED_SHORT,
    SIGNED_LONG,
    SIGNED_RATIO,
    FLOAT,
    DOUBLE,
    OFFSET
};
enum { ENTRY_BYTES = 12 };

static const uint8_t type_bytes[] = {
    [BYTE] = 1,        [TEXT] = 1,   [SHORT] = 2,        [LONG] = 4,        [RATIO] = 8,
    [SIGNED_BYTE] = 1, [ANY] = 1,    [SIGNED_SHORT] = 2, [SIGNED_LONG] = 4, [SIGNED_RATIO] = 8,
    [FLOAT] = 4,       [DOUBLE] = 8, [OFFSET] = 4};

const uint8_t *tiff_bytes(Tiff *tiff, uint64_t offset, uint64_t size)
{
    const bool is_there = offset <= tiff->size && size <= tiff->size - offset;
    tiff->is_cut_off |= !is_there;
    return is_there ? tiff->bytes + offset : NULL;
}

/* 0 for NULL. */
static uint64_t unsigned_at(const Tiff *tiff, const uint8_t *bytes, int size)
{
    uint64_t value = 0;
    for (int i = 0; bytes && i < size; i++)
        value = value << 8 | bytes[tiff->is_big_endian ? i : size - 1 - i];
    return value;
}

static uint32_t read_at(Tiff *tiff, uint64_t offset, int size)
{
    return (uint32_t)unsigned_at(tiff, tiff_bytes(tiff, offset, (uint64_t)size), size);
}

TiffDirectory tiff_first_directory(Tiff *tiff)
{
    tiff->is_big_endian = read_at(tiff, 0, 1) == 'M';
    return (TiffDirectory){tiff, read_at(tiff, 4, 4)};
}

TiffDirectory tiff_next_directory(TiffDirectory directory)
{
    const uint64_t entries = read_at(directory.tiff, directory.offset, 2);
    return (TiffDirectory){directory.tiff,
                           read_at(directory.tiff, directory.offset + entries * ENTRY_BYTES + 2, 4)};
}

TiffField tiff_field(TiffDirectory directory, uint32_t tag)
{
    Tiff *tiff = directory.tiff;
    const uint64_t entries = read_at(tiff, directory.offset, 2);
    for (uint64_t i = 0; i < entries; i++) {
        const uint64_t entry = directory.offset + i * ENTRY_BYTES + 2;
        if (read_at(tiff, entry, 2) != tag)
            continue;
        const uint32_t type = read_at(tiff, entry + 2, 2), count = read_at(tiff, entry + 4, 4);
        const uint64_t size = type < COUNT(type_bytes) ? (uint64_t)type_bytes[type] * count : 0;
        const uint8_t *values = tiff_bytes(tiff, size <= 4 ? entry + 8 : read_at(tiff, entry + 8, 4), size);
        return (TiffField){tiff, values, type, values && size ? count : 0};
    }
    return (TiffField){0};
}

static double value_at(const Tiff *tiff, const uint8_t *at, uint32_t type)
{
    const union {
        uint64_t bits;
        float as_float;
        double as_double;
    } value = {unsigned_at(tiff, at, type_bytes[type])};
    switch (type) {
    case SIGNED_BYTE:
        return (int8_t)value.bits;
    case SIGNED_SHORT:
        return (int16_t)value.bits;
    case SIGNED_LONG:
        return (int32_t)value.bits;
    case RATIO:
        return (double)unsigned_at(tiff, at, 4) / (double)unsigned_at(tiff, at + 4, 4);
    case SIGNED_RATIO:
        return (double)(int32_t)unsigned_at(tiff, at, 4) / (double)(int32_t)unsigned_at(tiff, at + 4, 4);
    case FLOAT:
        return value.as_float;
    case DOUBLE:
        return value.as_double;
    default:
        return (double)value.bits;
    }
}

double tiff_number(TiffField field, uint32_t index, double otherwise)
{
    if (index >= field.count)
        return otherwise;
    const double value =
        value_at(field.tiff, field.values + (size_t)index * type_bytes[field.type], field.type);
    return isfinite(value) ? value : otherwise;
}

uint32_t tiff_whole(TiffField field, uint32_t index, uint32_t otherwise)
{
    return (uint32_t)fmin(fmax(round(tiff_number(field, index, otherwise)), 0), UINT32_MAX);
}

uint32_t tiff_get(TiffDirectory directory, uint32_t tag, uint32_t otherwise)
{
    return tiff_whole(tiff_field(directory, tag), 0, otherwise);
}
