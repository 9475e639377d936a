/* What the files of the DNG reader share. */
#ifndef CLI_IO_DNG_PARTS_H
#define CLI_IO_DNG_PARTS_H

#include "image/info.h"
#include "io/dng/tiff.h"

/* Under their names in the specifications of TIFF, DNG and CinemaDNG. */
enum {
    TAG_NEW_SUBFILE_TYPE = 254,
    TAG_IMAGE_WIDTH = 256,
    TAG_IMAGE_LENGTH = 257,
    TAG_BITS_PER_SAMPLE = 258,
    TAG_COMPRESSION = 259,
    TAG_PHOTOMETRIC_INTERPRETATION = 262,
    TAG_STRIP_OFFSETS = 273,
    TAG_ORIENTATION = 274,
    TAG_SAMPLES_PER_PIXEL = 277,
    TAG_ROWS_PER_STRIP = 278,
    TAG_STRIP_BYTE_COUNTS = 279,
    TAG_TILE_WIDTH = 322,
    TAG_TILE_LENGTH = 323,
    TAG_TILE_OFFSETS = 324,
    TAG_TILE_BYTE_COUNTS = 325,
    TAG_SUB_IFDS = 330,
    TAG_SAMPLE_FORMAT = 339,
    TAG_CFA_REPEAT_PATTERN_DIM = 33421,
    TAG_CFA_PATTERN = 33422,
    TAG_DNG_VERSION = 50706,
    TAG_CFA_PLANE_COLOR = 50710,
    TAG_CFA_LAYOUT = 50711,
    TAG_LINEARIZATION_TABLE = 50712,
    TAG_BLACK_LEVEL_REPEAT_DIM = 50713,
    TAG_BLACK_LEVEL = 50714,
    TAG_BLACK_LEVEL_DELTA_H = 50715,
    TAG_BLACK_LEVEL_DELTA_V = 50716,
    TAG_WHITE_LEVEL = 50717,
    TAG_DEFAULT_CROP_ORIGIN = 50719,
    TAG_DEFAULT_CROP_SIZE = 50720,
    TAG_COLOR_MATRIX_1 = 50721,
    TAG_COLOR_MATRIX_2 = 50722,
    TAG_ANALOG_BALANCE = 50727,
    TAG_AS_SHOT_NEUTRAL = 50728,
    TAG_AS_SHOT_WHITE_XY = 50729,
    TAG_CALIBRATION_ILLUMINANT_1 = 50778,
    TAG_CALIBRATION_ILLUMINANT_2 = 50779,
    TAG_ACTIVE_AREA = 50829,
    TAG_SUB_TILE_BLOCK_SIZE = 50974,
    TAG_ROW_INTERLEAVE_FACTOR = 50975,
    TAG_OPCODE_LIST_1 = 51008,
    TAG_OPCODE_LIST_2 = 51009,
    TAG_OPCODE_LIST_3 = 51022,
    TAG_FRAME_RATE = 51044,
    TAG_COLUMN_INTERLEAVE_FACTOR = 52547,
};

typedef struct DngArea {
    uint32_t left, top, width, height;
} DngArea;

/* samples.c. `raw` is the directory of the mosaic. The first refuses, with the reason, what the second cannot
 * decode into a 16-bit picture of the stored size, without padding. */
bool dng_check_storage(TiffDirectory raw, const char *name);
bool dng_decode(TiffDirectory raw, const char *name, const MotioninterpPicture *stored);

/* levels.c. The black level may differ from sample to sample, and the sensor's is the greatest. The second
 * makes the active area linear, and lifts each sample as if it had that one. */
bool dng_find_levels(TiffDirectory raw, const char *name, DngArea active, Sensor *sensor);
void dng_level_samples(TiffDirectory raw, const Sensor *sensor, const MotioninterpPicture *active);

/* colour.c. The white balance and the matrix, as far as the file has usable ones. `planes` has the colour, 0
 * for red to 2 for blue, of each of the file's three. */
void dng_find_colours(TiffDirectory first, const uint32_t planes[3], Sensor *sensor);

#endif
