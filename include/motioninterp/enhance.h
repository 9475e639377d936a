/**
 * Brightness, contrast, gamma, hue, saturation, sharpness, range and matrix, in one pass. Since 1.1.
 *
 * motioninterp_enhancer_run() takes a picture by itself. A video may go that way too, unless it wants
 * `auto_contrast`, which looks at the frames around. For that, and for programs that drive all jobs alike:
 *
 *     for each source frame:
 *         while (motioninterp_enhancer_push(...) == MOTIONINTERP_AGAIN)
 *             if (motioninterp_enhancer_pull(...) == MOTIONINTERP_OK) use the frame
 *     motioninterp_enhancer_flush(...)
 *     while (motioninterp_enhancer_pull(...) == MOTIONINTERP_OK) use the frame
 *
 * The frames do not depend on how pushes and pulls interleave, and one more frame may always be pushed before
 * a frame that is ready is pulled.
 *
 * With black at 0 and white at 1, luma is sharpened, stretched by `auto_contrast`, and then becomes
 *
 *     (contrast * (luma - 1/2) + 1/2 + brightness) ^ (1 / gamma).
 *
 * Chroma is turned by `hue` and multiplied by the saturation. The matrix and the range are converted last.
 * RGB is treated as the luma and chroma that it comes to, and alpha is copied. Results are clipped to what
 * the depth can hold, not to the limited range. Neutral options return the source byte for byte.
 *
 * All memory is allocated at creation. Threads: as for the context. Messages: motioninterp_context_error().
 */
#ifndef MOTIONINTERP_ENHANCE_H
#define MOTIONINTERP_ENHANCE_H

#include <motioninterp/stream.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpEnhancer MotioninterpEnhancer;

/** The numbers are those of FFmpeg's AVColorRange. */
typedef enum MotioninterpColourRange {
    MOTIONINTERP_COLOUR_RANGE_LIMITED = 1, /**< At 8 bits, black is 16 and white 235; chroma is 16 to 240. */
    MOTIONINTERP_COLOUR_RANGE_FULL = 2,
} MotioninterpColourRange;

/** How luma and chroma are made from R, G and B. Primaries and transfer curves are never converted. */
typedef enum MotioninterpMatrix {
    MOTIONINTERP_MATRIX_BT601 = 1,
    MOTIONINTERP_MATRIX_BT709 = 2,
    MOTIONINTERP_MATRIX_BT2020 = 3, /**< With non-constant luminance. */
} MotioninterpMatrix;

#define MOTIONINTERP_MAX_CONTRAST 10
#define MOTIONINTERP_MAX_SATURATION 10
#define MOTIONINTERP_MAX_GAMMA 10 /**< The least is its reciprocal. */
#define MOTIONINTERP_MAX_SHARPEN 5

/** Zero is neutral in every control. */
typedef struct MotioninterpEnhancerOptions {
    uint32_t struct_size;
    uint32_t format; /**< MotioninterpFormat of all pictures, in and out. */
    uint32_t depth;  /**< 8..16; 0 means 8. Unless all is neutral, greater samples count as 2^depth - 1. */
    uint32_t width;  /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t height; /**< 1..MOTIONINTERP_MAX_SIDE. */
    /** 1 stretches the darkest and brightest parts of a shot towards black and white. It changes slowly
     * within a shot, and nothing crosses a cut. */
    uint32_t auto_contrast;
    uint32_t input_range;  /**< MotioninterpColourRange; 0 means LIMITED for YUV, FULL for RGB and grey. */
    uint32_t output_range; /**< 0 means `input_range`. */
    /** MotioninterpMatrix. YUV needs it only with an `output_matrix`. For RGB it says what luma is, and 0
     * means BT709. */
    uint32_t input_matrix;
    uint32_t output_matrix; /**< 0 means `input_matrix`. It has no effect on RGB and grey. */
    double brightness;      /**< -1 to 1. */
    /** The contrast minus 1, so that -1 is flat and -2 a negative. The contrast is at most
     *  MOTIONINTERP_MAX_CONTRAST either way. */
    double contrast_change;
    /** The saturation minus 1, so that -1 is grey. The saturation is 0 to MOTIONINTERP_MAX_SATURATION. */
    double saturation_change;
    double hue;   /**< Degrees, -360 to 360. Positive angles turn red towards yellow, as in FFmpeg's hue. */
    double gamma; /**< Up to MOTIONINTERP_MAX_GAMMA; above 1 is brighter. 0 means 1. */
    /** How much of luma's fine detail is added to it, 0 to MOTIONINTERP_MAX_SHARPEN; 1 is distinct. No luma
     *  gets beyond the least and greatest of the 3x3 around it, so edges get no halos. */
    double sharpen;
} MotioninterpEnhancerOptions;
#define MOTIONINTERP_ENHANCER_OPTIONS(...)                              \
    {                                                                   \
        .struct_size = sizeof(MotioninterpEnhancerOptions), __VA_ARGS__ \
    }

