/**
 * ADM, the detail-loss measure of VMAF: how much of a reference picture's detail survives in a distorted
 * one. On every backend the scores equal those of libvmaf 3.2.0's scalar `integer_adm` to the last bit.
 *
 * Score one pair with motioninterp_adm_score(). For a stream, keep the queue filled, so that the GPU
 * never waits for the host:
 *
 *     for each pair:
 *         while (motioninterp_adm_push(adm, &reference, &distorted) == MOTIONINTERP_AGAIN)
 *             motioninterp_adm_pull(adm, &scores);          // the oldest pair's
 *     while (motioninterp_adm_pull(adm, &scores) == MOTIONINTERP_OK)
 *         ;                                                 // the rest
 *
 * A scorer is used like its context: by one thread at a time. It allocates nothing after its creation.
 */
#ifndef MOTIONINTERP_ADM_H
#define MOTIONINTERP_ADM_H

#include <motioninterp/picture.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The least width and height, in pixels. */
#define MOTIONINTERP_ADM_MIN_SIDE 33
#define MOTIONINTERP_ADM_SCALES 4

typedef struct MotioninterpAdm MotioninterpAdm;

/**
 * The model of contrast sensitivity; the values are those of libvmaf's `adm_csf_mode`. The two tables
 * exist only for these display heights and distances: 720 at 5; 1080 at 3 or 5; 2160 at 1.5, 3 or 5.
 */
typedef enum MotioninterpAdmCsfMode {
    MOTIONINTERP_ADM_CSF_FORMULA = 0, /**< For any view. */
    MOTIONINTERP_ADM_CSF_TABLE_2 = 2, /**< The VMAF v1 models use this one. */
    MOTIONINTERP_ADM_CSF_TABLE_3 = 3,
} MotioninterpAdmCsfMode;

typedef struct MotioninterpAdmOptions {
    uint32_t struct_size;
    uint32_t format;         /**< MotioninterpFormat of both pictures: YUV or grey. Only luma is read. */
    uint32_t depth;          /**< Bits a sample, 8..16; 0 means 8. Other stored bits are ignored. */
    uint32_t width;          /**< Pixels, MOTIONINTERP_ADM_MIN_SIDE..MOTIONINTERP_MAX_SIDE. */
    uint32_t height;         /**< Pixels, likewise. */
    uint32_t aim;            /**< 1: compute the scores `aim` and `adm3` too. */
    uint32_t queue_length;   /**< Pairs that can be pushed before a pull, 1..4096; 0 means 16. */
    uint32_t csf_mode;       /**< MotioninterpAdmCsfMode. */
    uint32_t display_height; /**< Pixels, 1..4320; 0 means 1080. */
    /** 1: `noise_weight` and `detail_weight` have no defaults, so that 0 means 0. */
    uint32_t literal_weights;
    /** In display heights, 0.75..24; 0 means 3. Times `display_height` it must be at least 3240. */
    double view_distance;
    /** How far enhanced contrast counts as detail, 1..100; 0 means 100. VMAF's NEG models use 1. */
    double gain_limit;
    double noise_weight;  /**< Added to both sides of each ratio, 0..1500; 0 means 0.03125. */
    double detail_weight; /**< The share of `adm2` in `adm3`, 0..1; 0 means 0.5. */
    double adm3_floor;    /**< The least `adm3`, 0..1. */
} MotioninterpAdmOptions;
#define MOTIONINTERP_ADM_OPTIONS(...)                              \
    {                                                              \
        .struct_size = sizeof(MotioninterpAdmOptions), __VA_ARGS__ \
    }

/** The settings of the VMAF v1 models, to be listed in MOTIONINTERP_ADM_OPTIONS(). */
#define MOTIONINTERP_ADM_VMAF_V1                                                               \
    .aim = 1, .csf_mode = MOTIONINTERP_ADM_CSF_TABLE_2, .gain_limit = 1, .noise_weight = 0.02, \
    .detail_weight = 0.7, .adm3_floor = 0.5

/**
 * The scores of one pair. 1 means that no detail is lost; nothing is clamped, so sharpening can score
 * higher. A score is NaN where its formula has no value: for a flat reference with a noise weight of 0,
 * and for some full-swing test patterns.
 */
typedef struct MotioninterpAdmScores {
    uint32_t struct_size;                   /**< Set by the caller; the library fills in the rest. */
    uint32_t has_aim;                       /**< The option `aim`. Without it, `aim` and `adm3` are NaN. */
    double adm2;                            /**< All scales together: libvmaf's `integer_adm2`. */
    double scales[MOTIONINTERP_ADM_SCALES]; /**< `integer_adm_scale0` to `3`, the finest first. */
    double aim;                             /**< Visible added impairment, 0 for none: `integer_aim`. */
    double adm3;                            /**< `adm2` and 1 - `aim` combined: `integer_adm3`. */
} MotioninterpAdmScores;
#define MOTIONINTERP_ADM_SCORES()                    \
    {                                                \
        .struct_size = sizeof(MotioninterpAdmScores) \
    }

/**
 * Create a scorer. `options` is only borrowed.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY or ERR_DEVICE with `*adm` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_adm_create(MotioninterpContext *context,
                                                            const MotioninterpAdmOptions *options,
                                                            MotioninterpAdm **adm);

/** Wait for the scorer's work and free it. Scores that were not pulled are dropped. */
MOTIONINTERP_API void motioninterp_adm_destroy(MotioninterpAdm *adm);

/**
 * Score one pair and wait for the result. Queued pairs stay queued. Each picture has its own memory kind
 * and stride.
 *
 * @return MOTIONINTERP_OK; ERR_FORMAT if a picture is not of the format, depth and size given at
 *         creation; ERR_ARGUMENT; ERR_DEVICE. `scores` is untouched after an error.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_adm_score(MotioninterpAdm *adm,
                                                           const MotioninterpPicture *reference,
                                                           const MotioninterpPicture *distorted,
                                                           MotioninterpAdmScores *scores);

/**
 * Queue a pair. The pictures are the caller's again as MotioninterpMemory says, however long the scores
 * stay in the queue. On the CPU the work is done in this call.
 *
 * @return MOTIONINTERP_OK; AGAIN if the queue is full (the pair was not taken); ERR_FORMAT; ERR_ARGUMENT;
 *         ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_adm_push(MotioninterpAdm *adm,
                                                          const MotioninterpPicture *reference,
                                                          const MotioninterpPicture *distorted);

/**
 * Wait for the oldest queued pair and take its scores. A GPU works on five pairs at once, so it is
 * fastest when pulls stay at least eight pairs behind pushes.
 *
 * @return MOTIONINTERP_OK; AGAIN if the queue is empty; ERR_ARGUMENT (the pair stays queued); ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_adm_pull(MotioninterpAdm *adm,
                                                          MotioninterpAdmScores *scores);

#ifdef __cplusplus
}
#endif

#endif
