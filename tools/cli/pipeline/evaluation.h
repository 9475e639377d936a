/* Scores interpolators on a clip: they get every K-th frame, and the frames between are the truth. */
#ifndef CLI_PIPELINE_EVALUATION_H
#define CLI_PIPELINE_EVALUATION_H

#include "image/history.h"
#include "io/video.h"

typedef struct Contestant {
    const char *name;
    MotioninterpInterpolatorOptions options; /* without shape and rates */
    /* Optional: sees each output frame, with the number of the true frame that it stands for. */
    bool (*on_frame)(void *opaque, const MotioninterpPicture *picture, int64_t index);
    void *opaque;

    MotioninterpInterpolator *interpolator;
    int64_t pulled, scored;
    double psnr_sum, worst_psnr, adm_sum;
    double seconds; /* inside the library, with the copies from and to host memory */
} Contestant;

enum { MAX_CONTESTANTS = 4 };

/* Fill in the first group of fields, and zero the rest. */
typedef struct Evaluation {
    MotioninterpContext *context;
    VideoInfo info;
    uint32_t factor;
    Contestant contestants[MAX_CONTESTANTS];
    int count;

    int64_t added;
    History truth;
    MotioninterpPicture output;
    MotioninterpAdm *adm; /* NULL for RGB and for tiny pictures */
} Evaluation;

/* Plain blending, which every comparison starts with. */
Contestant contestant_blend(void);

bool evaluation_start(Evaluation *evaluation);
bool evaluation_add(Evaluation *evaluation, const MotioninterpPicture *picture);
bool evaluation_finish(Evaluation *evaluation);
/* The scores, on standard output. */
void evaluation_print_table(const Evaluation *evaluation);
void evaluation_print_json(const Evaluation *evaluation);
void evaluation_free(Evaluation *evaluation);

#endif
