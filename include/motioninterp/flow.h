/**
 * Dense optical flow: a vector and a confidence for each pixel, forwards and backwards. Since 1.1.
 *
 * For one pair of pictures:
 *
 *     MotioninterpFlowOptions options = MOTIONINTERP_FLOW_OPTIONS(.width = width, .height = height);
 *     motioninterp_flow_create(context, &options, &flow);
 *     MotioninterpFlowField forward = MOTIONINTERP_FLOW_FIELD(.vectors = vectors, .confidence = confidence);
 *     motioninterp_flow_run(flow, &earlier, &later, &forward, NULL);
 *
 * For a video, push each picture once. Every picture but the first makes a pair with the one before it:
 *
 *     for each picture:
 *         while (motioninterp_flow_push(flow, &picture) == MOTIONINTERP_AGAIN)
 *             motioninterp_flow_pull(flow, &forward, &backward);      // the oldest pair's
 *     while (motioninterp_flow_pull(flow, &forward, &backward) == MOTIONINTERP_OK)
 *         ;                                                           // the rest
 *
 * A pair's fields depend on its two pictures alone, and all backends give the same bits. The job is used like
 * its context: by one thread at a time. It allocates nothing after its creation.
 */
#ifndef MOTIONINTERP_FLOW_H
#define MOTIONINTERP_FLOW_H

#include <motioninterp/picture.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpFlow MotioninterpFlow;

typedef struct MotioninterpFlowOptions {
    uint32_t struct_size;
    uint32_t format; /**< MotioninterpFormat of every picture. Motion is found in luma, at 8 bits. */
    uint32_t depth;  /**< Bits a sample, 8..16; 0 means 8. */
    uint32_t width;  /**< Pixels, 1..MOTIONINTERP_MAX_SIDE. Required. */
    uint32_t height; /**< Likewise. */
} MotioninterpFlowOptions;
#define MOTIONINTERP_FLOW_OPTIONS(...)                              \
    {                                                               \
        .struct_size = sizeof(MotioninterpFlowOptions), __VA_ARGS__ \
    }

/**
 * Where the flow of one direction goes: arrays of the job's width and height. One of the two may be NULL.
 * They must not overlap each other or those of the other direction.
 *
 * The forward field has the pixels of the earlier picture, and points into the later one. The backward field
 * has those of the later picture, and points into the earlier one.
 */
typedef struct MotioninterpFlowField {
    uint32_t struct_size;
    uint32_t memory; /**< Of both arrays: MOTIONINTERP_MEMORY_HOST or MOTIONINTERP_MEMORY_DEVICE. */
    /** The top row of pairs (u, v), in pixels: what is at (x, y) lies at (x + u, y + v) in the other picture.
     *  That is the layout of Middlebury's .flo and of OpenCV's CV_32FC2. All values are finite; a pixel that
     *  the other picture does not show gets the motion of its surroundings. */
    float *vectors;
    /** The top row of bytes that say how likely each vector is to be right within a pixel: from 0, a guess,
     *  to 255, as good as certain. docs/flow.md has the measured errors. */
    uint8_t *confidence;
    /** Bytes from a row to the next, a multiple of 4; negative for bottom-up arrays; 0 means 8 * width. */
    int64_t vector_stride;
    int64_t confidence_stride; /**< Likewise, but any number; 0 means `width`. */
} MotioninterpFlowField;
#define MOTIONINTERP_FLOW_FIELD(...)                              \
    {                                                             \
        .struct_size = sizeof(MotioninterpFlowField), __VA_ARGS__ \
    }

/**
 * Create a flow job for pictures of one format and size. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY, ERR_UNAVAILABLE or ERR_DEVICE with `*flow` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_flow_create(MotioninterpContext *context,
                                                             const MotioninterpFlowOptions *options,
                                                             MotioninterpFlow **flow);

/** Wait for the job's work and free it. Pairs that were not pulled are dropped. */
MOTIONINTERP_API void motioninterp_flow_destroy(MotioninterpFlow *flow);

/**
 * Find the flow of one pair. This is a reset, two pushes and a pull, so a push that follows makes a pair with
 * `later`.
 *
 * @return MOTIONINTERP_OK; ERR_STATE if a pushed pair has yet to be pulled; ERR_FORMAT; ERR_ARGUMENT;
 *         ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_flow_run(MotioninterpFlow *flow,
                                                          const MotioninterpPicture *earlier,
                                                          const MotioninterpPicture *later,
                                                          const MotioninterpFlowField *forward,
                                                          const MotioninterpFlowField *backward);

/**
 * Add the next picture of a video. It is the caller's again as MotioninterpMemory says. A GPU is fastest if
 * you push until AGAIN before you pull, since it then works on several pairs at once.
 *
 * @return MOTIONINTERP_OK; AGAIN if a pair must be pulled first (the picture was not taken); ERR_FORMAT if
 *         the picture is not of the format, depth and size given at creation; ERR_ARGUMENT; ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_flow_push(MotioninterpFlow *flow,
                                                           const MotioninterpPicture *picture);

/**
 * Write the fields of the oldest pair. Either may be NULL, which does not change the other; with both NULL
 * the pair is dropped. Host arrays are complete on return. For device arrays the call only queues work on the
 * context's stream.
 *
 * @return MOTIONINTERP_OK; AGAIN if there is no pair; ERR_ARGUMENT (the pair stays); ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_flow_pull(MotioninterpFlow *flow,
                                                           const MotioninterpFlowField *forward,
                                                           const MotioninterpFlowField *backward);

/** Forget all pictures and pairs. @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE. */
MOTIONINTERP_API MotioninterpStatus motioninterp_flow_reset(MotioninterpFlow *flow);

#ifdef __cplusplus
}
#endif

#endif
