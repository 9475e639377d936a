#include "io/dng/lossless_jpeg.h"

enum { FRAME = 0xc3, TABLES = 0xc4, RESTART = 0xd0, START = 0xd8, SCAN = 0xda, RESTART_INTERVAL = 0xdd };
enum { MOST_COMPONENTS = 4, MOST_TABLES = 4, LONGEST_CODE = 16, QUICK_BITS = 8 };

/* Codes of one length are consecutive, and those of the next follow them. */
typedef struct Huffman {
    const uint8_t *symbols;
    uint32_t ends[LONGEST_CODE + 1];  /* after the last code of each length, at the top of 16 bits */
    int firsts[LONGEST_CODE + 1];     /* what to add to a code of each length to find its symbol */
    uint8_t lengths[1 << QUICK_BITS]; /* the least that a code with these first bits can have */
} Huffman;

typedef struct Jpeg {
    const uint8_t *at, *end;
    uint64_t bits; /* the next are the highest */
    int held;      /* how many of them are read; negative once more were used than there are */
    Huffman tables[MOST_TABLES];
    const Huffman *table_of[MOST_COMPONENTS];
    int precision, predictor, point_shift;
    size_t width, height, components, restart_interval;
} Jpeg;

static size_t two_bytes(const uint8_t *at)
{
    return (size_t)at[0] << 8 | at[1];
}

/* Returns the bytes that it took, or 0. */
static size_t read_table(Jpeg *jpeg, const uint8_t *at, size_t size)
{
    if (size <= LONGEST_CODE || at[0] >= MOST_TABLES)
        return 0;
    Huffman *table = &jpeg->tables[at[0]];
    table->symbols = at + 1 + LONGEST_CODE;
    int symbols = 0, code = 0;
    for (int length = 1; length <= LONGEST_CODE; length++, code *= 2) {
        table->firsts[length] = symbols - code;
        symbols += at[length];
        code += at[length];
        table->ends[length] = (uint32_t)code << (LONGEST_CODE - length);
    }
    for (uint32_t bits = 0, length = 1; bits < 1 << QUICK_BITS; bits++) {
        while (length < LONGEST_CODE && bits << (LONGEST_CODE - QUICK_BITS) >= table->ends[length])
            length++;
        table->lengths[bits] = (uint8_t)length;
    }
    const size_t taken = 1 + LONGEST_CODE + (size_t)symbols;
    return taken <= size ? taken : 0;
}

static bool read_tables(Jpeg *jpeg, const uint8_t *at, size_t size)
{
    for (size_t taken; size; at += taken, size -= taken) {
        if (!(taken = read_table(jpeg, at, size)))
            return false;
    }
    return true;
}

static bool read_frame(Jpeg *jpeg, const uint8_t *at, size_t size)
{
    if (size < 6 || at[5] > MOST_COMPONENTS || size < 6 + 3 * (size_t)at[5])
        return false;
    jpeg->precision = at[0];
    jpeg->height = two_bytes(at + 1);
    jpeg->width = two_bytes(at + 3);
    jpeg->components = at[5];
    for (size_t c = 0; c < jpeg->components; c++) {
        if (at[7 + 3 * c] != 0x11)
            return false;
    }
    return true;
}

static bool read_scan(Jpeg *jpeg, const uint8_t *at, size_t size)
{
    if (size < 4 + 2 * jpeg->components || at[0] != jpeg->components)
        return false;
    for (size_t c = 0; c < jpeg->components; c++) {
        jpeg->table_of[c] = &jpeg->tables[(at[2 + 2 * c] >> 4) % MOST_TABLES];
        if (!jpeg->table_of[c]->symbols)
            return false;
    }
    jpeg->predictor = at[1 + 2 * jpeg->components];
    jpeg->point_shift = at[3 + 2 * jpeg->components] & 15;
    return jpeg->predictor >= 1 && jpeg->predictor <= 7 && jpeg->point_shift < jpeg->precision &&
           jpeg->precision <= 16;
}

/* Up to the coded samples. */
static bool read_headers(Jpeg *jpeg)
{
    while (jpeg->end - jpeg->at >= 4 && jpeg->at[0] == 0xff) {
        const int marker = jpeg->at[1];
        if (marker == 0xff || marker == START) {
            jpeg->at += marker == START ? 2 : 1;
            continue;
        }
        const uint8_t *body = jpeg->at + 4;
        const size_t size = two_bytes(jpeg->at + 2) - 2;
        if (size > (size_t)(jpeg->end - body))
            return false;
        jpeg->at = body + size;
        if (marker == SCAN)
            return read_scan(jpeg, body, size);
        if (marker == RESTART_INTERVAL && size == 2)
            jpeg->restart_interval = two_bytes(body);
        if ((marker == TABLES && !read_tables(jpeg, body, size)) ||
            (marker == FRAME && !read_frame(jpeg, body, size)))
            return false;
    }
    return false;
}