/**
 * Apply "key=value:key=value" to `options`. The keys are contrast, brightness, saturation, gamma, hue,
 * sharpen, auto_contrast, input_range and output_range (limited, full), input_matrix and output_matrix
 * (bt601, bt709, bt2020). Leading values need none. As in FFmpeg's eq, a contrast or saturation of 1 is
 * neutral and "saturation=0" is grey. Any thread; `error` may be NULL.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with `options` untouched and the valid choices in `error`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_options_parse(MotioninterpEnhancerOptions *options,
                                                                        const char *text,
                                                                        MotioninterpMessage *error);

/**
 * Create an enhancer. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE with `*enhancer` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_create(MotioninterpContext *context,
                                                                 const MotioninterpEnhancerOptions *options,
                                                                 MotioninterpEnhancer **enhancer);

/** Wait for the enhancer's work and free it. */
MOTIONINTERP_API void motioninterp_enhancer_destroy(MotioninterpEnhancer *enhancer);

/**
 * Enhance one picture, without keeping a copy. To `auto_contrast` it is a shot of its own. Frames that have
 * been pushed are not affected.
 *
 * The pictures may be in any memory, and must not overlap. MotioninterpMemory says when each is the
 * caller's again: with device or pinned pictures the call only queues the work.
 *
 * @return MOTIONINTERP_OK; ERR_FORMAT or ERR_ARGUMENT with `result` untouched; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_run(MotioninterpEnhancer *enhancer,
                                                              const MotioninterpPicture *source,
                                                              const MotioninterpPicture *result);

/**
 * Add the next source frame. Its samples are copied; MotioninterpMemory says when that is finished.
 *
 * @param timestamp  In any unit; later than the one before. It does not change the picture.
 * @param hints      May be NULL. `cut` and `tag` count.
 * @return MOTIONINTERP_OK; AGAIN if frames must be pulled first (the frame was not taken); ERR_TIMESTAMP;
 *         ERR_FORMAT; ERR_STATE after a flush; ERR_ARGUMENT; ERR_DEVICE. Except after ERR_DEVICE, the stream
 *         goes on as if the failed call had not been made.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_push(MotioninterpEnhancer *enhancer,
                                                               const MotioninterpPicture *picture,
                                                               int64_t timestamp,
                                                               const MotioninterpFrameHints *hints);

/**
 * Write the next frame into `picture`; MotioninterpMemory says when it is complete.
 *
 * @param info  May be NULL. It receives the source frame's `timestamp` and `tag`, as `index` how many ticks
 *              that lies after the first timestamp, and the kind MOTIONINTERP_FRAME_ENHANCED.
 * @return MOTIONINTERP_OK; AGAIN if more source frames are needed, for which there then is room; END after a
 *         flush or at the end of a range, once all frames are out; ERR_FORMAT; ERR_ARGUMENT; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_pull(MotioninterpEnhancer *enhancer,
                                                               const MotioninterpPicture *picture,
                                                               MotioninterpFrameInfo *info);

/**
 * The latency: a frame can be pulled once this many later frames have been pushed. It depends on the options
 * alone, and is 0 without `auto_contrast`.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_latency(MotioninterpEnhancer *enhancer,
                                                                  uint32_t *frames);

/**
 * Mark the end of the source, so that the remaining frames can be pulled. A second flush does nothing.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_flush(MotioninterpEnhancer *enhancer);

/**
 * Forget all frames, the range and a flush.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_reset(MotioninterpEnhancer *enhancer);

/**
 * Reset, then deliver only the frames with an `index` from `first` to before `first` + `count`. Both are in
 * ticks, and so count frames if the timestamps do. Pushed as `preroll` says, and until a pull returns
 * MOTIONINTERP_END, the frames have exactly the bytes that a run over the whole source gives them.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_enhancer_seek(MotioninterpEnhancer *enhancer,
                                                               MotioninterpRange *range);

#ifdef __cplusplus
}
#endif

#endif
