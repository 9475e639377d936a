/** Pictures: views of host or device memory. */
#ifndef MOTIONINTERP_PICTURE_H
#define MOTIONINTERP_PICTURE_H

#include <motioninterp/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The greatest width and height, in pixels. */
#define MOTIONINTERP_MAX_SIDE 16384
#define MOTIONINTERP_MAX_PLANES 4

/**
 * Sample layouts. Each exists at depths 8 to 16. Depth 8 takes one byte a sample; greater depths take
 * two, in the host's byte order, with the value in the low bits (unless the format says otherwise).
 * Subsampled planes round their size up.
 */
typedef enum MotioninterpFormat {
    MOTIONINTERP_FORMAT_YUV420 = 0, /**< Planes Y, U, V; chroma at half the width and half the height. */
    MOTIONINTERP_FORMAT_YUV422 = 1, /**< Chroma at half the width. */
    MOTIONINTERP_FORMAT_YUV444 = 2,
    MOTIONINTERP_FORMAT_YUV440 = 3, /**< Chroma at half the height. */
    MOTIONINTERP_FORMAT_YUV411 = 4, /**< Chroma at a quarter of the width. */
    MOTIONINTERP_FORMAT_GRAY = 5,   /**< One plane: luma, or a Bayer mosaic. */
    /** 4:2:0 in two planes, Y and interleaved UV. At depth 10 this is P010, at depth 16 P016. The values are
     * in the high bits; the unused low bits are ignored when read and written as zero. */
    MOTIONINTERP_FORMAT_NV12 = 6,
    MOTIONINTERP_FORMAT_RGB_PLANAR = 7, /**< Planes R, G, B. */
    MOTIONINTERP_FORMAT_RGB = 8,        /**< One plane of R, G, B triples. */
    MOTIONINTERP_FORMAT_RGBA = 9,       /**< One plane; R, G, B, A in memory order. */
    MOTIONINTERP_FORMAT_BGRA = 10,      /**< One plane; B, G, R, A in memory order. */
    /* Since 1.1. */
    MOTIONINTERP_FORMAT_YUVA420 = 11, /**< As YUV420, and a fourth plane of alpha at full size. */
    MOTIONINTERP_FORMAT_YUVA422 = 12,
    MOTIONINTERP_FORMAT_YUVA444 = 13,
    MOTIONINTERP_FORMAT_BGR = 14,         /**< One plane of B, G, R triples, as in OpenCV. */
    MOTIONINTERP_FORMAT_RGBA_PLANAR = 15, /**< Planes R, G, B, A. */
    MOTIONINTERP_FORMAT_NV16 = 16,        /**< As NV12, but 4:2:2. At depth 10 this is P210. */
    MOTIONINTERP_FORMAT_YUV444_MSB = 17,  /**< As YUV444, with the values in the high bits as in NV12. */
} MotioninterpFormat;

/** Where the samples of one of Y, U, V, A or R, G, B, A lie. Its size is fixed. */
typedef struct MotioninterpComponent {
    uint32_t plane;
    uint32_t offset;  /**< Samples before it in a pixel. */
    uint32_t step;    /**< Samples from one pixel to the next. */
    uint32_t shift_x; /**< log2 of the subsampling across. */
    uint32_t shift_y; /**< log2 of the subsampling down. */
} MotioninterpComponent;

/** A format's layout. Since 1.1. */
typedef struct MotioninterpFormatInfo {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    uint32_t planes;
    uint32_t component_count;
    uint32_t rgb;       /**< 1 if the first three components are R, G, B; else they are Y, U, V. */
    uint32_t alpha;     /**< 1 if there is a fourth. */
    uint32_t high_bits; /**< 1 if samples of more than 8 bits are aligned to the top of their 16. */
    MotioninterpComponent components[4]; /**< Those beyond `component_count` are zero. */
} MotioninterpFormatInfo;
#define MOTIONINTERP_FORMAT_INFO(...)                              \
    {                                                              \
        .struct_size = sizeof(MotioninterpFormatInfo), __VA_ARGS__ \
    }

/** Where a picture lives, which also says when its memory is the caller's again. */
typedef enum MotioninterpMemory {
    /** Any host memory. A call has finished with it when it returns. */
    MOTIONINTERP_MEMORY_HOST = 0,
    /** Memory of the context's GPU. It is read and written in the order of the context's stream, like
     *  by a kernel of your own, and never passes through the host. CUDA contexts only. */
    MOTIONINTERP_MEMORY_DEVICE = 1,
    /** Page-locked host memory from motioninterp_picture_alloc(). Calls return while the copy is still
     *  running, so that uploads, kernels and downloads overlap: call motioninterp_picture_wait() before
     *  you read or write the samples. On a CPU context it is ordinary memory. */
    MOTIONINTERP_MEMORY_PINNED = 2,
} MotioninterpMemory;

