/* What a file states about the sensor whose Bayer mosaic it holds. */
#ifndef CLI_IMAGE_SENSOR_H
#define CLI_IMAGE_SENSOR_H

#include <stdbool.h>
#include <stdint.h>

/* Zero means that it is not stated. */
typedef struct Sensor {
    uint32_t pattern; /* MotioninterpBayerPattern */
    uint32_t black_level, white_level;
    float gains[3]; /* the white balance of red, green and blue */
    bool has_matrix;
    float matrix[9];        /* from white-balanced samples to linear sRGB, row by row */
    bool wants_corrections; /* as of the lens's shading, which the program does not make */
    uint32_t found_stride;  /* of padded rows, where only the length of the file told */
} Sensor;

#endif
