/**
 * Noise removal along the motion: push source frames, pull as many clean ones. Since 1.1.
 *
 *     for each source frame:
 *         while (motioninterp_denoiser_push(...) == MOTIONINTERP_AGAIN)
 *             if (motioninterp_denoiser_pull(...) == MOTIONINTERP_OK) use the frame
 *     motioninterp_denoiser_flush(...)
 *     while (motioninterp_denoiser_pull(...) == MOTIONINTERP_OK) use the frame
 *
 * The noise is measured for each frame, by component, brightness and frequency. Nothing crosses a cut, and
 * alpha is copied. The frames do not depend on how pushes and pulls interleave. One more frame may always be
 * pushed before a frame that is ready is pulled; on CUDA its analysis then overlaps the filtering.
 *
 * All memory is allocated at creation. Threads: as for the context. Messages: motioninterp_context_error().
 */
#ifndef MOTIONINTERP_DENOISE_H
#define MOTIONINTERP_DENOISE_H

#include <motioninterp/stream.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpDenoiser MotioninterpDenoiser;

/** The greatest `sigma`, in 8-bit levels. */
#define MOTIONINTERP_MAX_SIGMA 50

/** The greatest `strength`. */
#define MOTIONINTERP_MAX_DENOISE_STRENGTH 4

typedef struct MotioninterpDenoiserOptions {
    uint32_t struct_size;
    uint32_t format; /**< MotioninterpFormat of all pictures, in and out. */
    uint32_t depth;  /**< 8..16; 0 means 8. */
    uint32_t width;  /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t height; /**< 1..MOTIONINTERP_MAX_SIDE. */
    uint32_t preset; /**< MotioninterpPreset: FAST or BEST; 0 means BEST. */
    /** The RMS of white noise in all components, in 8-bit levels at any depth, up to MOTIONINTERP_MAX_SIGMA;
     *  0 has the noise measured. */
    double sigma;
    /** The noise, given or measured, counts as this many times as strong, up to
     *  MOTIONINTERP_MAX_DENOISE_STRENGTH; 0 means 1. */
    double strength;
} MotioninterpDenoiserOptions;
#define MOTIONINTERP_DENOISER_OPTIONS(...)                              \
    {                                                                   \
        .struct_size = sizeof(MotioninterpDenoiserOptions), __VA_ARGS__ \
    }

/** The noise that a frame was cleaned of, before `strength`. */
typedef struct MotioninterpNoise {
    uint32_t struct_size; /**< Set by the caller; the library fills in the rest. */
    /** Its RMS in 8-bit levels, for Y, U, V or R, G, B; 0 for a component that the format lacks. */
    float sigma[3];
} MotioninterpNoise;
#define MOTIONINTERP_NOISE(...)                               \
    {                                                         \
        .struct_size = sizeof(MotioninterpNoise), __VA_ARGS__ \
    }

/**
 * Apply "key=value:key=value" to `options`. The keys are sigma, strength and preset, and leading values need
 * none. Any thread; `error` may be NULL.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with `options` untouched and the valid choices in `error`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_options_parse(MotioninterpDenoiserOptions *options,
                                                                        const char *text,
                                                                        MotioninterpMessage *error);

/**
 * Create a denoiser. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE with `*denoiser` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_create(MotioninterpContext *context,
                                                                 const MotioninterpDenoiserOptions *options,
                                                                 MotioninterpDenoiser **denoiser);

/** Wait for the denoiser's work and free it. */
MOTIONINTERP_API void motioninterp_denoiser_destroy(MotioninterpDenoiser *denoiser);

/**
 * Add the next source frame. Its samples are copied; MotioninterpMemory says when that is finished.
 *
 * @param timestamp  In any unit; later than the one before. It does not change the picture.
 * @param hints      May be NULL. `cut` and `tag` count.
 * @return MOTIONINTERP_OK; AGAIN if frames must be pulled first (the frame was not taken); ERR_TIMESTAMP;
 *         ERR_FORMAT; ERR_STATE after a flush; ERR_ARGUMENT; ERR_DEVICE. Except after ERR_DEVICE, the stream
 *         goes on as if the failed call had not been made.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_push(MotioninterpDenoiser *denoiser,
                                                               const MotioninterpPicture *picture,
                                                               int64_t timestamp,
                                                               const MotioninterpFrameHints *hints);

/**
 * Write the next clean frame into `picture`; MotioninterpMemory says when it is complete.
 *
 * @param info  May be NULL. It receives the source frame's `timestamp` and `tag`, and as `index` how many
 *              ticks that lies after the first timestamp.
 * @return MOTIONINTERP_OK; AGAIN if more source frames are needed, for which there then is room; END after a
 *         flush or at the end of a range, once all frames are out; ERR_FORMAT; ERR_ARGUMENT; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_pull(MotioninterpDenoiser *denoiser,
                                                               const MotioninterpPicture *picture,
                                                               MotioninterpFrameInfo *info);

/**
 * The noise of the frame that was pulled last. It waits for the GPU.
 *
 * @return MOTIONINTERP_OK; ERR_STATE if none was pulled since the creation, a reset or a seek; ERR_ARGUMENT;
 *         ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_noise(MotioninterpDenoiser *denoiser,
                                                                MotioninterpNoise *noise);

/**
 * The latency: a frame can be pulled once this many later frames have been pushed. It depends on the options
 * alone.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_latency(MotioninterpDenoiser *denoiser,
                                                                  uint32_t *frames);

/**
 * Mark the end of the source, so that the remaining frames can be pulled. A second flush does nothing.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_flush(MotioninterpDenoiser *denoiser);

/**
 * Forget all frames, the range and a flush.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_reset(MotioninterpDenoiser *denoiser);

/**
 * Reset, then deliver only the frames with an `index` from `first` to before `first` + `count`. Both are in
 * ticks, and so count frames if the timestamps do. Pushed as `preroll` says, and until a pull returns
 * MOTIONINTERP_END, the frames have exactly the bytes that a run over the whole source gives them.
 *
 * @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_denoiser_seek(MotioninterpDenoiser *denoiser,
                                                               MotioninterpRange *range);

#ifdef __cplusplus
}
#endif

#endif
