/**
 * Block motion search for encoders and vision: exhaustive search, skip checks and intra mode search.
 *
 * Two pictures in, one vector per 16x16 block out:
 *
 *     MotioninterpSearchOptions options = MOTIONINTERP_SEARCH_OPTIONS(.width = width, .height = height);
 *     motioninterp_search_create(context, &options, &search);
 *     MotioninterpSearchRequest request =
 *         MOTIONINTERP_SEARCH_REQUEST(.source = &current, .reference = &previous, .vectors = vectors);
 *     motioninterp_search_run(search, &request);
 *
 * All backends give the same bits; docs/search-definition.md defines them.
 */
#ifndef MOTIONINTERP_SEARCH_H
#define MOTIONINTERP_SEARCH_H

#include <motioninterp/picture.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpSearch MotioninterpSearch;

/** The greatest `range_x` and `range_y`, in pixels. Predictors reach further. */
#define MOTIONINTERP_SEARCH_MAX_RANGE 32
/** The slots of each macroblock in `predictors`, `skip_vectors` and `skip_distortions`, however few are in
 *  use. Buffers that were sized for Intel's two-reference kernel, which has 4, are too short. */
#define MOTIONINTERP_SEARCH_SLOTS 8
/** Asks for 0 in `range_x`, `range_y` and `skip_weight`, where a plain 0 means the default. */
#define MOTIONINTERP_SEARCH_ZERO 0x10000
/** In `predictor_count` and `skip_count`: each macroblock has its own number, in `counts`. */
#define MOTIONINTERP_SEARCH_PER_MACROBLOCK 0x20000
/** The distortion of what was not computed. Computed ones saturate at this value too. */
#define MOTIONINTERP_SEARCH_NO_DISTORTION 65535
/** The intra mode of what was not computed. */
#define MOTIONINTERP_SEARCH_NO_MODE 255

/** A step between vectors. */
typedef enum MotioninterpSearchUnit {
    MOTIONINTERP_SEARCH_QUARTER_PIXEL = 0,
    MOTIONINTERP_SEARCH_HALF_PIXEL = 1,
    MOTIONINTERP_SEARCH_WHOLE_PIXEL = 2,
    MOTIONINTERP_SEARCH_TWO_PIXELS = 3, /**< For `cost_precision` only. */
} MotioninterpSearchUnit;

/** How the difference between a block and its prediction is measured. */
typedef enum MotioninterpSearchMetric {
    MOTIONINTERP_SEARCH_SAD = 0,      /**< The sum of absolute differences. By far the fastest. */
    MOTIONINTERP_SEARCH_HAAR = 1,     /**< The same after a 4x4 Haar transform. */
    MOTIONINTERP_SEARCH_HADAMARD = 2, /**< The same after a 4x4 Hadamard transform, halved: SATD. */
} MotioninterpSearchMetric;

/** How much a vector is charged for its distance from the macroblock's first predictor. */
typedef enum MotioninterpSearchPenalty {
    MOTIONINTERP_SEARCH_PENALTY_NONE = 0,
    MOTIONINTERP_SEARCH_PENALTY_LOW = 1,
    MOTIONINTERP_SEARCH_PENALTY_NORMAL = 2,
    MOTIONINTERP_SEARCH_PENALTY_HIGH = 3,
} MotioninterpSearchPenalty;

/** The order of the blocks in `vectors`, `distortions` and `costs`. The two agree for 16x16 blocks. */
typedef enum MotioninterpSearchLayout {
    MOTIONINTERP_SEARCH_BY_MACROBLOCK = 0, /**< Each macroblock's blocks together, in raster order. */
    MOTIONINTERP_SEARCH_RASTER = 1,        /**< Raster order over the region's whole grid of blocks. */
} MotioninterpSearchLayout;

/** What a block of a two-reference skip check is predicted from. 0 counts as forward. */
typedef enum MotioninterpSkipDirection {
    MOTIONINTERP_SKIP_FORWARD = 1,
    MOTIONINTERP_SKIP_BACKWARD = 2,
    MOTIONINTERP_SKIP_BOTH = 3,
} MotioninterpSkipDirection;