/* A zero follows each coded byte of 0xff; anything else makes it a marker, before which this stops. */
static void refill(Jpeg *jpeg)
{
    for (; jpeg->held <= 56 && jpeg->at < jpeg->end; jpeg->held += 8) {
        const uint64_t byte = *jpeg->at;
        if (byte == 0xff && (jpeg->end - jpeg->at < 2 || jpeg->at[1]))
            return;
        jpeg->at += byte == 0xff ? 2 : 1;
        jpeg->bits |= byte << (56 - jpeg->held);
    }
}

static int take_bits(Jpeg *jpeg, int count)
{
    const int value = (int)(jpeg->bits >> 32 >> (32 - count));
    jpeg->bits <<= count;
    jpeg->held -= count;
    return value;
}

static bool read_difference(Jpeg *jpeg, const Huffman *table, int *difference)
{
    if (jpeg->held < 2 * LONGEST_CODE)
        refill(jpeg);
    int length = table->lengths[jpeg->bits >> (64 - QUICK_BITS)];
    while (jpeg->bits >> (64 - LONGEST_CODE) >= table->ends[length]) {
        if (++length > LONGEST_CODE)
            return false;
    }
    const int size = table->symbols[table->firsts[length] + take_bits(jpeg, length)];
    if (size >= 16) {
        *difference = 1 << 15;
    } else {
        const int bits = take_bits(jpeg, size);
        *difference = bits < 1 << size >> 1 ? bits - (1 << size) + 1 : bits;
    }
    return size <= 16 && jpeg->held >= 0;
}

static int predict(int predictor, int left, int above, int corner)
{
    switch (predictor) {
    case 1:
        return left;
    case 2:
        return above;
    case 3:
        return corner;
    case 4:
        return left + above - corner;
    case 5:
        return left + ((above - corner) >> 1);
    case 6:
        return above + ((left - corner) >> 1);
    default:
        return (left + above) >> 1;
    }
}

/* `above` is NULL for the first row, and after a restart. */
static bool decode_row(Jpeg *jpeg, uint16_t *row, const uint16_t *above, size_t count)
{
    const size_t step = jpeg->components;
    const int middle = 1 << (jpeg->precision - jpeg->point_shift - 1);
    for (size_t i = 0, c = 0; i < count; i++, c = c + 1 < step ? c + 1 : 0) {
        int difference;
        if (!read_difference(jpeg, jpeg->table_of[c], &difference))
            return false;
        const int predicted = i < step ? (above ? above[i] : middle)
                              : above  ? predict(jpeg->predictor, row[i - step], above[i], above[i - step])
                                       : row[i - step];
        row[i] = (uint16_t)(predicted + difference);
    }
    return true;
}

static bool restart(Jpeg *jpeg)
{
    refill(jpeg);
    while (jpeg->end - jpeg->at > 2 && jpeg->at[1] == 0xff)
        jpeg->at++;
    if (jpeg->end - jpeg->at < 2 || jpeg->at[0] != 0xff || (jpeg->at[1] & ~7) != RESTART)
        return false;
    jpeg->at += 2;
    jpeg->bits = 0;
    jpeg->held = 0;
    return true;
}

bool lossless_jpeg_decode(const uint8_t *bytes, size_t size, uint16_t *samples, size_t count)
{
    Jpeg jpeg = {bytes, bytes + size};
    if (!read_headers(&jpeg))
        return false;
    const size_t pitch = jpeg.width * jpeg.components;
    if (!pitch || pitch * jpeg.height < count || jpeg.restart_interval % jpeg.width)
        return false;
    const size_t period = jpeg.restart_interval ? jpeg.restart_interval / jpeg.width : jpeg.height;
    for (size_t y = 0; y * pitch < count; y++) {
        uint16_t *row = samples + y * pitch;
        const size_t left = count - y * pitch;
        if ((y && y % period == 0 && !restart(&jpeg)) ||
            !decode_row(&jpeg, row, y % period ? row - pitch : NULL, left < pitch ? left : pitch))
            return false;
    }
    for (size_t i = 0; jpeg.point_shift && i < count; i++)
        samples[i] = (uint16_t)(samples[i] << jpeg.point_shift);
    return true;
}
