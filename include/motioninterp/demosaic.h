/**
 * Demosaic: from a Bayer sensor's raw samples to RGB, in one pass.
 *
 * The result is a picture like any other: in device memory it can go straight into
 * motioninterp_interpolator_push(). All memory is allocated at creation. Threads: as for the context.
 * Messages: motioninterp_context_error().
 */
#ifndef MOTIONINTERP_DEMOSAIC_H
#define MOTIONINTERP_DEMOSAIC_H

#include <motioninterp/picture.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpDemosaic MotioninterpDemosaic;

/** The colours of the mosaic's top left 2x2 samples, row by row. A wrong guess spoils every pixel, so
 *  there is no default. */
typedef enum MotioninterpBayerPattern {
    MOTIONINTERP_BAYER_RGGB = 1,
    MOTIONINTERP_BAYER_GRBG = 2,
    MOTIONINTERP_BAYER_GBRG = 3,
    MOTIONINTERP_BAYER_BGGR = 4,
} MotioninterpBayerPattern;

typedef enum MotioninterpDemosaicMethod {
    MOTIONINTERP_DEMOSAIC_HQ = 0,       /**< Follows edges; by far the least false colour. */
    MOTIONINTERP_DEMOSAIC_BILINEAR = 1, /**< The mean of the nearest samples of each colour. */
    MOTIONINTERP_DEMOSAIC_MHC = 2,      /**< The 5x5 filters of Malvar, He and Cutler. */
} MotioninterpDemosaicMethod;

/** How the mosaic's samples lie in memory. Since 1.1. */
typedef enum MotioninterpPacking {
    /** As in any grey picture: a byte each at depth 8, else two with the value in the low bits. */
    MOTIONINTERP_PACKING_LOW_BITS = 0,
    /** Two bytes each, with the value in the high bits; the others are ignored. Depths 9 to 16. */
    MOTIONINTERP_PACKING_HIGH_BITS = 1,
    /** MIPI CSI-2's RAW10 at depth 10 (4 samples in 5 bytes) and RAW12 at depth 12 (2 in 3). The mosaic is
     *  passed as a picture of those bytes: its depth is 8, and its width MOTIONINTERP_MIPI_ROW_BYTES(), which
     *  must not exceed MOTIONINTERP_MAX_SIDE. */
    MOTIONINTERP_PACKING_MIPI = 2,
} MotioninterpPacking;

/** The bytes of a row of RAW10 or RAW12 without padding. Its last group of samples is always whole. */
#define MOTIONINTERP_MIPI_ROW_BYTES(width, depth) \
    ((depth) == 10 ? ((width) + 3) / 4 * 5 : ((width) + 1) / 2 * 3)

/** How the result's samples stand for light. Since 1.1. */
typedef enum MotioninterpCurve {
    MOTIONINTERP_CURVE_LINEAR = 0, /**< As the mosaic's do. A sensor's are linear, which looks dark. */
    MOTIONINTERP_CURVE_SRGB = 1,   /**< Linear samples are encoded as in IEC 61966-2-1, for a screen. */
} MotioninterpCurve;

typedef struct MotioninterpDemosaicOptions {
    uint32_t struct_size;
    uint32_t width;   /**< Pixels, 2..MOTIONINTERP_MAX_SIDE; may be odd. */
    uint32_t height;  /**< Pixels, 2..MOTIONINTERP_MAX_SIDE; may be odd. */
    uint32_t depth;   /**< Of the mosaic, 8..16; 0 means 8. Greater samples count as 2^depth - 1. */
    uint32_t pattern; /**< MotioninterpBayerPattern; required. */
    uint32_t method;  /**< MotioninterpDemosaicMethod. */
    /** MOTIONINTERP_FORMAT_RGB, BGR, RGBA, BGRA or RGB_PLANAR; 0 means RGB. Alpha is written as opaque. */
    uint32_t output_format;
    /** 8..16; 0 means `depth`. Full scale maps to full scale, rounded to the nearest. */
    uint32_t output_depth;
    uint32_t packing; /**< MotioninterpPacking. Since 1.1. */
    uint32_t curve;   /**< MotioninterpCurve. It comes last, after any matrix. Since 1.1. */
} MotioninterpDemosaicOptions;
#define MOTIONINTERP_DEMOSAIC_OPTIONS(...)                              \
    {                                                                   \
        .struct_size = sizeof(MotioninterpDemosaicOptions), __VA_ARGS__ \
    }