/** Quarter pixels, from source to reference: content one pixel further right in the reference is (4, 0). */
typedef struct MotioninterpVector {
    int16_t x, y;
} MotioninterpVector;

/** The slots in use in one macroblock. Values outside 0..8 are clamped. */
typedef struct MotioninterpSearchCounts {
    int16_t predictors, skip_candidates;
} MotioninterpSearchCounts;

/** The best intra modes of one macroblock, its blocks in raster order. */
typedef struct MotioninterpIntraModes {
    uint8_t luma16;    /**< 0 vertical, 1 horizontal, 2 DC, 4 plane (which H.264 codes as 3). */
    uint8_t luma8[4];  /**< 0..8, numbered as in H.264. */
    uint8_t luma4[16]; /**< 0..8, numbered as in H.264. */
    uint8_t chroma;    /**< 0 DC, 1 horizontal, 2 vertical, 3 plane. */
} MotioninterpIntraModes;

/** The distortions of those modes, each summed over the macroblock. */
typedef struct MotioninterpIntraDistortions {
    uint16_t luma16, luma8, luma4, chroma;
} MotioninterpIntraDistortions;

typedef struct MotioninterpSearchOptions {
    uint32_t struct_size;
    uint32_t width;  /**< Of every picture: pixels, 1..MOTIONINTERP_MAX_SIDE. Required. */
    uint32_t height; /**< Likewise. */
} MotioninterpSearchOptions;
#define MOTIONINTERP_SEARCH_OPTIONS(...)                              \
    {                                                                 \
        .struct_size = sizeof(MotioninterpSearchOptions), __VA_ARGS__ \
    }

/**
 * One run. The outputs that are not NULL say what is done, and every element of each is written. Outputs
 * must not overlap each other or an input.
 *
 * Pictures have 8 bits and the job's size, in any YUV format, NV12 or grey; only `intra_chroma` looks beyond
 * luma. Reads outside a picture repeat its edge.
 *
 * The region is cut into 16x16 macroblocks, partial ones included. Below, `m` is a macroblock's number in
 * raster order, `k` a slot and `i` a block within the macroblock. motioninterp_search_grid() counts them.
 */
typedef struct MotioninterpSearchRequest {
    uint32_t struct_size;
    uint32_t metric;                      /**< MotioninterpSearchMetric, for all three operations. */
    const MotioninterpPicture *source;    /**< The picture whose blocks are predicted. */
    const MotioninterpPicture *reference; /**< The picture that is searched. */

    /* Motion search. The outputs have one element per block, in the order of `layout`. */
    MotioninterpVector *vectors; /**< Output. (0, 0) in a macroblock with a predictor count of 0. */
    uint16_t *distortions;       /**< Output: the metric at that vector. */
    uint16_t *costs;             /**< Output: distortion plus penalty, which the search minimises. */
    uint32_t block_size;         /**< Pixels: 16, 8 or 4; 0 means 16. */
    uint32_t precision;          /**< MotioninterpSearchUnit: quarter, half or whole pixels. */
    uint32_t range_x;            /**< Pixels each way: 1..32 or MOTIONINTERP_SEARCH_ZERO; 0 means 16. */
    uint32_t range_y;            /**< Likewise; 0 means the same as `range_x`. */
    uint32_t layout;             /**< MotioninterpSearchLayout. */
    uint32_t penalty;            /**< MotioninterpSearchPenalty. */
    uint32_t cost_precision;     /**< MotioninterpSearchUnit in which the penalty measures distance. */
    uint32_t predictor_count;    /**< Slots in use: 0..8 or MOTIONINTERP_SEARCH_PER_MACROBLOCK. */
    /** [8m + k]: the centres of the windows. NULL means one, (0, 0), whatever the count. */
    const MotioninterpVector *predictors;
    /** [m]: required if one of the two counts is MOTIONINTERP_SEARCH_PER_MACROBLOCK, else refused. */
    const MotioninterpSearchCounts *counts;

    /* The region, inside the picture. It needs no alignment, but `intra_chroma` needs an even corner. */
    uint32_t region_x, region_y;          /**< Its top left corner, in pixels. */
    uint32_t region_width, region_height; /**< Pixels; 0 means up to the picture's edge. */

    /* Where the arrays live: MOTIONINTERP_MEMORY_HOST or MOTIONINTERP_MEMORY_DEVICE. */
    uint32_t input_memory;  /**< Of `predictors`, `counts`, `skip_vectors` and `skip_directions`. */
    uint32_t output_memory; /**< Of all outputs. */

    /* Skip checks: the distortion of given vectors. A macroblock has S blocks: 1, or 4 at size 8. */
    uint16_t *skip_distortions; /**< Output, [(8m + k)S + i]. */
    /** [(8m + k)S + i]; with `skip_backward`, two vectors at each place: forward, then backward. */
    const MotioninterpVector *skip_vectors;
    /** [m]: bits 2i and 2i + 1 are block i's MotioninterpSkipDirection. Required with `skip_backward`. */
    const uint8_t *skip_directions;
    const MotioninterpPicture *skip_source;   /**< NULL means `source`. */
    const MotioninterpPicture *skip_forward;  /**< NULL means `reference`. */
    const MotioninterpPicture *skip_backward; /**< NULL means one reference. */
    uint32_t skip_count;      /**< Slots in use: 0..8 or MOTIONINTERP_SEARCH_PER_MACROBLOCK. */
    uint32_t skip_block_size; /**< Pixels: 16 or 8; 0 means 16. */
    /** The backward picture's share of MOTIONINTERP_SKIP_BOTH in 64ths: 1..64 or MOTIONINTERP_SEARCH_ZERO;
     *  0 means 32. */
    uint32_t skip_weight;

    /* Intra search, in `source` alone. */
    uint32_t intra_chroma;                           /**< 1: chroma too; `source` must be 4:2:0. */
    MotioninterpIntraModes *intra_modes;             /**< Output, [m]. */
    MotioninterpIntraDistortions *intra_distortions; /**< Output, [m]. */
} MotioninterpSearchRequest;
#define MOTIONINTERP_SEARCH_REQUEST(...)                              \
    {                                                                 \
        .struct_size = sizeof(MotioninterpSearchRequest), __VA_ARGS__ \
    }