/** A view of samples. The library keeps no pointer to the struct, and demands no alignment or padding. */
typedef struct MotioninterpPicture {
    uint32_t struct_size;
    uint32_t format; /**< MotioninterpFormat. */
    uint32_t depth;  /**< Bits a sample, 8..16; 0 means 8. */
    uint32_t width;  /**< Pixels, 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t height; /**< Pixels, 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t memory; /**< MotioninterpMemory. */
    /** The top row of each plane; for device memory a CUdeviceptr or the result of cudaMalloc(). */
    void *data[MOTIONINTERP_MAX_PLANES];
    /** Bytes from a row to the next, negative for bottom-up pictures; 0 means rows without padding. */
    int64_t stride[MOTIONINTERP_MAX_PLANES];
    /** Set by motioninterp_picture_alloc(), else NULL. Copies and crops of the view keep it. */
    struct MotioninterpAllocation *allocation;
} MotioninterpPicture;
#define MOTIONINTERP_PICTURE(...)                               \
    {                                                           \
        .struct_size = sizeof(MotioninterpPicture), __VA_ARGS__ \
    }

/**
 * The size of plane `plane` for the picture's format, depth, width and height. Any thread.
 *
 * @param row_bytes  Receives the bytes of one row, without padding; may be NULL.
 * @return Its number of rows; 0 if the format has no such plane or the description is invalid.
 */
MOTIONINTERP_API uint32_t motioninterp_picture_plane_size(const MotioninterpPicture *picture, uint32_t plane,
                                                          size_t *row_bytes);

/** The format's name, such as "yuv420", or NULL if there is no such format. A static string; any thread. */
MOTIONINTERP_API const char *motioninterp_format_name(MotioninterpFormat format);

/** Describe a format. Any thread; `error` may be NULL. Since 1.1. @return MOTIONINTERP_OK or ERR_ARGUMENT. */
MOTIONINTERP_API MotioninterpStatus motioninterp_format_info(MotioninterpFormat format,
                                                             MotioninterpFormatInfo *info,
                                                             MotioninterpMessage *error);

/**
 * Find the format of another library's layout, whatever the order of its planes: FFmpeg's gbrp is RGB_PLANAR,
 * and YV12 is YUV420. `planes` and `alpha` of the layout are not read, and `high_bits` counts only at depths
 * 9 to 15. Any thread; `error` may be NULL. Since 1.1.
 *
 * @param planes  Room for MOTIONINTERP_MAX_PLANES numbers, or NULL. It receives, for each plane of the
 *                format, which of the layout's it is, and 0 beyond them.
 * @return MOTIONINTERP_OK; ERR_FORMAT if no format lies like that, or for a depth outside 8..16;
 *         ERR_ARGUMENT.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_format_find(const MotioninterpFormatInfo *layout,
                                                             uint32_t depth, MotioninterpFormat *format,
                                                             uint32_t *planes, MotioninterpMessage *error);

/**
 * Allocate samples for the picture's format, depth, size and memory, and set `data`, `stride` and
 * `allocation`. Rows are aligned to 64 bytes; their content is undefined.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_picture_alloc(MotioninterpContext *context,
                                                               MotioninterpPicture *picture);

/**
 * Wait for the work that uses an allocated picture, free it and clear its pointers. This counts as a use
 * of its context. Does nothing for NULL or for a picture without an allocation.
 */
MOTIONINTERP_API void motioninterp_picture_free(MotioninterpPicture *picture);

/**
 * Block until the caller may touch the picture's samples: for a pinned picture until its copies have
 * finished, for a device picture until the context's stream has, for a host picture not at all.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_picture_wait(MotioninterpContext *context,
                                                              const MotioninterpPicture *picture);

/**
 * Copy samples between two pictures of one format, depth and size that do not overlap, in any memory.
 * Each is the caller's again as MotioninterpMemory says.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT, ERR_FORMAT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_picture_copy(MotioninterpContext *context,
                                                              const MotioninterpPicture *destination,
                                                              const MotioninterpPicture *source);

/**
 * Copy the same samples into another layout: NV12 to YUV420 or back, as between NVDEC, a job and NVENC, or
 * RGB to BGR or RGB_PLANAR. No value changes. The formats must have the same components and subsampling, and
 * the pictures one depth and size. They do not overlap, and either both are in device memory or neither is.
 * Pinned pictures are waited for. Since 1.1.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT, ERR_FORMAT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_picture_repack(MotioninterpContext *context,
                                                                const MotioninterpPicture *destination,
                                                                const MotioninterpPicture *source);

#ifdef __cplusplus
}
#endif

#endif
