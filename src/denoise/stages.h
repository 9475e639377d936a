/* The denoiser's memory and the order of its passes. All calls run inside mip_enter(). */
#ifndef MIP_DENOISE_STAGES_H
#define MIP_DENOISE_STAGES_H

#include "denoise/dsp.h"
#include "denoise/plan.h"
#include "motion/analyser.h"

/* What is kept with the frame in a slot. */
typedef struct MipDenoiseSlot {
    MipNoiseSurvey *survey;
    MipNoiseProfile *profile;
    MipFrame pilot; /* at the working depth, if there is a second stage */
} MipDenoiseSlot;

typedef struct MipStages {
    const MipDenoisePlan *plan;
    const MipFrameStore *frames;
    const MipAnalyser *analyser;
    int colours;
    MipDenoiseSlot *slots;

    /* For one component at a time. */
    MipStack stacks[2];
    MipLayers layers;

    MipBuffer memory;
    MipPass passes[MIP_DENOISE_PASS_COUNT];
} MipStages;

/* The analyser is made afterwards, with mip_stages_sequel(). `stages` is zeroed. Free it whatever the result,
 * or without this call. */
MotioninterpStatus mip_stages_init(MipStages *stages, const MipDenoisePlan *plan, const MipFrameStore *frames,
                                   const MipAnalyser *analyser);
void mip_stages_free(MipStages *stages);

/* Measures the noise of each pair's later frame. */
MipPairSequel mip_stages_sequel(const MipStages *stages);

/* A frame, and the analysed pairs that lead away from it on each side, as far as a stage reaches. */
typedef struct MipNeighbourhood {
    int slot;
    int counts[2];
    MipPair pairs[2][MIP_MOST_NEIGHBOURS];
} MipNeighbourhood;

/* The first stage finds the frame's noise profile too. It writes to `picture`, or if that is NULL to the
 * pilot. */
void mip_run_first_stage(const MipStages *stages, const MipNeighbourhood *near,
                         const MipPictureView *picture);

/* All its frames have their pilots. */
void mip_run_second_stage(const MipStages *stages, const MipNeighbourhood *near,
                          const MipPictureView *picture);

/* After the slot's first stage. Waits for the GPU. */
MotioninterpNoise mip_stages_noise(const MipStages *stages, int slot);

#endif