/** How a request cuts its region, from which the lengths of its arrays follow. */
typedef struct MotioninterpSearchGrid {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    uint32_t macroblock_columns, macroblock_rows;
    uint32_t macroblocks;
    uint32_t block_columns, block_rows; /**< Of the motion search; they cover whole macroblocks. */
    uint32_t blocks;                    /**< The length of `vectors`, `distortions` and `costs`. */
} MotioninterpSearchGrid;
#define MOTIONINTERP_SEARCH_GRID(...)                              \
    {                                                              \
        .struct_size = sizeof(MotioninterpSearchGrid), __VA_ARGS__ \
    }

/**
 * Create a search job for pictures of one size. It takes all the memory that any request needs: about
 * 9 bytes a pixel on the CPU and 24 on CUDA. `options` is only borrowed. Threads: as for the context.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY, ERR_UNAVAILABLE or ERR_DEVICE with `*search` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_search_create(MotioninterpContext *context,
                                                               const MotioninterpSearchOptions *options,
                                                               MotioninterpSearch **search);

/** Wait for the job's work and free it. */
MOTIONINTERP_API void motioninterp_search_destroy(MotioninterpSearch *search);

/**
 * Count the macroblocks and blocks of a request. Only its region and `block_size` are looked at.
 *
 * @return MOTIONINTERP_OK or ERR_ARGUMENT.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_search_grid(MotioninterpSearch *search,
                                                             const MotioninterpSearchRequest *request,
                                                             MotioninterpSearchGrid *grid);

/**
 * Do what the request asks. Nothing is allocated, and nothing is remembered from one run to the next.
 *
 * The struct is borrowed until the call returns; pictures and arrays are the caller's again as
 * MotioninterpMemory says. So host outputs are complete on return, while with device outputs the call only
 * queues work on the context's stream, and any number of runs may be in flight.
 *
 * @return MOTIONINTERP_OK; ERR_ARGUMENT, or ERR_FORMAT for an unsuitable picture, before anything is
 *         written; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_search_run(MotioninterpSearch *search,
                                                            const MotioninterpSearchRequest *request);

#ifdef __cplusplus
}
#endif

#endif
