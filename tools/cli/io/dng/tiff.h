/* The directories and fields of a TIFF file in memory. Nothing here reads beyond its end. */
#ifndef CLI_IO_DNG_TIFF_H
#define CLI_IO_DNG_TIFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Tiff {
    const uint8_t *bytes;
    size_t size;
    bool is_big_endian;
    bool is_cut_off; /* something that was asked for lay beyond the end */
} Tiff;

typedef struct TiffDirectory {
    Tiff *tiff;
    uint32_t offset;
} TiffDirectory;

typedef struct TiffField {
    const Tiff *tiff;
    const uint8_t *values;
    uint32_t type;
    uint32_t count; /* 0 if the field is absent */
} TiffField;

/* NULL unless all `size` bytes are there. */
const uint8_t *tiff_bytes(Tiff *tiff, uint64_t offset, uint64_t size);

/* Also finds the byte order. */
TiffDirectory tiff_first_directory(Tiff *tiff);
/* Its offset is 0 after the last. */
TiffDirectory tiff_next_directory(TiffDirectory directory);

TiffField tiff_field(TiffDirectory directory, uint32_t tag);
/* A value of any numeric type. `otherwise` stands for one that is absent or not finite. */
double tiff_number(TiffField field, uint32_t index, double otherwise);
/* The same, rounded and brought into the range of the result. */
uint32_t tiff_whole(TiffField field, uint32_t index, uint32_t otherwise);
/* The first value of a field. */
uint32_t tiff_get(TiffDirectory directory, uint32_t tag, uint32_t otherwise);

#endif