/** The greatest white-balance gain. The least is its reciprocal. */
#define MOTIONINTERP_MAX_GAIN 256

/**
 * What to do to each sample before the colours are interpolated. With M = 2^depth - 1, sample s becomes
 * (s - black_level) * gain * M / (white_level - black_level), rounded and clipped to 0..M. The factor is
 * taken in steps of 1/65536. All zero leaves the samples as they are.
 */
typedef struct MotioninterpSensorLevels {
    uint32_t struct_size;
    uint32_t black_level; /**< The sample value of no light; below `white_level`. */
    uint32_t white_level; /**< The sample value at which the sensor clips, up to M; 0 means M. */
    float red_gain;       /**< 1 / MOTIONINTERP_MAX_GAIN to MOTIONINTERP_MAX_GAIN; 0 means 1. */
    float green_gain;     /**< Likewise. */
    float blue_gain;      /**< Likewise. */
} MotioninterpSensorLevels;
#define MOTIONINTERP_SENSOR_LEVELS(...)                              \
    {                                                                \
        .struct_size = sizeof(MotioninterpSensorLevels), __VA_ARGS__ \
    }

/**
 * Create a demosaic job for mosaics of one size, depth and pattern. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE with `*demosaic` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_demosaic_create(MotioninterpContext *context,
                                                                 const MotioninterpDemosaicOptions *options,
                                                                 MotioninterpDemosaic **demosaic);

/** Wait for the job's work and free it. */
MOTIONINTERP_API void motioninterp_demosaic_destroy(MotioninterpDemosaic *demosaic);

/**
 * Set the black level and white balance of the runs that follow; those already queued keep theirs. It
 * neither waits nor allocates, so it may be called for every frame. `levels` is only borrowed; NULL
 * restores the default, which leaves the samples as they are.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with the earlier levels still in force.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_demosaic_set_levels(MotioninterpDemosaic *demosaic,
                                                                     const MotioninterpSensorLevels *levels);

/**
 * Set the colour matrix of the runs that follow; those already queued keep theirs. It acts on the
 * interpolated pixels, which the levels have white-balanced, and its results are clipped to full scale. It
 * neither waits nor allocates. Since 1.1.
 *
 * @param matrix  Nine factors, only borrowed, or NULL for none. The first three make the result's red from
 *                the sensor's red, green and blue, the next its green, the last its blue, whatever the
 *                `output_format`. They are taken in steps of 1/4096, and the magnitudes in a row must add up
 *                to less than 8. Grey stays exactly as it is if each row adds up to 1.
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with the earlier matrix still in force.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_demosaic_set_matrix(MotioninterpDemosaic *demosaic,
                                                                     const float *matrix);

/**
 * Demosaic one frame. Every pixel of `result` is written, and all backends give the same bits.
 *
 * The pictures may be in any memory, and must not overlap. MotioninterpMemory says when each is the
 * caller's again: with device or pinned pictures the call only queues the work.
 *
 * @param mosaic  MOTIONINTERP_FORMAT_GRAY, of the size and depth given at creation; but see
 *                MOTIONINTERP_PACKING_MIPI.
 * @param result  Of the size given at creation, `output_format` and `output_depth`.
 * @return MOTIONINTERP_OK; ERR_FORMAT or ERR_ARGUMENT with `result` untouched; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_demosaic_run(MotioninterpDemosaic *demosaic,
                                                              const MotioninterpPicture *mosaic,
                                                              const MotioninterpPicture *result);

#ifdef __cplusplus
}
#endif

#endif
