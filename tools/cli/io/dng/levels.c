/* A DNG's linearisation, and its black and white levels. */
#include <math.h>

#include "console/report.h"
#include "io/dng/parts.h"

/* As in Adobe's own software. */
enum { LONGEST_REPEAT = 8 };

/* A sample's black level is a repeating pattern, plus a value for its column and one for its row. */
typedef struct Black {
    uint32_t rows, columns;
    TiffField pattern, by_column, by_row;
} Black;

static Black black_of(TiffDirectory raw)
{
    const TiffField repeat = tiff_field(raw, TAG_BLACK_LEVEL_REPEAT_DIM);
    return (Black){tiff_whole(repeat, 0, 1), tiff_whole(repeat, 1, 1), tiff_field(raw, TAG_BLACK_LEVEL),
                   tiff_field(raw, TAG_BLACK_LEVEL_DELTA_H), tiff_field(raw, TAG_BLACK_LEVEL_DELTA_V)};
}

/* Without the value for the row. Some cameras give one level for the whole of a larger pattern. */
static double black_at(const Black *black, uint32_t x, uint32_t y)
{
    const uint32_t place = y % black->rows * black->columns + x % black->columns;
    return tiff_number(black->pattern, place < black->pattern.count ? place : 0, 0) +
           tiff_number(black->by_column, x, 0);
}

static double greatest_black(const Black *black, DngArea active)
{
    double greatest = 0;
    for (uint32_t phase = 0; phase < black->rows; phase++) {
        double across = -INFINITY, down = -INFINITY;
        for (uint32_t x = 0; x < active.width; x++)
            across = fmax(across, black_at(black, x, phase));
        for (uint32_t y = phase; y < active.height; y += black->rows)
            down = fmax(down, tiff_number(black->by_row, y, 0));
        greatest = fmax(greatest, across + down);
    }
    return round(greatest);
}

bool dng_find_levels(TiffDirectory raw, const char *name, DngArea active, Sensor *sensor)
{
    const Black black = black_of(raw);
    if (black.rows < 1 || black.rows > LONGEST_REPEAT || black.columns < 1 || black.columns > LONGEST_REPEAT)
        return fail("%s has black levels that repeat every %ux%u samples, but 1 to %d are possible", name,
                    black.columns, black.rows, LONGEST_REPEAT);
    const TiffField table = tiff_field(raw, TAG_LINEARIZATION_TABLE);
    const uint32_t full =
        tiff_whole(table, table.count - 1, (1U << tiff_get(raw, TAG_BITS_PER_SAMPLE, 0)) - 1);
    sensor->white_level = (uint32_t)fmin(tiff_get(raw, TAG_WHITE_LEVEL, full), UINT16_MAX);
    sensor->black_level = (uint32_t)fmin(greatest_black(&black, active), UINT16_MAX);
    return sensor->black_level < sensor->white_level ||
           fail("%s is damaged: its black level %u is not below its white level %u", name,
                sensor->black_level, sensor->white_level);
}

static uint16_t *row_of(const MotioninterpPicture *picture, uint32_t y)
{
    return (uint16_t *)((uint8_t *)picture->data[0] + y * picture->stride[0]);
}

static void linearise(TiffField table, const MotioninterpPicture *active)
{
    uint16_t linear[UINT16_MAX + 1];
    for (uint32_t i = 0; i <= UINT16_MAX; i++)
        linear[i] = i < table.count ? (uint16_t)tiff_whole(table, i, 0) : linear[i - 1];
    for (uint32_t y = 0; y < active->height; y++) {
        uint16_t *row = row_of(active, y);
        for (uint32_t x = 0; x < active->width; x++)
            row[x] = linear[row[x]];
    }
}

/* Levels may be fractions, and only their sum is to be rounded. */
static int sixteenths(double level)
{
    return (int)lround(16 * fmax(fmin(level, UINT16_MAX), -UINT16_MAX));
}

static void lift(const Black *black, uint32_t level, const MotioninterpPicture *active)
{
    int lifts[MOTIONINTERP_MAX_SIDE];
    for (uint32_t phase = 0; phase < black->rows; phase++) {
        for (uint32_t x = 0; x < active->width; x++)
            lifts[x] = sixteenths(level - black_at(black, x, phase)) + 8;
        for (uint32_t y = phase; y < active->height; y += black->rows) {
            uint16_t *row = row_of(active, y);
            const int of_row = sixteenths(tiff_number(black->by_row, y, 0));
            for (uint32_t x = 0; x < active->width; x++) {
                const int lifted = row[x] + ((lifts[x] - of_row) >> 4);
                row[x] = (uint16_t)(lifted < 0 ? 0 : lifted > UINT16_MAX ? UINT16_MAX : lifted);
            }
        }
    }
}

void dng_level_samples(TiffDirectory raw, const Sensor *sensor, const MotioninterpPicture *active)
{
    const TiffField table = tiff_field(raw, TAG_LINEARIZATION_TABLE);
    if (table.count)
        linearise(table, active);
    const Black black = black_of(raw);
    if (black.pattern.count > 1 || black.by_column.count || black.by_row.count)
        lift(&black, sensor->black_level, active);
}
